#pragma once

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstring>
#include <string_view>
#include <vector>

#include "hopsim/time.hpp"
#include "output/output_file.hpp"

namespace hopsim {

// A count of units of 10^-places, shown without trailing zeros. It is not negative.
template <int places>
struct Decimal {
  std::int64_t units;
};

inline Decimal<12> decimal_seconds(Duration duration) { return {duration.ps}; }
inline Decimal<12> decimal_seconds(Instant at) { return decimal_seconds(at.since_start); }

constexpr std::uint64_t power_of_ten(int exponent) {
  std::uint64_t power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

struct ThreeDigits {
  std::array<char, 3> digits;
  std::uint8_t without_trailing_zeros;
};

inline constexpr auto three_digits = [] {
  const auto digit = [](int number) { return static_cast<char>('0' + number % 10); };
  std::array<ThreeDigits, 1000> table{};
  for (int i = 0; i < 1000; ++i)
    table[i] = {{digit(i / 100), digit(i / 10), digit(i)},
                static_cast<std::uint8_t>(1 + (i % 100 != 0 ? 1 : 0) + (i % 10 != 0 ? 1 : 0))};
  return table;
}();

// The text of a trace on its way to the file. Making this text is most of what tracing costs.
class TraceText {
 public:
  explicit TraceText(OutputFile file) : stream_(std::move(file)) {}

  // Each part is a text, a character, a whole number or a Decimal.
  template <class... Parts>
  [[gnu::always_inline]] void add(const Parts&... parts) {
    const std::size_t most = (room_for(parts) + ...);
    if (used_ + most > buffer_.size()) [[unlikely]]
      make_room(most);
    char* end = buffer_.data() + used_;
    ((end = put(end, parts)), ...);
    used_ = end - buffer_.data();
  }

  void commit() {
    write(used_);
    stream_.commit();
  }

 private:
  static constexpr std::size_t longest_number = 32;
  static constexpr std::size_t block = 1 << 16;  // whole blocks cost the kernel least

  template <class Part>
  static std::size_t room_for(const Part& part) {
    if constexpr (std::convertible_to<Part, std::string_view>) return std::string_view(part).size();
    return longest_number;
  }

  [[gnu::always_inline]] static char* put(char* end, std::string_view text) {
    return static_cast<char*>(mempcpy(end, text.data(), text.size()));
  }
  static char* put(char* end, char character) { return *end = character, end + 1; }
  static char* put(char* end, std::integral auto number) {
    return fmt::format_to(end, FMT_COMPILE("{}"), number);
  }

  template <int places>
  [[gnu::always_inline]] static char* put(char* end, Decimal<places> number) {
    constexpr std::uint64_t one = power_of_ten(places);
    const auto units = static_cast<std::uint64_t>(number.units);
    const std::uint64_t fraction = units % one;
    end = put(end, units / one);
    return fraction == 0 ? end : put_fraction<places>(put(end, '.'), fraction);
  }

  template <int places>
  [[gnu::always_inline]] static char* put_fraction(char* end, std::uint64_t fraction) {
    static_assert(places % 3 == 0);
    constexpr std::uint64_t unit = power_of_ten(places - 3);
    const ThreeDigits& first = three_digits[fraction / unit];
    std::memcpy(end, &first, sizeof first);
    if constexpr (places > 3)
      if (fraction % unit != 0) return put_fraction<places - 3>(end + 3, fraction % unit);
    return end + first.without_trailing_zeros;
  }

  [[gnu::noinline]] void make_room(std::size_t size) {
    write(used_ - used_ % block);
    buffer_.resize(std::max(buffer_.size(), used_ + size));
  }

  void write(std::size_t size) {
    stream_.write({buffer_.data(), size});
    used_ -= size;
    std::memmove(buffer_.data(), buffer_.data() + size, used_);
  }

  OutputStream stream_;
  std::vector<char> buffer_ = std::vector<char>(block + 1024);
  std::size_t used_ = 0;
};

}  // namespace hopsim
