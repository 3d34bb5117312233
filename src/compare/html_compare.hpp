// The page that `compare --report` writes.
#pragma once

#include <functional>
#include <string>

#include "compare/comparison.hpp"

namespace hopsim::collectives {

// With the questions, it works out the formulas between the simulated sizes, and the algorithms' steps.
std::string to_html(const Comparisons& comparisons,
                    const std::function<Question(const Platform&)>& question_for);

}  // namespace hopsim::collectives
