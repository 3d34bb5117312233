// What `hopsim generate` prints.
#pragma once

#include <string>

#include "generate/generation.hpp"
#include "output/table.hpp"

namespace hopsim::generate {

Table to_table(const Generation& generation);

// The best variant's drawing and output, cut short if they are long. Empty if there is none.
std::string best_text(const Generation& generation);

// Of the variants that did not finish, or printed something else than the best.
std::vector<std::string> troubles(const Generation& generation);

// The worst of any variant.
Outcome outcome_of(const Generation& generation);

}  // namespace hopsim::generate
