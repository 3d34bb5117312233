#pragma once

#include <utility>
#include <vector>

#include "hopsim/collective.hpp"
#include "machine/lender.hpp"

namespace hopsim::collectives {

// The buffers of one rank. A slice that leaves its buffer throws std::out_of_range.
class Memory {
 public:
  // With a lender, long messages refer to the buffers until end_loans().
  Memory(Data data, Lender* lender) : data_(std::move(data)), lender_(lender) {}

  void end_loans() const;

  // Works on a copy of the buffers from now on if they are short, and says whether it does.
  bool detach();
  void write_back() const;

  void pack(const Slice& from, Payload& payload);
  // The payload has the size of the slice. It may be spoilt.
  void unpack(Payload& payload, const Slice& into, Merge merge);
  void copy(const Slice& from, const Slice& into, Merge merge);

 private:
  void reduce(Payload& payload, const Slice& into, Merge merge);
  void recall(const Slice& slice);
  void note_writing(const Slice& into);
  template <class Visit>
  void for_each_run(const Slice& slice, Visit visit);
  std::span<std::byte> locate(Buffer buffer, std::uint64_t offset, std::uint64_t bytes);

  Data data_;
  Lender* lender_;
  Payload detached_;      // the output, then the input
  bool written_ = false;  // the output
  std::byte* real_output_ = nullptr;
  std::vector<std::byte> scratch_;
};

}  // namespace hopsim::collectives
