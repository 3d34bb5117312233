// The steps that all calls which send or receive share.
#pragma once

#include <vector>

#include "pvm/virtual_machine.hpp"

namespace hopsim::pvm {

// An empty message for the task that has or had the tid.
inline MessagePtr addressed(Machine& machine, Task& receiver, int tid, const Envelope& envelope, int encoding,
                            int wait_id = 0) {
  MessagePtr message = machine.new_message(receiver);
  message->envelope = envelope;
  message->encoding = encoding;
  message->destination = tid;
  message->buffer = 0;
  message->wait_id = wait_id;
  message->relayed = false;
  return message;
}

[[gnu::noinline]] inline Task* find_new_receiver(Client& self, int tid) {
  self.task.pay();  // it may have been spawned by now
  Task* task = self.vm.tids.find(tid);
  if (task == nullptr) self.vm.trouble.note_lost_message(self, tid);
  return task;
}

// None if no task has ever had the tid. A message to it is dropped.
inline Task* find_receiver(Client& self, int tid) {
  Task* task = self.vm.tids.find(tid);
  return task != nullptr ? task : find_new_receiver(self, tid);
}

// Sends a daemon's message from the host of `behind`, after what that task has sent.
inline void post_notice(Task& behind, Task& receiver, const Sink& sink, const Buffer& buffer, int source) {
  MessagePtr notice = addressed(behind.machine(), receiver, sink.tid, {sink.context, source, sink.tag},
                                PvmDataDefault, buffer.wait_id);
  buffer.fill(notice->payload);
  notice->bytes = std::max(Machine::control_bytes, notice->payload.size());
  behind.machine().post_behind(behind, std::move(notice));
}

// Prepares a message where routes differ. Returns whether it passes the sender's daemon.
bool route(Client& self, Message& message, bool may_connect);
void pass_daemon(Client& self, std::uint64_t bytes);

inline void dispatch(Client& self, MessagePtr message) {
  message->bytes = message->payload.size();
  if (self.vm.routes_differ && route(self, *message, true)) [[unlikely]]
    pass_daemon(self, message->bytes);
  self.task.owe_send(std::move(message), self.vm.sending);
}

// Sends a buffer's contents, with its envelope.
inline void send_buffer(Client& self, const Buffer& buffer, int tid) {
  Task* receiver = find_receiver(self, tid);
  if (receiver == nullptr) return;
  MessagePtr message =
      addressed(self.vm.machine, *receiver, tid, buffer.envelope, buffer.sent_encoding(), buffer.wait_id);
  buffer.fill(message->payload);
  if (self.vm.type_audit) [[unlikely]]
    self.vm.type_audit->sent(buffer, *message);
  dispatch(self, std::move(message));
}

// Sends the send buffer once to each of the others, in the order of their tids. Returns 0 or an error.
int multicast(Client& self, std::vector<int> tids, int tag);

inline MessagePtr accepted(Client& self, MessagePtr message) {
  if (message->relayed) [[unlikely]]
    pass_daemon(self, message->bytes);
  return message;
}

// Neither, if nothing came in time.
struct Received {
  MessagePtr message;
  int error = PvmOk;
};

Received receive_selected(Client& self, Pattern pattern, Duration patience);

// What was sent to a tid that the task had before a pvm_exit is not for it.
[[gnu::always_inline]] inline Received receive(Client& self, Pattern pattern,
                                               Duration patience = Duration::forever()) {
  if (self.selective) [[unlikely]]
    return receive_selected(self, pattern, patience);
  for (;;) {
    MessagePtr message = self.task.receive(pattern, patience);
    if (!message) return {.error = self.tid != 0 ? PvmOk : PvmSysErr};
    if (message->destination == self.tid) [[likely]]
      return {accepted(self, std::move(message))};
    self.buffers.free(message->buffer);
  }
}

}  // namespace hopsim::pvm
