#include "study/sweep_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "diagnosis/wording.hpp"
#include "output/table.hpp"

namespace hopsim {
namespace {

enum class Form { text, csv, json };

// A variable or a record may be called `bytes`, or be named after a key that is swept too.
void insert_columns(const Values& names, std::vector<Column>& columns, std::vector<Column>::iterator at) {
  for (std::string name : names) {
    while (std::ranges::count(columns, name, &Column::name) > 0) name += '_';
    at = columns.insert(at, {name, name}) + 1;
  }
}

Values record_names(const SweepResult& result) {
  std::set<std::string> names;
  for (const SweepRow& row : result.rows)
    for (const auto& record : row.measurement.records) names.insert(record.first);
  return {names.begin(), names.end()};
}

bool compares_anything(const SweepResult& result) {
  return std::ranges::adjacent_find(result.rows, {}, &SweepRow::series) != result.rows.end() ||
         std::ranges::any_of(result.rows, [](const SweepRow& row) { return row.speedup.value_or(1) != 1; });
}

std::vector<Column> columns_of(const SweepResult& result, const Values& records, Form form) {
  const bool compares = compares_anything(result);
  std::vector<Column> columns{{"platform", "platform"},
                              {"hosts", "hosts"},
                              {"outcome", "outcome"},
                              {"time_s", "time"},
                              {"speedup", compares ? "speed-up" : ""},
                              {"efficiency", compares ? "efficiency" : ""},
                              {"messages", "messages"},
                              {"bytes", "bytes"},
                              {"reason", ""}};
  insert_columns(result.columns, columns, columns.begin() + 2);
  insert_columns(records, columns, columns.end() - 1);
  if (form == Form::csv) columns.back().name.clear();
  return columns;
}

Cell record_cell(const Measurement& own, const std::string& name) {
  const auto found = own.records.find(name);
  if (own.outcome != Outcome::finished || found == own.records.end()) return {};
  return Cell::number(found->second, fmt::format("{:.6g}", found->second));
}

// The figures of a run that did not finish are left out, so that no chart takes them for a prediction.
std::vector<Cell> cells_of(const SweepRow& row, const Values& records) {
  const Measurement& own = row.measurement;
  const bool finished = own.outcome == Outcome::finished;
  std::vector<Cell> cells{Cell::text(row.platform), row.hosts > 0 ? Cell::count(row.hosts) : Cell{}};
  for (const std::string& value : row.values) cells.push_back(Cell::typed(value));
  cells.insert(
      cells.end(),
      {Cell::text(to_string(own.outcome)), finished ? Cell::seconds(own.time) : Cell{},
       row.speedup ? Cell::number(*row.speedup, fmt::format("{:.2f}", *row.speedup)) : Cell{},
       row.efficiency ? Cell::number(*row.efficiency, fmt::format("{:.1f}%", *row.efficiency * 100)) : Cell{},
       finished ? Cell::count(own.traffic.messages) : Cell{},
       finished ? Cell::count(own.traffic.bytes) : Cell{}});
  for (const std::string& name : records) cells.push_back(record_cell(own, name));
  cells.push_back(finished ? Cell{} : Cell::text(own.reason));
  return cells;
}

Table table_of(const SweepResult& result, Form form) {
  const Values records = record_names(result);
  Table table{columns_of(result, records, form)};
  for (const SweepRow& row : result.rows) table.rows.push_back(cells_of(row, records));
  return table;
}

}  // namespace

std::string to_text(const SweepResult& result) { return to_text(table_of(result, Form::text)); }
std::string to_csv(const SweepResult& result) { return to_csv(table_of(result, Form::csv)); }
std::string to_json(const SweepResult& result) { return to_json(table_of(result, Form::json)); }

std::string troubles_text(const SweepPlan& plan, const Measurements& measurements) {
  constexpr std::size_t most_told = 10;
  std::string text;
  std::set<Outcome> diagnosed;
  std::size_t told = 0, untold = 0;
  for (std::size_t i = 0; i < measurements.size(); ++i) {
    const std::optional<Measurement>& own = measurements[i];
    if (!own || own->outcome == Outcome::finished) continue;
    const bool diagnose = !own->diagnosis.empty() && diagnosed.insert(own->outcome).second;
    if (!diagnose && i < plan.rows && ++told > most_told) {
      ++untold;
      continue;
    }
    text += fmt::format("hopsim: {}: {}: {}\n", plan.describe(i), to_string(own->outcome), own->reason);
    if (diagnose) text += own->diagnosis + (own->diagnosis.ends_with('\n') ? "" : "\n");
  }
  if (untold > 0)
    text += fmt::format("hopsim: and {}; --json has every reason\n", count_of(untold, "more point"));
  return text;
}

}  // namespace hopsim
