#include "output/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "platform/text.hpp"

namespace hopsim {
namespace {

using Texts = std::vector<std::string>;

template <class Number>
bool reads_as(const std::string& text, Number& number) {
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, number);
  return error == std::errc{} && rest == end;
}

bool is_number(const Cell& cell) {
  return std::holds_alternative<std::uint64_t>(cell.value) || std::holds_alternative<double>(cell.value);
}

std::size_t characters(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

// Adds one column to the lines of the terminal's table, of which the first has the headings.
void add_column(const Table& table, std::size_t column, Texts& lines) {
  Texts texts{table.columns[column].heading};
  for (const auto& row : table.rows) texts.push_back(row[column].shown);
  const std::size_t width = characters(std::ranges::max(texts, {}, characters));
  const bool right = std::ranges::any_of(table.rows, [&](const auto& row) { return is_number(row[column]); });
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string padding(width - characters(texts[i]), ' ');
    lines[i] += (right ? padding + texts[i] : texts[i] + padding) + "  ";
  }
}

struct CsvField {
  std::string operator()(std::monostate /*empty*/) const { return ""; }
  std::string operator()(auto number) const { return fmt::format("{}", number); }
  std::string operator()(std::string text) const {
    if (trimmed(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0) text.insert(0, "'");
    if (text.find_first_of(",;\"\t\r\n") == text.npos) return text;
    return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
  }
};

struct JsonValue {
  std::string operator()(std::monostate /*empty*/) const { return "null"; }
  std::string operator()(const auto& value) const {
    return nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
};

// Joins field(index) for the columns that files have.
std::string join_named(const Table& table, std::string_view separator, const auto& field) {
  Texts fields;
  for (std::size_t i = 0; i < table.columns.size(); ++i)
    if (!table.columns[i].name.empty()) fields.push_back(field(i));
  return fmt::to_string(fmt::join(fields, separator));
}

}  // namespace

Cell Cell::text(const std::string& text) { return {text, is_printable(text) ? text : in_quotes(text)}; }
Cell Cell::count(std::uint64_t count) { return {count, std::to_string(count)}; }
Cell Cell::seconds(Duration duration) { return {duration.seconds(), to_string(duration)}; }

Cell Cell::number(double number, std::string shown) {
  return std::isfinite(number) ? Cell{number, std::move(shown)} : Cell{};
}

Cell Cell::typed(const std::string& text) {
  if (std::uint64_t whole = 0; reads_as(text, whole))
    return std::to_string(whole) == text ? count(whole) : Cell::text(text);  // 007 is a name
  double real = 0;
  return reads_as(text, real) && std::isfinite(real) ? number(real, text) : Cell::text(text);
}

std::string to_text(const Table& table) {
  Texts lines(table.rows.size() + 1);
  for (std::size_t i = 0; i < table.columns.size(); ++i)
    if (!table.columns[i].heading.empty()) add_column(table, i, lines);
  std::string text;
  for (const std::string& line : lines) text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return text;
}

std::string csv_field(std::string_view text) { return CsvField{}(std::string(text)); }

std::string json_string(std::string_view text) { return JsonValue{}(std::string(text)); }

std::string to_csv(const Table& table) {
  std::string csv = join_named(table, ",", [&](std::size_t i) { return CsvField{}(table.columns[i].name); });
  for (const auto& row : table.rows)
    csv += '\n' + join_named(table, ",", [&](std::size_t i) { return std::visit(CsvField{}, row[i].value); });
  return csv + '\n';
}

std::string to_json(const Table& table) {
  Texts rows;
  for (const auto& row : table.rows) {
    const auto member = [&](std::size_t i) {
      return JsonValue{}(table.columns[i].name) + ": " + std::visit(JsonValue{}, row[i].value);
    };
    rows.push_back("\n  {" + join_named(table, ", ", member) + '}');
  }
  return fmt::format("{{\"format\": 1, \"rows\": [{}\n]}}\n", fmt::join(rows, ","));
}

}  // namespace hopsim
