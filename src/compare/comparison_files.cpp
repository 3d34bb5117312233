#include <fmt/format.h>

#include <algorithm>

#include "compare/comparison.hpp"

namespace hopsim::collectives {
namespace {

Cell file_time_cell(std::optional<Duration> time) {
  return time && time != Duration::forever() ? Cell::seconds(*time) : Cell{};
}
Cell text_cell(const std::string& text) { return text.empty() ? Cell{} : Cell::text(text); }

using Fields = std::vector<std::pair<std::string, Cell>>;

Fields main_fields(const Row& row) {
  const auto& [variant, series, point] = row;
  const std::optional<double> difference = point.difference();
  return {{"operation", Cell::text(std::string(name_of(series.operation)))},
          {"algorithm", Cell::text(series.algorithm)},
          {"hosts", Cell::count(variant.comparison.platform.hosts())},
          {"size_bytes", Cell::count(point.bytes)},
          {"simulated_s", file_time_cell(point.simulated)},
          {"formula_s", file_time_cell(point.formula)},
          {"formula", text_cell(series.symbols)},
          {"difference", difference ? Cell::number(*difference, "") : Cell{}},
          {"lower_bound_s", file_time_cell(point.lower_bound)}};
}

Fields all_fields(const Row& row) {
  const Point& point = row.point;
  Fields fields = main_fields(row);
  fields.insert(fields.end(),
                {{"outcome", Cell::text(to_string(point.outcome))},
                 {"reason", text_cell(point.reason)},
                 {"best", Cell::count(point.best ? 1 : 0)},
                 {"messages", Cell::count(point.messages)},
                 {"failed_assumptions", text_cell(fmt::to_string(fmt::join(point.failed_assumptions, "; ")))},
                 {"contention", text_cell(point.contention)},
                 {"contention_s", Cell::seconds(point.contention_time)}});
  return fields;
}

Table table_of(const Comparisons& comparisons, Fields (*fields_of)(const Row&)) {
  Table table;
  for (const std::vector<Row>& rows : rows_by_operation(comparisons))
    for (const Row& row : rows) {
      Fields fields = fields_of(row);
      for (std::size_t i = 0; i < comparisons.columns.size(); ++i)
        fields.emplace_back(comparisons.columns[i], Cell::typed(row.variant.values[i]));
      table.rows.emplace_back();
      for (auto& [name, cell] : fields) {
        if (table.rows.size() == 1) table.columns.push_back({name});
        table.rows.back().push_back(std::move(cell));
      }
    }
  return table;
}

}  // namespace

std::vector<std::vector<Row>> rows_by_operation(const Comparisons& comparisons) {
  std::vector<std::vector<Row>> groups;
  for (const Comparisons::Variant& variant : comparisons.variants) {
    const std::vector<Series>& all = variant.comparison.series;
    const auto add = [&](const Series& series, const Point& point) {
      const auto group = std::ranges::find(groups, series.operation,
                                           [](const auto& rows) { return rows.front().series.operation; });
      (group == groups.end() ? groups.emplace_back() : *group).push_back({variant, series, point});
    };
    for (std::size_t size = 0;
         std::ranges::any_of(all, [&](const Series& each) { return size < each.points.size(); }); ++size)
      for (const Series& series : all)
        if (size < series.points.size()) add(series, series.points[size]);
  }
  return groups;
}

std::string to_csv(const Comparisons& comparisons) { return to_csv(table_of(comparisons, main_fields)); }
std::string to_json(const Comparisons& comparisons) { return to_json(table_of(comparisons, all_fields)); }

std::string to_csv(const Comparison& comparison) { return to_csv(Comparisons{.variants = {{comparison}}}); }
std::string to_json(const Comparison& comparison) { return to_json(Comparisons{.variants = {{comparison}}}); }

}  // namespace hopsim::collectives
