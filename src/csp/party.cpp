#include "csp/party.hpp"

#include <utility>

namespace hopsim::csp {

void Party::prepare_output() {
  task.add_work(machine_.platform().overhead.send, 0);
  task.pay();
}

inline MessagePtr Party::new_message(std::uint64_t bytes, int encoding) {
  MessagePtr message = machine_.new_message(task);
  message->envelope = {};
  message->bytes = bytes;
  message->encoding = encoding;
  return message;
}

void Party::output(Channel& channel, std::uint64_t bytes, std::span<const std::byte> data) {
  MessagePtr message = new_message(bytes, 0);
  message->payload.append(data.data(), data.size());
  offer_on(channel, std::move(message));
}

void Party::output_in_place(Channel& channel, std::uint64_t bytes, std::span<const std::byte> data,
                            int encoding) {
  MessagePtr message = new_message(bytes, encoding);
  if (data.size() < Lender::fewest_bytes)
    message->payload.append(data.data(), data.size());
  else
    lender_.lend(data, message->payload);
  offer_on(channel, std::move(message));
  if (lender_.has_loans()) lender_.recall_all();
}

void Party::offer_on(Channel& channel, MessagePtr message) {
  const RequestPtr send = task.offer(std::move(message));
  offered_ = send.get();
  channel.writer = this;
  arrive_at(channel);
  if (channel.watcher != nullptr) channel.watcher->task.wake();
  task.wait_for(*send);
  offered_ = nullptr;
  channel.busy += machine_.now() - since_;
  enter(State::exec);
}

MessagePtr Party::input(Channel& channel) {
  channel.reader = this;
  arrive_at(channel);
  MessagePtr message = task.await_meeting();
  enter(State::exec);
  task.pay();
  return message;
}

inline void Party::arrive_at(Channel& channel) {
  channel_ = &channel;
  if (channel.writer == nullptr || channel.reader == nullptr) return enter(State::s_com);
  Party &writer = *std::exchange(channel.writer, nullptr), &reader = *std::exchange(channel.reader, nullptr);
  const bool is_external = writer.task.host() != reader.task.host();
  channel.from = &writer.task;
  channel.to = &reader.task;
  channel.is_external |= is_external;
  channel.traffic.add(writer.offered_->message->bytes);
  writer.enter(is_external ? State::ioext : State::ioint);
  reader.enter(writer.state_);
  reader.task.meet(*writer.offered_);
  if (Chooser* chooser = machine_.chooser()) [[unlikely]]
    chooser->order(reader.task, writer.task);
}

// For a task that has ended, perhaps with its host.
void Party::withdraw() {
  if (state_ == State::s_com) (offered_ != nullptr ? channel_->writer : channel_->reader) = nullptr;
  if (state_ == State::s_alt) watch(nullptr);
  machine_.events().cancel(*this);
  enter(State::exec);
}

void Party::stop() {
  task.pay();
  has_stopped_ = true;
  for (;;) task.wait();
}

}  // namespace hopsim::csp
