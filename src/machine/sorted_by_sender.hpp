#pragma once

#include <unordered_map>

#include "machine/message.hpp"

namespace hopsim {

// Takes over the messages that are coming to a task, when they are too many to look through. One that leaves
// merely unlinks itself, so the usual path need not know where it is.
class SortedBySender {
 public:
  // The one that its sender sent just before it. If there is none, the message goes back to `coming`.
  Message* find_earlier(Message& message, LinkedList<Message>& coming);
  bool empty() const { return lists_.empty(); }

  // In the order of sending.
  void give_back(LinkedList<Message>& coming);

 private:
  std::unordered_map<const Task*, LinkedList<Message>> lists_;
  std::uint64_t taken_ = 0;
};

}  // namespace hopsim
