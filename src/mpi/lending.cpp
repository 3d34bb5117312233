#include "mpi/lending.hpp"

namespace hopsim::mpi {
namespace {

// The buffer of the receive that the message has reached, if it can simply be filled. One that is too short
// must crash its owner, and not the sender.
std::byte* place_for(const Message& message) {
  if (message.handshake != nullptr || message.taker == nullptr || message.taker->dropped) return nullptr;
  const Items& items = static_cast<const Request*>(message.taker->owner)->transfer.items;
  Rank& receiver = Rank::of(*message.receiver);
  const bool usable = can_lend(receiver, items) && std::cmp_less_equal(message.bytes, items.bytes()) &&
                      receiver.lender.can_be_filled({items.first_byte(), message.bytes});
  return usable ? items.first_byte() : nullptr;
}

}  // namespace

bool is_within_reach(const Rank& owner, const void* memory) {
  return owner.world.chooser == nullptr && owner.process.keeps_in_place(memory);
}

bool can_lend(const Rank& self, const Items& items) {
  return std::cmp_greater_equal(items.bytes(), Lender::fewest_bytes) && items.contiguous() &&
         is_within_reach(self, items.first_byte());
}

// A program that misuses a buffer in flight must still do the same on any number of threads.
bool Rank::lends_memory() {
  bool lends = lender.has_loans() || requests.busy();
  requests.for_each([&](const Request& request) {
    lends |=
        request.pending && request.transfer.mode == Mode::receive && can_lend(*this, request.transfer.items);
  });
  return lends;
}

void end_loan(Rank& self, Request& send) {
  const Message* message = std::exchange(send.lent, nullptr);
  self.lender.recall(message, self.lender.is_lent(message) ? place_for(*message) : nullptr);
}

}  // namespace hopsim::mpi
