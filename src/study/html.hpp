// The page that `sweep --report` writes.
#pragma once

#include <string>
#include <vector>

#include "study/sweep_result.hpp"

namespace hopsim {

// `command` is the program and its arguments.
std::string to_html(const std::vector<std::string>& command, const SweepResult& result);

}  // namespace hopsim
