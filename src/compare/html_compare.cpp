#include <algorithm>
#include <cmath>
#include <set>

#include "collectives/lower_bound.hpp"
#include "compare/compare_plan.hpp"
#include "compare/compare_steps.hpp"
#include "compare/html_compare.hpp"
#include "html/html_page.hpp"

namespace hopsim::collectives {
namespace {

// Later platforms have their formulas only at the simulated sizes, and later algorithms no steps.
constexpr std::size_t most_platforms_with_curves = 100, most_transfers = 200'000;

Json seconds_json(std::optional<Duration> time) {
  return time && time != Duration::forever() ? Json(time->seconds()) : Json();
}

// The simulated sizes, and others evenly spread on a logarithmic axis. A single size gets some on either
// side.
std::set<std::uint64_t> curve_sizes(const std::vector<std::uint64_t>& simulated) {
  constexpr int samples = 64;
  const auto [least, most] = std::ranges::minmax(simulated);
  std::set<std::uint64_t> sizes(simulated.begin(), simulated.end());
  if (most == 0) return sizes;
  const double margin = least == most ? 16 : 1;
  const double from = std::max(static_cast<double>(least) / margin, 1.0),
               to = static_cast<double>(most) * margin;
  for (int i = 0; i <= samples; ++i)
    sizes.insert(std::llround(from * std::pow(to / from, 1.0 * i / samples)));
  return sizes;
}

Json curve_json(const ComparisonPlan& plan, const Algorithm& algorithm) {
  Json curve = Json::array();
  for (const std::uint64_t bytes : curve_sizes(plan.sizes(algorithm))) {
    const Trial trial = plan.trial(algorithm, bytes);
    const Formula formula = algorithm.formula(Terms(trial.platform, trial.call));
    curve.push_back({bytes, seconds_json(to_duration(formula.picoseconds))});
  }
  return curve;
}

Json point_json(const Point& point) {
  return {{"bytes", point.bytes},
          {"simulated", seconds_json(point.simulated)},
          {"formula", seconds_json(point.formula)},
          {"lowerBound", seconds_json(point.lower_bound)},
          {"failedAssumptions", point.failed_assumptions},
          {"contention", point.contention}};
}

Json series_json(const Series& series) {
  Json points = Json::array();
  for (const Point& point : series.points) points.push_back(point_json(point));
  return {{"operation", name_of(series.operation)},
          {"description", description_of(series.operation)},
          {"algorithm", series.algorithm},
          {"symbols", series.symbols},
          {"points", std::move(points)}};
}

class ComparisonData {
 public:
  void add(const Comparisons::Variant& variant, const Question& question) {
    const Platform& platform = variant.comparison.platform;
    const ComparisonPlan plan(platform, question);
    Json all = Json::array(), machine;
    for (const Series& series : variant.comparison.series) {
      const Algorithm& algorithm = *plan.entries()[all.size()].algorithm;
      Json& json = all.emplace_back(series_json(series));
      if (platform.hosts() == 1 || !algorithm.runs_on(static_cast<Rank>(platform.hosts()))) continue;
      if (variants.size() < most_platforms_with_curves) json["curve"] = curve_json(plan, algorithm);
      if (platform.hosts() > most_hosts_with_steps || transfers_ > most_transfers) continue;
      json["steps"] = steps_json(plan.trial(algorithm, std::ranges::max(plan.sizes(algorithm))));
      if (machine.is_null()) machine = html::machine_json(platform);
    }
    variants.push_back({{"description", platform.topology->description()},
                        {"hosts", platform.hosts()},
                        {"values", variant.values},
                        {"machine", std::move(machine)},
                        {"series", std::move(all)}});
  }

  Json variants = Json::array();

 private:
  Json steps_json(const Trial& trial) {
    Series series;
    find_steps(trial, series);
    Json steps = Json::array();
    for (const std::vector<Transfer>& step : series.steps) {
      Json& transfers = steps.emplace_back(Json::array());
      for (const Transfer& each : step) transfers.push_back({each.from, each.to, each.blocks, each.content});
      transfers_ += step.size();
    }
    return steps;
  }

  std::size_t transfers_ = 0;
};

}  // namespace

std::string to_html(const Comparisons& comparisons,
                    const std::function<Question(const Platform&)>& question_for) {
  ComparisonData data;
  for (const Comparisons::Variant& variant : comparisons.variants)
    data.add(variant, question_for(variant.comparison.platform));
  return html::page_with({{"kind", "compare"},
                          {"title", "Collectives beside their formulas"},
                          {"text", to_text(comparisons)},
                          {"columns", comparisons.columns},
                          {"variants", std::move(data.variants)}});
}

}  // namespace hopsim::collectives
