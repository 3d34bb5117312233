#include "machine/chooser.hpp"
#include "mpi/transfers.hpp"

namespace hopsim::mpi::calls {
namespace {

[[gnu::noinline]] Request& started(Rank& self, const Transfer& transfer) {
  Request& request = prepare(self, transfer);
  start(self, request);
  return request;
}

void send_or_start(Rank& self, const Transfer& transfer, MPI_Request* request) {
  if (request == nullptr) return send(self, transfer);
  *request = started(self, transfer).handle;
}

MPI_Request persistent(Rank& self, const Transfer& transfer) {
  Request& request = prepare(self, transfer);
  request.persistent = true;
  return request.handle;
}

[[gnu::noinline]] void exchange_by_request(Rank& self, const Transfer& out, const Transfer& in,
                                           MPI_Status* status) {
  Request& receiving = started(self, in);
  send(self, out);
  await(self, receiving, status);
}

// Short messages need no request: the send is buffered, so the receive can follow it.
void exchange(Rank& self, const Transfer& out, const Transfer& in, MPI_Status* status) {
  if (std::max(out.items.bytes(), in.items.bytes()) > self.world.eager_limit)
    return exchange_by_request(self, out, in, status);
  send(self, out);
  receive(self, in, status);
}

enum class Patience { none, endless };

Message* look_for_message(Rank& self, const Pattern& pattern) {
  self.requests.progress();
  return self.task.probe(pattern);
}

Message* await_message(Rank& self, const Pattern& pattern) {
  if (self.world.chooser != nullptr)
    return self.world.chooser->probe(self.task, pattern, Duration::forever());
  self.requests.wait_until([&] { return self.task.mailbox().find(pattern) != nullptr; });
  return self.task.probe(pattern);
}

// Fills in the status if there is a message. For MPI_PROC_NULL there always is one, which is null.
std::optional<Message*> probe(Rank& self, int source, int tag, const Comm& comm, Patience patience,
                              MPI_Status* status) {
  check_source(comm, source, tag);
  if (source == MPI_PROC_NULL) {
    set_status(status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
    return nullptr;
  }
  const Pattern pattern = pattern_for(comm, source, tag);
  self.awaited = {Awaited::message, source, tag, &comm};
  Message* found =
      patience == Patience::endless ? await_message(self, pattern) : look_for_message(self, pattern);
  if (found == nullptr) return std::nullopt;
  set_status(status, found->envelope.source, found->envelope.tag, static_cast<std::int64_t>(found->bytes));
  return found;
}

MPI_Message take_out(Rank& self, Message* message, Comm& comm) {
  if (message == nullptr) return MPI_MESSAGE_NO_PROC;
  self.task.mailbox().remove(*message);
  return self.note_origin(self.objects().messages.add({message, &comm}));
}

Request& receive_probed(Rank& self, const Items& items, MPI_Message& handle) {
  if (handle == MPI_MESSAGE_NO_PROC) {
    handle = MPI_MESSAGE_NULL;
    return started(self, receiving(items, MPI_PROC_NULL, MPI_ANY_TAG, self.world_comm));
  }
  const Probed* probed = self.objects().messages.find(handle);
  if (probed == nullptr) fail_for_handle(handle, MPI_MESSAGE_NULL, MPI_ERR_REQUEST, "message");
  const Envelope& envelope = probed->message->envelope;
  Request& request = prepare(self, receiving(items, envelope.source, envelope.tag, *probed->comm));
  request.await_message(self.task.post_receive(*probed->message));
  request.active = true;
  self.objects().messages.remove(std::exchange(handle, MPI_MESSAGE_NULL));
  return request;
}

}  // namespace

[[gnu::flatten]] void Send(Rank& self, const void* buf, int count, Datatype& type, int dest, int tag,
                           Comm& comm, MPI_Request* request) {
  send_or_start(self, sending(Mode::standard, {buf, count, type}, dest, tag, comm), request);
}

void Bsend(Rank& self, const void* buf, int count, Datatype& type, int dest, int tag, Comm& comm,
           MPI_Request* request) {
  send_or_start(self, sending(Mode::buffered, {buf, count, type}, dest, tag, comm), request);
}

void Ssend(Rank& self, const void* buf, int count, Datatype& type, int dest, int tag, Comm& comm,
           MPI_Request* request) {
  send_or_start(self, sending(Mode::synchronous, {buf, count, type}, dest, tag, comm), request);
}

// Where the receive is posted, a standard send costs no more than a ready one.
void Rsend(Rank& self, const void* buf, int count, Datatype& type, int dest, int tag, Comm& comm,
           MPI_Request* request) {
  const Transfer transfer = sending(Mode::standard, {buf, count, type}, dest, tag, comm);
  require_posted_receive(self, transfer);
  send_or_start(self, transfer, request);
}

[[gnu::flatten]] void Recv(Rank& self, void* buf, int count, Datatype& type, int source, int tag, Comm& comm,
                           MPI_Status* status) {
  receive(self, receiving({buf, count, type}, source, tag, comm), status);
}

void Irecv(Rank& self, void* buf, int count, Datatype& type, int source, int tag, Comm& comm,
           MPI_Request& request) {
  request = started(self, receiving({buf, count, type}, source, tag, comm)).handle;
}

[[gnu::flatten]] void Sendrecv(Rank& self, const void* sendbuf, int sendcount, Datatype& sendtype, int dest,
                               int sendtag, void* recvbuf, int recvcount, Datatype& recvtype, int source,
                               int recvtag, Comm& comm, MPI_Status* status) {
  const Transfer out = sending(Mode::standard, {sendbuf, sendcount, sendtype}, dest, sendtag, comm);
  const Transfer in = receiving({recvbuf, recvcount, recvtype}, source, recvtag, comm);
  require(!out.items.solid_part().overlaps(in.items.solid_part()) || dest == MPI_PROC_NULL ||
              source == MPI_PROC_NULL,
          MPI_ERR_BUFFER,
          "the send and receive buffers overlap: keep them apart, or use MPI_Sendrecv_replace");
  exchange(self, out, in, status);
}

// A send copies its data before a receive delivers any.
[[gnu::flatten]] void Sendrecv_replace(Rank& self, void* buf, int count, Datatype& type, int dest,
                                       int sendtag, int source, int recvtag, Comm& comm, MPI_Status* status) {
  const Items items(buf, count, type);
  const Transfer in = receiving(items, source, recvtag, comm);
  Transfer out = sending(Mode::standard, items, dest, sendtag, comm);
  out.is_overwritten = true;
  exchange(self, out, in, status);
}

void Send_init(Rank& self, const void* buf, int count, Datatype& type, int dest, int tag, Comm& comm,
               MPI_Request& request) {
  request = persistent(self, sending(Mode::standard, {buf, count, type}, dest, tag, comm));
}

void Bsend_init(Rank& self, const void* buf, int count, Datatype& type, int dest, int tag, Comm& comm,
                MPI_Request& request) {
  request = persistent(self, sending(Mode::buffered, {buf, count, type}, dest, tag, comm));
}

void Ssend_init(Rank& self, const void* buf, int count, Datatype& type, int dest, int tag, Comm& comm,
                MPI_Request& request) {
  request = persistent(self, sending(Mode::synchronous, {buf, count, type}, dest, tag, comm));
}

void Rsend_init(Rank& self, const void* buf, int count, Datatype& type, int dest, int tag, Comm& comm,
                MPI_Request& request) {
  Send_init(self, buf, count, type, dest, tag, comm, request);
  self.requests[request].ready = true;
}

void Recv_init(Rank& self, void* buf, int count, Datatype& type, int source, int tag, Comm& comm,
               MPI_Request& request) {
  request = persistent(self, receiving({buf, count, type}, source, tag, comm));
}

void Probe(Rank& self, int source, int tag, Comm& comm, MPI_Status* status) {
  probe(self, source, tag, comm, Patience::endless, status);
}

void Iprobe(Rank& self, int source, int tag, Comm& comm, int& flag, MPI_Status* status) {
  flag = probe(self, source, tag, comm, Patience::none, status).has_value();
}

void Mprobe(Rank& self, int source, int tag, Comm& comm, MPI_Message& message, MPI_Status* status) {
  message = take_out(self, probe(self, source, tag, comm, Patience::endless, status).value_or(nullptr), comm);
}

void Improbe(Rank& self, int source, int tag, Comm& comm, int& flag, MPI_Message& message,
             MPI_Status* status) {
  const std::optional<Message*> found = probe(self, source, tag, comm, Patience::none, status);
  flag = found.has_value();
  message = found ? take_out(self, *found, comm) : MPI_MESSAGE_NULL;
}

void Mrecv(Rank& self, void* buf, int count, Datatype& type, MPI_Message& message, MPI_Status* status) {
  await(self, receive_probed(self, {buf, count, type}, message), status);
}

void Imrecv(Rank& self, void* buf, int count, Datatype& type, MPI_Message& message, MPI_Request& request) {
  request = receive_probed(self, {buf, count, type}, message).handle;
}

void Buffer_attach(Rank& self, void* buffer, int size) {
  require(self.objects().attached.empty(), MPI_ERR_BUFFER, "a buffer is attached already");
  self.objects().attached = array_of(static_cast<std::byte*>(buffer), size, "buffer");
}

void Buffer_detach(Rank& self, void* address, int& size) {
  not_null(address, "buffer_addr");
  const std::span<std::byte> buffer = std::exchange(self.objects().attached, {});
  const void* first = buffer.data();
  std::memcpy(address, &first, sizeof first);
  size = static_cast<int>(buffer.size());
}

}  // namespace hopsim::mpi::calls
