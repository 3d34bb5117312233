#include "generate/trials.hpp"

#include <fmt/core.h>

#include <charconv>

#include "generate/c_program.hpp"
#include "program/meter.hpp"
#include "study/pooled_run.hpp"
#include "study/progress_bar.hpp"
#include "study/saved_row.hpp"

namespace hopsim::generate {
namespace {

std::string output_name(const Trials::Program& program) { return program.source.stem() += ".out"; }

std::vector<double> work_in(std::string_view output, std::size_t operations) {
  std::vector<double> work(operations);
  for (const std::string_view line : split(output, "\n")) {
    if (!line.starts_with(cost_marker)) continue;
    std::size_t operation = operations;
    const char* blank = std::from_chars(line.data() + cost_marker.size(), line.end(), operation).ptr;
    if (operation < operations && blank != line.end())
      std::from_chars(blank + 1, line.end(), work[operation]);
  }
  return work;
}

// A generated program says what is wrong with its arguments on the line before its usage.
void refuse_wrong_values(std::string_view diagnosis) {
  const std::string_view before = diagnosis.substr(0, diagnosis.find("\nusage: PROGRAM"));
  if (before.size() < diagnosis.size())
    throw Refusal(fmt::format("after --: {}", before.substr(before.rfind('\n') + 1)));
}

}  // namespace

Trials::Trials(Scenario scenario, std::vector<std::string> objects, const TemporaryFolder& scratch,
               std::size_t jobs)
    : scenario_(std::move(scenario)), scratch_(scratch), jobs_(jobs), objects_(std::move(objects)) {
  share_input(scenario_.stdin_file);
  if (scenario_.compute == ComputeMode::measured) native_speed_ = measure_native_speed();
}

// The program only makes calls. Optimising those gains nothing, and takes long for thousands of them.
Measurement Trials::build_and_run(const Program& program) const try {
  Scenario scenario = scenario_;
  scenario.program = scratch_.path() / program.source.stem();
  scenario.tasks = program.ranks;
  scenario.stdout_file = scratch_.path() / output_name(program);
  std::vector<std::string> arguments{absolute(program.source), "-o", scenario.program};
  arguments.insert(arguments.end(), objects_.begin(), objects_.end());
  compile_in(scratch_, arguments, program.source.filename());
  return measure(scenario, native_speed_);
} catch (const Refusal& refusal) {
  return {.outcome = Outcome::refused, .reason = refusal.what()};
}

std::vector<Measurement> Trials::run(const std::vector<Program>& programs) const {
  std::vector<Measurement> tried(programs.size());
  SharedInput input;
  ProcessPool pool(input, patience_with(scenario_));
  ProgressBar progress(programs.size());
  for (std::size_t next = 0, done = 0, unfinished = 0; done < programs.size();) {
    if (pool.interrupted()) throw Trouble(Outcome::stopped, "interrupted");
    for (; next < programs.size() && pool.running() < jobs_; ++next)
      pool.start(next, [&] { return to_line({.measurement = build_and_run(programs[next])}); });
    for (const ProcessPool::Ended& ended : pool.wait()) {
      tried[ended.job] = measurement_of(ended, parse_saved_row(ended.answer));
      ++done;
      unfinished += tried[ended.job].outcome != Outcome::finished;
    }
    progress.show(done, unfinished);
  }
  return tried;
}

std::string Trials::output_of(const Program& program) const {
  return read_whole(scratch_.path() / output_name(program));
}

// A run has checked the values by now.
std::vector<std::uint64_t> Trials::sizes(const Specification& specification) const {
  std::vector<std::uint64_t> values(specification.variables.size()), bytes;
  for (std::size_t i = 0; i < specification.inputs.size(); ++i)
    values[specification.inputs[i]] = std::strtoull(scenario_.arguments[i].c_str(), nullptr, 10);
  bytes.reserve(values.size());
  for (const Variable& variable : specification.variables)
    bytes.push_back(variable.element->bytes *
                    (variable.length ? values[*variable.length] : variable.type.length.value_or(1)));
  return bytes;
}

Costs Trials::measure_costs(const Specification& specification, const Plan& everything) const {
  const std::size_t operations = specification.operations.size();
  const Variant variant{std::make_shared<Flow>(specification, everything), std::vector<Rank>(operations)};
  const Program program{scratch_.write("every-operation.c", c_program(specification, variant, Style::timed))};
  Trials one_after_another = *this;  // any of them may take as long as a variant may
  if (scenario_.until) one_after_another.scenario_.until = *scenario_.until * std::ssize(everything.order);
  const Measurement measurement = one_after_another.run({program}).front();
  refuse_wrong_values(measurement.diagnosis);
  if (measurement.outcome == Outcome::refused) throw Refusal(measurement.reason);
  if (measurement.outcome != Outcome::finished)
    throw Trouble(measurement.outcome, fmt::format("a run of every operation did not finish: {}\n{}",
                                                   measurement.reason, trimmed(measurement.diagnosis)));
  return {work_in(output_of(program), operations), sizes(specification)};
}

}  // namespace hopsim::generate
