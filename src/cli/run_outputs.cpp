#include "cli/run_outputs.hpp"

#include <fmt/core.h>

#include "cli/shared_options.hpp"
#include "html/html.hpp"
#include "report/summary.hpp"
#include "study/sweep_report.hpp"

namespace hopsim {
namespace {

SweepRow as_row(const Result& result) {
  return {.platform = result.platform.name,
          .hosts = result.platform.topology ? result.platform.hosts() : 0,
          .measurement = Measurement::of(result)};
}

}  // namespace

void RunOutputs::add_options(Options& options) {
  options.add("--csv", "FILE", "Write one row with the columns of a sweep; - is standard output", csv_name_);
  options.add("--json", "FILE", "Write the result for scripts; - is standard output", json_name_);
  options.add("--report", "FILE.html", "Write a page that shows the run", report_name_);
  observing_.add_options(options);
  options.add_flag("-q,--quiet", "Print no summary, only what went wrong", quiet_);
}

int RunOutputs::deliver(const Arguments& command, const Simulate& simulate) {
  const ResultFiles files(csv_name_, json_name_, report_name_);
  observing_.prepare();
  observing_.observation.wants_recording = files.report.has_value();
  Result result;
  try {
    result = simulate(files.free_stream(), observing_.observation);
    fmt::print(stderr, "{}", quiet_ ? diagnosis_text(result) : summary(result));
  } catch (const Refusal& refusal) {
    result = {.outcome = Outcome::refused, .reason = refusal.what()};
    fmt::print(stderr, "hopsim: {}\n", result.reason);
  }
  if (files.csv) files.csv->write(to_csv(SweepResult{.rows = {as_row(result)}}));
  if (files.json) files.json->write(to_json(result));
  if (result.outcome != Outcome::refused) {
    observing_.finish();
    if (files.report) files.report->write(to_html(command, result, observing_.observation.recording));
  }
  return static_cast<int>(result.outcome);
}

}  // namespace hopsim
