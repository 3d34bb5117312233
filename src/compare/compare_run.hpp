#pragma once

#include <functional>

#include "hopsim/collective_comparison.hpp"
#include "machine/message.hpp"

namespace hopsim::collectives {

// One collective on all the hosts of a platform.
struct Trial {
  const Algorithm& algorithm;
  const Platform& platform;
  Collective call;                // what all ranks have in common
  std::span<const Rank> sources;  // of a permutation

  // Both may be empty.
  std::function<Data(Rank)> data_of;
  std::function<void(Rank receiver, const Message&, Instant)> on_receive;

  Collective call_of(Rank rank) const;
};

// Simulates it, and fills in what that tells: the outcome, time, messages and contention.
void simulate(const Trial& trial, Point& point);

// Whether it seems to have more messages than that, judging by a rank other than the root.
bool has_more_messages_than(const Trial& trial, std::uint64_t limit);

}  // namespace hopsim::collectives
