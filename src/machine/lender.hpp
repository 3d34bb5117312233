#pragma once

#include <span>
#include <vector>

#include "machine/payload.hpp"

namespace hopsim {

struct Message;

// Lets one task's long messages refer to its own memory, so that the receiver makes the only copy. That
// memory must stay in place while other tasks run, and the task must recall it before it changes or frees it.
class Lender {
 public:
  // It lends no less. That would be slower than copying twice.
  static constexpr std::size_t fewest_bytes = 8192;

  // Fills an empty payload, with a copy if too much is lent already. `message` names the loan.
  void lend(std::span<const std::byte> bytes, Payload& payload, const Message* message = nullptr);

  // Whether another task can fill this buffer of its own, and not crash in its place.
  bool can_be_filled(std::span<std::byte> bytes);

  bool has_loans() const { return !loans_.empty(); }
  // Whether the message still refers to the task's memory. If not, it may be gone.
  bool is_lent(const Message* message) const;

  // These copy what is still lent. The first copies to `place` if there is one, which must last as long as
  // the message.
  void recall(const Message* message, std::byte* place);
  void recall_overlapping(std::span<const std::byte> bytes);
  void recall_all();

 private:
  struct Loan {
    bool is_open() const { return payload.block_->users > 1; }
    void recall(std::byte* place) const;

    std::span<const std::byte> bytes;
    const Message* message;
    Payload payload;
  };

  template <class Predicate>
  void recall_if(const Predicate& is_meant, std::byte* place = nullptr);

  std::vector<Loan> loans_;
  std::span<const std::byte> found_readable_, found_writable_;  // the latest
};

}  // namespace hopsim
