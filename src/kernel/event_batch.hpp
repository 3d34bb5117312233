#pragma once

#include <array>
#include <span>

#include "kernel/event.hpp"
#include "kernel/prefetch.hpp"

namespace hopsim {

// A link of a chain of events that have the same key. A cancelled event leaves a null.
struct alignas(cache_line) EventBatch {
  static constexpr std::size_t capacity = 12;

  EventBatch() { end = events.data() + capacity; }
  EventBatch(const EventBatch&) = delete;

  std::span<Event* const> filled() const { return {events.data(), end}; }
  bool full() const { return end == events.data() + capacity; }

  EventKey key = no_key;
  Event** end = nullptr;        // a closed batch is full
  EventBatch* next = nullptr;   // of its chain
  EventBatch* later = nullptr;  // in the ring of chains that share a slot of the Calendar
  std::array<Event*, capacity> events{};
};

}  // namespace hopsim
