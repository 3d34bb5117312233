#include "machine/machine.hpp"

#include <algorithm>
#include <utility>

#include "kernel/huge_heap.hpp"
#include "machine/chooser.hpp"
#include "machine/observer.hpp"

namespace hopsim {

Machine::Machine(Platform platform)
    : platform_(std::move(platform)), network_(make_network(platform_, events_)) {
  for (HostId host = 0; host < platform_.hosts(); ++host)
    cpus_.emplace_back(events_, platform_.host(host).cores, platform_.quantum);
  for (const Failure& failure : platform_.failures)
    alarms_.set(Instant{failure.at}, [this, failure] { fail(failure.host); });
}

// Bodies may hold messages, which go back to the pool through their receivers.
Machine::~Machine() { drop_bodies(); }

void Machine::drop_bodies() {
  for (Task& task : tasks_) task.body_.reset();
}

void Machine::observe(Observer* observer) {
  observer_ = observer;
  for (Cpu& cpu : cpus_) cpu.observe(observer);
}

void Machine::prepare_heap(std::size_t tasks) const {
  if (!heap_is_shared_) keep_heap_huge(tasks);
}

Task& Machine::start_task(HostId host, std::string_view name, std::unique_ptr<Body> body) {
  auto known = task_names_.find(name);
  if (known == task_names_.end()) known = task_names_.emplace(name).first;
  prepare_heap(live_tasks_);
  ++live_tasks_;
  alarms_.let_go();
  return tasks_.emplace_back(*this, tasks_.size(), host, *known, std::move(body));
}

Machine::End Machine::run(Instant limit) {
  network_->open();
  alarms_.let_go();
  limit = std::min(limit, end_of_time);
  spin_watch_.hope_again();
  float_mode_ = FloatMode::current();
  FloatMode{}.set();
  const EventQueue::End end = chooser_ != nullptr ? chooser_->run(limit) : events_.run(limit);
  float_mode_.set();
  if (verdict_) return End::stopped_by_task;
  if (live_tasks_ == 0) return End::all_ended;
  if (end == EventQueue::End::drained) return End::stuck;
  if (spin_watch_.gave_up() || (now() == end_of_time && spin_watch_.stalled())) return End::only_polling;
  return end == EventQueue::End::halted ? End::interrupted : End::time_limit;
}

void Machine::transmit_locally(Train& train, const Cost& cost) {
  train.startup = cost.ts;
  train.length = cost.transfer(train.bytes);
  train.stood = {};
  train.wanted = nullptr;
  const Instant arrival = now() + train.startup + train.length;
  if (arrival == now()) train.departure = nullptr;  // the sender need not even give up its core
  if (train.departure != nullptr) events_.schedule(*train.departure, arrival);
  train.handler = train.on_arrival;
  events_.schedule(train, arrival);
}

void Machine::transmit_control(Train& train) {
  control_traffic_.add(train.bytes);
  ++under_way_;
  train.departure = nullptr;
  platform_.pvm.free_control ? transmit_locally(train, {}) : transmit(train);
}

void Machine::post_behind(Task& task, MessagePtr message) {
  message->sender = &task;
  message->from_service = true;
  message->seen = false;
  message->site = nullptr;
  message->from = task.host();
  message->to = message->receiver->host();
  message->on_arrival = deliver;
  message->receiver->coming_.push_back(*message);
  announce(&Observer::sent_notice, *message);
  transmit_control(*message.release());
}

Machine::Control& Machine::new_control(HostId from, HostId to, std::uint64_t bytes, bool is_data) {
  Control& control = controls_.take();
  control.machine = this;
  control.from = from;
  control.to = to;
  control.bytes = bytes;
  control.departure = nullptr;
  control.on_arrival = [](Event& event) {
    auto& arrived = static_cast<Control&>(event);
    arrived.machine->announce(&Observer::arrived_control, arrived, arrived.slot);
    --arrived.machine->under_way_;
    arrived.machine->controls_.give_back(arrived);
    std::exchange(arrived.action, nullptr)();
  };
  announce(&Observer::sent_control, control, control.slot, is_data);
  return control;
}

void Machine::send_control(HostId from, HostId to, std::function<void()> on_arrival, std::uint64_t bytes) {
  Control& control = new_control(from, to, bytes, false);
  control.action = std::move(on_arrival);
  transmit_control(control);
}

Machine::Control& Machine::send_data(HostId from, HostId to, std::uint64_t bytes) {
  Control& data = new_control(from, to, bytes, true);
  traffic_.add(bytes);
  ++under_way_;
  transmit(data);
  return data;
}

}  // namespace hopsim
