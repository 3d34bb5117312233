#pragma once

#include <string>
#include <string_view>

namespace hopsim {

// Refuses a DOT file that would take Graphviz's parser too much time or memory, since that cannot be stopped.
void refuse_huge_dot(std::string_view text, const std::string& path);

}  // namespace hopsim
