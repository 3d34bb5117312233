#include "machine/sorted_by_sender.hpp"

namespace hopsim {

Message* SortedBySender::find_earlier(Message& message, LinkedList<Message>& coming) {
  while (!coming.empty()) {
    Message& next = coming.front();
    coming.pop_front();
    next.place = taken_++;
    lists_[next.sender].push_back(next);
  }
  LinkedList<Message>& own = lists_[message.sender];
  if (&own.front() != &message) return &*std::prev(own.iterator_to(message));
  own.pop_front();
  coming.push_back(message);
  if (own.empty()) lists_.erase(message.sender);
  return nullptr;
}

void SortedBySender::give_back(LinkedList<Message>& coming) {
  LinkedList<Message> all;
  for (auto& [sender, list] : lists_) all.splice(all.end(), list);
  all.sort([](const Message& a, const Message& b) { return a.place < b.place; });
  coming.splice(coming.begin(), all);
  lists_.clear();
}

}  // namespace hopsim
