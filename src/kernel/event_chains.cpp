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

bool EventChains::is_empty(const EventBatch& chain) {
  for (const EventBatch* batch = &chain; batch != nullptr; batch = batch->next)
    if (std::ranges::any_of(batch->filled(), std::identity{})) return false;
  return true;
}

void EventChains::close_all(EventBatch* chain) {
  while (chain != nullptr) chain = close(*chain);
}

void EventChains::remove(Event& event) {
  *std::exchange(event.slot_, nullptr) = nullptr;
  if (++removals_ <= batches() + 1024) return;
  // Otherwise time-outs that never expire would pile up.
  removals_ = 0;
  calendar_.remove_if([this](EventBatch& chain) {
    if (!is_empty(chain)) return false;
    close_all(&chain);
    return true;
  });
}

void EventChains::drop_empty_chains_in_front() {
  while (first_key() != no_key && is_empty(first())) close_all(pop());
}

}  // namespace hopsim
