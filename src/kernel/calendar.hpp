#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "kernel/event_batch.hpp"

namespace hopsim {

// Chains of events, by key and then first in, first out.
//
// Those that are due soon lie in a wheel of slots, each for a range of keys, and so need hardly any sorting.
// The rest lie in a heap. The size of the wheel and the width of its slots follow the traffic, and affect
// only speed.
class Calendar {
 public:
  Calendar() { reshape(0, fewest_slots); }
  Calendar(const Calendar&) = delete;

  // no_key if there are none.
  EventKey first_key() const { return first_->key; }
  const EventBatch& first() const { return *first_; }

  // For prefetching: gives the last chain in each of the next slots, and returns how many there are.
  std::size_t peek(std::span<const EventBatch*> chains) const;

  void add(EventBatch& chain);
  EventBatch* pop();
  void remove_if(const std::function<bool(EventBatch& chain)>& is_unwanted);

 private:
  struct Entry {
    std::uint64_t order;
    EventKey key;
    EventBatch* chain;
  };

  static constexpr std::size_t fewest_slots = 256, most_slots = 1 << 16;

  void add_to_slot(EventBatch& chain, std::size_t slot);
  void sort_into(EventBatch& last, EventBatch& chain);
  void pop_wheel();
  std::size_t slot_of(const EventBatch& chain) const { return chain.key >> width_bits_ & last_slot_; }
  std::size_t next_taken(std::size_t slot) const;

  static bool later(const Entry& a, const Entry& b);
  void add_to_heap(EventBatch& chain);
  void rise(std::size_t hole, Entry entry);
  void pop_heap();

  void find_first();
  void adapt();
  void reshape(int width_bits, std::size_t slots);
  void empty_wheel();

  EventBatch* first_ = &none_;
  EventBatch* first_in_wheel_ = &none_;

  // The wheel takes keys whose `key >> width_bits_` is from position_ to position_ + last_slot_. The position
  // goes back only when the wheel is empty, so of two chains with one key, that in the heap came first.
  int width_bits_ = 0;
  std::uint64_t position_ = 0;
  std::size_t last_slot_ = 0, in_wheel_ = 0;
  std::vector<EventBatch*> slots_;    // the last chain of a sorted ring
  std::vector<std::uint64_t> taken_;  // a bit for each slot

  // Of the steps from one instant to the next, since adapt().
  EventKey latest_key_ = 0;
  int steps_ = 0, bits_of_steps_ = 0;

  std::vector<Entry> heap_;
  std::uint64_t next_order_ = 0;
  EventBatch none_;
};

}  // namespace hopsim
