#include "kernel/event_chains.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace hopsim {

[[gnu::flatten]] void EventChains::add_to_new_batch(Event& event, EventKey key) {
  key = std::min(key, no_key - 2);  // still beyond the end of time
  EventBatch& batch = batches_.take();
  EventBatch& previous = *std::exchange(open_batch_for(key), &batch);
  const bool continues = previous.key == key;
  batch.key = key;
  batch.end = batch.events.data();
  batch.next = nullptr;
  append(event, batch);
  if (continues)
    previous.next = &batch;
  else
    calendar_.add(batch);
}

void EventChains::remove(Event& event) {
  *std::exchange(event.slot_, nullptr) = nullptr;
  // Otherwise time-outs that never expire would pile up.
  if (++removals_ > batches() + 1024) drop_empty_chains();
}

void EventChains::drop_empty_chains() {
  calendar_.remove_if([this](EventBatch& chain) {
    for (const EventBatch* batch = &chain; batch != nullptr; batch = batch->next)
      if (std::ranges::any_of(batch->filled(), std::identity{})) return false;
    for (EventBatch* batch = &chain; batch != nullptr;) batch = close(*batch);
    return true;
  });
  removals_ = 0;
}

}  // namespace hopsim
