// Sending and receiving.
#include <algorithm>

#include "pvm/messaging.hpp"

using namespace hopsim;
using namespace hopsim::pvm;

namespace {

Pattern wanted(const Client& self, int tid, int tag) { return {{self.context, tid, tag}}; }

Buffer& stamped_send_buffer(Client& self, int tag) {
  Buffer& buffer = self.buffers[self.buffers.sending];
  buffer.envelope = {self.context, self.tid, tag};
  return buffer;
}

int receive_buffer(Client& self, int tid, int tag, Duration patience) {
  BufferTable& buffers = self.buffers;
  buffers.free(buffers.receiving);
  const auto [message, error] = receive(self, wanted(self, tid, tag), patience);
  if (!message) return self.report(error);
  buffers.receiving = message->buffer != 0 ? message->buffer : buffers.make(message->encoding, 0);
  buffers[buffers.receiving].adopt(*message);
  if (self.vm.type_audit) [[unlikely]]
    self.vm.type_audit->received(buffers[buffers.receiving], *message);
  return buffers.receiving;
}

// Fills at most `count` items, and returns the bytes of memory that the whole message would fill.
inline std::size_t read_items(const Message& message, const ItemType& type, void* items, std::size_t count) {
  const Payload& payload = message.payload;
  if (message.encoding == PvmDataDefault) [[unlikely]] {
    const std::size_t sent = payload.size() / type.xdr.size;
    type.xdr.read(payload.data(), items, std::min(count, sent), 1);
    return sent * type.raw.size;
  }
  const std::size_t bytes = std::min(payload.size(), count * type.raw.size);
  copy_bytes(static_cast<std::byte*>(items), payload.data(), bytes);
  return payload.size();
}

// With PvmResvTids a task may use negative tags, and send to daemons.
bool allows_tag(const Client& self, int tag) { return tag >= 0 || self.option(PvmResvTids) != 0; }

void send_to_daemon(Client& self, const Buffer& buffer, int tid) {
  VirtualMachine& vm = self.vm;
  self.task.pay();
  const std::optional<HostId> host = vm.tids.daemon_in(tid) == 0 ? self.task.host() : vm.hosts.member_at(tid);
  if (host && self.tid != 0 && !vm.daemons.silent(*host)) vm.services.serve(self, *host, buffer);
}

// All that pvm_send and pvm_psend can do, where their short ways will not serve.
[[gnu::noinline]] int send_generally(Client& self, Buffer* buffer, int tid, int tag) {
  if (self.tid == 0) return PvmSysErr;
  const bool to_task = self.vm.tids.is_task(tid);
  if (!allows_tag(self, tag) || (!to_task && self.option(PvmResvTids) == 0)) return PvmBadParam;
  if (buffer == nullptr) return PvmNoBuf;
  buffer->envelope = {self.context, self.tid, tag};
  to_task ? send_buffer(self, *buffer, tid) : send_to_daemon(self, *buffer, tid);
  self.let_handlers_run();
  return PvmOk;
}

// Its type is known, so it can be encoded for a host of the other byte order.
[[gnu::noinline]] int psend_generally(Client& self, int tid, int tag, const void* items, int count,
                                      int type) {
  const HostTable& hosts = self.vm.hosts;
  const std::optional<HostId> host = hosts.member_at(tid);
  const bool unlike = host && hosts.byte_order(*host) != hosts.byte_order(self.task.host());
  Buffer buffer;
  buffer.reset(unlike && type != PVM_BYTE ? PvmDataDefault : PvmDataRaw);
  if (const int error = buffer.pack(item_types[type], items, count, 1)) return error;
  if (self.vm.type_audit) TypeAudit::packed(self.task, buffer, type, count);
  return send_generally(self, &buffer, tid, tag);
}

bool is_ordinary_send(const Client& self, int tid, int tag) {
  return tag >= 0 && self.vm.tids.is_task(tid) && !self.selective;
}

}  // namespace

Received hopsim::pvm::receive_selected(Client& self, Pattern pattern, Duration patience) {
  const int id = select_message(self, pattern, patience);
  if (id <= 0) return {.error = id};
  return {accepted(self, self.task.take(*self.buffers[id].queued))};
}

int hopsim::pvm::multicast(Client& self, std::vector<int> tids, int tag) {
  if (self.tid == 0) return PvmSysErr;
  if (self.buffers.sending == 0) return PvmNoBuf;
  if (!allows_tag(self, tag) ||
      !std::ranges::all_of(tids, [&](int tid) { return self.vm.tids.is_task(tid); }))
    return PvmBadParam;
  std::ranges::sort(tids);
  tids.erase(std::unique(tids.begin(), tids.end()), tids.end());
  std::erase(tids, self.tid);

  const Buffer& buffer = stamped_send_buffer(self, tag);
  Payload shared;
  buffer.fill(shared);
  std::vector<MessagePtr> messages;
  messages.reserve(tids.size());
  bool passes_daemon = false;
  for (const int tid : tids) {
    Task* receiver = find_receiver(self, tid);
    if (receiver == nullptr) continue;
    Message& message = *messages.emplace_back(
        addressed(self.vm.machine, *receiver, tid, buffer.envelope, buffer.sent_encoding(), buffer.wait_id));
    message.payload = shared;
    if (self.vm.type_audit) self.vm.type_audit->sent(buffer, message);
    message.bytes = shared.size();
    passes_daemon |= self.vm.routes_differ && route(self, message, false);
  }
  if (passes_daemon) pass_daemon(self, shared.size());
  self.task.multicast(std::move(messages), self.vm.sending);
  return PvmOk;
}

int pvm_send(int tid, int tag) {
  Client& self = Client::calling();
  const int id = self.buffers.sending;
  if (id == 0 || !is_ordinary_send(self, tid, tag)) [[unlikely]]
    return self.report(send_generally(self, id != 0 ? &self.buffers[id] : nullptr, tid, tag));
  send_buffer(self, stamped_send_buffer(self, tag), tid);
  return PvmOk;
}

int pvm_mcast(const int* tids, int count, int tag) {
  Client& self = Client::calling();
  return self.report(count < 0 ? PvmBadParam : multicast(self, {tids, tids + count}, tag));
}

int pvm_psend(int tid, int tag, const void* items, int count, int type) {
  Client& self = Client::calling();
  if (const int error = check_type(type)) return self.report(error);
  if (count < 0) return self.report(PvmBadParam);
  if (self.vm.routes_differ || self.vm.type_audit || !is_ordinary_send(self, tid, tag)) [[unlikely]]
    return self.report(psend_generally(self, tid, tag, items, count, type));
  Task* receiver = find_receiver(self, tid);
  if (receiver == nullptr) return PvmOk;
  MessagePtr message = addressed(self.vm.machine, *receiver, tid, {self.context, self.tid, tag}, PvmDataRaw);
  message->payload.append(items, count * item_types[type].raw.size);
  dispatch(self, std::move(message));
  return PvmOk;
}

int pvm_recv(int tid, int tag) { return receive_buffer(Client::calling(), tid, tag, Duration::forever()); }

int pvm_nrecv(int tid, int tag) { return receive_buffer(Client::calling(), tid, tag, {}); }

int pvm_trecv(int tid, int tag, const timeval* patience) {
  Client& self = Client::calling();
  if (patience == nullptr) return receive_buffer(self, tid, tag, Duration::forever());
  return receive_buffer(
      self, tid, tag,
      seconds(std::max(0L, patience->tv_sec)) + microseconds(std::max(0L, patience->tv_usec)));
}

int pvm_probe(int tid, int tag) {
  Client& self = Client::calling();
  if (self.selective) [[unlikely]]
    return self.report(select_message(self, wanted(self, tid, tag), {}));
  while (Message* message = self.task.probe(wanted(self, tid, tag)))
    if (const int id = self.buffer_for(*message); !self.drop_if_stale(id)) return id;
  return 0;
}

int pvm_precv(int tid, int tag, void* items, int count, int type, int* actual_tid, int* actual_tag,
              int* actual_bytes) {
  Client& self = Client::calling();
  if (const int error = check_type(type)) return self.report(error);
  if (count < 0) return self.report(PvmBadParam);
  self.task.receiving_into = items;
  const auto [message, error] = receive(self, wanted(self, tid, tag));
  if (!message) return self.report(error);
  self.buffers.free(message->buffer);
  if (message->encoding == foreign_raw && type != PVM_BYTE) return self.report(PvmBadMsg);
  if (self.vm.type_audit) [[unlikely]]
    self.vm.type_audit->unpacking(self.task, *message, type, count);
  const std::size_t bytes = read_items(*message, item_types[type], items, count);
  if (actual_tid != nullptr) *actual_tid = message->envelope.source;
  if (actual_tag != nullptr) *actual_tag = message->envelope.tag;
  if (actual_bytes != nullptr) *actual_bytes = static_cast<int>(bytes);
  return PvmOk;
}

int pvm_getfds(int** /*descriptors*/) { return Client::calling().report(PvmNotImpl); }

int pvm_getcontext() { return Client::calling().context; }

int pvm_setcontext(int context) { return std::exchange(Client::calling().context, context); }

int pvm_newcontext() {
  Client& self = Client::calling();
  self.task.pay();
  return self.report(self.tid != 0 ? self.vm.contexts.make(self.task.host()) : PvmSysErr);
}

int pvm_freecontext(int context) {
  Client& self = Client::calling();
  self.task.pay();
  return self.report(self.vm.contexts.free(self.task.host(), context));
}
