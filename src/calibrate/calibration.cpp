#include "calibrate/calibration.hpp"

#include <fmt/format.h>

#include "report/summary.hpp"
#include "run/run_program.hpp"

namespace hopsim {
namespace {

NativeWork native_work_of(const Scenario& scenario) {
  constexpr double shortest_run_s = 0.01;  // below it, cold caches and the clock decide the result
  const Result result = run_program(scenario, stderr);
  if (result.outcome != Outcome::finished)
    throw Refusal(fmt::format("{} did not finish\n{}", scenario.program, diagnosis_text(result)));
  if (!result.native_work.all_counted)
    throw Refusal(scenario.program +
                  " has code that cannot be counted, so its time does not depend on counts");
  if (result.native_work.seconds < shortest_run_s)
    throw Refusal(scenario.program +
                  " computed for under 10 ms, which is too short to time; give it more work");
  return result.native_work;
}

}  // namespace

void Calibration::fit_network(const std::string& file, const ReadingHints& hints, double tolerance) {
  const Timings timings = read_timings(file, hints);
  network = {file, timings.halved, fit_costs(platform, timings.points, tolerance)};
}

void Calibration::measure_speed(Scenario scenario) {
  scenario.compute = ComputeMode::measured;
  const NativeWork work = native_work_of(scenario);
  processor = {scenario.program, work};
  for (const std::string& argument : scenario.arguments) processor->program += ' ' + argument;

  const double speed = rounded_figure(static_cast<double>(work.operations) / work.seconds);
  platform.speed_unit = SpeedUnit::operations;
  platform.native_speed = platform.every_host.speed = speed;
  for (Host& host : platform.listed_hosts) host.speed = speed;
}

}  // namespace hopsim
