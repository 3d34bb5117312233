// The pages that --report writes. docs/report.md describes them.
#pragma once

#include <string>
#include <vector>

#include "hopsim/result.hpp"
#include "recording/recording.hpp"

namespace hopsim {

// `command` is the program and its arguments.
std::string to_html(const std::vector<std::string>& command, const Result& result,
                    const Recording& recording);

}  // namespace hopsim
