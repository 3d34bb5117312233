// Signals that come to a process from outside.
#include <algorithm>

#include "machine/machine.hpp"
#include "program/process.hpp"
#include "program/signals.hpp"

namespace hopsim {
namespace {

bool stops_by_default(int number) { return number >= SIGSTOP && number <= SIGTTOU; }

}  // namespace

hopsim_signal_effect Process::effect_of(int signal_number) {
  if (!globals_)
    return hopsim_is_ignored_by_default(signal_number) ? HOPSIM_SIGNAL_DOES_NOTHING : HOPSIM_SIGNAL_KILLS;
  hopsim_signal_effect effect{};
  visit_globals([&] { effect = globals_->entries().offer_signal(signal_number); });
  return effect;
}

void Process::signal(int number) {
  if (number < 1 || number >= NSIG) return;
  signals_sent_.set(number);
  const hopsim_signal_effect effect = effect_of(number);
  const bool stops = effect == HOPSIM_SIGNAL_KILLS && stops_by_default(number);
  const bool continues = number == SIGCONT && stopped_;
  Machine& machine = task_->machine();
  if (stops || continues) stopped_ = stops;
  if (effect == HOPSIM_SIGNAL_DOES_NOTHING && !continues) return;
  if (effect == HOPSIM_SIGNAL_KILLS && !stops && machine.running_task() != task_) return task_->kill();
  const bool interrupts_anyway = signals_to_raise_.any() && !continues;
  if (!stops && effect != HOPSIM_SIGNAL_DOES_NOTHING) signals_to_raise_.set(number);
  if (interrupts_anyway) return;
  machine.alarms().set(machine.now(), [task = task_] { task->interrupt(); });
}

// What it has printed ahead of the clock comes after the handlers, or never if one of them exits.
void Process::interrupted() {
  Output::Held held = output().set_aside();
  const int error_number = errno_;
  while (stopped_) task_->pause();
  const std::bitset<NSIG> pending = std::exchange(signals_to_raise_, {});
  for (int number = 1; number < NSIG; ++number)
    if (pending.test(number)) globals_->entries().raise(number);
  has_handled_a_signal_ |= pending.any();
  catch_up();
  output_->restore(std::move(held));
  real_errno_ = errno_ = error_number;
}

Duration Process::sleep(Duration length) {
  task_->pay();
  const Machine& machine = task_->machine();
  const Instant end = machine.now() + length;
  for (has_handled_a_signal_ = false; !has_handled_a_signal_ && machine.now() < end;)
    task_->sleep(end - machine.now());
  return std::max(Duration{}, end - machine.now());
}

void Process::pause() {
  for (has_handled_a_signal_ = false; !has_handled_a_signal_;) task_->pause();
}

void Process::die(int signal_number) {
  if (!signals_sent_.test(signal_number))
    abandon(Outcome::failed, {death_by(signal_number), current_call_stack()});
  catch_up();
  task_->kill();
  __builtin_unreachable();
}

}  // namespace hopsim
