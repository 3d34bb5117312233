#include "kernel/look_ahead.hpp"

#include <utility>

#include "kernel/prefetch.hpp"

namespace hopsim {
namespace {

// Lists those that have more to load in `deeper`, which may be the same array, and returns their number.
inline std::size_t preload_each(std::span<const Event* const> events, int depth, const Event** deeper) {
  std::size_t count = 0;
  for (const Event* event : events) {
    if (depth == 0 && (event == nullptr || event->preloader == nullptr)) continue;
    deeper[count] = event;
    count += static_cast<std::size_t>(event->preloader(*event, depth));
  }
  return count;
}

}  // namespace

void LookAhead::start(const EventBatch& chain) {
  untouched_ = &chain;
  fetched_ = nullptr;
  for (Wanting& wanting : at_depth_) wanting.count = 0;
  for (int lead = 0; lead <= Event::preload_depths; ++lead) advance();
}

void LookAhead::advance() {
  const EventBatch* const ready = std::exchange(fetched_, untouched_);
  if (fetched_ != nullptr) {
    untouched_ = fetched_->next;
    prefetch(untouched_, sizeof *untouched_);
    for (const Event* event : fetched_->filled()) prefetch(event, 2 * cache_line);
  }
  const auto preload = [&](std::span<const Event* const> events, int depth) {
    at_depth_[depth + 1].count = preload_each(events, depth, at_depth_[depth + 1].events.data());
  };
  for (int depth = Event::preload_depths - 1; depth > 0; --depth)
    preload({at_depth_[depth].events.data(), at_depth_[depth].count}, depth);
  preload(ready != nullptr ? ready->filled() : std::span<Event* const>(), 0);
}

EventKey preload_short_chains(const Calendar& calendar) {
  constexpr std::size_t enough_events = 64;
  std::array<const EventBatch*, enough_events / 2> slots;
  std::array<const Event*, enough_events + EventBatch::capacity> events;
  std::size_t count = 0;
  EventKey reached = 0;
  for (const EventBatch* last : std::span(slots).first(calendar.peek(slots)))
    for (const EventBatch* chain = last->later; count < enough_events; chain = chain->later) {
      reached = chain->key;
      for (const Event* event : chain->filled()) prefetch(events[count++] = event, 2 * cache_line);
      if (chain == last) break;
    }
  for (int depth = 0; depth < Event::preload_depths; ++depth)
    count = preload_each({events.data(), count}, depth, events.data());
  return reached;
}

}  // namespace hopsim
