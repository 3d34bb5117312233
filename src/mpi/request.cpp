#include "mpi/request.hpp"

#include "mpi/audit.hpp"
#include "mpi/lending.hpp"
#include "mpi/plan.hpp"
#include "mpi/transfers.hpp"

namespace hopsim::mpi {

Request::Request() = default;
Request::~Request() = default;

Request& Requests::add(Comm* comm) {
  const MPI_Request handle = table_.take();
  std::unique_ptr<Request>& slot = *table_.find(handle);
  if (!slot) slot = std::make_unique<Request>();
  Request& request = *slot;
  request.handle = handle;
  request.persistent = request.active = request.finished = request.freed = request.inspected = request.ready =
      false;
  request.digest.reset();
  request.comm = comm;
  request.call = self_.task.call;
  request.status = empty_status;
  return request;
}

void Requests::remove(Request& request) {
  if (self_.awaited.request == &request) self_.awaited = {};
  if (request.lent != nullptr) end_loan(self_, request);
  request.pending.reset();
  request.type.reset();
  request.comm.reset();
  request.error.reset();
  request.plan.reset();
  request.callbacks.reset();
  table_.give_back(request.handle);
}

void Requests::add_to_background(Request& request) {
  request.in_background = true;
  ++in_background_;
  due_.push_back(&request);
}

// Whatever moves takes time, in which news may come: more become due, or one that was looked at before it.
void Requests::progress() {
  self_.task.pay();
  while (!due_.empty()) {
    bool moved = false;
    std::size_t kept = 0;
    for (std::size_t next = 0; next < due_.size();) {
      Request& request = *due_[next++];
      moved |= advance(request);
      if (stays_due(request)) due_[kept++] = &request;
    }
    due_.resize(kept);
    if (!moved) return;
    self_.task.pay();
  }
}

// If not, it goes to sleep or leaves the background. A Chooser must see every change as it happens.
bool Requests::stays_due(Request& request) {
  if (!request.finished && self_.world.chooser != nullptr) return true;
  if (request.finished || (request.plan && request.plan->has_posted_all())) {
    request.in_background = false;
    --in_background_;
    if (request.freed) remove(request);
    return false;
  }
  hopsim::Request* receive = request.plan ? request.plan->awaited_receive() : request.pending.get();
  if (receive == nullptr || receive->done) return true;
  receive->handler = make_due;
  asleep_.emplace(receive, &request);
  return false;
}

void Requests::make_due(Event& receive) {
  Requests& all = Rank::of(*static_cast<hopsim::Request&>(receive).task).requests;
  all.due_.push_back(all.asleep_.extract(&receive).mapped());
}

bool Requests::advance(Request& request) {
  if (request.plan) {
    if (request.digest) audit_buffers(self_, request);
    const bool moved = request.plan->advance();
    if (request.digest && moved) remember_buffers(request);
    request.finished = request.plan->may_return();
    return moved || request.finished;
  }
  if (!request.done()) return false;
  settle(request);
  if (request.error) self_.abort_with(*request.error);  // there is no call left to return it
  return true;
}

void Requests::wait_for_news() { self_.task.wait_for_news(); }

void Requests::wait_for(Request& request) {
  self_.awaited = {.what = Awaited::one_request, .request = &request};
  if (request.pending && !busy()) return self_.task.wait_for(*request.pending);
  wait_until([&] { return is_done(request); });
}

void Requests::finish_background() {
  for_each([this](Request& request) {
    if (!request.finished && (request.plan || request.freed)) wait_for(request);
  });
}

void Requests::settle(Request& request) {
  if (request.digest) [[unlikely]] {
    audit_buffers(self_, request);
    request.digest.reset();
  }
  request.inspected = true;
  if (!request.pending) return;
  if (request.lent != nullptr) end_loan(self_, request);
  const RequestPtr done = std::move(request.pending);
  request.finished = true;
  request.status.hopsim_cancelled = done->cancelled ? 1 : 0;
  if (done->cancelled || request.transfer.mode != Mode::receive) return;
  try {
    deliver(*self_.task.collect(*done), request.transfer.items, &request.status);
  } catch (Error& error) {
    error.remarks.push_back({fmt::format("the receive is from {}", request.call.name), request.call.site});
    request.error = std::make_unique<Error>(std::move(error));
  }
}

}  // namespace hopsim::mpi
