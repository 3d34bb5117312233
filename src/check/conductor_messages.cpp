// Receives and probes under a Conductor. Their options are senders, each with its oldest message that
// matches.
#include <fmt/core.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "check/conductor.hpp"

namespace hopsim::check {
namespace {

bool overlap(const Pattern& one, const Pattern& other) {
  const auto meet = [](int a, int b) { return a == b || a == Pattern::any || b == Pattern::any; };
  return one.context == other.context && meet(one.source, other.source) && meet(one.tag, other.tag);
}

// Messages of one sender keep their order, so its earlier ones have come too.
void mark_seen(Task& task, Message& found) {
  for (Message* message = &found; message != nullptr && !message->seen;
       message = task.mailbox().find_before(*message))
    message->seen = true;
}

int sender_of(const Message* message) { return static_cast<int>(message->sender->id()); }

}  // namespace

bool Conductor::must_choose(Task& task, const Pattern& pattern) {
  return pattern.source == Pattern::any || std::ranges::any_of(memory(task).held, [&](const Held& held) {
           return overlap(held.receive->pattern, pattern);
         });
}

Message* Conductor::message_from(int sender, Task& task, const Pattern& pattern) {
  return task.mailbox().find_from(machine_.tasks()[sender], pattern);
}

// By sender. Says if no more can come.
std::vector<Message*> Conductor::candidates(Task& task, const Pattern& pattern, Offer::More& more) {
  const Memory& own = memory(task);
  Message* const only = pattern.source != Pattern::any ? task.mailbox().find(pattern)
                        : own.probed == pattern        ? message_from(own.probed_sender, task, pattern)
                                                       : nullptr;
  more = only != nullptr ? Offer::More::never : Offer::More::by_message;
  if (only != nullptr) return {only};
  if (pattern.source != Pattern::any) return {};
  return task.mailbox().find_from_each_sender(pattern);
}

// A message that an earlier receive could take is no option until that one has taken another.
Offer Conductor::offer_of_senders(Task& task, const Pattern& pattern, const Request* receive) {
  const std::list<Held>& held = memory(task).held;
  Offer offer;
  for (const Message* message : candidates(task, pattern, offer.more)) {
    const auto taker = std::ranges::find_if(held, [&](const Held& each) {
      return each.receive == receive || each.receive->pattern.matches(message->envelope);
    });
    if (taker != held.end() && taker->receive != receive) {
      offer.more = Offer::More::somehow;
      continue;
    }
    offer.options.push_back(sender_of(message));
    offer.certain |= message->seen;
  }
  return offer;
}

Conductor::Point Conductor::match_point(Task& task, const Pattern& pattern, const Request* receive,
                                        const char* verb) {
  const auto message_of = [=, this, &task](int sender) { return message_from(sender, task, pattern); };
  const auto describe = [=, this](int sender) {
    const Message& message = *message_of(sender);
    const std::string from =
        pattern.source == Pattern::any ? fmt::format("from {} ", machine_.front_end().any_source_name()) : "";
    return Remark{
        fmt::format("{}{} the {} {}", from, verb, message.from_service ? "notice about" : "message of",
                    name_of(message.sender->id())),
        message.site};
  };
  const auto record = [=, this, &task](std::uint32_t step, const Offer& offer, int sender) {
    if (!causality_ || offer.more == Offer::More::never) return;
    if (offer.more == Offer::More::somehow) script_.add_later(step);
    causality_->add_match(task, {step, pattern.tag, offer.options},
                          receive != nullptr ? message_of(sender) : nullptr);
  };
  return {
      .task = &task,
      .question = {.offer = [=, this, &task] { return offer_of_senders(task, pattern, receive); },
                   .subject = boost::hash_value(std::tuple(pattern.context, pattern.source, pattern.tag))},
      .is_forced = pattern.source != Pattern::any,
      .describe = describe,
      .record = record};
}

Message* Conductor::find(Task& task, const Pattern& pattern, Duration patience, const char* verb) {
  task.pay();
  Message* message = nullptr;
  const bool waits = patience == Duration::forever();
  if (waits && !must_choose(task, pattern)) {
    for (;; task.wait_for_news()) {
      machine_.front_end().go_on_meanwhile(task);
      if ((message = task.mailbox().find(pattern)) != nullptr) break;
    }
  }
  while (message == nullptr) {  // its sender may have cancelled it
    Point point = match_point(task, pattern, nullptr, verb);
    point.question.patience = patience;
    point.is_forced &= waits;
    const int sender = await(std::move(point));
    if (sender == Question::nothing) {
      task.tested_in_vain();
      return nullptr;
    }
    message = message_from(sender, task, pattern);
  }
  mark_seen(task, *message);
  return message;
}

Message* Conductor::probe(Task& task, const Pattern& pattern, Duration patience) {
  const Pattern own = pattern;
  Message* message = find(task, own, patience, "finds");
  if (message != nullptr && own.source == Pattern::any && machine_.front_end().keeps_arrival_order()) {
    memory(task).probed = own;
    memory(task).probed_sender = sender_of(message);
  }
  return message;
}

MessagePtr Conductor::receive(Task& task, const Pattern& pattern, Duration patience) {
  Message* message = find(task, Pattern(pattern), patience, "takes");
  if (message == nullptr) return nullptr;
  if (Memory& own = memory(task);
      own.probed && own.probed->matches(message->envelope) && own.probed_sender == sender_of(message))
    own.probed.reset();
  if (message->handshake == nullptr) return task.take(*message);
  task.mailbox().remove(*message);
  const RequestPtr transfer = task.post_receive(*message);
  task.wait_for(*transfer);
  return task.collect(*transfer);
}

RequestPtr Conductor::hold_receive(Task& task, const Pattern& pattern) {
  if (!must_choose(task, pattern)) return nullptr;
  RequestPtr request = task.unposted_receive(pattern);
  Request* receive = request.get();
  Point point = match_point(task, pattern, receive, "takes");
  point.answer = [this, &task, receive](int sender) {
    Message& message = *message_from(sender, task, receive->pattern);
    std::list<Held>& held = memory(task).held;
    held.erase(std::ranges::find(held, receive, &Held::receive));
    task.give_from_mailbox(message, *receive);
  };
  const PointKey key = open(std::move(point));
  memory(task).held.push_back({receive, key});
  return request;
}

bool Conductor::withdraw(Request& receive) {
  std::list<Held>& held = memory(*receive.task).held;
  const auto found = std::ranges::find(held, &receive, &Held::receive);
  if (found == held.end()) return false;
  points_.erase(found->key);
  held.erase(found);
  return true;
}

}  // namespace hopsim::check
