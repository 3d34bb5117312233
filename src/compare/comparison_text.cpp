#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "compare/comparison.hpp"
#include "platform/names.hpp"
#include "platform/quantity.hpp"
#include "platform/text.hpp"

namespace hopsim::collectives {
namespace {

// Lines of text, each once, in the order in which they first came.
class Lines {
 public:
  void add(const std::string& line) {
    if (seen_.insert(line).second) text_ += line + '\n';
  }
  const std::string& text() const { return text_; }

 private:
  std::set<std::string> seen_;
  std::string text_;
};

std::string indented(const std::string& lines) {
  return fmt::format("  {}\n", fmt::join(split(lines, "\n"), "\n  "));
}

std::string describe_machine(const Platform& platform) {
  const bool bus = platform.topology->kind() == TopologyKind::bus;
  std::string text = platform.topology->description();
  if (platform.simgrid) return text + ": ts = " + to_string(platform.cost.ts);
  if (!bus)
    text += fmt::format(", {}, {}", name_of(platform.switching, switching_names),
                        platform.ports == Ports::one ? "one port" : "all ports");
  if (!bus && platform.duplex == Duplex::half) text += ", half duplex";
  if (platform.broadcast) text += " with broadcast";
  if (!platform.link_costs.empty()) return text + ": ts = " + to_string(platform.cost.ts) + ", unequal links";
  return text + fmt::format(": ts = {}, tw = {}, th = {}", to_string(platform.cost.ts),
                            rounded_tw(platform.cost.tw), to_string(platform.th));
}

std::string size_text(std::uint64_t bytes) {
  for (const auto& [shift, unit] : {std::pair{30, "GiB"}, {20, "MiB"}, {10, "KiB"}})
    if (bytes > 0 && bytes >> shift << shift == bytes) return fmt::format("{} {}", bytes >> shift, unit);
  return fmt::format("{} B", bytes);
}

// The symbols that only some formulas have.
void explain_symbols(const Comparison& comparison, const Series& series, Lines& legend) {
  const Names words = split(series.symbols, " +-/()·−⌈⌉⌊⌋Σ");
  const auto explain = [&](std::string_view symbol, const std::string& meaning) {
    if (std::ranges::count(words, symbol) > 0) legend.add(meaning);
  };
  explain("k", "k: the hosts along one side of the torus");
  explain("a", "a, b: the hosts along the two sides of the torus");
  explain("s", fmt::format("s: a segment, {} or all of m", size_text(comparison.segment)));
  explain("n", "n: the number of destinations");
  explain("h", "h: the hops of the longest route");
  explain("ones", "ones(P): the 1-bits in the numbers below P");
}

std::string introduction(const Comparisons& comparisons) {
  const Platform& first = comparisons.variants.front().comparison.platform;
  Lines text;
  text.add((comparisons.variants.size() > 1 ? "The first platform: " : "") + describe_machine(first));
  text.add("P hosts, d = ⌈log2 P⌉, blocks of m bytes, w = m·tw, u = ts + w");
  for (const auto& [comparison, values] : comparisons.variants) {
    if (comparison.platform.header > 0) text.add("In the formulas, ts includes the time of the header");
    if (!comparison.platform.ranges.empty())
      text.add("In the formulas, ts and tw are those of the range that m is in");
    for (const Series& series : comparison.series) explain_symbols(comparison, series, text);
  }
  return text.text();
}

std::string formulas(const std::vector<Row>& rows) {
  std::size_t width = 0;
  for (const Row& row : rows) width = std::max(width, row.series.algorithm.size());
  Lines lines;
  for (const Row& row : rows)
    if (!row.series.symbols.empty())
      lines.add(fmt::format("  {:<{}}  {}", row.series.algorithm, width, row.series.symbols));
  return lines.text();
}

Cell time_cell(std::optional<Duration> time) {
  if (time == Duration::forever()) return Cell::text("over 100 days");
  return time ? Cell::seconds(*time) : Cell::text("-");
}

// A rounded percentage must not pass for an exact match.
Cell difference_cell(const Point& point) {
  const std::optional<double> share = point.difference();
  if (!share) return Cell::text("-");
  if (*share == 0) return Cell::count(0);
  if (std::isfinite(*share) && std::abs(*share) >= 0.001)
    return Cell::number(*share, fmt::format("{:+.1f}%", 100 * *share));
  return Cell::text((*share > 0 ? "+" : "") + to_string(*point.simulated - *point.formula));
}

std::string remark(const Point& point) {
  if (!point.simulated) return point.outcome == Outcome::refused ? "not simulated" : to_string(point.outcome);
  return point.best ? "best" : "";
}

// Waiting that an exact formula has foreseen is no news.
bool is_held_up(const Row& row) {
  return !row.point.contention.empty() && row.point.simulated != row.point.formula;
}

std::vector<std::pair<std::string, Cell>> cells_of(const Comparisons& comparisons, const Row& row,
                                                   bool with_contention) {
  const auto& [variant, series, point] = row;
  std::vector<std::pair<std::string, Cell>> cells;
  for (std::size_t i = 0; i < comparisons.columns.size(); ++i)
    cells.emplace_back(comparisons.columns[i], Cell::text(variant.values[i]));
  if (comparisons.variants.size() > 1)
    cells.emplace_back("hosts", Cell::count(variant.comparison.platform.hosts()));
  cells.insert(cells.end(),
               {{"m", Cell::number(static_cast<double>(point.bytes), size_text(point.bytes))},
                {"algorithm", Cell::text(series.algorithm + (point.failed_assumptions.empty() ? "" : " *"))},
                {"formula", time_cell(point.formula)},
                {"simulated", time_cell(point.simulated)},
                {"difference", difference_cell(point)},
                {"lower bound", time_cell(point.lower_bound)},
                {" ", Cell::text(remark(point))}});
  if (with_contention)
    cells.emplace_back("most contention", Cell::text(is_held_up(row) ? point.contention : ""));
  return cells;
}

std::string numbers(const Comparisons& comparisons, const std::vector<Row>& rows) {
  const bool with_contention = std::ranges::any_of(rows, is_held_up);
  Table table;
  for (const Row& row : rows) {
    table.rows.emplace_back();
    for (auto& [heading, cell] : cells_of(comparisons, row, with_contention)) {
      if (table.rows.size() == 1) table.columns.push_back({.heading = heading});
      table.rows.back().push_back(std::move(cell));
    }
  }
  return indented(to_text(table));
}

std::string notes(const std::vector<Row>& rows) {
  Lines lines;
  for (const auto& [variant, series, point] : rows) {
    for (const std::string& failure : point.failed_assumptions)
      lines.add(fmt::format("* {} {}", series.algorithm, failure));
    if (point.outcome == Outcome::refused)
      lines.add(fmt::format("{} {}", series.algorithm, point.reason));
    else if (!point.simulated)
      lines.add(fmt::format("{}: {}: {}", series.algorithm, to_string(point.outcome), point.reason));
  }
  return lines.text().empty() ? "" : '\n' + indented(lines.text());
}

}  // namespace

std::string to_text(const Comparisons& comparisons) {
  std::string text = introduction(comparisons);
  for (const std::vector<Row>& rows : rows_by_operation(comparisons)) {
    const Operation operation = rows.front().series.operation;
    text += fmt::format("\n{}: {}\n{}\n{}{}", name_of(operation), description_of(operation), formulas(rows),
                        numbers(comparisons, rows), notes(rows));
  }
  for (const Comparisons::Variant& variant : comparisons.variants) text += steps_text(variant.comparison);
  return text;
}

std::string to_text(const Comparison& comparison) { return to_text(Comparisons{.variants = {{comparison}}}); }

}  // namespace hopsim::collectives
