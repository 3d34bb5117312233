#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "linda.h"
#include "machine/payload.hpp"

namespace hopsim::linda {

using Fields = std::span<const linda_field>;

// A bit for each field.
using Mask = std::uint32_t;

struct Type {
  std::uint32_t kind : 2, is_sequence : 1, size : 29;
};

// A tuple, or a template if some of its fields are wildcards.
class Tuple {
 public:
  Tuple() = default;
  // A field that is no value becomes a wildcard.
  explicit Tuple(Fields fields);

  std::size_t size() const { return size_; }
  Type type(std::size_t field) const {
    Type own;
    std::memcpy(&own, bytes_.data() + field * sizeof own, sizeof own);
    return own;
  }
  Mask known() const { return known_; }
  bool knows(std::size_t field) const { return (known_ >> field & 1) != 0; }

  // Equal if the fields have the same types.
  std::string_view signature() const { return {text_of_bytes(), size_ * sizeof(Type)}; }
  // Equal if the signatures and these fields, which it must know, are.
  std::string key(Mask fields) const;
  // The same without building it, for tuples of one signature.
  std::size_t hash(Mask fields) const;
  bool agrees_with(const Tuple& other, Mask fields) const;

  // Calls visit(field, type, bytes) for each field that it knows.
  template <class Visit>
  void for_each_value(Visit visit) const;

  // In a message: its values, and 4 B for the length of each string or array.
  std::uint64_t bytes() const { return bytes_.size() - signature().size(); }

  // Such as ("row", 3, ?double[]).
  std::string text() const;

 private:
  using Length = std::uint32_t;

  // Calls visit(field, type, bytes) for these fields, with the same bytes for equal values.
  template <class Visit>
  void for_each_key_field(Mask fields, Visit visit) const;

  const char* text_of_bytes() const { return reinterpret_cast<const char*>(bytes_.data()); }

  Payload bytes_;  // the types, and then the values
  Mask known_ = 0;
  std::uint32_t size_ = 0;
};

template <class Visit>
void Tuple::for_each_value(Visit visit) const {
  const char* next = text_of_bytes() + signature().size();
  for (std::size_t field = 0; field < size_; ++field) {
    if (!knows(field)) continue;
    const Type own = type(field);
    Length count = 1;
    if (own.is_sequence) std::memcpy(&count, std::exchange(next, next + sizeof count), sizeof count);
    const std::string_view value(next, std::size_t{count} * own.size);
    visit(field, own, value);
    next = value.end();
  }
}

}  // namespace hopsim::linda
