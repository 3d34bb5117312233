#pragma once

#include <array>
#include <cstdint>

#include "kernel/calendar.hpp"
#include "kernel/pool.hpp"

namespace hopsim {

// Any number of events, by key and then first in, first out. Many share a key, so the calendar orders
// chains of them.
class EventChains {
 public:
  EventChains() { open_.fill(&closed_); }
  EventChains(const EventChains&) = delete;

  // no_key if there are none.
  EventKey first_key() const { return calendar_.first_key(); }
  const EventBatch& first() const { return calendar_.first(); }
  const Calendar& calendar() const { return calendar_; }
  std::size_t batches() const { return batches_.in_use(); }

  [[gnu::always_inline]] void add(Event& event, EventKey key) {
    EventBatch& batch = *open_batch_for(key);
    if (batch.key != key || batch.full()) [[unlikely]]
      return add_to_new_batch(event, key);
    append(event, batch);
  }
  void remove(Event& event);

  // Takes out the first chain. It can still grow until each of its batches has been closed.
  EventBatch* pop() { return calendar_.pop(); }
  // Returns the next of its chain.
  EventBatch* close(EventBatch& batch) {
    batch.key = no_key;
    batch.end = batch.events.data() + EventBatch::capacity;
    batches_.give_back(batch);
    return batch.next;
  }

  // Then the first chain, if any, has an event that is not cancelled.
  void drop_empty_chains_in_front();

 private:
  static bool is_empty(const EventBatch& chain);
  void close_all(EventBatch* chain);
  EventBatch*& open_batch_for(EventKey key) {
    return open_[static_cast<std::uint32_t>(key) * 0x9E3779B1 >> 24];
  }
  static void append(Event& event, EventBatch& batch) {
    Event** const slot = batch.end++;
    *slot = &event;
    event.slot_ = slot;
  }
  void add_to_new_batch(Event& event, EventKey key);

  Calendar calendar_;
  std::size_t removals_ = 0;
  Pool<EventBatch> batches_;
  // The newest batch of some keys, by hash. When two keys collide one merely starts another chain.
  std::array<EventBatch*, 256> open_;
  EventBatch closed_;
};

}  // namespace hopsim
