#pragma once

#include <array>
#include <cstddef>

#include "kernel/event_chains.hpp"

namespace hopsim {

// Calls the preloaders of a long chain's events some turns before they are fired. It does so for a batch at a
// time, so that their misses of the TLB overlap.
class LookAhead {
 public:
  void start(const EventChains::Batch& chain);

  // Call before each batch.
  void advance();

 private:
  static constexpr int depths = 4;

  // The events of one batch that have more to load.
  struct Wanting {
    std::size_t count = 0;
    std::array<const Event*, EventChains::Batch::capacity> events;
  };

  static void preload(std::span<const Event* const> events, int depth, Wanting& deeper);

  const EventChains::Batch *untouched_ = nullptr, *fetched_ = nullptr;
  std::array<Wanting, depths + 1> at_depth_;  // from 1 on
};

}  // namespace hopsim
