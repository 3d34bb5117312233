#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "check/printout.hpp"
#include "machine/chooser.hpp"
#include "machine/observer.hpp"

namespace hopsim::check {

// Finds the decisions that might have had a further option, had they been made later: those that are followed
// by a message or an access which does not depend on them.
//
// It may overlook that one thing depends on another, which costs a needless run. It never assumes that
// wrongly.
class Causality final : public Observer {
 public:
  using Step = std::uint32_t;

  // A decision that a message with this tag could change, unless it is from one of `senders`.
  struct Match {
    Step step;
    int tag;
    std::vector<int> senders;  // in order
  };

  // A machine has one observer, so this also takes down what tasks print.
  Causality(Machine& machine, Printout& printout) : Observer(machine), printout_(printout) {}

  // The task learns of the decision now, or when it receives the message that is given.
  void add_match(const Task& task, Match match, const Message* learnt_with);
  void add_access(const Task& task, Step step, std::uint64_t object, Chooser::Access access);
  void order(const Task& earlier, const Task& later);

  // Some may be there more than once.
  const std::vector<Step>& hasty_steps() const { return hasty_; }

 private:
  // For each task that has made decisions, how many of them lie in the past. Most programs have few such
  // tasks, and messages share their sender's clock.
  using Counts = std::vector<std::pair<TaskId, std::uint32_t>>;
  using Clock = std::shared_ptr<const Counts>;
  static constexpr std::uint32_t unlearnt = UINT32_MAX;

  struct Watched : Match {
    std::uint32_t count;
  };
  struct Life {
    Clock clock;
    std::vector<Watched> matches;
    std::map<int, std::vector<std::size_t>> matches_by_tag;  // their indices
    TaskId informant = facts::nobody;
    std::uint64_t received = 0;
  };
  struct Cargo {
    Clock clock;
    TaskId sender = facts::nobody;
  };
  struct Touch {
    Step step;
    TaskId task;
    std::uint32_t count;
  };
  struct Object {
    Clock clock;                                // of its latest change
    std::array<std::vector<Touch>, 3> touches;  // from that change on, by kind of access
  };

  void digest(std::span<const Fact> facts) override;
  void on_created(const facts::Created& created);
  void on_printed(const facts::Printed& printed);
  void on_sent(const facts::Sent& sent);
  void examine(const facts::Sent& sent, int tag, std::uint32_t known);
  void on_received(const facts::Received& received);

  Life& life(TaskId task);
  std::uint32_t tick(TaskId task);
  static std::uint32_t count_in(const Clock& clock, TaskId task);
  static bool covers(const Clock& clock, const Clock& other);
  static void merge(Clock& into, const Clock& other);

  Printout& printout_;
  TaskId actor_ = facts::nobody;  // the cause of the next fact
  std::deque<Life> lives_;
  std::vector<Cargo> carried_;                                      // by slot
  std::unordered_map<MessageSlot, std::size_t> learnt_on_receipt_;  // an index into the receiver's matches
  std::map<std::tuple<TaskId, TaskId, int>, std::size_t>
      examined_;  // matches, by receiver, sender and their tag
  std::unordered_map<std::uint64_t, Object> objects_;
  std::vector<Step> hasty_;
};

// Whether the order of two accesses may matter.
inline bool conflict(Chooser::Access one, Chooser::Access other) {
  return one != other || one == Chooser::Access::change;
}

inline constexpr std::array all_accesses{Chooser::Access::change, Chooser::Access::removal,
                                         Chooser::Access::look};

}  // namespace hopsim::check
