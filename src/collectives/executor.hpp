#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <stdexcept>
#include <vector>

#include "collectives/memory.hpp"
#include "hopsim/collective.hpp"
#include "machine/task.hpp"

namespace hopsim::collectives {

// Who the ranks are, and what sets their messages apart from others. Collectives that follow each other may
// have the same context and tag; those that are under way together must not.
struct Group {
  std::function<Task&(Rank)> task_of;
  int context = 0;
  int tag = 0;
  std::uint64_t eager_limit = UINT64_MAX;  // a longer message leaves when its receive is posted
  Lender* lender = nullptr;  // if other tasks can read the buffers, and Data::combine never waits

  Pattern from(Rank source) const { return {{context, task_of(source).address, tag}}; }
  MessagePtr address(Task& sender, Rank to, std::uint64_t bytes) const;
  RequestPtr post(Task& sender, MessagePtr message) const;
};

// Drops the latest ones as far as they are done, so that the list is empty once all are.
void forget_done(std::vector<RequestPtr>& sends);

// Ranks disagree about the size of their blocks.
struct SizeMismatch : std::length_error {
  SizeMismatch(Rank from, std::uint64_t sent_bytes, std::uint64_t expected_bytes);

  Rank sender;
  std::uint64_t sent, expected;
};

// Throws a Refusal if the algorithm cannot run with these arguments.
void check_arguments(const Algorithm& algorithm, const Collective& call);

// Carries out one rank's schedule. Only the running task may call it, as it touches the task's buffers.
class Executor final : private Deputy {
 public:
  // Without data, messages have only a size.
  Executor(Task& task, const Algorithm& algorithm, const Collective& call, Group group,
           std::optional<Data> data = {});
  Executor(const Executor&) = delete;

  // The whole collective, waiting as needed.
  void run();
  // The same, and quicker with short buffers. The task's stack and globals must hold nothing but the buffers:
  // not the executor, and nothing that the call, the group or Data::combine refer to. Nor may that wait.
  // The task may still owe its last send.
  void run_detached();

  // Goes on as far as it can without waiting, and says whether it got any further. Throws SizeMismatch.
  bool poll();
  Request* awaited_receive() const { return receive_.get(); }
  bool over() const { return schedule_over_ && sends_.empty(); }

  // Goes on until it wants a message, and says whether it does; if not, the collective is over. With
  // Sending::background it never waits for the network.
  bool advance(Sending how);
  Pattern wanted() const;
  // Takes a message that matches wanted(), and may spoil its payload. Throws SizeMismatch.
  void accept(Message& message);

 private:
  bool take(Message& message, Pattern& next) noexcept override;
  void preload() const override;
  bool perform(Sending how);
  bool would_wait() const;
  void finish_sends();
  Rank checked(Rank rank) const;
  void finish_long_send();
  void send(const Action& action, Sending how);
  void send_to_everybody(const Slice& from, Sending how);

  // What every message touches comes first.
  Task& task_;
  const Action* action_ = nullptr;
  bool postponed_ = false;  // take() has left the action, or the end of the schedule, to the task
  RequestPtr long_send_;    // of a blocking action; it may overlap with receives, but not with the next send
  const Group group_;
  std::optional<Memory> memory_;
  const Collective call_;
  Schedule schedule_;
  std::exception_ptr failure_;  // of take()
  std::vector<RequestPtr> sends_;
  RequestPtr receive_;
  bool schedule_over_ = false;
};

}  // namespace hopsim::collectives
