#include "linda/tuple.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>
#include <vector>

#include "platform/text.hpp"

namespace hopsim::linda {
namespace {

template <class Number>
Number number_in(std::string_view bytes) {
  Number number;
  std::memcpy(&number, bytes.data(), sizeof number);
  return number;
}

template <class Thing>
void append_bytes(std::string& bytes, const Thing& thing) {
  bytes.append(reinterpret_cast<const char*>(&thing), sizeof thing);
}

bool is_real_zero(Type type, std::string_view value) {
  if (type.kind != LINDA_REAL || type.is_sequence) return false;
  return type.size == sizeof(float) ? number_in<float>(value) == 0 : number_in<double>(value) == 0;
}

std::string item_name(Type type) {
  if (type.kind == LINDA_STRING) return "string";
  if (type.kind == LINDA_STRUCTURE) return fmt::format("struct({} B)", +type.size);
  if (type.kind == LINDA_REAL) return type.size == sizeof(float) ? "float" : "double";
  return type.size == 1 ? "char" : type.size == 2 ? "short" : type.size == 4 ? "int" : "long";
}

std::string wildcard_text(Type type) {
  return "?" + item_name(type) + (type.is_sequence && type.kind != LINDA_STRING ? "[]" : "");
}

// As a C literal, which shows the type.
std::string value_text(Type type, std::string_view value) {
  if (type.kind == LINDA_STRING) {
    const std::string quoted = in_quotes(value);
    return fmt::format("\"{}\"", std::string_view(quoted).substr(1, quoted.size() - 2));
  }
  if (type.is_sequence) return fmt::format("{}[{}]", item_name(type), value.size() / type.size);
  if (type.kind == LINDA_REAL)
    return type.size == sizeof(float) ? fmt::format("{:#}f", number_in<float>(value))
                                      : fmt::format("{:#}", number_in<double>(value));
  return type.size == sizeof(int) ? fmt::format("{}", number_in<int>(value))
                                  : fmt::format("{}L", number_in<long long>(value));
}

}  // namespace

Tuple::Tuple(Fields fields) : size_(fields.size()) {
  std::size_t room = 0;
  for (const linda_field& field : fields) {
    room += sizeof(Type);
    if (field.role == LINDA_VALUE)
      room += field.is_sequence ? sizeof(Length) + field.count * field.size : field.size;
  }
  void* next = bytes_.extend(room);
  const auto put = [&](const auto& thing) { next = mempcpy(next, &thing, sizeof thing); };
  for (const linda_field& field : fields) put(Type{field.kind, field.is_sequence, field.size});
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const linda_field& field = fields[i];
    if (field.role != LINDA_VALUE) continue;
    known_ |= Mask{1} << i;
    if (field.is_sequence) {
      put(static_cast<Length>(field.count));
      if (field.count > 0) next = mempcpy(next, field.value.data, field.count * field.size);
    } else {
      next = mempcpy(next, &field.value, field.size);
    }
  }
}

template <class Visit>
void Tuple::for_each_key_field(Mask fields, Visit visit) const {
  static constexpr std::array<char, sizeof(double)> zero{};  // -0.0 equals 0.0
  for_each_value([&](std::size_t field, Type own, std::string_view value) {
    if ((fields >> field & 1) != 0)
      visit(field, own, is_real_zero(own, value) ? std::string_view(zero.data(), value.size()) : value);
  });
}

std::string Tuple::key(Mask fields) const {
  std::string key;
  for_each_key_field(fields, [&](std::size_t, Type own, std::string_view value) {
    if (own.is_sequence) append_bytes(key, static_cast<Length>(value.size() / own.size));
    key.append(value);
  });
  return key;
}

std::size_t Tuple::hash(Mask fields) const {
  std::size_t all = 0;
  for_each_key_field(fields, [&](std::size_t, Type, std::string_view value) {
    all = all * 31 + std::hash<std::string_view>()(value);
  });
  return all;
}

bool Tuple::agrees_with(const Tuple& other, Mask fields) const {
  std::array<std::string_view, std::numeric_limits<Mask>::digits> own;
  for_each_key_field(fields, [&](std::size_t field, Type, std::string_view value) { own[field] = value; });
  bool agrees = true;
  other.for_each_key_field(
      fields, [&](std::size_t field, Type, std::string_view value) { agrees &= own[field] == value; });
  return agrees;
}

std::string Tuple::text() const {
  std::vector<std::string> fields;
  for (std::size_t field = 0; field < size_; ++field) fields.push_back(wildcard_text(type(field)));
  for_each_value(
      [&](std::size_t field, Type own, std::string_view value) { fields[field] = value_text(own, value); });
  return fmt::format("({})", fmt::join(fields, ", "));
}

}  // namespace hopsim::linda
