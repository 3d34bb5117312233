// The only ways by which a user's names get into generated files.
#pragma once

#include <string>
#include <string_view>

namespace hopsim::generate {

bool is_identifier(std::string_view name);

// With '_' for all that cannot be in a C identifier.
std::string identifier_part(std::string_view name);

// With '_' for all that has a meaning in a comment, a string or a shell command.
std::string harmless(std::string_view name);

}  // namespace hopsim::generate
