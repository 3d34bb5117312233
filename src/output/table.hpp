// Rows of results, for the terminal, a spreadsheet or a script.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "hopsim/time.hpp"

namespace hopsim {

// Files get the value at full precision, and the terminal what is shown. Cell{} is empty.
struct Cell {
  std::variant<std::monostate, std::string, std::uint64_t, double> value;
  std::string shown;

  static Cell text(const std::string& text);
  static Cell count(std::uint64_t count);
  static Cell number(double number, std::string shown);  // empty unless it is finite
  static Cell seconds(Duration duration);

  // What a user typed: a number if it is written as one, otherwise text.
  static Cell typed(const std::string& text);
};

struct Column {
  std::string name;     // in CSV and JSON; without one, the column is only for the terminal
  std::string heading;  // on the terminal; without one, the column is only for files
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;  // a cell for each column
};

// Aligned: columns with a number in them to the right, the others to the left.
std::string to_text(const Table& table);

// Text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string csv_field(std::string_view text);
std::string to_csv(const Table& table);

// In quotes. Bytes that are not UTF-8 are replaced.
std::string json_string(std::string_view text);

// {"format": 1, "rows": [{"NAME": value, ...}, ...]}, with null for an empty cell.
std::string to_json(const Table& table);

}  // namespace hopsim
