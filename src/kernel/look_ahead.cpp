#include "kernel/look_ahead.hpp"

#include <utility>

#include "kernel/prefetch.hpp"

namespace hopsim {

void LookAhead::start(const EventChains::Batch& chain) {
  untouched_ = &chain;
  fetched_ = nullptr;
  for (Wanting& wanting : at_depth_) wanting.count = 0;
  for (int lead = 0; lead <= depths; ++lead) advance();
}

inline void LookAhead::preload(std::span<const Event* const> events, int depth, Wanting& deeper) {
  std::size_t count = 0;
  for (const Event* event : events) {
    if (depth == 0 && (event == nullptr || event->preloader == nullptr)) continue;
    deeper.events[count] = event;
    count += static_cast<std::size_t>(event->preloader(*event, depth));
  }
  deeper.count = count;
}

void LookAhead::advance() {
  const EventChains::Batch* const ready = std::exchange(fetched_, untouched_);
  if (fetched_ != nullptr) {
    untouched_ = fetched_->next;
    prefetch(untouched_, sizeof *untouched_);
    for (const Event* event : fetched_->filled()) prefetch(event, 2 * cache_line);
  }
  for (int depth = depths - 1; depth > 0; --depth)
    preload({at_depth_[depth].events.data(), at_depth_[depth].count}, depth, at_depth_[depth + 1]);
  preload(ready != nullptr ? ready->filled() : std::span<Event* const>(), 0, at_depth_[1]);
}

}  // namespace hopsim
