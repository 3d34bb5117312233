#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "hopsim/collective_schedule.hpp"

namespace hopsim::collectives {

inline constexpr std::string_view permutation_names[] = {"reverse", "bit-reversal", "transpose", "shuffle",
                                                         "random"};

// Where each rank sends. Throws a Refusal that has the cause but no place.
std::vector<Rank> named_permutation(std::string_view name, Rank ranks, std::uint64_t seed = 1);

}  // namespace hopsim::collectives
