#include "mpi/items.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "kernel/known_length.hpp"
#include "mpi/rank.hpp"

namespace hopsim::mpi {
namespace {

constexpr auto is_contiguous = [](const Datatype& type, std::int64_t count) {
  return type.contiguous(count);
};

bool is_half_an_address(std::int64_t address) {
  return address == static_cast<int>(address) &&
         !Rank::of(Process::running()).objects().fortran_addresses.empty();
}

template <std::size_t size>
void copy_both_ends(std::byte* into, const std::byte* from, std::size_t bytes) {
  std::memcpy(into, from, size);
  std::memcpy(into + bytes - size, from + bytes - size, size);
}

// Quicker than a call of memcpy for the few bytes of a field.
[[gnu::always_inline]] inline void copy_run(std::byte* into, const std::byte* from, std::size_t bytes) {
  if (bytes > 32 || bytes < 4)
    std::memcpy(into, from, bytes);
  else if (bytes >= 16)
    copy_both_ends<16>(into, from, bytes);
  else if (bytes >= 8)
    copy_both_ends<8>(into, from, bytes);
  else
    copy_both_ends<4>(into, from, bytes);
}

// These copy between the program's memory and packed bytes, and return the end of those. They read the packed
// bytes if they are const, and else write them.

[[gnu::always_inline]] inline std::byte* move_run(std::byte* memory, std::byte* packed, std::size_t bytes) {
  copy_run(packed, memory, bytes);
  return packed + bytes;
}

[[gnu::always_inline]] inline const std::byte* move_run(std::byte* memory, const std::byte* packed,
                                                        std::size_t bytes) {
  copy_run(memory, packed, bytes);
  return packed + bytes;
}

template <class Packed>
Packed* move_runs(std::span<const Datatype::Run> runs, std::int64_t repeats, std::int64_t stride,
                  std::byte* memory, Packed* packed) {
  if (runs.size() == 1) {
    with_known_length(runs.front().bytes, [&, first = memory + runs.front().displacement](auto bytes) {
      Packed* next = packed;
      for (std::int64_t repeat = 0; repeat < repeats; ++repeat)
        next = move_run(first + repeat * stride, next, bytes);
      packed = next;
    });
    return packed;
  }
  for (; repeats > 0; --repeats, memory += stride)
    for (const auto [displacement, bytes] : runs) packed = move_run(memory + displacement, packed, bytes);
  return packed;
}

template <class Packed>
Packed* move_items(const Datatype& type, std::int64_t count, std::byte* memory, Packed* packed) {
  if (count * type.size() == 0) return packed;
  if (type.contiguous(count)) return move_run(memory + type.true_lb, packed, count * type.size());
  if (type.dense) return move_runs({{{type.true_lb, type.size()}}}, count, type.extent(), memory, packed);
  if (!type.runs.empty() && type.repeats == 1)
    return move_runs(type.runs, count, type.extent(), memory, packed);
  for (; count > 0; --count, memory += type.extent()) {
    if (!type.runs.empty()) packed = move_runs(type.runs, type.repeats, type.stride, memory, packed);
    for (std::int64_t repeat = 0; type.runs.empty() && repeat < type.repeats; ++repeat)
      for (const auto& [displacement, length, part] : type.blocks)
        packed = move_items(*part, length, memory + repeat * type.stride + displacement, packed);
  }
  return packed;
}

}  // namespace

[[gnu::noinline]] void Items::check(const void* buffer, std::int64_t offset, std::int64_t count,
                                    const Datatype& type) {
  require(count >= 0, MPI_ERR_COUNT, "a count is {}, and may not be negative", count);
  require(type.committed, MPI_ERR_TYPE, "the datatype has not been through MPI_Type_commit");
  require(buffer != MPI_IN_PLACE, MPI_ERR_BUFFER,
          "the buffer's address is 1: a value where its address belongs, or MPI_IN_PLACE where that is not "
          "allowed");
  require(static_cast<double>(count) * static_cast<double>(type.size()) < 0x1p62, MPI_ERR_COUNT,
          "{} items of {} B have more bytes than can be counted", count, type.size());
  const auto base = reinterpret_cast<std::intptr_t>(buffer);
  if (count * type.size() == 0 || static_cast<std::uintptr_t>(base) >= first_page) return;
  const std::int64_t first_byte = base + offset + type.true_lb;  // with MPI_BOTTOM, the type has an address
  require(base == 0 || std::abs(type.true_lb) >= first_page, MPI_ERR_BUFFER,
          "the buffer's address is {}: a value where its address belongs", base);
  require(std::abs(first_byte) < first_page || !is_half_an_address(first_byte), MPI_ERR_BUFFER,
          "an INTEGER holds only half an address, so with MPI_BOTTOM each result of MPI_ADDRESS must go "
          "unchanged "
          "to MPI_TYPE_STRUCT or MPI_TYPE_HINDEXED: use MPI_GET_ADDRESS and MPI_TYPE_CREATE_STRUCT");
  require(first_byte >= first_page, MPI_ERR_BUFFER, "the buffer is a null pointer");
}

std::size_t Items::digest(std::size_t seed) const {
  for_each_run(*type, count, 0, is_contiguous,
               [&](std::int64_t offset, const Datatype& run, std::int64_t length) {
                 const std::string_view text(reinterpret_cast<const char*>(at(offset)), length * run.size());
                 boost::hash_combine(seed, std::hash<std::string_view>()(text));
                 return true;
               });
  return seed;
}

[[gnu::noinline]] void Items::gather(std::byte* out) const {
  Process::running().charge_packing(bytes());
  copy_to(out);
}

void Items::copy_to(std::byte* out) const { move_items(*type, count, at(0), out); }

[[gnu::noinline]] void Items::scatter(std::span<const std::byte> in) const {
  Process::running().charge_packing(in.size());
  copy_from(in);
}

void Items::copy_from(std::span<const std::byte> in) const {
  if (in.empty()) return;
  const std::int64_t whole = std::ssize(in) / type->size();
  in = {move_items(*type, whole, at(0), in.data()), in.data() + in.size()};
  if (in.empty()) return;
  for_each_run(*type, 1, whole * type->extent(), is_contiguous,
               [&](std::int64_t offset, const Datatype& run, std::int64_t length) {
                 const std::size_t part = std::min<std::size_t>(in.size(), length * run.size());
                 copy_bytes(at(offset), in.data(), part);
                 in = in.subspan(part);
                 return !in.empty();
               });
}

}  // namespace hopsim::mpi
