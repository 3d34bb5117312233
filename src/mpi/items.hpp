#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "kernel/copy_bytes.hpp"
#include "mpi/datatype.hpp"
#include "program/process.hpp"

namespace hopsim::mpi {

// Addresses from `first` up to `end`.
struct Stretch {
  bool overlaps(const Stretch& other) const {
    return std::max(first, other.first) < std::min(end, other.end);
  }

  std::intptr_t first = 0, end = 0;
};

// A buffer of the program's, as the usual three arguments give it.
struct Items {
  Items() = default;
  // Checks the arguments. `offset` is in bytes.
  Items(const void* buffer, std::int64_t how_many, Datatype& datatype, std::int64_t offset = 0)
      : address(reinterpret_cast<std::intptr_t>(buffer) + offset), count(how_many), type(&datatype) {
    if (reinterpret_cast<std::uintptr_t>(buffer) < first_page || !datatype.committed || how_many < 0 ||
        datatype.size() > INT32_MAX) [[unlikely]]
      check(buffer, offset, how_many, datatype);
  }

  std::int64_t bytes() const { return count * type->size(); }
  bool contiguous() const { return type->contiguous(count); }
  std::byte* at(std::int64_t offset) const { return reinterpret_cast<std::byte*>(address + offset); }
  std::byte* first_byte() const { return at(type->true_lb); }

  // Memory that is certainly part of the data: all of it, or if it has gaps its first byte.
  Stretch solid_part() const {
    const std::intptr_t first = address + type->true_lb;
    return {first, first + (contiguous() ? bytes() : std::min<std::int64_t>(bytes(), 1))};
  }

  int signature_code() const {
    const int basic = type->signature.basic;
    return count == 0                  ? Signature::untyped
           : basic == Signature::mixed ? type->signature.times(count).code()
                                       : basic;
  }

  // Copying scattered data is charged to the task. A plain copy is part of a message's ts and tw.
  void pack(std::byte* out) const {
    if (!contiguous()) return gather(out);
    copy_bytes(out, first_byte(), bytes());
  }
  // There may be fewer bytes than fit.
  void unpack(std::span<const std::byte> in) const {
    if (!contiguous()) return scatter(in);
    if (in.data() != first_byte()) copy_bytes(first_byte(), in.data(), in.size());  // see mpi/lending.hpp
  }

  // The same free of charge, for copies that a real library would not make.
  void copy_to(std::byte* out) const;
  void copy_from(std::span<const std::byte> in) const;

  // Mixes the contents into `seed`. It is not charged.
  std::size_t digest(std::size_t seed) const;

  std::intptr_t address = 0;  // may be MPI_BOTTOM
  std::int64_t count = 0;
  Datatype* type = nullptr;

 private:
  static constexpr std::int64_t first_page = 4096;  // where no data lies

  // Static, so that the members can stay in registers.
  static void check(const void* buffer, std::int64_t offset, std::int64_t count, const Datatype& type);
  void gather(std::byte* out) const;
  void scatter(std::span<const std::byte> in) const;
};

}  // namespace hopsim::mpi
