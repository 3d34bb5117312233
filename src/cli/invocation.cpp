#include "cli/invocation.hpp"

#include <fmt/core.h>

#include "cli/shared_options.hpp"
#include "study/output_names.hpp"
#include "study/sweep_plan.hpp"

namespace hopsim {
namespace {

SweepRequest as_request(const Scenario& given, const Arguments& variables) {
  SweepRequest request{.machines = {.settings = given.changes.settings},
                       .maps = given.map,
                       .variables = variables,
                       .baseline = Baseline::smallest};
  if (given.platform) request.machines.platforms = {*given.platform};
  if (given.changes.hosts) request.machines.hosts = std::to_string(*given.changes.hosts);
  if (given.tasks) request.tasks = std::to_string(*given.tasks);
  if (given.seed) request.seeds = std::to_string(*given.seed);
  return request;
}

// The options pick one point out of a scenario's sweep.
Scenario first_point(const Scenario& scenario, const Scenario& given, const Arguments& variables) {
  SweepPlan plan = plan_sweep(scenario, with_sweep_of(scenario, as_request(given, variables)));
  auto& point = plan.points.front();
  if (!point.refusal.empty()) throw Refusal(point.refusal);
  point.stdout_file = given.stdout_file;
  if (scenario.stdout_file && !given.stdout_file) name_output_files(plan, *scenario.stdout_file);
  if (plan.rows > 1)
    fmt::print(stderr, "hopsim: running the first of {} points ({}); `hopsim sweep` runs them all\n",
               plan.rows, plan.describe(0));
  return point.scenario();
}

}  // namespace

void add_invocation_options(Options& options, Invocation& invocation) {
  add_platform_options(options, invocation.given);
  add_run_options(options, invocation.given, {"tasks", "map", "seed"});
  options.add_repeatable("--var", "NAME=VALUE",
                         "Fill in {NAME} and other expressions, or set a CSP model's VAL",
                         invocation.variables);
}

Scenario scenario_of(const Invocation& invocation) {
  const auto& [command, variables, given, checked_in] = invocation;
  const Scenario scenario = combine(command, given);
  return scenario.file.sweep || !variables.empty() ? first_point(scenario, given, variables) : scenario;
}

}  // namespace hopsim
