#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "collectives/lower_bound.hpp"
#include "compare/compare_plan.hpp"
#include "compare/compare_steps.hpp"
#include "diagnosis/wording.hpp"

namespace hopsim::collectives {
namespace {

// Why it is not simulated, or "". Nobody waits long for an algorithm that they have not named.
std::string objection(const Trial& trial, bool named) {
  const std::uint64_t limit = named ? 1'000'000'000 : 20'000'000;
  if (!trial.algorithm.runs_on(trial.call.ranks))
    return fmt::format("needs a power of two of hosts, not {}", trial.call.ranks);
  if (!has_more_messages_than(trial, limit)) return "";
  return fmt::format(
      "has more than {}{}", count_of(limit, "message"),
      named ? ", which is the limit" : "; ask for " + trial.algorithm.full_name() + " to simulate it");
}

// With one host there is nothing to send, whatever the formula says.
void add_theory(const Trial& trial, Series& series, Point& point) {
  point.lower_bound = lower_bound(trial.algorithm.operation, trial.platform, trial.call);
  const bool one_tw_and_th = !trial.platform.simgrid && trial.platform.link_costs.empty();
  if (!one_tw_and_th || !trial.algorithm.runs_on(trial.call.ranks)) return;
  const Terms terms(trial.platform, trial.call);
  const Formula formula = trial.algorithm.formula(terms);
  series.symbols = formula.symbols;
  point.formula = trial.call.ranks == 1 ? Duration{} : to_duration(formula.picoseconds);
  if (trial.call.ranks > 1) point.failed_assumptions = failed_assumptions(trial.algorithm, terms);
}

void add_point(const Trial& trial, bool named, Series& series) {
  Point& point =
      series.points.emplace_back(Point{.bytes = trial.call.bytes, .reason = objection(trial, named)});
  add_theory(trial, series, point);
  if (point.reason.empty())
    simulate(trial, point);
  else
    point.outcome = Outcome::refused;
  if (trial.platform.switching == Switching::flow && point.formula && point.simulated &&
      point.formula != point.simulated)
    point.failed_assumptions.emplace_back(
        "assumes that messages take turns, but flows share ports and links");
}

void mark_best(std::vector<Series>& all) {
  std::map<std::pair<Operation, std::uint64_t>, std::vector<Point*>> rivals;
  for (Series& series : all)
    for (Point& point : series.points)
      if (point.simulated) rivals[{series.operation, point.bytes}].push_back(&point);
  for (const auto& [contest, points] : rivals) {
    const Point* fastest = std::ranges::min(points, {}, &Point::simulated);
    for (Point* point : points) point->best = points.size() > 1 && point->simulated == fastest->simulated;
  }
}

}  // namespace

std::optional<double> Point::difference() const {
  if (!simulated || !formula || *formula == Duration::forever()) return {};
  if (simulated == formula) return 0;
  return static_cast<double>((*simulated - *formula).ps) / static_cast<double>(formula->ps);
}

Comparison compare(const Platform& platform, const Question& question,
                   const std::function<void()>& progress) {
  const ComparisonPlan plan(platform, question);
  Comparison comparison{platform, question.segment};
  for (const auto& [algorithm, named] : plan.entries()) {
    Series& series = comparison.series.emplace_back(Series{algorithm->operation, algorithm->name});
    const std::vector<std::uint64_t> sizes = plan.sizes(*algorithm);
    for (const std::uint64_t bytes : sizes) {
      add_point(plan.trial(*algorithm, bytes), named, series);
      if (progress) progress();
    }
    if (question.steps && algorithm->runs_on(static_cast<Rank>(platform.hosts())))
      find_steps(plan.trial(*algorithm, std::ranges::max(sizes)), series);
  }
  mark_best(comparison.series);
  return comparison;
}

}  // namespace hopsim::collectives
