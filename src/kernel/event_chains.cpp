#include "kernel/event_chains.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace hopsim {

inline bool EventChains::later(const Entry& a, const Entry& b) {
  __extension__ using Wide = unsigned __int128;  // compares without a branch
  return (Wide{a.key} << 64 | a.order) > (Wide{b.key} << 64 | b.order);
}

inline void EventChains::rise(std::size_t hole, Entry entry) {
  for (; hole > 0 && later(heap_[(hole - 1) / 2], entry); hole = (hole - 1) / 2)
    heap_[hole] = heap_[(hole - 1) / 2];
  heap_[hole] = entry;
}

void EventChains::add_to_new_batch(Event& event, EventKey key) {
  key = std::min(key, no_key - 2);  // still beyond the end of time
  Batch& batch = batches_.take();
  Batch& previous = *std::exchange(open_batch_for(key), &batch);
  const bool continues = previous.key == key;
  batch.key = key;
  batch.end = batch.events.data();
  batch.next = nullptr;
  append(event, batch);
  if (continues)
    previous.next = &batch;
  else
    add_chain({next_order_++, key, &batch});
}

inline void EventChains::add_chain(Entry entry) {
  const bool in_order = entry.key == usual_key_ && (lane_.empty() || lane_.back().key <= entry.key);
  if (entry.key < first_key_) {
    first_key_ = entry.key;
    lane_is_first_ = in_order;
  }
  if (in_order) return lane_.push_back(entry);
  heap_.emplace_back();
  rise(heap_.size() - 1, entry);
}

// Unlike in std::pop_heap, the hole sinks to a leaf with no branch to mispredict.
inline void EventChains::pop_heap() {
  const std::size_t last = heap_.size() - 1;
  std::size_t hole = 0;
  for (std::size_t child = 1; child < last; child = 2 * hole + 1) {
    child += static_cast<std::size_t>((child + 1 < last) & later(heap_[child], heap_[child + 1]));
    heap_[std::exchange(hole, child)] = heap_[child];
  }
  rise(hole, heap_[last]);
  heap_.pop_back();
}

inline void EventChains::find_first() {
  lane_is_first_ = !lane_.empty() && (heap_.empty() || later(heap_.front(), lane_.front()));
  first_key_ = lane_is_first_ ? lane_.front().key : heap_.empty() ? no_key : heap_.front().key;
}

EventChains::Batch* EventChains::pop() {
  Batch* const chain = (lane_is_first_ ? lane_.front() : heap_.front()).chain;
  usual_key_ = (first_key_ | 1) + usual_step_;
  lane_is_first_ ? lane_.pop_front() : pop_heap();
  find_first();
  return chain;
}

void EventChains::remove(Event& event) {
  *std::exchange(event.slot_, nullptr) = nullptr;
  // Otherwise time-outs that never expire would pile up.
  if (++removals_ > batches() + 1024) drop_empty_chains();
}

void EventChains::drop_empty_chains() {
  heap_.insert(heap_.end(), lane_.begin(), lane_.end());
  lane_.clear();
  std::erase_if(heap_, [this](const Entry& entry) {
    for (const Batch* batch = entry.chain; batch != nullptr; batch = batch->next)
      if (std::ranges::any_of(batch->filled(), std::identity{})) return false;
    for (Batch* batch = entry.chain; batch != nullptr;) batch = close(*batch);
    return true;
  });
  std::make_heap(heap_.begin(), heap_.end(), later);
  find_first();
  removals_ = 0;
}

}  // namespace hopsim
