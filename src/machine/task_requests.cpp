// A task's requests, from their posting until they are done.
#include <algorithm>

#include "machine/task_steps.hpp"

namespace hopsim {
namespace {

// A receive is never scheduled, so its owner may set the handler to learn which of many is done.
Request& tell_owner(Request& receive) {
  if (receive.handler != nullptr && !receive.dropped) [[unlikely]]
    receive.handler(receive);
  return receive;
}

}  // namespace

RequestPtr Task::new_request(Request::Kind kind) {
  Request& request = machine_.requests_.take();
  request.task = this;
  request.kind = kind;
  request.done = request.cancelled = request.dropped = false;
  request.message = nullptr;
  request.handler = [](Event& departure) {
    auto& send = static_cast<Request&>(departure);
    Task& task = *send.task;
    task.machine_.announce(&Observer::departed, send);
    if (task.complete_send(send)) task.resume_last();
  };
  if (kind == Request::Kind::receive) request.handler = nullptr;
  return RequestPtr(&request);
}

RequestPtr Task::post_receive(const Pattern& pattern) {
  pay();
  if (machine_.chooser_ != nullptr) [[unlikely]]
    if (RequestPtr held = machine_.chooser_->hold_receive(*this, pattern)) return held;
  if (Message* message = mailbox_.find(pattern)) {
    mailbox_.remove(*message);
    return post_receive(*message);
  }
  RequestPtr request = new_request(Request::Kind::receive);
  request->pattern = pattern;
  posted_.add(*request);
  return request;
}

RequestPtr Task::post_receive(Message& message) {
  pay();
  RequestPtr request = new_request(Request::Kind::receive);
  request->pattern = {message.envelope};
  give(message, *request);
  return request;
}

bool Task::give(Message& message, Request& request) {
  request.message = &message;
  if (message.handshake == nullptr) return complete(tell_owner(request));
  begin_transfer(message, &request);
  return false;
}

void Task::begin_transfer(Message& message, Request* taker) {
  message.taker = taker;
  message.departure = nullptr;
  message.handshake->launched_at = machine_.now();
  message.on_arrival = [](Event& event) {
    auto& arrived = static_cast<Message&>(event);
    arrived.receiver->end_transfer(arrived);
  };
  machine_.announce(&Observer::launched, message);
  ++machine_.under_way_;
  machine_.transmit(message);
}

void Task::end_transfer(Message& message) {
  machine_.announce(&Observer::arrived, message);
  --machine_.under_way_;
  Request& send = *std::exchange(message.handshake, nullptr);
  send.message = nullptr;
  send.startup = message.startup;
  send.transfer = machine_.now() - send.launched_at - message.startup - message.stood;  // with its hops
  if (message.sender->complete_send(send)) message.sender->wake();
  if (message.taker == nullptr ? !ended() : complete(tell_owner(*message.taker))) resume_last();
}

// The end of a wait for a send, while its train was leaving, counts as sending.
bool Task::complete_send(Request& request) {
  if (state_ == State::waiting && awaited_ == &request) {
    const Duration sending = machine_.now() - std::max(state_since_, request.launched_at);
    const Duration transfer = std::min(request.transfer, sending);
    spent_[static_cast<int>(State::waiting)] -= sending;
    spent_[static_cast<int>(State::sending)] += sending;
    transfer_ += transfer;
    startup_ += std::min(request.startup, sending - transfer);
  }
  return complete(request);
}

void Task::cancel(Request& request) {
  pay();
  if (request.done || request.kind == Request::Kind::buffered_send) return;
  if (request.kind == Request::Kind::receive) {
    if (request.message != nullptr) return;
    if (machine_.chooser_ == nullptr || !machine_.chooser_->withdraw(request)) posted_.remove(request);
  } else {
    if (!withdraw(request)) return;
  }
  request.cancelled = request.done = true;
}

bool Task::withdraw(Request& send) {
  Message& message = *send.message;
  Task& receiver = *message.receiver;
  const auto is_in = [&](const auto& list) {
    return std::any_of(list.rbegin(), list.rend(), [&](const Message& other) { return &other == &message; });
  };
  // Until it is visible, others may be held back behind it.
  while (is_in(receiver.all_coming())) sleep(microseconds(1));
  if (send.done || !is_in(receiver.mailbox_.messages())) return false;
  receiver.mailbox_.remove(message);
  message.handshake = nullptr;
  RecycleMessage()(std::exchange(send.message, nullptr));
  return true;
}

bool Task::await_request(Task& task) {
  if (task.awaited_->done) return true;
  task.leave_cpu_for(State::waiting);
  return false;
}

void Task::wait_for(const Request& request) {
  if (request.done) return;
  awaited_ = &request;
  pay_then<await_request>();
  awaited_ = nullptr;
}

void Task::wait_for_news() {
  if (owes()) return pay();
  awaits_news_ = true;
  wait();
  awaits_news_ = false;
}

}  // namespace hopsim
