// Synchronous channels. Two tasks meet at one, and the machine then carries the message as a synchronous
// send.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "machine/chooser.hpp"
#include "machine/lender.hpp"

namespace hopsim::csp {

class Exchange;
class Party;

struct Channel {
  Party *writer = nullptr, *reader = nullptr;  // that wait at it
  Party* watcher = nullptr;                    // that has it in an ALT

  const Task *from = nullptr, *to = nullptr;  // of its latest message
  Traffic traffic;
  Duration busy;
  bool is_external = false;
};

// With neither a channel nor an instant, it is a SKIP.
struct Guard {
  bool is_enabled = true;
  Channel* channel = nullptr;
  std::optional<Instant> after;
};

// A task as a user of channels. The task itself makes the calls that wait.
class Party : private Event {
 public:
  Party(Exchange& exchange, Task& own) : task(own), exchange_(exchange), machine_(own.machine()) {}

  // Pays the overhead of a send, before each output().
  void prepare_output();
  // The channel must have no other writer; no other reader. The task must owe nothing.
  void output(Channel& channel, std::uint64_t bytes, std::span<const std::byte> data);
  // The same for data that stays as and where it is meanwhile, which saves a copy.
  void output_in_place(Channel& channel, std::uint64_t bytes, std::span<const std::byte> data, int encoding);
  MessagePtr input(Channel& channel);

  // Waits until one of `guards` is ready, and returns its index. The caller then inputs from its channel.
  std::size_t alt(bool is_prioritised);
  // The index of a guard whose channel an earlier one has too.
  std::optional<std::size_t> repeated_guard();

  [[noreturn]] void stop();

  Task& task;
  std::vector<Guard> guards;
  bool keeps_its_channels = false;  // no other task will ever input from those of its guards

 private:
  friend class Exchange;
  using State = ProcessTimes::State;

  void enter(State state) {
    const Instant now = machine_.now();
    spent_[std::exchange(state_, state)].ps += (now - std::exchange(since_, now)).ps;
  }
  MessagePtr new_message(std::uint64_t bytes, int encoding);
  void offer_on(Channel& channel, MessagePtr message);
  void arrive_at(Channel& channel);
  void withdraw();

  bool is_ready(const Guard& guard) const;
  bool has_timers() const;
  void watch(Party* watcher);
  void await_guard();
  std::size_t pick_ready(bool is_prioritised);
  Offer offer(std::optional<std::size_t> fallback) const;
  std::size_t ask_chooser(Chooser& chooser, bool is_prioritised);

  Exchange& exchange_;
  Machine& machine_;
  State state_ = State::exec;  // stands for all that is not spent on a channel
  bool is_server_ = false, has_stopped_ = false;
  Channel* channel_ = nullptr;
  Request* offered_ = nullptr;  // while it outputs
  Instant since_;
  decltype(ProcessTimes::in) spent_{};
  Lender lender_;
};

}  // namespace hopsim::csp
