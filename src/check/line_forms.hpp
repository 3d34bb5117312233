// Lines of output, taken apart so that they can be compared.
#pragma once

#include <compare>
#include <map>
#include <string>
#include <vector>

#include "check/printout.hpp"

namespace hopsim::check {

struct Number {
  long double value = 0;
  bool is_whole = true;  // as it was printed

  friend auto operator<=>(const Number& a, const Number& b) { return std::weak_order(a.value, b.value); }
  friend bool operator==(const Number& a, const Number& b) { return a <=> b == 0; }
};

// What fills the gaps in a form.
struct Row {
  std::vector<Number> numbers;
  std::vector<std::string> ids;
  const Printout::Line* line = nullptr;
};

// By form, which is a line without its numbers, ids and blanks. Rows are in the order of printing.
using Forms = std::map<std::string, std::vector<Row>>;

Forms by_form(const Printout& printout);

}  // namespace hopsim::check
