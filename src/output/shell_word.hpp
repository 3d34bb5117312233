#pragma once

#include <string>
#include <string_view>

namespace hopsim {

// A word from which a shell gets exactly this text. It is printable, and can stand in a C comment.
std::string shell_word(std::string_view text);

}  // namespace hopsim
