#include "mpi/plan.hpp"

#include <algorithm>

#include "mpi/audit.hpp"
#include "mpi/completion.hpp"
#include "mpi/lending.hpp"

namespace hopsim::mpi {
namespace {

bool reduces(Operation operation) {
  using enum Operation;
  return operation == reduce || operation == allreduce || operation == reduce_scatter || operation == scan ||
         operation == exscan;
}

// The ranks need not agree on one datatype, so each pair is checked.
bool is_pairwise(const Plan::Step& step) { return step.operation == Operation::aas && step.unequal; }

using FreeMemory = decltype([](void* memory) { ::operator delete(memory); });
thread_local std::unique_ptr<void, FreeMemory> spare_plan;

}  // namespace

Rooted::Rooted(const Comm& comm, int root)
    : is_root(root == (comm.is_inter() ? MPI_ROOT : comm.rank)),
      is_leaf(!comm.is_inter() || (root != MPI_ROOT && root != MPI_PROC_NULL)) {
  if (is_leaf) comm.require_peer(root, "the root", MPI_ERR_ROOT);
  if (is_leaf || is_root) place = is_root ? comm.place : comm.place_of_peer(root);
}

// Building.

// A plan is too large for malloc's quick lists.
void* Plan::operator new(std::size_t size) {
  if (spare_plan == nullptr) return ::operator new(size);
  return spare_plan.release();
}

void Plan::operator delete(void* memory) { spare_plan.reset(memory); }

// Tags below -1 are free for collectives.
Round& Plan::join(const Terms& terms) {
  output.require_apart_from(input);
  if (self.world.chooser != nullptr) output.require_separate_blocks();
  try {
    round_ = self.world.rounds.join(self.task, comm, terms);
  } catch (Error& error) {
    self.abort_with(std::move(error));
  }
  tag_ = -2 - static_cast<int>(round_->number % (1U << 30));
  synchronises_ = self.world.chooser != nullptr;
  if (synchronises_ && round_->is_full())
    for (Task* member : comm.shared->everybody->members) member->nudge();
  return *round_;
}

void Plan::restrict_to(const Group& group, int tag) {
  circle_ = &group;
  tag_ = tag;
}

void Plan::add(const Step& step) { steps_.emplace_back(step); }

void Plan::add_exchange(Parcels out, Parcels in) {
  steps_.emplace_back(Exchange{std::move(out), std::move(in)});
}

void Plan::add_cost_of(Operation operation, std::uint64_t bytes) {
  add({.operation = operation, .bytes = bytes, .both_sides = true, .has_data = false});
}

Plan::Bytes Plan::scratch(std::size_t size) { return scratch_.emplace_front(size); }

// Running.

collectives::Group Plan::group_of(std::span<Task* const> members, Lender* lender) const {
  return {[first = members.data()](int rank) -> Task& { return *first[rank]; }, comm.context + 1, tag_,
          static_cast<std::uint64_t>(self.world.eager_limit), lender};
}

// Other ranks may run while a function of the program's reads a message.
Lender* Plan::lender_for(const Step& step) const {
  if (std::max(step.input.size(), step.output.size()) < Lender::fewest_bytes) return nullptr;
  if (reduction && reduction->op().function != nullptr) return nullptr;
  return is_within_reach(self, step.input.data()) && is_within_reach(self, step.output.data()) ? &self.lender
                                                                                               : nullptr;
}

Lender* Plan::lender_for(const Exchange& exchange) const {
  const auto can_go = [this](const collectives::Parcel& parcel) {
    return parcel.bytes.size() < Lender::fewest_bytes || is_within_reach(self, parcel.bytes.data());
  };
  return std::ranges::all_of(exchange.out, can_go) ? &self.lender : nullptr;
}

const collectives::Algorithm& Plan::algorithm_for(const Step& step, const collectives::Collective& call,
                                                  bool host_by_host) const {
  const bool sizes_known = step.operation == Operation::aab || !step.unequal;
  const std::uint64_t bytes = !sizes_known ? 0 : step.unequal ? step.output.size() / call.ranks : step.bytes;
  return self.world.algorithms.choose({step.operation, call.ranks, bytes, bytes / call.element, host_by_host,
                                       step.unequal,
                                       !reduces(step.operation) || !reduction || reduction->op().commutes});
}

void Plan::begin(const Step& step) {
  const Group& group = circle_ != nullptr ? *circle_
                       : step.both_sides  ? *comm.shared->everybody
                                          : comm.local();
  const bool host_by_host = comm.shared->host_by_host && &group == comm.shared->everybody;
  partners_ = group.members;
  if (is_pairwise(step)) declare_type_sent();
  collectives::Collective call{.bytes = step.bytes,
                               .root = step.root,
                               .input_offsets = step.input_offsets,
                               .output_offsets = step.output_offsets,
                               .rank = circle_ != nullptr ? group.rank_of(self.task)
                                       : step.both_sides  ? comm.place
                                                          : comm.rank,
                               .ranks = static_cast<int>(partners_.size())};
  self.world.algorithms.add_wiring(call, host_by_host);
  std::optional<collectives::Data> data;
  if (step.has_data) data = {step.input, step.output};
  if (reduction && data && reduces(step.operation)) {
    call.element = std::max<std::int64_t>(reduction->type().size(), 1);
    data->combine = [this](std::span<const std::byte> left, Bytes right) { reduction->combine(left, right); };
  }
  executor_.emplace(self.task, algorithm_for(step, call, host_by_host), call,
                    group_of(partners_, lender_for(step)), std::move(data));
}

void Plan::begin(const Exchange& exchange) {
  partners_ = comm.peers;
  declare_type_sent();
  exchange_ = std::make_unique<collectives::DirectExchange>(
      self.task, group_of(partners_, lender_for(exchange)), exchange.out, exchange.in);
}

void Plan::declare_type_sent() {
  if (!round_) return;
  round_->types_sent.resize(comm.shared->everybody->size());
  round_->types_sent[comm.place] = input.basic_type();
}

void Plan::check_type_from(int peer, Bytes block, int expected) const {
  const int sent = round_->types_sent[comm.place_of_peer(peer)];
  if (block.empty() || Signature::agree(sent, expected)) return;
  abort_with({MPI_ERR_TYPE, fmt::format("datatype mismatch: rank {} sent {} where this one expects {}",
                                        comm.peers[peer]->address, describe_signature(sent),
                                        describe_signature(expected))});
}

void Plan::check_types_received() const {
  if (!round_ || round_->types_sent.empty()) return;
  const int expected = output.basic_type();
  if (const auto* exchange = std::get_if<Exchange>(&steps_[next_]))
    for (const auto& [peer, block] : exchange->in) check_type_from(peer, block, expected);
  else if (is_pairwise(std::get<Step>(steps_[next_])))
    for (int peer = 0; peer < comm.size(); ++peer) check_type_from(peer, output.block(peer), expected);
}

void Plan::end_step() {
  check_types_received();
  executor_.reset();
  exchange_.reset();
  if (++next_ == steps_.size()) output.close();
}

bool Plan::advance() {
  bool moved = false;
  try {
    for (; !over(); end_step(), moved = true) {
      if (!executor_ && !exchange_) {
        std::visit([this](const auto& step) { begin(step); }, steps_[next_]);
        moved = true;
      }
      moved |= executor_ ? executor_->poll() : exchange_->poll();
      if (!(executor_ ? executor_->over() : exchange_->over())) break;
    }
  } catch (const collectives::SizeMismatch& mismatch) {
    report(mismatch);
  }
  return moved;
}

bool Plan::may_return() const { return over() && (!synchronises_ || round_->is_full()); }

bool Plan::can_block() const {
  return !synchronises_ && !self.requests.busy() &&
         std::ranges::all_of(steps_, [](const auto& step) { return std::holds_alternative<Step>(step); });
}

void Plan::run() {
  self.awaited = {.what = Awaited::collective, .round = round_.get()};
  try {
    for (; !over(); end_step()) {
      begin(std::get<Step>(steps_[next_]));
      if (reduction && reduction->op().function != nullptr)
        executor_->run();
      else
        executor_->run_detached();
    }
    self.awaited = {};
  } catch (const collectives::SizeMismatch& mismatch) {
    report(mismatch);
  }
}

void Plan::report(const collectives::SizeMismatch& mismatch) const {
  abort_with({MPI_ERR_COUNT,
              fmt::format(
                  "the ranks disagree on the size of the data: rank {} sent {} B where this one expects {} B",
                  partners_[mismatch.sender]->address, mismatch.sent, mismatch.expected)});
}

void Plan::abort_with(Error error) const {
  if (call_.site != self.task.call.site)
    error.remarks.push_back({fmt::format("the collective is {}", call_.name), call_.site});
  self.abort_with(std::move(error));
}

void Plan::carry_out(std::unique_ptr<Plan> plan, MPI_Request* handle) {
  if (handle == nullptr && plan->can_block()) return plan->run();
  Rank& self = plan->self;
  Request& request = self.requests.add(&plan->comm);
  request.awaited = {.what = Awaited::collective, .round = plan->round_.get()};
  request.active = true;
  request.finished = plan->may_return();
  request.plan = std::move(plan);
  if (!request.finished) self.requests.add_to_background(request);
  if (handle == nullptr) return await(self, request, MPI_STATUS_IGNORE);
  *handle = request.handle;
  if (self.world.chooser != nullptr) remember_buffers(request);
  self.requests.progress();
}

}  // namespace hopsim::mpi
