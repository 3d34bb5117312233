// Numbers with either decimal mark, thousands marks and a unit.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hopsim {

class WrittenNumber {
 public:
  // Nothing unless the cell is a number, with at most one word after it.
  static std::optional<WrittenNumber> in(std::string_view cell);

  // Nothing if it is malformed when `decimal_mark` is '.' or ',' and the other one marks thousands.
  std::optional<double> value(char decimal_mark) const;

  // Such as 1,024.
  bool is_ambiguous() const;

  // The one mark with which it is well formed, as ',' for 0,25. With `whole`, fractions are not.
  std::optional<char> only_decimal_mark(bool whole) const;

  std::string unit;

 private:
  std::string digits_, exponent_;
};

}  // namespace hopsim
