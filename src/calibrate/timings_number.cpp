#include "calibrate/timings_number.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>

#include "platform/text.hpp"

namespace hopsim {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

// Takes the longest prefix made of these characters off the text.
std::string_view take(std::string_view& text, std::string_view characters) {
  const std::string_view prefix = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(prefix.size());
  return prefix;
}

std::string_view take_exponent(std::string_view& text) {
  const std::size_t first_digit = text.find_first_of(decimal_digits);
  const std::string start = lower_case(text.substr(0, first_digit));
  if (first_digit == text.npos || (start != "e" && start != "e-" && start != "e+")) return "";
  return take(text, "0123456789eE+-");
}

// The digits of a whole part such as 1,048,576.
std::optional<std::string> ungrouped(std::string_view text) {
  const std::size_t first_mark = text.find_first_not_of(decimal_digits);
  if (first_mark == text.npos) return std::string(text);
  if (first_mark == 0 || first_mark > 3 || text[0] == '0' || (text.size() - first_mark) % 4 != 0) return {};
  std::string digits(text);
  for (std::size_t at = first_mark; at < text.size(); at += 4)
    if (text[at] != text[first_mark]) return {};
  std::erase(digits, text[first_mark]);
  if (digits.size() != text.size() - (text.size() - first_mark) / 4) return {};
  return digits;
}

}  // namespace

std::optional<WrittenNumber> WrittenNumber::in(std::string_view cell) {
  std::string plain(cell);
  for (const char* thousands_mark : {"\u202F", "\u2009", "\u2019"})
    boost::replace_all(plain, thousands_mark, " ");
  std::string_view rest = trimmed(plain);
  rest.remove_prefix(rest.starts_with('+') ? 1 : 0);
  WrittenNumber number;
  number.digits_ = trimmed(take(rest, "0123456789.,' "));
  number.exponent_ = take_exponent(rest);
  number.unit = trimmed(rest);
  if (number.unit.find_first_of("0123456789 \t:;|-") != std::string::npos) return {};
  if (!number.value('.') && !number.value(',')) return {};
  return number;
}

std::optional<double> WrittenNumber::value(char decimal_mark) const {
  const std::size_t mark = std::min(digits_.find(decimal_mark), digits_.size());
  std::optional<std::string> text = ungrouped(std::string_view(digits_).substr(0, mark));
  if (!text || mark + 1 == digits_.size() || (!exponent_.empty() && text->size() != mark)) return {};
  if (mark < digits_.size()) *text += '.' + digits_.substr(mark + 1);
  *text += exponent_;
  double number = 0;
  const char* end = text->data() + text->size();
  const auto [rest, error] = std::from_chars(text->data(), end, number);
  if (error != std::errc{} || rest != end) return {};
  return number;
}

bool WrittenNumber::is_ambiguous() const {
  const std::optional<double> by_point = value('.'), by_comma = value(',');
  return by_point && by_comma && *by_point != *by_comma;
}

std::optional<char> WrittenNumber::only_decimal_mark(bool whole) const {
  const auto fits = [&](char mark) {
    const std::optional<double> number = value(mark);
    return number && (!whole || *number == std::floor(*number));
  };
  if (fits('.') == fits(',')) return {};
  return fits('.') ? '.' : ',';
}

}  // namespace hopsim
