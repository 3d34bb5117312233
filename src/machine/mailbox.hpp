#pragma once

#include <memory>
#include <vector>

#include "machine/message.hpp"

namespace hopsim {

// The messages that have reached a task and are not received yet, in the order of their arrival.
class Mailbox {
 public:
  using List = LinkedList<Message>;

  Mailbox();
  ~Mailbox();

  void add(Message& message) {
    messages_.push_back(message);
    if (index_) add_to_index(message);
  }

  // The oldest that matches.
  Message* find(const Pattern& pattern) {
    if (messages_.empty()) return nullptr;
    return pattern.matches(messages_.front().envelope) ? &messages_.front() : search(pattern);
  }

  // For a Chooser: the oldest match of one sender, and of each in the order of their ids.
  Message* find_from(const Task& sender, const Pattern& pattern);
  std::vector<Message*> find_from_each_sender(const Pattern& pattern);
  // The latest that has come before it from its sender, in its context.
  Message* find_before(Message& later);

  void remove(Message& message) {
    messages_.erase(messages_.iterator_to(message));
    if (index_) remove_from_index(message);
  }

  const List& messages() const { return messages_; }
  List& messages() { return messages_; }

 private:
  class Index;

  Index& index();
  Message* search(const Pattern& pattern);
  void add_to_index(Message& message);
  void remove_from_index(Message& message);

  List messages_;
  std::unique_ptr<Index> index_;  // from the first long search until the mailbox is empty again
};

}  // namespace hopsim
