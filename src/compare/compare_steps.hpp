#pragma once

#include "compare/compare_run.hpp"

namespace hopsim::collectives {

inline constexpr Rank most_hosts_with_steps = 64;

// Fills in who sends what to whom in each step.
void find_steps(const Trial& trial, Series& series);

}  // namespace hopsim::collectives
