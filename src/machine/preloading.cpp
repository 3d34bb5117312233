// What the events of tasks and messages will touch: see Event::Preloader. Nothing here changes a result.
#include "machine/machine.hpp"

namespace hopsim {
namespace {

// The processor finds the rest of a long copy by itself.
void preload_copy(const Payload& payload, const void* destination) {
  if (payload.size() <= cache_line) return;
  const std::size_t size = std::min(payload.size(), 16 * cache_line);
  prefetch(payload.data(), size);
  if (destination != nullptr) prefetch(destination, size);
}

}  // namespace

bool Message::preload(const Event& event, int depth) {
  const auto& message = static_cast<const Message&>(event);
  if (message.wanted != nullptr) {
    prefetch(message.wanted);
    return false;
  }
  if (depth == 0) {
    prefetch(&message.bytes, 2 * cache_line);
    return true;
  }
  const Task& receiver = *message.receiver;
  if (depth == 1) {
    prefetch(&receiver.state_);
    prefetch(&receiver.pattern_, 3 * cache_line);
    return true;
  }
  if (receiver.state_ != Task::State::receiving && receiver.state_ != Task::State::waiting) return false;
  if (depth == 2) {
    prefetch(&receiver, 3 * cache_line);
    prefetch(&message.payload);
  }
  if (depth == 3) preload_copy(message.payload, receiver.receiving_into);
  receiver.preload_resume(depth - 2);
  return true;
}

bool Task::preload(const Event& event, int depth) {
  const auto& task = static_cast<const Task&>(event);
  if (depth == 0) prefetch(&task.sent_);
  if (const Message* unsent = task.unsent_) {
    if (depth == 0) {
      prefetch(unsent, 4 * cache_line);
      return true;
    }
    prefetch(&unsent->receiver->coming_);
    task.machine_.network().preload_launch(unsent->from);
    return false;
  }
  if (task.owed_ != Duration{}) return false;
  if (depth == 0) {
    prefetch(&task.pattern_, 3 * cache_line);
    return true;
  }
  const Mailbox::List& messages = task.mailbox_.messages();
  if (task.step_ != nullptr && messages.empty()) return false;
  if (depth == 1 && !messages.empty()) prefetch(&messages.front(), 5 * cache_line);
  if (depth == 2 && !messages.empty()) preload_copy(messages.front().payload, task.receiving_into);
  task.preload_resume(depth - 1);
  return depth < 2;
}

void Task::preload_all() const {
  prefetch(this, 6 * cache_line);
  preload_resume(0);
}

void Task::preload_resume(int depth) const {
  if (body_ == nullptr) return;
  if (deputy_ != nullptr) {
    if (depth > 0) return deputy_->preload();
    prefetch(&spin_);
    return prefetch(deputy_, Deputy::hot_bytes);
  }
  if (depth > 0) {
    prefetch(moved_by(receiving_into, -std::ptrdiff_t{cache_line / 2}),
             2 * cache_line);  // and its neighbours
    return body_->preload();
  }
  prefetch(body_.get(), 4 * cache_line);
  prefetch(&spin_);
  fiber_.preload();
}

}  // namespace hopsim
