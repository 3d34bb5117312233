// What the failure of a host does to the machine.
#include <vector>

#include "machine/machine.hpp"

namespace hopsim {

void Machine::fail(HostId host) {
  const auto [known, is_new] = failed_hosts_.emplace(host, Loss{now()});
  if (!is_new) return;
  Loss& loss = known->second;
  loss.messages = lose_messages_from(host);
  for (Task& task : tasks_) {
    if (task.host() != host || task.ended()) continue;
    ++loss.tasks;
    task.kill();
  }
  if (front_end_ != nullptr) front_end_->host_failed(host);
}

// Synchronous sends that no receive has matched.
void Machine::drop_offers_from(HostId host, Mailbox& mailbox) {
  for (auto next = mailbox.messages().begin(); next != mailbox.messages().end();)
    if (Message& message = *next++; message.handshake != nullptr && message.from == host)
      mailbox.remove(message);
}

// Control messages get through, so that no request and no notice is left without its answer.
std::uint64_t Machine::lose_messages_from(HostId host) {
  std::vector<Train*> lost;
  std::vector<Message*> freed;  // they were waiting to become visible behind a lost one
  const auto is_lost = [&](const Message& message) {
    return message.from == host && message.to != host && !message.from_service;
  };
  for (Task& task : tasks_) {
    for (auto next = task.all_coming().begin(); next != task.coming_.end();) {
      Message& message = *next++;
      if (message.follower != nullptr && is_lost(*message.follower)) message.follower = nullptr;
      if (!is_lost(message)) continue;
      if (message.follower != nullptr) freed.push_back(std::exchange(message.follower, nullptr));
      task.coming_.erase(task.coming_.iterator_to(message));
      message.handshake = nullptr;
      lost.push_back(&message);
    }
    drop_offers_from(host, task.mailbox_);
  }
  under_way_ -= lost.size();

  // The transfer of a synchronous send is in no list.
  messages_.for_each([&](Message& message) {
    if (message.handshake == nullptr || message.on_arrival == deliver || !is_lost(message)) return;
    --under_way_;
    lost.push_back(&message);
  });

  network_->withdraw(lost);
  for (Train* train : lost) static_cast<Message*>(train)->payload = {};
  for (Message* message : freed) events_.schedule(*message, now());
  return lost.size();
}

}  // namespace hopsim
