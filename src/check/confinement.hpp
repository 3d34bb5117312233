#pragma once

#include <filesystem>
#include <functional>

namespace hopsim::check {

// Has the kernel refuse this process and its children to write, make or remove a file outside `folder` and
// the cache of built programs. It is for what PrivateFiles cannot see, such as a command that a program
// starts. Returns false if the kernel has no Landlock.
bool confine_writing_to(const std::filesystem::path& folder);

// Calls `start` so that the commands which it starts cannot change any file's mode, owner or times, which
// Landlock allows. The rest of the process still can. Returns false if the kernel has no seccomp.
bool with_attributes_fixed(const std::function<void()>& start);

}  // namespace hopsim::check
