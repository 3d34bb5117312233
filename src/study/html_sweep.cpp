#include "html/html_page.hpp"
#include "study/html.hpp"
#include "study/sweep_report.hpp"

namespace hopsim {
namespace {

// A run that did not finish has no figures, so that no chart takes them for a prediction.
Json row_json(const SweepRow& row) {
  const Measurement& own = row.measurement;
  Json json{{"platform", row.platform}, {"hosts", row.hosts},   {"processors", row.processors},
            {"values", row.values},     {"series", row.series}, {"records", Json::object()}};
  if (own.outcome != Outcome::finished) return json;
  json["time"] = own.time.seconds();
  json["records"] = own.records;
  if (row.speedup) json["speedup"] = *row.speedup;
  if (row.efficiency) json["efficiency"] = *row.efficiency;
  return json;
}

}  // namespace

std::string to_html(const std::vector<std::string>& command, const SweepResult& result) {
  Json rows = Json::array();
  for (const SweepRow& row : result.rows) rows.push_back(row_json(row));
  return html::page_with({{"kind", "sweep"},
                          {"title", html::title_of(command)},
                          {"text", to_text(result)},
                          {"columns", result.columns},
                          {"rows", std::move(rows)}});
}

}  // namespace hopsim
