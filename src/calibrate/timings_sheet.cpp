#include "calibrate/timings_sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <boost/tokenizer.hpp>
#include <set>

#include "calibrate/timings_number.hpp"
#include "hopsim/refusal.hpp"
#include "platform/text.hpp"

namespace hopsim {
namespace {

struct SheetLine {
  std::size_t number;
  std::string_view text;
  bool is_comment;
};

// Without blank lines and comment marks. A header is often written as a comment.
std::vector<SheetLine> lines_of(std::string_view text) {
  std::vector<SheetLine> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n')), content = trimmed(line);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (content.starts_with('#') || content.starts_with('%') || content.starts_with("//"))
      lines.push_back(
          {number, content.substr(std::min(content.find_first_not_of("#%/"), content.size())), true});
    else if (!content.empty())
      lines.push_back({number, line, false});
  }
  return lines;
}

// Between blanks, a unit belongs to the cell before it: "4 KiB", "Latency (us)".
Cells split_at_blanks(std::string_view line) {
  Cells cells;
  for (const std::string_view word : split(line, " \t")) {
    const Label label(word);
    const bool is_unit = label.size_unit() == word || label.time_unit() == word;
    if (!cells.empty() && (word[0] == '(' || word[0] == '[' || (is_unit && WrittenNumber::in(cells.back()))))
      cells.back().append(" ").append(word);
    else
      cells.emplace_back(word);
  }
  return cells;
}

Cells split_cells(std::string_view line, char separator) {
  if (separator == ' ') return split_at_blanks(line);
  using Fields = boost::escaped_list_separator<char>;
  Cells cells;
  for (const std::string& cell :
       boost::tokenizer<Fields, const char*>(line.begin(), line.end(), Fields("", {separator}, "\"")))
    cells.emplace_back(trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

Cells cells_of(const SheetLine& line, char separator) {
  return split_cells(line.text.substr(0, line.text.find(" #")), separator);
}

std::ptrdiff_t count_numbers(const Cells& cells) {
  return std::ranges::count_if(cells, [](const auto& cell) { return WrittenNumber::in(cell).has_value(); });
}

bool is_row(const SheetLine& line, char separator) {
  return !line.is_comment && count_numbers(cells_of(line, separator)) >= 2;
}

// Between blanks, a title may hold numbers too.
bool starts_table(const SheetLine& line, char separator) {
  return is_row(line, separator) &&
         (separator != ' ' || WrittenNumber::in(cells_of(line, separator).front()));
}

// Such as "0,n/a" above the first good row, which must not pass for a title.
bool is_damaged_row(const SheetLine& line, char separator, std::size_t width) {
  const Cells cells = cells_of(line, separator);
  return !line.is_comment && count_numbers(cells) > 0 && (cells.size() == width || cells.size() == 1);
}

// The one that makes rows of the most lines, judged by a sample.
char find_separator(const std::vector<SheetLine>& lines) {
  const auto rows_with = [&](char separator) {
    int rows = 0;
    for (std::size_t i = 0; i < lines.size(); i += 1 + lines.size() / 500)
      rows += is_row(lines[i], separator);
    return rows;
  };
  return std::ranges::max(std::array{';', '\t', '|', ',', ' '}, {}, rows_with);
}

// Names with blanks in them are set apart by wider gaps, as in "Size    Avg Latency(us)".
Cells split_header(std::string_view line, char separator, std::size_t width) {
  Cells names = split_cells(line, separator);
  if (names.size() == width || (separator != ' ' && names.size() > 1)) return names;
  const std::string gaps = boost::replace_all_copy(std::string(line), "  ", "\t");
  Cells spaced;
  for (const std::string_view name : split(gaps, "\t"))
    if (!trimmed(name).empty()) spaced.emplace_back(trimmed(name));
  return spaced.size() == width                  ? spaced
         : split_at_blanks(line).size() == width ? split_at_blanks(line)
                                                 : Cells{};
}

bool is_header(const Cells& names) {
  const auto names_column = [](const std::string& name) {
    const Label label(name);
    return label.names_size() || label.names_time();
  };
  return names.size() > 1 && count_numbers(names) == 0 && std::ranges::any_of(names, names_column);
}

bool holds_only_units(const Cells& names) {
  return std::ranges::all_of(names, [](const std::string& name) {
    const Label label(name);
    const Names words = split(name, "()[] ");
    return words.empty() ||
           (words.size() == 1 && (words[0] == label.size_unit() || words[0] == label.time_unit()));
  });
}

// The last header wins, but a line of units adds to the names above it.
void take_header(SheetRow& header, const SheetRow& next) {
  if (header.line + 1 != next.line || header.cells.size() != next.cells.size() ||
      !holds_only_units(next.cells))
    header = next;
  else
    for (std::size_t i = 0; i < next.cells.size(); ++i) header.cells[i] += ' ' + next.cells[i];
}

class SheetReader {
 public:
  SheetReader(Sheet& sheet, std::size_t width) : sheet_(sheet), width_(width) {}

  void read_above(const SheetLine& line) {
    sheet_.preamble += lower_case(line.text) + '\n';
    const SheetRow names = as_header(line);
    const Label whole(line.text);
    const bool may_name_columns = names.cells.size() == width_ || whole.names_size() || whole.names_time();
    sheet_.unclear_header = may_name_columns ? line.number : 0;
    if (is_header(names.cells)) {
      take_header(sheet_.header, names);
      known_headers_.insert(names.cells);
    }
  }

  void read_within(const SheetLine& line) {
    Cells cells = line.is_comment ? Cells{} : cells_of(line, sheet_.separator);
    if (count_numbers(cells) == 0 || is_note(cells)) return notice_header(as_header(line));
    if (other_header_ != 0)
      sheet_.refuse(other_header_, "a different table starts here; keep one in the file");
    sheet_.rows.push_back({line.number, std::move(cells)});
  }

 private:
  SheetRow as_header(const SheetLine& line) const {
    return {line.number, split_header(line.text, sheet_.separator, width_)};
  }

  // Prose that happens to have a number in it, such as "finished after 3 s".
  bool is_note(const Cells& cells) const {
    return sheet_.separator == ' ' && cells.size() != width_ && !WrittenNumber::in(cells.front());
  }

  void notice_header(const SheetRow& names) {
    if (!is_header(names.cells) || sheet_.header.cells.empty()) return;
    other_header_ = known_headers_.contains(names.cells) ? 0 : names.line;
  }

  Sheet& sheet_;
  std::size_t width_;
  std::set<Cells> known_headers_;
  std::size_t other_header_ = 0;  // its line
};

}  // namespace

void Sheet::refuse(std::size_t line, std::string_view cause) const {
  throw Refusal(fmt::format("{}:{}: {}", name, line, cause));
}

Sheet read_sheet(const std::string& path) {
  const std::string text = plain_text(read_file(path == "-" ? "/dev/stdin" : path), path);
  const std::vector<SheetLine> lines = lines_of(text);
  Sheet sheet{.name = path};
  for (const SheetLine& line : lines)
    if (line.text.size() > 64 << 10) sheet.refuse(line.number, "a line has at most 64 KiB");
  sheet.separator = find_separator(lines);
  auto first =
      std::ranges::find_if(lines, [&](const SheetLine& line) { return starts_table(line, sheet.separator); });
  if (first == lines.end()) throw Refusal(path + ": no line has both a size and a time");
  const std::size_t width = cells_of(*first, sheet.separator).size();
  while (first != lines.begin() && is_damaged_row(first[-1], sheet.separator, width)) --first;
  SheetReader reader(sheet, width);
  for (auto line = lines.begin(); line != first; ++line) reader.read_above(*line);
  for (auto line = first; line != lines.end(); ++line) reader.read_within(*line);
  return sheet;
}

}  // namespace hopsim
