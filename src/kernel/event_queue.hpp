// The clock, and what is still to happen.
//
// Events happen in one total order: by instant; at one instant releases before all others; and then in the
// order in which they were scheduled.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>

#include "hopsim/time.hpp"
#include "kernel/event.hpp"
#include "kernel/event_chains.hpp"
#include "kernel/look_ahead.hpp"

namespace hopsim {

class Fiber;

class EventQueue {
 public:
  enum class End { drained, limit_reached, halted };

  EventQueue() = default;
  EventQueue(const EventQueue&) = delete;

  Instant now() const { return now_; }

  [[gnu::always_inline]] void schedule(Event& event, Instant at) { insert(event, key_of(at) + 1); }
  // The same, and quicker for an event that is due before most others.
  [[gnu::always_inline]] void schedule_soon(Event& event, Instant at) {
    const EventKey key = key_of(at) + 1;
    if (key >= near_below_ || near_begin_ == &near_[1]) return insert(event, key);
    Near* place = --near_begin_;
    for (; place + 1 != near_end_ && place[1].key <= key; ++place) place[0] = {place[1].key, place[1].event};
    put_near(*place, event, key);
  }
  void schedule_release(Event& event, Instant at) { insert(event, key_of(at)); }
  void cancel(Event& event) {
    if (event.scheduled()) remove(event);
  }

  // Whether only a handful of events are due, so that one scheduled now will come up soon.
  bool sparse() const { return near_below_ != 0; }

  // For a handler's last step: resumes the fiber when the handler has returned, and then calls
  // `after(owner)`. The processor then still has the calls of the previous fiber in mind, which are likely to
  // be this one's too, and predicts their returns.
  void then_resume(Fiber& fiber, Event::Handler after, Event& owner) { turn_ = {&fiber, after, &owner}; }

  // Fires events up to and including the instant `limit`.
  End run(Instant limit);

  // No event is due before this instant. None if the queue is empty.
  std::optional<Instant> next_instant();

  // Makes run() return before the next event, for good. A signal handler may call it.
  void halt() { stops_.fetch_or(halting, std::memory_order_relaxed); }
  bool halted() const { return (stops_.load(std::memory_order_relaxed) & halting) != 0; }
  // The same, but run() may first fire more of this instant's events, and can be called again.
  void pause() { stops_.fetch_or(pausing, std::memory_order_relaxed); }

 private:
  struct Near {
    EventKey key;
    Event* event;
  };
  static constexpr std::ptrdiff_t most_near = 24;

  static EventKey key_of(Instant at) { return static_cast<EventKey>(at.since_start.ps) * 2; }
  static Instant instant_of(EventKey key) { return {picoseconds(static_cast<std::int64_t>(key / 2))}; }

  [[gnu::always_inline]] void insert(Event& event, EventKey key) {
    if (key >= near_below_) return far_.add(event, key);
    Near* place = near_end_++;
    for (; place[-1].key > key; --place) place[0] = {place[-1].key, place[-1].event};
    put_near(*place, event, key);
    if (near_end_ >= near_limit_) [[unlikely]]
      make_room();
  }
  void put_near(Near& place, Event& event, EventKey key) {
    place = {key, &event};
    event.slot_ = &near_[0].event;  // only says that it is near
  }
  bool has_near() const { return near_begin_ != near_end_; }
  EventKey first_key() const { return has_near() ? near_begin_->key : far_.first_key(); }
  void make_room();
  void remove(Event& event);

  void fire(Event& event, Instant at);
  void fire_near(EventKey last);
  bool bring_near();
  void fire_chain(EventBatch* chain);

  struct Turn {
    Fiber* fiber = nullptr;
    Event::Handler after = nullptr;
    Event* owner = nullptr;
  };

  Instant now_;
  Turn turn_;
  static constexpr int halting = 1, pausing = 2;
  std::atomic<int> stops_ = 0;

  // Often only a handful of events are due, and a sorted array is quickest. It is a window that slides along
  // near_, with keys of 0 before it. Its keys are below near_below_, and those of far_ are not.
  std::array<Near, 256> near_{};
  Near *near_begin_ = &near_[1], *near_end_ = near_begin_, *near_limit_ = near_begin_ + most_near;
  EventKey near_below_ = no_key;
  EventChains far_;
  LookAhead look_ahead_;
  EventKey preloaded_up_to_ = 0;
};

}  // namespace hopsim
