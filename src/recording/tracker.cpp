#include "recording/tracker.hpp"

#include <algorithm>

#include "machine/machine.hpp"

namespace hopsim {

using namespace facts;

namespace {

Activity activity_in(Task::State state) {
  if (state == Task::State::sending) return Activity::sending;
  if (state == Task::State::travelling) return Activity::control;
  return state == Task::State::sleeping ? Activity::sleeping : Activity::waiting;
}

}  // namespace

Tracker::Tracker(Machine& machine, Locate locate, std::vector<Listener*> listeners,
                 std::optional<std::size_t> most_links)
    : Observer(machine), sites_(std::move(locate)), listeners_(std::move(listeners)), chains_(most_links) {
  tell(&Listener::run_began, machine, sites_.sites());
}

void Tracker::digest(std::span<const Fact> facts) {
  for (const Fact& fact : facts) {
    now_ = fact.at;
    std::visit([this](const auto& what) { on(what); }, fact.what);
  }
}

inline void Tracker::set_cause(Chain chain, SiteId site) {
  chains_.assign(cause_, chain);
  cause_site_ = site;
  causing_control_ = no_slot;
}

// Spans.

inline void Tracker::begin(TaskId task, Activity activity, SiteId site) {
  Lane& lane = lanes_[task];
  lane.since = now_;
  lane.activity = activity;
  lane.site = site;
  tell(&Listener::began, task, now_, activity, site);
}

inline void Tracker::report(TaskId task, Instant end, Activity activity, SiteId site) {
  const Instant start = std::exchange(lanes_[task].since, end);
  if (end > start) tell(&Listener::spent, task, Span{start, end, site, activity});
}

// Work also goes into the task's chain.
inline void Tracker::close_work(TaskId task, SiteId site) {
  Lane& lane = lanes_[task];
  bool ready = false;
  const auto close_turn = [&](Instant end) {
    report(task, end, ready ? Activity::ready : Activity::computing, site);
    chains_.extend(lane.chain, end, {task, task, site, ready ? Part::ready : Part::computing});
    ready = !ready;
  };
  for (const Instant turn : lane.turns) close_turn(turn);
  lane.turns.clear();
  close_turn(now_);
}

inline void Tracker::close(TaskId task, SiteId work_site) {
  const Lane& lane = lanes_[task];
  if (lane.activity == Activity::computing)
    close_work(task, work_site);
  else if (lane.activity)
    report(task, now_, *lane.activity, lane.site);
}

inline void Tracker::act(TaskId task, SiteId site) {
  close(task, site);
  set_cause(lanes_[task].chain, site);
}

void Tracker::end(TaskId task) {
  if (lanes_[task].activity) tell(&Listener::ended, task, now_);
  lanes_[task].activity.reset();
}

// Chains.

void Tracker::extend_by_sending(Chain& chain, Chains::Step step, Duration startup, Duration transfer) {
  const auto extend = [&](Part part, Instant end) {
    step.part = part;
    chains_.extend(chain, std::min(end, now_), step);
  };
  extend(Part::startup, Chains::end_of(chain) + startup);
  extend(Part::contention, {now_.since_start - transfer});
  extend(Part::transfer, now_);
}

void Tracker::extend_by_flight(Flight& flight) {
  const MessageRecord& message = flight.record;
  const auto extend = [&](Part part, Instant end) {
    chains_.extend(flight.chain, std::min(end, now_),
                   {message.sender, message.receiver, message.site, part, true});
  };
  extend(Part::waiting, message.sent);  // if it was sent for no known cause
  if (message.control && flight.kind != Sent::Kind::carried) return extend(Part::control, now_);
  extend(Part::startup, message.sent + message.startup);
  extend(Part::contention, message.sent + message.startup + message.contention);
  extend(Part::hops, {now_.since_start - message.transfer});
  extend(Part::transfer, now_);
}

void Tracker::follow_own_wait(TaskId task) {
  Lane& lane = lanes_[task];
  Chains::Step step{task, task, lane.site, Part::waiting};
  if (lane.activity == Activity::sending)
    return extend_by_sending(lane.chain, step, lane.startup, lane.transfer);
  if (lane.activity == Activity::sleeping) step.part = Part::sleeping;
  if (lane.activity == Activity::control) step.part = Part::control;
  chains_.extend(lane.chain, now_, step);
}

void Tracker::follow_cause(TaskId task) {
  Chain& chain = lanes_[task].chain;
  if (Chains::end_of(chain) == now_) return;
  if (Chains::end_of(cause_) == now_)
    chains_.assign(chain, cause_);
  else
    follow_own_wait(task);
}

// Facts of tasks.

void Tracker::on(const Created& fact) {
  lanes_.emplace_back();
  follow_cause(fact.task);
}

void Tracker::on(const Started& fact) { begin(fact.task, Activity::computing); }

void Tracker::on(const Acts& fact) { act(fact.task, sites_.number(fact.call)); }

void Tracker::on(const Woken& fact) {
  const Lane& lane = lanes_[fact.task];
  if (lane.activity == Activity::computing) return;
  if (causing_control_ != no_slot) {
    MessageRecord& message = flights_[causing_control_].record;
    if (message.receiver == no_task && machine_.tasks()[fact.task].host() == message.to)
      message.receiver = fact.task;
  }
  close(fact.task);
  follow_cause(fact.task);
  if (lane.activity) begin(fact.task, Activity::computing);
}

void Tracker::on(const WentOn& fact) {
  if (Lane& lane = lanes_[fact.task]; lane.activity == Activity::sleeping)
    std::tie(lane.fell_asleep, lane.woke_up) = std::tie(lane.since, now_);
  close(fact.task);
  follow_own_wait(fact.task);
  begin(fact.task, Activity::computing);
}

void Tracker::on(const Entered& fact) {
  if (fact.state == Task::State::ended) {
    close(fact.task, fact.killed ? 0 : sites_.number({"exit"}));
    if (fact.killed && Chains::end_of(cause_) == now_) chains_.assign(lanes_[fact.task].chain, cause_);
    follow_own_wait(fact.task);
    set_cause(lanes_[fact.task].chain, 0);
    return end(fact.task);
  }
  const SiteId site = sites_.number(fact.call);
  act(fact.task, site);
  lanes_[fact.task].awaited_send = fact.awaited_send;
  const bool sends = fact.awaited_send != no_slot && flights_[fact.awaited_send].has_left;
  begin(fact.task, sends ? Activity::sending : activity_in(fact.state), site);
}

void Tracker::on(const Queued& fact) {
  constexpr std::size_t most_turns = 1 << 15;
  std::vector<Instant>& turns = lanes_[fact.task].turns;
  if (fact.joined && turns.size() >= most_turns) close_work(fact.task, 0);
  turns.push_back(now_);
  tell(&Listener::began, fact.task, now_, fact.joined ? Activity::ready : Activity::computing, SiteId{0});
}

void Tracker::on(const PhaseBegan& fact) { tell(&Listener::began_phase, fact.task, now_, fact.name); }

void Tracker::on(const Printed& fact) { tell(&Listener::printed, fact.task, now_, fact.is_error, fact.line); }

// Facts of messages.

inline void Tracker::leave(Flight& flight) {
  flight.has_left = true;
  flight.number = messages_++;
  flight.record.sent = now_;
  tell(&Listener::left, flight.number, flight.record);
}

inline void Tracker::retire(Flight& flight) {
  if (std::exchange(flight.has_left, false)) tell(&Listener::done, flight.number, flight.record);
  chains_.assign(flight.chain, nullptr);
}

void Tracker::on(const Sent& fact) {
  const bool control = fact.kind == Sent::Kind::notice || fact.receiver == nobody;
  if (!control) {
    act(fact.sender, sites_.number(fact.call));
    if (fact.kind != Sent::Kind::copy)
      std::tie(lanes_[fact.sender].startup, lanes_[fact.sender].transfer) =
          std::tie(fact.startup, fact.transfer);
  }
  if (fact.slot >= flights_.size()) flights_.resize(fact.slot + 1);
  if (fact.slot == causing_control_) causing_control_ = no_slot;
  Flight& flight = flights_[fact.slot];
  retire(flight);
  flight.kind = fact.kind;
  flight.record = {.bytes = fact.bytes,
                   .sender = fact.sender,
                   .receiver = fact.receiver,
                   .from = fact.from,
                   .to = fact.to,
                   .tag = fact.tag,
                   .site = cause_site_,
                   .control = control};
  if (fact.kind == Sent::Kind::plain)
    std::tie(flight.record.startup, flight.record.transfer) = std::tie(fact.startup, fact.transfer);
  chains_.assign(flight.chain, cause_);
  if (fact.kind != Sent::Kind::synchronous)
    leave(flight);
  else if (lanes_[fact.sender].activity == Activity::waiting)  // at a channel, for this meeting
    lanes_[fact.sender].awaited_send = fact.slot;
}

void Tracker::on(const Launched& fact) {
  Flight& flight = flights_[fact.slot];
  chains_.assign(flight.chain, cause_);
  leave(flight);
  const TaskId sender = flight.record.sender;
  if (lanes_[sender].activity != Activity::waiting || lanes_[sender].awaited_send != fact.slot) return;
  close(sender);
  follow_cause(sender);
  begin(sender, Activity::sending, lanes_[sender].site);
}

void Tracker::on(const Departed& fact) {
  const Flight& flight = flights_[fact.slot];
  const MessageRecord& message = flight.record;
  set_cause(flight.chain, message.site);
  extend_by_sending(cause_, {message.sender, message.sender, message.site}, message.startup,
                    message.transfer);
}

void Tracker::on(const Arrived& fact) {
  Flight& flight = flights_[fact.slot];
  MessageRecord& message = flight.record;
  if (!flight.has_left) return set_cause(flight.chain, message.site);
  if (flight.kind != Sent::Kind::copy) latest_train_ = fact;
  message.arrived = now_;
  message.startup = latest_train_.startup;
  message.transfer = latest_train_.transfer;
  message.contention = latest_train_.contention;
  flight.polled_for = fact.receiver_polls;
  tell(&Listener::arrived, flight.number, message);
  extend_by_flight(flight);
  set_cause(flight.chain, message.site);
  if (flight.kind != Sent::Kind::control && flight.kind != Sent::Kind::carried) return;
  message.received = now_;
  causing_control_ = fact.slot;
}

// A task that has only polled until the message came was held up by the message, not by its polling.
void Tracker::on(const Received& fact) {
  Flight& flight = flights_[fact.slot];
  Lane& lane = lanes_[fact.task];
  const bool has_just_slept = lane.woke_up == lane.since;
  const bool held_up =
      flight.polled_for && (has_just_slept ? lane.fell_asleep : lane.since) < flight.record.arrived;
  const SiteId site = sites_.number(fact.call);
  close(fact.task, site);
  if (held_up) {
    chains_.assign(lane.chain, flight.chain);
    if (lane.woke_up > flight.record.arrived)
      chains_.extend(lane.chain, lane.woke_up, {fact.task, fact.task, site, Part::sleeping});
    chains_.extend(lane.chain, now_, {fact.task, fact.task, site});
  }
  flight.record.received = now_;
  flight.record.receive_site = site;
  retire(flight);
}

// The end.

CriticalPath Tracker::finish() {
  flush();
  now_ = machine_.now();
  const bool all_ended = machine_.live_tasks() == 0;
  Chain longest = all_ended ? nullptr : cause_;
  TaskId last = no_task;
  for (TaskId task = 0; task < lanes_.size(); ++task) {
    Lane& lane = lanes_[task];
    close(task);
    if (lane.activity == Activity::sending || lane.activity == Activity::sleeping) follow_own_wait(task);
    if (Chains::end_of(lane.chain) >= Chains::end_of(longest))
      std::tie(longest, last) = std::tie(lane.chain, task);
    end(task);
  }
  for (Flight& flight : flights_) retire(flight);
  set_cause(longest, last != no_task ? lanes_[last].site : cause_site_);
  if (!all_ended) chains_.extend(cause_, now_, {last, last, cause_site_, Part::waiting});
  return chains_.path(cause_);
}

}  // namespace hopsim
