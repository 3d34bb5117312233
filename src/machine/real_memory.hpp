// The memory of the computer that hopsim runs on.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace hopsim {

// All of it, or as much as a container or `ulimit` allows.
std::size_t usable_memory();
// Such as "there are 100 MiB under `ulimit -m`", with each limit that may be the one in the way.
std::string describe_memory();

// What this process has filled, apart from mapped files. A signal's handler may ask.
std::size_t filled_memory();

// What to tell the user when there is no more.
std::string out_of_memory();
bool says_out_of_memory(std::string_view text);

// For a handler of std::terminate: whether it was called because an allocation failed.
bool allocation_has_failed();

}  // namespace hopsim
