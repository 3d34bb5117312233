#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "kernel/event.hpp"
#include "kernel/pool.hpp"
#include "kernel/prefetch.hpp"

namespace hopsim {

// Any number of events, by key and then first in, first out. Many share a key, so a heap orders chains of
// them. Chains that are due after the commonest delay come in the right order, and pass the heap by.
class EventChains {
 public:
  // A link of a chain. A cancelled event leaves a null.
  struct alignas(cache_line) Batch {
    static constexpr std::size_t capacity = 13;

    Batch() { end = events.data() + capacity; }
    Batch(const Batch&) = delete;

    std::span<Event* const> filled() const { return {events.data(), end}; }
    bool full() const { return end == events.data() + capacity; }

    EventKey key = no_key;
    Event** end = nullptr;  // a closed batch is full
    Batch* next = nullptr;
    std::array<Event*, capacity> events{};
  };

  EventChains() { open_.fill(&closed_); }
  EventChains(const EventChains&) = delete;

  // no_key if there are none.
  EventKey first_key() const { return first_key_; }
  const Batch& first() const { return *(lane_is_first_ ? lane_.front() : heap_.front()).chain; }
  std::size_t batches() const { return batches_.in_use(); }

  // A hint: the difference between the key that is taken out and many that are then added.
  void expect_step(EventKey step) { usual_step_ = step; }

  [[gnu::always_inline]] void add(Event& event, EventKey key) {
    Batch& batch = *open_batch_for(key);
    if (batch.key != key || batch.full()) [[unlikely]]
      return add_to_new_batch(event, key);
    append(event, batch);
  }
  void remove(Event& event);

  // Takes out the first chain. It can still grow until each of its batches has been closed.
  Batch* pop();
  // Returns the next of its chain.
  Batch* close(Batch& batch) {
    batch.key = no_key;
    batch.end = batch.events.data() + Batch::capacity;
    batches_.give_back(batch);
    return batch.next;
  }

  void drop_empty_chains();

 private:
  struct Entry {
    std::uint64_t order;
    EventKey key;
    Batch* chain;
  };

  static bool later(const Entry& a, const Entry& b);
  Batch*& open_batch_for(EventKey key) { return open_[static_cast<std::uint32_t>(key) * 0x9E3779B1 >> 24]; }
  static void append(Event& event, Batch& batch) {
    Event** const slot = batch.end++;
    *slot = &event;
    event.slot_ = slot;
  }
  void add_to_new_batch(Event& event, EventKey key);
  void add_chain(Entry entry);
  void rise(std::size_t hole, Entry entry);
  void pop_heap();
  void find_first();

  EventKey first_key_ = no_key;
  bool lane_is_first_ = false;
  std::vector<Entry> heap_;
  std::deque<Entry> lane_;
  EventKey usual_step_ = 0, usual_key_ = 0;
  std::uint64_t next_order_ = 0;
  std::size_t removals_ = 0;
  Pool<Batch> batches_;
  // The newest batch of some keys, by hash. When two keys collide one merely starts another chain.
  std::array<Batch*, 256> open_;
  Batch closed_;
};

}  // namespace hopsim
