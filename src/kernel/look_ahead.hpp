#pragma once

#include <array>
#include <cstddef>

#include "kernel/calendar.hpp"

namespace hopsim {

// Calls the preloaders of a long chain's events some turns before they are fired. It does so for a batch at a
// time, so that their misses of the TLB overlap.
class LookAhead {
 public:
  void start(const EventBatch& chain);

  // Call before each batch.
  void advance();

 private:
  // The events of one batch that have more to load.
  struct Wanting {
    std::size_t count = 0;
    std::array<const Event*, EventBatch::capacity> events;
  };

  const EventBatch *untouched_ = nullptr, *fetched_ = nullptr;
  std::array<Wanting, Event::preload_depths + 1> at_depth_;  // from 1 on
};

// The same for the short chains that come next, all at once. Returns the key up to which it has looked.
EventKey preload_short_chains(const Calendar& calendar);

}  // namespace hopsim
