// An interruption runs on top of whatever the task is suspended in, so that no wait has to look out for one.
#include <algorithm>
#include <tuple>

#include "machine/task_steps.hpp"

namespace hopsim {

void Task::end_patience() {
  patience_ = {};
  if (state_ != State::receiving) return;
  machine_.events_.cancel(*this);
  machine_.events_.schedule(*this, machine_.now());
}

void Task::interrupt() {
  if (ended() || !fiber_.started()) return;
  if (state_ == State::sending || state_ == State::travelling || (state_ == State::waiting && scheduled())) {
    handler = [](Event& event) { static_cast<Task&>(event).divert(); };
    return;
  }
  shelve();
  divert();
}

// Turns what it is in the middle of into something that it owes.
void Task::shelve() {
  const Instant now = machine_.now();
  if (state_ == State::computing) {
    const Duration left = done_at - (place == Place::queue ? placed_at : now);
    (unsent_ != nullptr ? owed_before_send_ : owed_) += std::max(left, Duration{});
  } else if (state_ == State::receiving) {
    if (patience_ != Duration::forever()) patience_ -= now - state_since_;
    step_ = match;
  } else if (state_ == State::waiting) {
    missed_wake_ = false;
    step_ = [](Task& task) {
      if (task.missed_wake_ || task.awaits_news_) return true;
      task.leave_cpu_for(State::waiting);
      return false;
    };
  }
  machine_.events_.cancel(*this);
  release();
}

void Task::divert() {
  if (ended()) return;
  enter(State::computing);
  machine_.running_ = this;
  body_->switch_in();
  fiber_.resume_with([](void* task) { static_cast<Task*>(task)->serve_interruption(); }, this);
  machine_.running_ = nullptr;
  if (ended()) finish();
}

void Task::serve_interruption() {
  auto debts = std::tie(unsent_, owed_before_send_, owed_, step_, awaits_news_);
  auto doings = std::tie(pattern_, patience_, call, sending_call_);
  const auto copy = [](auto... values) { return std::tuple(values...); };
  const auto shelved_debts = std::apply(copy, debts);
  const auto shelved_doings = std::apply(copy, doings);
  debts = decltype(shelved_debts){};
  spin_.note_progress();
  body_->interrupted();
  pay();
  debts = shelved_debts;
  doings = shelved_doings;
  pay_up();
}

}  // namespace hopsim
