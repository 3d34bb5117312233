// A task's messages, from the send until they are visible and matched.
#include <fmt/core.h>

#include <algorithm>

#include "machine/backlog.hpp"
#include "machine/task_steps.hpp"

namespace hopsim {
namespace {

[[noreturn, gnu::cold]] void refuse_backlog(Task& sender, std::size_t messages, std::size_t bytes) {
  const std::string waiting =
      messages == 1 ? "this message takes" : fmt::format("{} messages take", messages);
  sender.stop_run(Outcome::refused,
                  Mishap{messages == 1 ? "sends too long a message" : "sends too much that is not received",
                         current_call_stack(),
                         fmt::format("{} {} MiB, and the limit is half of the memory: {}", waiting,
                                     bytes >> 20, describe_memory())});
}

}  // namespace

// Sending.

inline void Task::label(Message& message) {
  message.sender = this;
  message.site = call.site;
  message.from_service = message.seen = false;
  message.from = host_;
  message.on_arrival = Machine::deliver;
}

void Task::queue_up(Message& message, Event* departure) {
  constexpr std::size_t harmless_backlog = 64 << 20;
  if (unsent_ != nullptr || machine_.backlog() > harmless_backlog) return queue_up_behind(message, departure);
  owe(message, departure);
}

[[gnu::noinline]] void Task::queue_up_behind(Message& message, Event* departure) {
  if (unsent_ != nullptr) pay_up();
  if (machine_.backlog() > largest_backlog())
    refuse_backlog(*this, machine_.messages_.in_use(), machine_.backlog());
  owe(message, departure);
}

inline void Task::owe(Message& message, Event* departure) {
  spin_.note_progress();
  message.departure = departure;
  label(message);
  sending_call_ = call;
  unsent_ = &message;
  owed_before_send_ = std::exchange(owed_, {}) + machine_.platform_.overhead.send;
}

inline void Task::count_as_sent(Message& message) {
  message.to = message.receiver->host_;
  ++sent_;
  bytes_sent_ += message.bytes;
  machine_.traffic_.add(message.bytes);
}

inline void Task::count_as_coming(Message& message) {
  count_as_sent(message);
  message.receiver->coming_.push_back(message);
  ++machine_.under_way_;
}

// These two return whether the task can go on.
[[gnu::noinline]] bool Task::depart(Message& message) {
  count_as_coming(message);
  if (message.handshake != nullptr) return depart_synchronously(message);
  if (message.next_copy != nullptr) [[unlikely]]
    for (Train* copy = message.next_copy; copy != nullptr; copy = copy->next_copy)
      count_as_coming(static_cast<Message&>(*copy));
  if (machine_.events_.sparse()) message.receiver->preload_all();
  Event* const departure = message.departure;
  machine_.transmit(message);
  machine_.announce(&Observer::sent, message, departure);
  if (message.departure != this) {
    if (departure != nullptr && departure != this) note_launch(static_cast<Request&>(*departure), message);
    return true;
  }
  startup_ += message.startup;
  transfer_ += message.length;
  leave_cpu_for(State::sending);
  return false;
}

[[gnu::noinline]] bool Task::depart_synchronously(Message& message) {
  machine_.announce(&Observer::sent, message, message.departure);
  message.handler = Machine::deliver;
  machine_.events_.schedule(message, machine_.now());
  return true;
}

inline void Task::note_launch(Request& request, const Message& message) {
  request.launched_at = machine_.now();
  request.startup = message.startup;
  request.transfer = message.length;
  if (message.departure == nullptr) complete(request);
}

void Task::multicast(std::vector<MessagePtr> messages, Sending how) {
  std::vector<Message*> copies;
  for (MessagePtr& message : messages) {
    if (machine_.platform_.broadcast && message->receiver->host_ != host_)
      copies.push_back(message.release());
    else
      send(std::move(message), how);
  }
  if (copies.empty()) return;
  std::ranges::stable_sort(copies, {}, [](const Message* copy) { return copy->receiver->host_; });
  for (std::size_t i = 1; i < copies.size(); ++i) {
    copies[i - 1]->next_copy = copies[i];
    label(*copies[i]);
  }
  send(MessagePtr(copies.front()), how);
}

RequestPtr Task::post_send(MessagePtr message, Request::Kind kind) {
  RequestPtr request = new_request(kind);
  if (kind == Request::Kind::synchronous_send) {
    request->message = message.get();
    message->handshake = request.get();
  }
  queue_up(*message.release(), request.get());
  return request;
}

// Paying.

// Does what it owes, in order, and then its step. Returns false as soon as something takes time.
[[gnu::always_inline]] inline bool Task::advance() {
  if (unsent_ != nullptr) {
    if (owed_before_send_ != Duration{}) {
      run(std::exchange(owed_before_send_, {}), machine_.events_, carry_on);
      return false;
    }
    if (!depart(*std::exchange(unsent_, nullptr))) return false;
  }
  if (owed_ != Duration{}) {
    run(std::exchange(owed_, {}), machine_.events_, carry_on);
    return false;
  }
  return take_step();
}

[[gnu::always_inline]] inline bool Task::take_step() {
  const Step step = std::exchange(step_, nullptr);
  return step == match ? look_in_mailbox() : step == nullptr || step(*this);
}

void Task::carry_on(Event& event) {
  auto& task = static_cast<Task&>(event);
  if (task.ended()) return;  // killed while its train was leaving
  task.go_on();
  if (task.advance() && task.needed()) task.resume_last();
}

void Task::pay_up() {
  if (!advance()) fiber_.suspend();
}

// Arriving.

LinkedList<Message>& Task::all_coming() {
  if (coming_earlier_) std::exchange(coming_earlier_, nullptr)->give_back(coming_);
  return coming_;
}

bool Task::hold_back(Message& message) {
  const auto is_alike = [&](const Message& other) { return other.sender == message.sender; };
  const std::optional<Message*> near = coming_earlier_ ? std::nullopt : scan_back(coming_, message, is_alike);
  if (!near && !coming_earlier_) coming_earlier_ = std::make_unique<SortedBySender>();
  Message* const earlier = near ? *near : coming_earlier_->find_earlier(message, coming_);
  if (coming_earlier_ && coming_earlier_->empty()) coming_earlier_.reset();
  if (earlier == nullptr) return false;
  earlier->follower = &message;
  return true;
}

inline void Task::stop_expecting(Message& message) {
  coming_.erase(coming_.iterator_to(message));
  --machine_.under_way_;
}

// These two make it visible, and return whether the task should now go on.
inline bool Task::show(Message& message) {
  stop_expecting(message);
  if (ended()) {
    message.payload = {};  // the rest stays, to be reported
  } else if (Request* request = posted_.find(message.envelope)) {
    posted_.remove(*request);
    return give(message, *request);
  }
  return show_to_task(message);
}

[[gnu::always_inline]] inline bool Task::show_to_task(Message& message) {
  if (state_ == State::receiving && in_hand_ == nullptr && pattern_.matches(message.envelope)) {
    in_hand_ = &message;
    machine_.events_.cancel(*this);
    if (message.handshake == nullptr) return true;
    begin_transfer(message, nullptr);
    return false;
  }
  mailbox_.add(message);
  return awaits_news_ && state_ == State::waiting && !scheduled();
}

inline void Task::deliver(Message& message) {
  machine_.announce(&Observer::arrived, message);
  if (machine_.events_.sparse()) preload_resume(1);
  if (machine_.may_overtake(message) || message.follower != nullptr || ended() || !posted_.requests().empty())
    return deliver_in_order(message);
  stop_expecting(message);
  if (show_to_task(message) && needed()) resume_last();
}

[[gnu::noinline]] void Task::deliver_in_order(Message& message) {
  if (machine_.may_overtake(message) && hold_back(message)) return;
  bool goes_on = false;
  for (Message* next = &message; next != nullptr;) {
    Message& shown = *std::exchange(next, std::exchange(next->follower, nullptr));
    goes_on |= show(shown);
  }
  if (goes_on && needed()) resume_last();
}

void Machine::deliver(Event& event) {
  auto& message = static_cast<Message&>(event);
  message.next_copy = nullptr;
  message.receiver->deliver(message);
}

// Receiving.

[[gnu::always_inline]] inline bool Task::look_in_mailbox() {
  in_hand_ = mailbox_.find(pattern_);
  if (in_hand_ == nullptr) {
    if (patience_ <= Duration{}) return true;
    leave_cpu_for(State::receiving);
    if (patience_ != Duration::forever()) machine_.events_.schedule(*this, machine_.now() + patience_);
    return false;
  }
  mailbox_.remove(*in_hand_);
  if (in_hand_->handshake == nullptr) return true;
  leave_cpu_for(State::receiving);
  begin_transfer(*in_hand_, nullptr);
  return false;
}

inline MessagePtr Task::accept(Message& message) {
  machine_.announce(&Observer::received, message);
  owed_ += machine_.platform_.overhead.receive;
  spin_.note_progress();
  ++received_;
  return MessagePtr(&message);
}

bool Task::match(Task& task) { return task.look_in_mailbox(); }

MessagePtr Task::receive(Pattern pattern, Duration patience) {
  pattern_ = pattern;
  if (machine_.chooser_ != nullptr) [[unlikely]]
    return machine_.chooser_->receive(*this, pattern_, patience);
  patience_ = patience;
  step_ = match;
  if (!advance()) fiber_.suspend();  // not pay_up(), as a frame less is a cache line less
  if (in_hand_ != nullptr) return accept(*in_hand_);
  if (patience > Duration{}) spin_.note_sleep();
  tested_in_vain();
  return nullptr;
}

void Task::receive_through(Deputy& deputy, const Pattern& first) {
  if (machine_.chooser_ != nullptr) [[unlikely]] {
    Pattern next = first;
    while (deputy.take(*receive(next), next)) {
    }
    return;
  }
  deputy_ = &deputy;
  pattern_ = first;
  patience_ = Duration::forever();
  pay_then<match>();
  while (!needed()) fiber_.suspend();
}

// Gives it the message in hand, and those that follow at once. Returns whether it has had enough.
bool Task::consult_deputy() {
  go_on();
  while (deputy_->take(*accept(*in_hand_), pattern_)) {
    step_ = match;
    if (!advance()) return false;
  }
  deputy_ = nullptr;
  return true;
}

MessagePtr Task::take(Message& message) {
  mailbox_.remove(message);
  return accept(message);
}

MessagePtr Task::collect(Request& request) { return accept(*std::exchange(request.message, nullptr)); }

Message* Task::probe(const Pattern& pattern) {
  pattern_ = pattern;
  if (machine_.chooser_ != nullptr) [[unlikely]]
    return machine_.chooser_->probe(*this, pattern_, {});
  pay();
  Message* found = mailbox_.find(pattern);
  if (found == nullptr) tested_in_vain();
  return found;
}

// Meeting.

RequestPtr Task::offer(MessagePtr message) {
  RequestPtr request = new_request(Request::Kind::synchronous_send);
  request->slot = facts::no_slot;
  message->handshake = request.get();
  label(*message);
  request->message = message.release();
  sending_call_ = call;
  return request;
}

void Task::meet(Request& offered) {
  Message& message = *offered.message;
  message.receiver = this;
  message.sender->count_as_sent(message);
  machine_.announce(&Observer::sent, message, &offered);
  in_hand_ = &message;
  begin_transfer(message, nullptr);
}

MessagePtr Task::await_meeting() {
  pattern_.context = Envelope::no_context;
  leave_cpu_for(State::receiving);
  fiber_.suspend();
  return accept(*in_hand_);
}

}  // namespace hopsim
