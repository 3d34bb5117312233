#include "kernel/event_queue.hpp"

#include <utility>

#include "kernel/fiber.hpp"

namespace hopsim {

void EventQueue::make_room() {
  if (near_end_ - near_begin_ >= most_near)
    for (; has_near(); ++near_begin_) far_.add(*near_begin_->event, near_begin_->key);
  if (near_begin_ != &near_[1]) near_end_ = std::copy(near_begin_, near_end_, &near_[1]);
  near_begin_ = &near_[1];
  near_limit_ = near_begin_ + most_near;
  near_below_ = far_.first_key();
}

void EventQueue::remove(Event& event) {
  if (event.slot_ != &near_[0].event) return far_.remove(event);
  near_end_ = std::remove_if(near_begin_, near_end_, [&](const Near& near) { return near.event == &event; });
  event.slot_ = nullptr;
}

// Only here does the clock move, so that cancelled events do not move it.
[[gnu::always_inline]] inline void EventQueue::fire(Event& event, Instant at) {
  now_ = at;
  event.slot_ = nullptr;
  event.handler(event);
  if (turn_.fiber == nullptr) return;
  std::exchange(turn_.fiber, nullptr)->resume();
  turn_.after(*turn_.owner);
}

inline void EventQueue::fire_near(EventKey last) {
  do {
    Near& first = *near_begin_++;
    near_limit_ = near_begin_ + std::min(most_near, &near_.back() - near_begin_);
    fire(*first.event, instant_of(std::exchange(first.key, 0)));
  } while (has_near() && near_begin_->key <= last && stops_.load(std::memory_order_relaxed) == 0);
}

// Goes back to the array if few events are left. Returns whether it has taken any chain.
inline bool EventQueue::bring_near() {
  const auto first_is_short = [&] { return far_.first().filled().size() <= 2; };
  if (far_.batches() > most_near / 2 || !first_is_short()) return false;
  make_room();
  // A key moves whole or not at all.
  EventKey key = far_.first_key();
  while (key == far_.first_key() || (far_.first_key() != no_key && first_is_short())) {
    key = far_.first_key();
    for (EventBatch* batch = far_.pop(); batch != nullptr; batch = far_.close(*batch))
      for (Event* event : batch->filled())
        if (event != nullptr) put_near(*near_end_++, *event, key);
  }
  near_below_ = far_.first_key();
  return true;
}

inline void EventQueue::fire_chain(EventBatch* chain) {
  constexpr std::size_t batches_that_stay_cached = 64, short_chains_that_stay_cached = 1024;
  near_below_ = 0;  // many events at one instant are likely to cause many more
  const bool crowded = far_.batches() > batches_that_stay_cached && chain->next != nullptr;
  if (crowded)
    look_ahead_.start(*chain);
  else if (far_.batches() > short_chains_that_stay_cached && chain->key >= preloaded_up_to_)
    preloaded_up_to_ = preload_short_chains(far_.calendar());
  for (const Instant at = instant_of(chain->key); chain != nullptr; chain = far_.close(*chain)) {
    if (crowded) look_ahead_.advance();
    for (Event** slot = chain->events.data(); slot != chain->end && !halted(); ++slot)
      if (*slot != nullptr) fire(**slot, at);
  }
}

std::optional<Instant> EventQueue::next_instant() {
  if (!has_near()) far_.drop_empty_chains_in_front();
  if (first_key() == no_key) return {};
  return std::min(instant_of(first_key()), end_of_time + picoseconds(1));
}

EventQueue::End EventQueue::run(Instant limit) {
  const EventKey last = key_of(std::min(limit, end_of_time)) + 1;
  while (stops_.load(std::memory_order_relaxed) == 0) {
    if (first_key() > last) [[unlikely]] {
      far_.drop_empty_chains_in_front();
      if (first_key() == no_key) return End::drained;
      now_ = limit;
      return End::limit_reached;
    }
    if (has_near())
      fire_near(last);
    else if (!bring_near())
      fire_chain(far_.pop());
  }
  stops_ &= ~pausing;
  return End::halted;
}

}  // namespace hopsim
