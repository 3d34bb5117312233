// What the source files of Task have in common.
#pragma once

#include <utility>

#include "machine/chooser.hpp"
#include "machine/machine.hpp"
#include "machine/observer.hpp"

namespace hopsim {

[[gnu::always_inline]] inline void Task::enter(State state) {
  machine_.announce(&Observer::enters, *this, state);
  const Instant now = machine_.now();
  spent_[static_cast<int>(state_)].ps += (now - std::exchange(state_since_, now)).ps;
  state_ = state;
}

[[gnu::always_inline]] inline void Task::go_on() {
  if (state_ != State::computing) enter(State::computing);
}

[[gnu::always_inline]] inline void Task::leave_cpu_for(State state) {
  release();
  enter(state);
  handler = carry_on;
}

[[gnu::always_inline]] inline void Task::begin_turn() {
  go_on();
  machine_.running_ = this;
  body_->switch_in();
}

inline void Task::end_turn(Event& event) {
  auto& task = static_cast<Task&>(event);
  task.machine_.running_ = nullptr;
  if (task.ended()) [[unlikely]]
    task.finish();
}

inline void Task::resume() {
  begin_turn();
  fiber_.resume();
  end_turn(*this);
}

[[gnu::always_inline]] inline void Task::resume_last() {
  begin_turn();
  machine_.events_.then_resume(fiber_, end_turn, *this);
}

// The step is taken by the event that ends the payment, which saves switching to the fiber and back.
template <Task::Step step>
[[gnu::always_inline]] inline void Task::pay_then() {
  step_ = step;
  pay_up();
}

// Whether the task should now go on.
inline bool Task::complete(Request& request) {
  request.done = true;
  request.done_at = machine_.now();
  spin_.note_progress();
  if (request.dropped) [[unlikely]] {
    DropRequest()(&request);
    return false;
  }
  return state_ == State::waiting && !scheduled() && (awaited_ == &request || awaits_news_);
}

}  // namespace hopsim
