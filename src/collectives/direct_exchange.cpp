#include "collectives/direct_exchange.hpp"

#include "kernel/copy_bytes.hpp"
#include "machine/machine.hpp"

namespace hopsim::collectives {

DirectExchange::DirectExchange(Task& task, const Group& group, std::span<const Parcel> out,
                               std::span<const Parcel> in)
    : task_(task), lender_(group.lender), out_(out), in_(in) {
  for (const Parcel& parcel : in) receives_.push_back(task.post_receive(group.from(parcel.peer)));
  for (const auto& [peer, bytes] : out) {
    MessagePtr message = group.address(task, peer, bytes.size());
    if (lender_ != nullptr && bytes.size() >= Lender::fewest_bytes)
      lender_->lend(bytes, message->payload);
    else
      message->payload.append(bytes.data(), bytes.size());
    sends_.push_back(group.post(task, std::move(message)));
  }
}

bool DirectExchange::poll() {
  const std::size_t before = received_;
  for (; received_ < in_.size() && receives_[received_]->done; ++received_) {
    const auto& [peer, bytes] = in_[received_];
    const MessagePtr message = task_.collect(*receives_[received_]);
    if (message->bytes != bytes.size()) throw SizeMismatch(peer, message->bytes, bytes.size());
    copy_bytes(bytes.data(), message->payload.data(), bytes.size());
  }
  forget_done(sends_);
  if (lender_ != nullptr && over())
    for (const Parcel& parcel : out_) lender_->recall_overlapping(parcel.bytes);
  return received_ > before;
}

}  // namespace hopsim::collectives
