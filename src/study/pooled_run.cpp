#include "study/pooled_run.hpp"

#include <fmt/core.h>

#include "machine/real_memory.hpp"
#include "run/run_program.hpp"

namespace hopsim {
namespace {

Measurement lost(const ProcessPool::Ended& ended) {
  if (ended.overdue) return {.outcome = Outcome::stopped, .reason = "timed out, and had to be killed"};
  return {.outcome = Outcome::failed, .reason = "its process " + fate_of(ended)};
}

}  // namespace

std::optional<double> patience_with(const Scenario& scenario) {
  return scenario.timeout ? std::optional(*scenario.timeout * 2 + 30) : std::nullopt;
}

Measurement measure(Scenario scenario, std::optional<double> native_speed) try {
  if (scenario.stdin_file && !change_time(*scenario.stdin_file)) scenario.stdin_file.reset();
  if (native_speed && !scenario.load_platform().native_speed)
    scenario.changes.settings.push_back(fmt::format("native-speed={} op/s", *native_speed));
  Observation observation;
  Measurement measurement = Measurement::of(run_program(scenario, stdout, observation));
  measurement.programs = observation.programs;
  return measurement;
} catch (const std::bad_alloc&) {
  return {.outcome = Outcome::stopped, .reason = out_of_memory()};
} catch (const std::exception& error) {
  return {.outcome = Outcome::refused, .reason = error.what()};
}

Measurement measurement_of(const ProcessPool::Ended& ended, const std::optional<SavedRow>& answer) {
  Measurement measurement = answer ? answer->measurement : lost(ended);
  if (measurement.outcome != Outcome::finished && !ended.errors.empty())
    measurement.diagnosis += "  its standard error:\n" + ended.errors;
  return measurement;
}

}  // namespace hopsim
