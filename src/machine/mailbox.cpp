#include "machine/mailbox.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "machine/queues.hpp"
#include "machine/task.hpp"

namespace hopsim {
namespace {

constexpr unsigned any_source = 1, any_tag = 2;

unsigned wildcards_of(const Pattern& pattern) {
  return (pattern.source == Pattern::any ? any_source : 0) | (pattern.tag == Pattern::any ? any_tag : 0);
}

Envelope blurred(Envelope envelope, unsigned wildcards) {
  if ((wildcards & any_source) != 0) envelope.source = Pattern::any;
  if ((wildcards & any_tag) != 0) envelope.tag = Pattern::any;
  return envelope;
}

std::size_t hash_of(const Envelope& envelope) {
  constexpr std::uint64_t odd = 0xD6E8FEB86659FD93;
  return ((envelope.context * odd + envelope.source) * odd + envelope.tag) * odd;
}

}  // namespace

// For each placing of wildcards that has been asked for, the messages by the pattern that finds them.
class Mailbox::Index {
 public:
  // By pattern, sender and arrival.
  using BySender = std::map<std::tuple<Envelope, TaskId, std::uint64_t>, Message*>;

  explicit Index(List& messages) : messages_(messages) {
    for (Message& message : messages) add(message);
  }

  Message* find(const Pattern& pattern) {
    const unsigned wildcards = wildcards_of(pattern);
    std::optional<Queues>& queues = queues_[wildcards];
    if (!queues) {
      queues.emplace();
      for (const Message& message : messages_) queue_up(message, wildcards);
    }
    const Number oldest = queues->first(hash_of(pattern), has_key(pattern, wildcards));
    return oldest != Queues::none ? entries_[oldest].message : nullptr;
  }

  const BySender& by_sender(unsigned wildcards) {
    std::optional<BySender>& table = by_sender_[wildcards];
    if (!table) {
      table.emplace();
      for (Message& message : messages_) table->emplace(sender_key(message, wildcards), &message);
    }
    return *table;
  }

  BySender::key_type sender_key(const Message& message, unsigned wildcards) const {
    return {blurred(message.envelope, wildcards), message.sender->id(), entries_[message.place].arrival};
  }

  void add(Message& message) {
    if (unused_.empty()) {
      unused_.push_back(entries_.size());
      entries_.emplace_back();
    }
    message.place = unused_.back();
    unused_.pop_back();
    entries_[message.place] = {&message, arrivals_++};
    for (unsigned wildcards = 0; wildcards < queues_.size(); ++wildcards) {
      if (queues_[wildcards]) queue_up(message, wildcards);
      if (by_sender_[wildcards]) by_sender_[wildcards]->emplace(sender_key(message, wildcards), &message);
    }
  }

  void remove(const Message& message) {
    for (unsigned wildcards = 0; wildcards < queues_.size(); ++wildcards) {
      if (queues_[wildcards]) queues_[wildcards]->remove(message.place);
      if (by_sender_[wildcards]) by_sender_[wildcards]->erase(sender_key(message, wildcards));
    }
    unused_.push_back(message.place);
  }

 private:
  using Number = Queues::Number;

  struct Entry {
    Message* message;
    std::uint64_t arrival;
  };
  struct HasKey {
    bool operator()(Number number) const {
      return blurred(entries[number].message->envelope, wildcards) == key;
    }

    const std::vector<Entry>& entries;
    Envelope key;
    unsigned wildcards;
  };

  HasKey has_key(const Envelope& key, unsigned wildcards) const { return {entries_, key, wildcards}; }

  void queue_up(const Message& message, unsigned wildcards) {
    const Envelope key = blurred(message.envelope, wildcards);
    queues_[wildcards]->push(message.place, hash_of(key), has_key(key, wildcards));
  }

  List& messages_;
  std::vector<Entry> entries_;  // by place
  std::vector<Number> unused_;
  std::uint64_t arrivals_ = 0;
  std::array<std::optional<Queues>, 4> queues_;
  std::array<std::optional<BySender>, 4> by_sender_;
};

Mailbox::Mailbox() = default;
Mailbox::~Mailbox() = default;

Mailbox::Index& Mailbox::index() {
  if (!index_) index_ = std::make_unique<Index>(messages_);
  return *index_;
}

Message* Mailbox::search(const Pattern& pattern) {
  const auto matches = [&](const Message& message) { return pattern.matches(message.envelope); };
  if (!index_)
    if (const auto found = scan(messages_, matches)) return *found;
  return index().find(pattern);
}

Message* Mailbox::find_from(const Task& sender, const Pattern& pattern) {
  const auto matches = [&](const Message& message) {
    return message.sender == &sender && pattern.matches(message.envelope);
  };
  if (const auto found = scan(messages_, matches)) return *found;
  const Index::BySender& table = index().by_sender(wildcards_of(pattern));
  const auto oldest = table.lower_bound({pattern, sender.id(), 0});
  return oldest != table.end() && matches(*oldest->second) ? oldest->second : nullptr;
}

std::vector<Message*> Mailbox::find_from_each_sender(const Pattern& pattern) {
  std::vector<Message*> found;
  const auto note = [&](Message& message) {
    if (pattern.matches(message.envelope) && std::ranges::count(found, message.sender, &Message::sender) == 0)
      found.push_back(&message);
    return false;
  };
  if (scan(messages_, note)) {
    std::ranges::sort(found, {}, [](const Message* message) { return message->sender->id(); });
    return found;
  }
  found.clear();
  const Index::BySender& table = index().by_sender(wildcards_of(pattern));
  auto next = table.lower_bound({pattern, 0, 0});
  while (next != table.end() && std::get<Envelope>(next->first) == pattern) {
    const TaskId sender = std::get<1>(next->first);
    found.push_back(next->second);
    if (++next != table.end() && std::get<1>(next->first) == sender)
      next = table.upper_bound({pattern, sender, UINT64_MAX});
  }
  return found;
}

Message* Mailbox::find_before(Message& later) {
  const auto is_alike = [&](const Message& message) {
    return message.sender == later.sender && message.envelope.context == later.envelope.context;
  };
  if (const auto found = scan_back(messages_, later, is_alike)) return *found;
  const Index::BySender& table = index().by_sender(any_source | any_tag);
  const auto own = table.find(index_->sender_key(later, any_source | any_tag));
  return own != table.begin() && is_alike(*std::prev(own)->second) ? std::prev(own)->second : nullptr;
}

void Mailbox::add_to_index(Message& message) { index_->add(message); }

void Mailbox::remove_from_index(Message& message) {
  if (messages_.empty())
    index_.reset();
  else
    index_->remove(message);
}

}  // namespace hopsim
