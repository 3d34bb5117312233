#include "kernel/calendar.hpp"

#include <bit>
#include <utility>

namespace hopsim {
namespace {

constexpr int steps_to_adapt_after = 1024;
constexpr std::size_t slots_for_a_chain = 32;

constexpr std::uint64_t bit_for(std::size_t slot) { return std::uint64_t{1} << slot % 64; }

}  // namespace

[[gnu::always_inline]] inline void Calendar::add_to_slot(EventBatch& chain, std::size_t slot) {
  ++in_wheel_;
  first_in_wheel_ = chain.key < first_in_wheel_->key ? &chain : first_in_wheel_;
  EventBatch*& last = slots_[slot];
  if (std::uint64_t& word = taken_[slot / 64]; (word & bit_for(slot)) == 0) {
    word |= bit_for(slot);
    last = chain.later = &chain;
  } else if (last->key <= chain.key) {
    chain.later = std::exchange(last->later, &chain);
    last = &chain;
  } else {
    sort_into(*last, chain);
  }
}

void Calendar::add(EventBatch& chain) {
  first_ = chain.key < first_->key ? &chain : first_;
  const std::uint64_t place = chain.key >> width_bits_;
  place - position_ <= last_slot_ ? add_to_slot(chain, place & last_slot_) : add_to_heap(chain);
}

[[gnu::noinline]] void Calendar::sort_into(EventBatch& last, EventBatch& chain) {
  constexpr int too_many = 32;
  EventBatch* before = &last;
  int passed = 0;
  for (; before->later->key <= chain.key; ++passed) before = before->later;
  chain.later = std::exchange(before->later, &chain);
  if (passed >= too_many) reshape(std::max(width_bits_ - 4, 0), slots_.size());
}

// There must be one. It may be `slot` itself.
[[gnu::always_inline]] inline std::size_t Calendar::next_taken(std::size_t slot) const {
  std::size_t index = slot / 64;
  std::uint64_t word = taken_[index] & -bit_for(slot);
  while (word == 0) word = taken_[index = (index + 1) & last_slot_ / 64];
  return 64 * index + std::countr_zero(word);
}

std::size_t Calendar::peek(std::span<const EventBatch*> chains) const {
  if (in_wheel_ <= chains.size()) return 0;  // so few are not worth going round the whole wheel
  const std::size_t first = slot_of(*first_in_wheel_);
  std::size_t count = 0, slot = first;
  do {
    prefetch(chains[count++] = slots_[slot]);
    slot = next_taken((slot + 1) & last_slot_);
  } while (count < chains.size() && slot != first);
  return count;
}

[[gnu::always_inline]] inline void Calendar::pop_wheel() {
  const std::size_t slot = slot_of(*first_in_wheel_);
  EventBatch& last = *slots_[slot];
  --in_wheel_;
  last.later = first_in_wheel_->later;
  taken_[slot / 64] ^= bit_for(slot) * static_cast<std::uint64_t>(&last == first_in_wheel_);
  first_in_wheel_ = in_wheel_ == 0 ? &none_ : slots_[next_taken(slot)]->later;
}

inline bool Calendar::later(const Entry& a, const Entry& b) {
  __extension__ using Wide = unsigned __int128;  // compares without a branch
  return (Wide{a.key} << 64 | a.order) > (Wide{b.key} << 64 | b.order);
}

inline void Calendar::rise(std::size_t hole, Entry entry) {
  for (; hole > 0 && later(heap_[(hole - 1) / 2], entry); hole = (hole - 1) / 2)
    heap_[hole] = heap_[(hole - 1) / 2];
  heap_[hole] = entry;
}

[[gnu::noinline]] void Calendar::add_to_heap(EventBatch& chain) {
  heap_.emplace_back();
  rise(heap_.size() - 1, {next_order_++, chain.key, &chain});
}

// Unlike in std::pop_heap, the hole sinks to a leaf with no branch to mispredict.
[[gnu::noinline]] void Calendar::pop_heap() {
  const std::size_t last = heap_.size() - 1;
  std::size_t hole = 0;
  for (std::size_t child = 1; child < last; child = 2 * hole + 1) {
    child += static_cast<std::size_t>((child + 1 < last) & later(heap_[child], heap_[child + 1]));
    heap_[std::exchange(hole, child)] = heap_[child];
  }
  rise(hole, heap_[last]);
  heap_.pop_back();
}

inline void Calendar::find_first() {
  first_ =
      !heap_.empty() && heap_.front().key <= first_in_wheel_->key ? heap_.front().chain : first_in_wheel_;
}

EventBatch* Calendar::pop() {
  EventBatch* const chain = first_;
  chain == first_in_wheel_ ? pop_wheel() : pop_heap();
  find_first();
  __builtin_prefetch(first_->events[0]);  // it is fired next
  position_ = std::max(position_, chain->key >> width_bits_);
  const std::uint64_t step = (chain->key - std::exchange(latest_key_, chain->key)) / 2;
  steps_ += static_cast<int>(step != 0);
  bits_of_steps_ += static_cast<int>(std::bit_width(step));
  if (steps_ == steps_to_adapt_after) [[unlikely]]
    adapt();
  return chain;
}

// A slot is a fraction of the usual step, so that few hold more than one chain.
[[gnu::noinline]] void Calendar::adapt() {
  const int width_bits = std::max(std::exchange(bits_of_steps_, 0) / std::exchange(steps_, 0) - 1, 0);
  const std::size_t slots =
      std::clamp(std::bit_ceil(slots_for_a_chain * (in_wheel_ + heap_.size())), fewest_slots, most_slots);
  if (width_bits < width_bits_ || width_bits > width_bits_ + 1 || slots > slots_.size() ||
      slots < slots_.size() / 2 || position_ != latest_key_ >> width_bits_)
    reshape(width_bits, slots);
}

void Calendar::reshape(int width_bits, std::size_t slots) {
  empty_wheel();
  width_bits_ = width_bits;
  position_ = latest_key_ >> width_bits;
  last_slot_ = slots - 1;
  slots_.resize(slots);
  taken_.resize(slots / 64);
}

void Calendar::empty_wheel() {
  for (; in_wheel_ > 0; pop_wheel()) add_to_heap(*first_in_wheel_);
}

void Calendar::remove_if(const std::function<bool(EventBatch&)>& is_unwanted) {
  empty_wheel();
  std::erase_if(heap_, [&](const Entry& entry) { return is_unwanted(*entry.chain); });
  std::make_heap(heap_.begin(), heap_.end(), later);
  find_first();
}

}  // namespace hopsim
