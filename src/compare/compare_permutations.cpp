#include "compare/compare_permutations.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "hopsim/refusal.hpp"
#include "kernel/random.hpp"
#include "platform/text.hpp"

namespace hopsim::collectives {
namespace {

enum class Permutation { reverse, bit_reversal, transpose, shuffle, random };

Rank bits_reversed(Rank rank, Rank ranks) {
  if (!std::has_single_bit<unsigned>(ranks))
    throw Refusal(fmt::format("bit-reversal needs a power of two of hosts, not {}", ranks));
  Rank reversed = 0;
  for (Rank bit = 1; bit < ranks; bit *= 2) reversed = 2 * reversed + rank / bit % 2;
  return reversed;
}

Rank transposed(Rank rank, Rank ranks) {
  const auto side = static_cast<Rank>(std::sqrt(ranks));
  if (side * side != ranks)
    throw Refusal(fmt::format("transpose needs a square number of hosts, not {}", ranks));
  return rank % side * side + rank / side;
}

// The lower half goes to the even ranks.
Rank shuffled(Rank rank, Rank ranks) { return 2 * rank < ranks ? 2 * rank : (2 * rank - ranks) | 1; }

}  // namespace

std::vector<Rank> named_permutation(std::string_view name, Rank ranks, std::uint64_t seed) {
  const auto permutation = static_cast<Permutation>(parse_choice(name, permutation_names));
  Random random(seed);
  std::vector<Rank> targets(ranks);
  for (Rank rank = 0; rank < ranks; ++rank) {
    switch (permutation) {
      case Permutation::reverse: targets[rank] = ranks - 1 - rank; break;
      case Permutation::bit_reversal: targets[rank] = bits_reversed(rank, ranks); break;
      case Permutation::transpose: targets[rank] = transposed(rank, ranks); break;
      case Permutation::shuffle: targets[rank] = shuffled(rank, ranks); break;
      case Permutation::random:
        targets[rank] = rank;
        std::swap(targets[rank], targets[random.below(rank + 1)]);
    }
  }
  return targets;
}

}  // namespace hopsim::collectives
