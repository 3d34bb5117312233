#pragma once

#include <cstdint>

namespace hopsim {

// A base of whatever can happen. It is in the queue at most once, and must live as long as the queue runs.
class Event {
 public:
  using Handler = void (*)(Event&);

  // With thousands of tasks, waiting for memory costs more than all else. So when many events are due,
  // each is asked some turns ahead to prefetch what its handler will touch. At depth 0 its first two
  // cache lines have come, and at each further depth what it asked for at the one before. It returns whether
  // there is more.
  using Preloader = bool (*)(const Event&, int depth);
  static constexpr int preload_depths = 4;

  Handler handler = nullptr;
  Preloader preloader = nullptr;

  bool scheduled() const { return slot_ != nullptr; }

 private:
  friend class EventChains;
  friend class EventQueue;
  Event** slot_ = nullptr;
};

// An event's instant, doubled, plus one unless it is a release.
using EventKey = std::uint64_t;
inline constexpr EventKey no_key = ~EventKey{0};

}  // namespace hopsim
