#pragma once

#include <boost/container/small_vector.hpp>
#include <forward_list>
#include <memory>
#include <optional>
#include <variant>

#include "collectives/direct_exchange.hpp"
#include "collectives/executor.hpp"
#include "mpi/reduction.hpp"
#include "mpi/staged.hpp"

namespace hopsim::mpi {

using collectives::Operation;

// One rank's part in a collective call: its buffers, and the steps that fill them.
class Plan final {
 public:
  using Bytes = std::span<std::byte>;

  // An algorithm among the ranks of the caller's own side.
  struct Step {
    Operation operation;
    std::uint64_t bytes = 0;  // of one block, or of the caller's own if they are unequal
    int root = 0;
    Bytes input, output;
    std::span<const std::uint64_t> input_offsets, output_offsets;
    bool unequal = false;
    bool both_sides = false;
    bool has_data = true;
  };
  // Peers are ranks as in a send or receive.
  using Parcels = std::vector<collectives::Parcel>;

  Plan(Rank& owner, Comm& communicator) : self(owner), comm(communicator) {}
  Plan(const Plan&) = delete;
  static void* operator new(std::size_t size);
  static void operator delete(void* memory);

  // Takes the call's place in the communicator's order of collectives. Ends the run if others disagree.
  // Throws an Error if the buffers that are open overlap.
  Round& join(const Terms& terms);
  // For a few ranks that communicate outside of that order. The group must outlive the plan.
  void restrict_to(const Group& group, int tag);

  void add(const Step& step);
  void add_exchange(Parcels out, Parcels in);
  // Takes the time of that operation among everybody, and moves no data.
  void add_cost_of(Operation operation, std::uint64_t bytes);
  Bytes scratch(std::size_t size);

  // Blocks if `request` is null.
  static void carry_out(std::unique_ptr<Plan> plan, MPI_Request* request);

  // Goes on as far as it can without waiting, and says whether it got any further.
  bool advance();
  bool over() const { return next_ == steps_.size(); }
  // After advance(): the receive that it cannot go on without, if it is only one.
  hopsim::Request* awaited_receive() const { return executor_ ? executor_->awaited_receive() : nullptr; }
  // After advance(): whether it has no more to send or ask for, so that no other rank depends on it.
  bool has_posted_all() const { return next_ + 1 >= steps_.size() && awaited_receive() == nullptr; }
  // Under a Chooser it also waits until all have come, unless it is told not to.
  bool may_return() const;
  void stop_synchronising() { synchronises_ = false; }

  Rank& self;
  Comm& comm;
  Staged input, output;
  std::optional<Reduction> reduction;
  std::vector<std::uint64_t> offsets;  // for a step whose blocks are not those of a staged buffer

 private:
  struct Exchange {
    Parcels out, in;
  };

  collectives::Group group_of(std::span<Task* const> members, Lender* lender) const;
  const collectives::Algorithm& algorithm_for(const Step& step, const collectives::Collective& call,
                                              bool host_by_host) const;
  Lender* lender_for(const Step& step) const;
  Lender* lender_for(const Exchange& exchange) const;
  void begin(const Step& step);
  void begin(const Exchange& exchange);
  void declare_type_sent();
  void check_type_from(int peer, Bytes block, int expected) const;
  void check_types_received() const;
  void end_step();
  bool can_block() const;
  void run();
  [[noreturn]] void report(const collectives::SizeMismatch& mismatch) const;
  [[noreturn]] void abort_with(Error error) const;

  Ref<Round> round_;
  Call call_ = self.task.call;
  const Group* circle_ = nullptr;
  int tag_ = 0;
  bool synchronises_ = false;
  boost::container::small_vector<std::variant<Step, Exchange>, 1> steps_;
  std::size_t next_ = 0;
  std::span<Task* const> partners_;  // in the present step
  std::optional<collectives::Executor> executor_;
  std::unique_ptr<collectives::DirectExchange> exchange_;
  std::forward_list<std::vector<std::byte>> scratch_;
};

// The part of the caller in a collective with a root.
struct Rooted {
  // Checks the argument.
  Rooted(const Comm& comm, int root);

  bool is_root, is_leaf;     // on an intracommunicator the root is a leaf too
  std::optional<int> place;  // the root's, among everybody
};

}  // namespace hopsim::mpi
