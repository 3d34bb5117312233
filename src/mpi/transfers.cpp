#include "mpi/transfers.hpp"

#include "mpi/audit.hpp"
#include "mpi/lending.hpp"

namespace hopsim::mpi {
namespace {

bool waits_for_receive(const Rank& self, const Transfer& transfer) {
  return transfer.mode == Mode::standard ? transfer.items.bytes() > self.world.eager_limit
                                         : transfer.mode == Mode::synchronous;
}

// The simulator holds the message, so the buffer is free again at once.
[[gnu::noinline]] void require_attached_room(Rank& self, std::int64_t bytes) {
  const std::size_t room = self.objects().attached.size();
  require(bytes + MPI_BSEND_OVERHEAD <= static_cast<std::int64_t>(room), MPI_ERR_BUFFER,
          "a buffered send of {} B needs that much and MPI_BSEND_OVERHEAD, but {} B are attached", bytes,
          room);
}

[[gnu::always_inline]] inline MessagePtr empty_message(Rank& self, const Transfer& transfer) {
  const Comm& comm = *transfer.comm;
  const std::int64_t bytes = transfer.items.bytes();
  if (transfer.mode == Mode::buffered) require_attached_room(self, bytes);
  MessagePtr message = self.world.machine.new_message(*comm.peers[transfer.peer]);
  message->envelope = {comm.context, comm.rank, transfer.tag};
  message->encoding = transfer.items.signature_code();
  message->bytes = bytes;
  return message;
}

[[gnu::always_inline]] inline MessagePtr pack(Rank& self, const Transfer& transfer) {
  MessagePtr message = empty_message(self, transfer);
  transfer.items.pack(message->payload.extend(transfer.items.bytes()));
  return message;
}

[[gnu::noinline]] MessagePtr lend_or_pack(Rank& self, Request& send) {
  const Items& items = send.transfer.items;
  if (send.transfer.is_overwritten || !can_lend(self, items)) return pack(self, send.transfer);
  MessagePtr message = empty_message(self, send.transfer);
  send.lent = message.get();
  self.lender.lend({items.first_byte(), message->bytes}, message->payload, send.lent);
  return message;
}

[[noreturn]] void fail_to_receive(const Message& message, int code, std::string text) {
  const std::string origin =
      fmt::format("rank {} sent it with tag {}", message.sender->address, message.envelope.tag);
  throw Error{code, std::move(text), {{origin, message.site}}};
}

[[gnu::noinline]] void check_closely(const Message& message, const Items& items) {
  const auto bytes = static_cast<std::int64_t>(message.bytes);
  const Signature wanted = items.type->prefix(&Signature::bytes, std::min(bytes, items.bytes()));
  const bool comparable = bytes <= items.bytes() || (message.encoding > 0 && wanted.basic > 0);
  const int code = wanted.elements > 0 || bytes == 0 ? wanted.code() : items.type->signature.code();
  if (comparable && !Signature::agree(message.encoding, code))
    fail_to_receive(message, MPI_ERR_TYPE,
                    fmt::format("datatype mismatch: a message of {} is received as {}",
                                describe_signature(message.encoding), items.type->name()));
  if (bytes > items.bytes())
    fail_to_receive(
        message, MPI_ERR_TRUNCATE,
        fmt::format("message truncated: it has {} B, and the buffer holds {} B", bytes, items.bytes()));
}

[[gnu::noinline]] void transfer_by_request(Rank& self, const Transfer& transfer, MPI_Status* status) {
  Request& request = prepare(self, transfer);
  start(self, request);
  await(self, request, status);
}

// MPI_Sendrecv may count as having posted its receive while it still sends.
bool is_in_a_receive_for(const Rank& receiver, const Envelope& envelope) {
  const std::string_view call = receiver.task.call.name;
  return call.starts_with("MPI_Sendrecv") ||
         (call == "MPI_Recv" && receiver.task.pattern().matches(envelope));
}

// Receives that a Chooser holds back are not among those of the task.
bool has_a_request_for(Rank& receiver, const Envelope& envelope) {
  if (receiver.world.chooser == nullptr)
    return const_cast<PostedReceives&>(receiver.task.posted_receives()).find(envelope) != nullptr;
  bool found = false;
  receiver.requests.for_each([&](const Request& request) {
    found |= request.pending && request.transfer.mode == Mode::receive && !request.done() &&
             request.pending->pattern.matches(envelope);
  });
  return found;
}

}  // namespace

void require_posted_receive(Rank& self, const Transfer& transfer) {
  if (transfer.peer == MPI_PROC_NULL) return;
  self.task.pay();
  const Task& peer = *transfer.comm->peers[transfer.peer];
  const Envelope envelope{transfer.comm->context, transfer.comm->rank, transfer.tag};
  require(!peer.ended() &&
              (is_in_a_receive_for(Rank::of(peer), envelope) || has_a_request_for(Rank::of(peer), envelope)),
          MPI_ERR_OTHER, "a ready send needs its receive to be posted first, and rank {} has none for tag {}",
          peer.address, transfer.tag);
}

void deliver(const Message& message, const Items& items, MPI_Status* status) {
  const auto bytes = std::min<std::size_t>(message.bytes, items.bytes());
  items.unpack({message.payload.data(), bytes});
  set_status(status, message.envelope.source, message.envelope.tag, static_cast<std::int64_t>(bytes));
  if (bytes < message.bytes || !Signature::agree(message.encoding, items.type->signature.basic)) [[unlikely]]
    check_closely(message, items);
}

void send(Rank& self, const Transfer& transfer) {
  if (transfer.peer == MPI_PROC_NULL) return;
  if (waits_for_receive(self, transfer)) return transfer_by_request(self, transfer, MPI_STATUS_IGNORE);
  self.task.owe_send(pack(self, transfer), Sending::blocking);
}

void receive(Rank& self, const Transfer& transfer, MPI_Status* status) {
  if (transfer.peer == MPI_PROC_NULL || self.requests.busy()) [[unlikely]]
    return transfer_by_request(self, transfer, status);
  self.task.receiving_into = transfer.items.at(0);
  self.awaited = {Awaited::message, transfer.peer, transfer.tag, transfer.comm};
  deliver(*self.task.receive(pattern_for(*transfer.comm, transfer.peer, transfer.tag)), transfer.items,
          status);
}

Request& prepare(Rank& self, const Transfer& transfer) {
  Request& request = self.requests.add(transfer.comm);
  request.transfer = transfer;
  request.type = transfer.items.type;
  const auto what = transfer.mode == Mode::receive       ? Awaited::message
                    : transfer.mode == Mode::synchronous ? Awaited::synchronous_send
                                                         : Awaited::long_send;
  request.awaited = {what, transfer.peer, transfer.tag, transfer.comm};
  return request;
}

void start(Rank& self, Request& request) {
  using enum hopsim::Request::Kind;
  const Transfer& transfer = request.transfer;
  request.status = empty_status;
  if (transfer.peer == MPI_PROC_NULL)
    request.status.MPI_SOURCE = MPI_PROC_NULL;
  else if (transfer.mode == Mode::receive)
    request.await_message(self.task.post_receive(pattern_for(*transfer.comm, transfer.peer, transfer.tag)));
  else if (waits_for_receive(self, transfer))
    request.pending = self.task.post_send(lend_or_pack(self, request), synchronous_send);
  else
    request.pending = self.task.post_send(pack(self, transfer), buffered_send);
  request.active = true;
  request.finished = !request.pending;
  if (self.world.chooser != nullptr && request.pending) [[unlikely]]
    remember_buffers(request);
}

}  // namespace hopsim::mpi
