#pragma once

#include <span>
#include <vector>

#include "collectives/executor.hpp"

namespace hopsim::collectives {

struct Parcel {
  Rank peer;
  std::span<std::byte> bytes;
};

// One rank's part where each sends straight to peers of its own, such as its neighbours in a graph. All its
// receives and sends are posted at once. Only the running task may call it.
class DirectExchange {
 public:
  // `out` and `in` must outlive it, and not overlap.
  DirectExchange(Task& task, const Group& group, std::span<const Parcel> out, std::span<const Parcel> in);

  // As those of an Executor.
  bool poll();
  bool over() const { return received_ == in_.size() && sends_.empty(); }

 private:
  Task& task_;
  Lender* lender_;
  std::span<const Parcel> out_, in_;
  std::vector<RequestPtr> sends_, receives_;
  std::size_t received_ = 0;
};

}  // namespace hopsim::collectives
