// Finds the table in a text: its separator, header and rows, among titles, comments and notes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hopsim {

using Cells = std::vector<std::string>;

struct SheetRow {
  std::size_t line = 0;
  Cells cells;  // trimmed, and without empty ones at the end
};

struct Sheet {
  std::string name;
  char separator = ' ';
  std::string preamble;            // all above the first row, in lower case
  SheetRow header;                 // no cells if there is none
  std::size_t unclear_header = 0;  // a line just above the rows that may name the columns in another way
  std::vector<SheetRow> rows;

  [[noreturn]] void refuse(std::size_t line, std::string_view cause) const;
};

// Throws Refusal.
Sheet read_sheet(const std::string& path);

// A column's name or a cell's unit, such as "Avg Latency(us)", "size_bytes" or "timeMs".
class Label {
 public:
  explicit Label(std::string_view text);

  bool has_any(std::initializer_list<std::string_view> lower_case_words) const;
  bool names_size() const;
  bool names_time() const;

  // Empty if it has none. One in brackets counts even if it is unknown.
  std::string size_unit() const;
  std::string time_unit() const;

  // The first word that may give the column another meaning than that of one message. Empty if it has none.
  std::string unknown_size_word() const;
  std::string unknown_time_word() const;

 private:
  void add_word(std::string_view word);
  std::string unit(bool (*is_unit)(const std::string&)) const;

  std::vector<std::string> words_;
  std::string bracketed_;
};

// The spelling that parse_duration() knows, as "us" for "microseconds".
std::string usual_time_unit(const std::string& unit);

}  // namespace hopsim
