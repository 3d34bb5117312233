#include "machine/task.hpp"

#include <algorithm>
#include <utility>

#include "machine/task_steps.hpp"

namespace hopsim {

Task::Task(Machine& machine, TaskId id, HostId host, std::string_view name, std::unique_ptr<Body> body)
    : machine_(machine),
      state_since_(machine.now()),
      host_(host),
      body_(std::move(body)),
      id_(id),
      name_(name),
      started_at_(machine.now()) {
  cpu = &machine.cpus_[host];
  handler = start;
  preloader = preload;
  machine.events_.schedule(*this, machine.now());
  machine.announce(&Observer::created, *this);
}

// Running.

void Task::postpone() {
  postponed_ = true;
  machine_.events_.cancel(*this);
}

void Task::begin() {
  if (ended()) return;
  postponed_ = false;
  machine_.announce(&Observer::woken, *this);
  started_at_ = state_since_ = machine_.now();
  machine_.events_.schedule(*this, machine_.now());
}

void Task::start(Event& event) {
  const auto entry = [](void* argument) {
    auto& task = *static_cast<Task*>(argument);
    task.machine_.float_mode_.without_flags().set();
    task.body_->run(task);
    task.exit(0);
  };
  auto& task = static_cast<Task&>(event);
  if (task.machine_.failed_hosts_.contains(task.host_)) return task.kill();
  task.machine_.announce(&Observer::started, task);
  if (task.id_ < task.machine_.live_tasks_) task.machine_.prepare_heap(task.id_);
  task.machine_.stacks_.expect(task.machine_.live_tasks_);
  task.fiber_.start(task.machine_.stacks_, entry, &task);
  task.resume();
}

void Task::declare_work(double amount) {
  const double time = amount * 1e12 / machine_.platform_.host(host_).speed;
  add_work(Duration::rounded(time), static_cast<std::uint64_t>(std::min(amount, 1e9)));
}

void Task::sleep(Duration duration) {
  pay();
  if (duration <= Duration{}) return;
  spin_.note_sleep();
  leave_cpu_for(State::sleeping);
  machine_.events_.schedule(*this, machine_.now() + duration);
  fiber_.suspend();
}

void Task::pause() {
  pay();
  leave_cpu_for(State::sleeping);
  fiber_.suspend();
}

void Task::yield() {
  pay();
  handler = carry_on;
  machine_.events_.schedule(*this, machine_.now());
  fiber_.suspend();
}

void Task::give_way() {
  pay();
  if (place == Place::core || !cpu->taken_by_high_priority()) return;
  run({}, machine_.events_, carry_on);
  fiber_.suspend();
}

// Spinning.

// The pause is owed rather than taken, so that the next poll pays for it together with the loop's own work.
void Task::tested_in_vain(Spin::Kind kind) {
  constexpr std::uint64_t polls_per_round_trip = 10;
  fruitless_call = call;
  owed_ += spin_.count(*this, kind);
  machine_.spin_watch_.count_polls(std::exchange(has_travelled_, false) ? polls_per_round_trip : 1);
  if (machine_.chooser_ != nullptr) [[unlikely]]
    machine_.chooser_->tested_in_vain(*this);
}

Instant Task::read_clock() {
  pay();
  owed_ = spin_.count(*this, Spin::Kind::clock);
  const Instant reading = spin_.reading(machine_.now() + owed_);
  return machine_.chooser_ == nullptr ? reading : machine_.chooser_->clock(*this, reading);
}

// Services.

void Task::travel(HostId from, HostId to, std::uint64_t extra_bytes) {
  pay();
  machine_.send_control(
      from, to, [this] { wake(); }, Machine::control_bytes + extra_bytes);
  await_control();
}

void Task::carry_to(HostId service, std::uint64_t bytes) {
  owed_ += machine_.platform_.overhead.send;
  pay();
  spin_.note_progress();
  ++sent_;
  bytes_sent_ += bytes;
  sending_call_ = call;
  Machine::Control& train = machine_.send_data(host_, service, bytes);
  train.action = [this, &train] {
    if (ended()) return;
    startup_ += train.startup;
    transfer_ += machine_.now() - state_since_ - train.startup - train.stood;  // with its hops
    machine_.announce(&Observer::woken, *this);
    machine_.events_.schedule(*this, machine_.now());
  };
  leave_cpu_for(State::sending);
  fiber_.suspend();
}

void Task::carry_from(HostId service, std::uint64_t bytes) {
  pay();
  machine_.send_data(service, host_, bytes).action = [this] { wake(); };
  wait();
  owed_ += machine_.platform_.overhead.receive;
  ++received_;
}

void Task::await_control() {
  has_travelled_ = true;
  leave_cpu_for(State::travelling);
  fiber_.suspend();
}

void Task::wait() {
  spin_.note_progress();
  leave_cpu_for(State::waiting);
  fiber_.suspend();
}

void Task::wake() {
  if ((state_ != State::waiting && state_ != State::travelling) || scheduled()) {
    missed_wake_ = true;
    return;
  }
  machine_.announce(&Observer::woken, *this);
  machine_.events_.schedule(*this, machine_.now());
}

// Ending.

void Task::exit(int status) {
  pay();
  exit_status_ = status;
  kill();
  __builtin_unreachable();
}

void Task::crash(Mishap mishap) {
  pay();
  if (launched) stop_run(Outcome::failed, std::move(mishap));
  mishap_ = std::make_unique<Mishap>(std::move(mishap));
  kill();
  __builtin_unreachable();
}

void Task::stop_run(Outcome outcome, std::optional<Mishap> mishap) {
  if (mishap) mishap_ = std::make_unique<Mishap>(std::move(*mishap));
  if (outcome != Outcome::stopped) machine_.verdict_ = outcome;
  machine_.events_.halt();
  for (;;) fiber_.suspend();
}

void Task::kill() {
  if (ended()) return;
  if (!exit_status_ && !mishap_) body_->killed();
  machine_.events_.cancel(*this);
  leave_cpu_for(State::ended);
  if (machine_.running_ == this) fiber_.suspend();  // resume() finishes it, off its stack
  finish();
}

void Task::finish() {
  if (--machine_.live_tasks_ == 0) machine_.alarms_.hold();
  if (machine_.front_end_ != nullptr) machine_.front_end_->task_ended(*this);
  if (unsent_ != nullptr) unsent_->payload = {};
  fiber_.discard(machine_.stacks_);
  body_.reset();
}

Duration Task::cpu_time() const {
  const bool on_core = state_ == State::computing && place != Place::queue;
  return spent_[0] + (on_core ? machine_.now() - state_since_ : Duration{}) - queued;
}

TaskResult Task::result() const {
  const Instant end = ended() ? state_since_ : machine_.now();
  const auto in = [&](State state) {
    if (postponed_) return Duration{};
    return spent_[static_cast<int>(state)] + (state == state_ ? end - state_since_ : Duration{});
  };
  const Duration ready = queued + (place == Place::queue ? end - placed_at : Duration{});
  // A send that was cut short has not had all of its start-up and transfer.
  const Duration sending = in(State::sending);
  const Duration startup = std::min(startup_, sending), transfer = std::min(transfer_, sending - startup);
  return {.id = id_,
          .host = host_,
          .name = std::string(name_),
          .address = address,
          .start = postponed_ ? end : started_at_,
          .end = end,
          .exit_status = exit_status_,
          .sent = {sent_, bytes_sent_},
          .received = received_,
          .time = {.computing = in(State::computing)-ready,
                   .ready = ready,
                   .startup = startup,
                   .transfer = transfer,
                   .contention = sending - startup - transfer,
                   .waiting = in(State::receiving) + in(State::waiting),
                   .control = in(State::travelling),
                   .sleeping = in(State::sleeping)}};
}

}  // namespace hopsim
