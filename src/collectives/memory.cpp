#include "collectives/memory.hpp"

#include <fmt/core.h>

#include <cstring>
#include <stdexcept>

#include "kernel/copy_bytes.hpp"
#include "kernel/known_length.hpp"

namespace hopsim::collectives {
namespace {

std::span<std::byte> writable(std::span<const std::byte> bytes) {
  return {const_cast<std::byte*>(bytes.data()), bytes.size()};
}

bool is_one_run(const Slice& slice) { return slice.run == 0 || slice.run >= slice.bytes; }

[[noreturn]] void fail_to_locate(Buffer buffer, std::uint64_t size, std::uint64_t needed) {
  throw std::out_of_range(fmt::format("the collective's {} has {} bytes and needs at least {}",
                                      buffer == Buffer::input ? "input" : "output", size, needed));
}

}  // namespace

inline std::span<std::byte> Memory::locate(Buffer buffer, std::uint64_t offset, std::uint64_t bytes) {
  if (buffer == Buffer::scratch && offset + bytes > scratch_.size()) [[unlikely]] {
    if (lender_ != nullptr) lender_->recall_overlapping(scratch_);
    scratch_.resize(offset + bytes);
  }
  const std::span<std::byte> whole = buffer == Buffer::input    ? writable(data_.input)
                                     : buffer == Buffer::output ? data_.output
                                                                : scratch_;
  if (offset > whole.size() || bytes > whole.size() - offset)
    fail_to_locate(buffer, whole.size(), offset + bytes);
  return whole.subspan(offset, bytes);
}

inline void Memory::note_writing(const Slice& into) {
  if (into.buffer == Buffer::input) throw std::out_of_range("a collective cannot write to its input");
  written_ |= into.buffer == Buffer::output && into.bytes > 0;
  if (lender_ != nullptr && lender_->has_loans()) [[unlikely]]
    recall(into);
}

// Calls visit(run, done), where `done` is the number of bytes in the runs before it.
template <class Visit>
inline void Memory::for_each_run(const Slice& slice, Visit visit) {
  if (slice.bytes == 0) return;
  if (is_one_run(slice)) return visit(locate(slice.buffer, slice.offset, slice.bytes), 0);
  const std::uint64_t whole_runs = (slice.bytes - 1) / slice.run, rest = slice.bytes - whole_runs * slice.run;
  const std::int64_t stride = slice.stride;
  // The runs at the ends bound all others.
  locate(slice.buffer, slice.offset + whole_runs * stride, rest);
  locate(slice.buffer, slice.offset + (whole_runs - 1) * stride, slice.run);
  std::byte* const first = locate(slice.buffer, slice.offset, slice.run).data();
  const auto start = [=](std::uint64_t run) { return first + static_cast<std::int64_t>(run) * stride; };
  with_known_length(slice.run, [=](auto length) {
    for (std::uint64_t run = 0; run < whole_runs; ++run) visit({start(run), length}, run * length);
  });
  visit({start(whole_runs), rest}, slice.bytes - rest);
}

[[gnu::noinline]] void Memory::recall(const Slice& slice) {
  if (!is_one_run(slice)) return end_loans();
  if (slice.bytes > 0) lender_->recall_overlapping(locate(slice.buffer, slice.offset, slice.bytes));
}

void Memory::end_loans() const {
  if (lender_ == nullptr) return;
  lender_->recall_overlapping(data_.input);
  lender_->recall_overlapping(data_.output);
  lender_->recall_overlapping(scratch_);
}

bool Memory::detach() {
  constexpr std::size_t most = 512;
  const std::size_t inputs = data_.input.size(), outputs = data_.output.size();
  if (inputs + outputs > most) return false;
  std::byte* const copy = detached_.extend(outputs + inputs);
  copy_bytes(copy, data_.output.data(), outputs);
  copy_bytes(copy + outputs, data_.input.data(), inputs);
  real_output_ = data_.output.data();
  data_.output = {copy, outputs};
  data_.input = {copy + outputs, inputs};
  return true;
}

// The root of a broadcast may have its output in read-only memory.
void Memory::write_back() const {
  if (written_) copy_bytes(real_output_, data_.output.data(), data_.output.size());
}

void Memory::pack(const Slice& from, Payload& payload) {
  if (lender_ != nullptr && from.bytes >= Lender::fewest_bytes && is_one_run(from)) [[unlikely]]
    return lender_->lend(locate(from.buffer, from.offset, from.bytes), payload);
  for_each_run(from, [packed = payload.extend(from.bytes)](std::span<std::byte> run, std::size_t done) {
    copy_bytes(packed + done, run.data(), run.size());
  });
}

void Memory::unpack(Payload& payload, const Slice& into, Merge merge) {
  note_writing(into);
  if (merge != Merge::replace) return reduce(payload, into, merge);
  for_each_run(into, [packed = payload.data()](std::span<std::byte> run, std::size_t done) {
    copy_bytes(run.data(), packed + done, run.size());
  });
}

void Memory::reduce(Payload& payload, const Slice& into, Merge merge) {
  if (into.bytes == 0) return;
  if (!data_.combine) throw std::invalid_argument("a reduction needs Data::combine");
  if (merge == Merge::on_the_right) payload.extend(0);  // no longer shared
  for_each_run(into, [&](std::span<std::byte> run, std::size_t done) {
    const std::span<std::byte> arrived = writable(payload.bytes().subspan(done, run.size()));
    if (merge == Merge::on_the_left) return data_.combine(arrived, run);
    data_.combine(run, arrived);
    copy_bytes(run.data(), arrived.data(), run.size());
  });
}

void Memory::copy(const Slice& from, const Slice& into, Merge merge) {
  if (from.bytes == 0) return;
  if (merge == Merge::replace && from.run == 0 && into.run == 0 && from.buffer != into.buffer) {
    note_writing(into);
    std::memmove(locate(into.buffer, into.offset, into.bytes).data(),
                 locate(from.buffer, from.offset, from.bytes).data(), from.bytes);
    return;
  }
  Payload in_transit;
  pack(from, in_transit);
  unpack(in_transit, into, merge);
}

}  // namespace hopsim::collectives
