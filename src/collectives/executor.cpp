#include "collectives/executor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "machine/machine.hpp"

namespace hopsim::collectives {
namespace {

// What is wrong, as the rest of a sentence that starts with the algorithm's name.
std::string objection(const Algorithm& algorithm, const Collective& call) {
  const auto is_rank = [&](Rank rank) { return rank >= 0 && rank < call.ranks; };
  const auto fits = [&](auto offsets) { return offsets.empty() || std::ssize(offsets) == call.ranks + 1; };
  const Operation operation = algorithm.operation;
  if (!algorithm.runs_on(call.ranks)) return fmt::format("needs a power of two of ranks, not {}", call.ranks);
  if (!is_rank(call.root)) return fmt::format("has the root {}, but only {} ranks", call.root, call.ranks);
  if (call.element == 0 || call.bytes % call.element != 0) return "needs blocks of whole elements";
  if (call.segment == 0) return "needs segments of at least one byte";
  if (!algorithm.takes_unequal_blocks && !(call.input_offsets.empty() && call.output_offsets.empty()))
    return "needs blocks of equal size";
  if (!fits(call.input_offsets) || !fits(call.output_offsets))
    return "needs one offset more than it has ranks";
  if (operation == Operation::shift && call.ranks > 1 && !is_rank(call.distance))
    return fmt::format("needs a distance from 0 to {}", call.ranks - 1);
  if (operation == Operation::multicast && !std::ranges::binary_search(call.targets, call.root))
    return "needs the root among its targets";
  if (operation == Operation::permutation &&
      (std::ssize(call.targets) != call.ranks || !is_rank(call.source) ||
       call.targets[call.source] != call.rank))
    return "needs a target for every rank, and the source whose target is this rank";
  return "";
}

}  // namespace

SizeMismatch::SizeMismatch(Rank from, std::uint64_t sent_bytes, std::uint64_t expected_bytes)
    : std::length_error(
          fmt::format("rank {} sent {} bytes where {} were expected", from, sent_bytes, expected_bytes)),
      sender(from),
      sent(sent_bytes),
      expected(expected_bytes) {}

void check_arguments(const Algorithm& algorithm, const Collective& call) {
  if (const std::string wrong = objection(algorithm, call); !wrong.empty())
    throw Refusal(fmt::format("{} {}", algorithm.full_name(), wrong));
}

MessagePtr Group::address(Task& sender, Rank to, std::uint64_t bytes) const {
  MessagePtr message = sender.machine().new_message(task_of(to));
  message->envelope = {context, sender.address, tag};
  message->bytes = bytes;
  return message;
}

RequestPtr Group::post(Task& sender, MessagePtr message) const {
  const auto kind =
      message->bytes > eager_limit ? Request::Kind::synchronous_send : Request::Kind::buffered_send;
  return sender.post_send(std::move(message), kind);
}

void forget_done(std::vector<RequestPtr>& sends) {
  while (!sends.empty() && sends.back()->done) sends.pop_back();
}

Executor::Executor(Task& task, const Algorithm& algorithm, const Collective& call, Group group,
                   std::optional<Data> data)
    : task_(task), group_(std::move(group)), call_(call), schedule_(algorithm.schedule(call_)) {
  check_arguments(algorithm, call);
  if (data) memory_.emplace(std::move(*data), group_.lender);
}

void Executor::run() {
  while (advance(Sending::blocking)) accept(*task_.receive(wanted()));
  finish_sends();
  task_.pay();
  if (memory_) memory_->end_loans();
}

void Executor::run_detached() {
  if (memory_ && !memory_->detach()) return run();
  while (advance(Sending::blocking)) {
    task_.receive_through(*this, wanted());
    if (failure_) std::rethrow_exception(failure_);
  }
  if (memory_) memory_->write_back();
  finish_sends();
}

bool Executor::take(Message& message, Pattern& next) noexcept {
  try {
    accept(message);
    while ((action_ = schedule_.next()) != nullptr && !would_wait()) {
      if (!perform(Sending::blocking)) continue;
      next = wanted();
      return true;
    }
    postponed_ = true;
  } catch (...) {
    failure_ = std::current_exception();
  }
  return false;
}

// The action lies among the variables of its coroutine.
void Executor::preload() const {
  prefetch(&call_, sizeof call_ + sizeof schedule_);
  prefetch(reinterpret_cast<const char*>(action_) - 2 * cache_line, 6 * cache_line);
}

inline bool Executor::would_wait() const {
  return action_->to != nobody &&
         (action_->to == everybody || long_send_ || task_.unfinished_send() != nullptr);
}

bool Executor::poll() {
  bool moved = false;
  for (; !schedule_over_ && (!receive_ || receive_->done); moved = true) {
    if (receive_) accept(*task_.collect(*std::exchange(receive_, nullptr)));
    if (advance(Sending::background)) receive_ = task_.post_receive(wanted());
  }
  forget_done(sends_);
  if (memory_ && over()) memory_->end_loans();
  return moved;
}

bool Executor::advance(Sending how) {
  if (!std::exchange(postponed_, false)) action_ = schedule_.next();
  while (action_ != nullptr && !perform(how)) action_ = schedule_.next();
  schedule_over_ = action_ == nullptr;
  return !schedule_over_;
}

// Does all of the action but its receive, and says whether it has one.
inline bool Executor::perform(Sending how) {
  if (action_->to != nobody) send(*action_, how);
  if (action_->to != nobody || action_->source != nobody) return action_->source != nobody;
  if (action_->from.bytes != action_->into.bytes)
    throw SizeMismatch(call_.rank, action_->from.bytes, action_->into.bytes);
  if (memory_) memory_->copy(action_->from, action_->into, action_->merge);
  return false;
}

Pattern Executor::wanted() const { return group_.from(checked(action_->source)); }

void Executor::accept(Message& message) {
  const std::uint64_t bytes = memory_ ? message.payload.size() : message.bytes;
  if (bytes != action_->into.bytes) throw SizeMismatch(action_->source, bytes, action_->into.bytes);
  if (memory_) memory_->unpack(message.payload, action_->into, action_->merge);
}

inline Rank Executor::checked(Rank rank) const {
  if (rank < 0 || rank >= call_.ranks) throw std::out_of_range(fmt::format("there is no rank {}", rank));
  return rank;
}

inline void Executor::finish_long_send() {
  if (!long_send_) return;
  task_.wait_for(*long_send_);
  long_send_.reset();
}

void Executor::finish_sends() {
  finish_long_send();
  for (const RequestPtr& send : sends_) task_.wait_for(*send);
}

void Executor::send(const Action& action, Sending how) {
  finish_long_send();
  const Sending wish = action.background ? Sending::background : how;
  if (action.to == everybody) return send_to_everybody(action.from, wish);
  MessagePtr message = group_.address(task_, checked(action.to), action.from.bytes);
  if (memory_) memory_->pack(action.from, message->payload);
  if (how == Sending::blocking && action.from.bytes <= group_.eager_limit)
    return task_.owe_send(std::move(message), wish);
  (wish == Sending::blocking ? long_send_ : sends_.emplace_back()) = group_.post(task_, std::move(message));
}

void Executor::send_to_everybody(const Slice& from, Sending how) {
  Payload payload;
  if (memory_) memory_->pack(from, payload);
  std::vector<MessagePtr> messages;
  const Rank members = call_.targets.empty() ? call_.ranks : static_cast<Rank>(call_.targets.size());
  for (Rank member = 0; member < members; ++member) {
    const Rank to = call_.targets.empty() ? member : call_.targets[member];
    if (to != call_.rank)
      messages.emplace_back(group_.address(task_, checked(to), from.bytes))->payload = payload;
  }
  task_.multicast(std::move(messages), how);
}

}  // namespace hopsim::collectives
