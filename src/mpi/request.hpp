#pragma once

#include <memory>
#include <optional>
#include <unordered_map>

#include "machine/machine.hpp"
#include "mpi/items.hpp"
#include "mpi/rounds.hpp"

namespace hopsim::mpi {

class Plan;
class Rank;
struct Request;

// What a rank or one of its requests waits for, kept in case it never comes.
struct Awaited {
  enum What : std::uint8_t {
    nothing,
    message,
    long_send,
    synchronous_send,
    collective,
    completion,
    one_request,
    any_request
  };

  What what = nothing;
  int peer = 0, tag = 0;
  const Comm* comm = nullptr;
  const Round* round = nullptr;
  const Request* request = nullptr;
};

enum class Mode : std::uint8_t { standard, buffered, synchronous, receive };

// The checked arguments of a send or receive.
struct Transfer {
  Mode mode = Mode::standard;
  Items items;
  int peer = MPI_PROC_NULL, tag = 0;
  Comm* comm = nullptr;
  bool is_overwritten = false;  // by a receive, while it is sent
};

// The functions of a generalized request.
struct Callbacks {
  MPI_Grequest_query_function* query = nullptr;
  MPI_Grequest_free_function* free = nullptr;
  MPI_Grequest_cancel_function* cancel = nullptr;
  void* state = nullptr;
  bool in_fortran = false;
  bool abandoned = false;  // freed, though MPI_Grequest_complete is still to come
};

// What is behind an MPI_Request. Its data is in the program's buffer once the rank itself has settled it.
struct Request {
  Request();
  ~Request();

  // Whether the machine has done its part.
  bool done() const { return pending ? pending->done : finished; }

  void await_message(RequestPtr receive) {
    pending = std::move(receive);
    pending->owner = this;
  }

  MPI_Request handle = MPI_REQUEST_NULL;
  bool persistent = false;
  bool active = false;     // started, and not yet completed by a wait or test
  bool finished = false;   // for one that has no pending transfer
  bool freed = false;      // by the program, before it was done
  bool inspected = false;  // the program knows that it is done
  bool ready = false;      // a persistent send in that mode
  bool in_background = false;
  std::optional<std::size_t> digest;  // of its buffers, while they are in use and if there is a Chooser
  RequestPtr pending;
  const Message* lent = nullptr;  // that was sent without a copy of the buffer; it may be gone
  Transfer transfer;
  Ref<Datatype> type;  // these keep what `transfer` points to
  Ref<Comm> comm;
  MPI_Status status{};  // once it is settled
  std::unique_ptr<Error> error;
  std::unique_ptr<Plan> plan;
  std::unique_ptr<Callbacks> callbacks;
  Call call;
  Awaited awaited;
};

// One rank's requests.
class Requests {
 public:
  explicit Requests(Rank& owner) : self_(owner) {}

  // A request that is not active yet.
  Request& add(Comm* comm);
  Request& operator[](MPI_Request handle) {
    std::unique_ptr<Request>* found = table_.find(handle);
    if (found == nullptr || (*found)->freed) [[unlikely]]
      fail_for_handle(handle, MPI_REQUEST_NULL, MPI_ERR_REQUEST, "request");
    return **found;
  }
  void remove(Request& request);
  void for_each(const auto& visit) {
    table_.for_each([&](const std::unique_ptr<Request>& request) { visit(*request); });
  }

  // Non-blocking collectives and freed receives go on whenever the rank waits or tests, whatever for.
  void add_to_background(Request& request);
  bool busy() const { return in_background_ > 0; }
  // Catches up with the clock and with the background.
  void progress();

  // A collective that no other rank waits for any more has left the background, and is finished here.
  bool is_done(Request& request) {
    if (request.plan && !request.finished && !request.in_background) advance(request);
    return request.done();
  }

  template <class Condition>
  void wait_until(const Condition& holds) {
    for (progress(); !holds(); progress()) wait_for_news();
  }
  void wait_for(Request& request);
  void finish_background();

  // For one that is done: delivers its data, and fills in its status and error.
  void settle(Request& request);

 private:
  bool advance(Request& request);
  bool stays_due(Request& request);
  static void make_due(Event& receive);
  void wait_for_news();

  int in_background_ = 0;  // first, since every receive looks at it
  Rank& self_;
  Table<std::unique_ptr<Request>, MPI_REQUEST_NULL> table_;
  // Each of those is either to be looked at, or asleep until one receive is done.
  std::vector<Request*> due_;
  std::unordered_map<const Event*, Request*> asleep_;
};

}  // namespace hopsim::mpi
