#include "study/sweep_runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/range/iterator_range_core.hpp>

#include "compiler/source_cache.hpp"
#include "machine/real_memory.hpp"
#include "occam/syntax.hpp"
#include "platform/file_errors.hpp"
#include "platform/text.hpp"
#include "program/meter.hpp"
#include "program/program.hpp"
#include "run/run_program.hpp"
#include "study/pooled_run.hpp"
#include "study/progress_bar.hpp"
#include "study/say.hpp"

namespace hopsim {
namespace {

// Refuses what is no program of ours. Measured once for all points, the real machine's speed adds no noise to
// speed-ups.
std::optional<double> check_program(const Scenario& shared) {
  const std::filesystem::path file = std::filesystem::absolute(program_file(shared));
  if (shared.is_csp()) {  // all but its syntax may depend on the point
    occam::parse(plain_text(read_file(file), shared.program), shared.program);
    return {};
  }
  const Program program(is_source(file) ? build_cached(file) : file, file);
  const bool is_measured = shared.compute == ComputeMode::measured || !program.uncounted().empty();
  return is_measured ? std::optional(measure_native_speed()) : std::nullopt;
}

Scenario first_runnable(const SweepPlan& plan) {
  const Point& first = *std::ranges::find(plan.points, "", &Point::refusal);
  Scenario scenario = *first.shared;
  scenario.program = first.program;
  return scenario;
}

Standing standing_of(const ProcessPool::Ended& ended, const Measurement& measurement, bool has_answered) {
  if (was_killed(ended) || measurement.reason == "interrupted" || says_out_of_memory(measurement.reason))
    return Standing::lost;
  return has_answered && measurement.outcome != Outcome::refused ? Standing::lasting : Standing::once;
}

}  // namespace

SweepRunner::SweepRunner(const SweepPlan& plan, Share share)
    : plan_(plan),
      share_(std::move(share)),
      shared_(first_runnable(plan)),
      ingredients_(shared_),
      native_speed_(check_program(shared_)),
      settings_(plan.points.size()),
      measurements_(plan.points.size()) {
  share_input(shared_.stdin_file);
  input_ = SharedInput();
  for (const std::size_t i : share_) {
    if (plan.points[i].refusal.empty()) {
      settings_[i] = settings_digest(plan.points[i].scenario());
      points_with_[settings_[i]].push_back(i);
    } else {
      keep(i, {.outcome = Outcome::refused, .reason = plan.points[i].refusal});
    }
  }
}

void SweepRunner::keep(std::size_t point, Measurement measurement) {
  ++done_;
  if (measurement.outcome != Outcome::finished) ++unfinished_;
  measurements_[point] = std::move(measurement);
}

Share SweepRunner::missing() const {
  Share points = share_;
  std::erase_if(points, [&](std::size_t point) { return measurements_[point].has_value(); });
  return points;
}

bool SweepRunner::is_missing(Digest settings) const {
  const auto found = points_with_.find(settings);
  return found != points_with_.end() && !measurements_[found->second.front()];
}

std::size_t SweepRunner::take(std::span<const SavedRow> rows, Standing least) {
  const std::size_t done_before = done_;
  for (const SavedRow& row : boost::make_iterator_range(rows.rbegin(), rows.rend()))
    if (row.standing >= least && is_missing(row.settings) && !ingredients_.changed_file(row) &&
        input_.begins_with(row.input))
      for (const std::size_t point : points_with_[row.settings]) keep(point, row.measurement);
  return done_ - done_before;
}

std::size_t SweepRunner::count_foreign(std::span<const SavedRow> rows) const {
  return std::ranges::count_if(rows, [&](const SavedRow& row) {
    return row.standing == Standing::lasting && !points_with_.contains(row.settings);
  });
}

void SweepRunner::start(std::size_t point, ProcessPool& pool) {
  const Scenario scenario = plan_.points[point].scenario();
  named_[point] = Ingredients::named_by(scenario);
  pool.start(point, [&] { return to_line({.measurement = measure(scenario, native_speed_)}); });
}

SavedRow SweepRunner::row_of(const ProcessPool::Ended& ended) {
  const std::optional<SavedRow> answer = parse_saved_row(ended.answer);
  SavedRow row{
      .settings = settings_[ended.job], .measurement = measurement_of(ended, answer), .input = ended.input};
  row.standing = standing_of(ended, row.measurement, answer.has_value());
  if (!ingredients_.list(plan_.points[ended.job].scenario(), named_.extract(ended.job).mapped(), row))
    row.standing = std::min(row.standing, Standing::once);
  return row;
}

void SweepRunner::complain_of(const Journal& journal, Saving saving) {
  const int error = errno;
  if (saving == Saving::required) throw cannot_write(journal.path(), error);
  if (!std::exchange(could_not_save_, true))
    say(fmt::format("{}; the sweep goes on, but cannot be resumed",
                    cannot_write(journal.path(), error).what()));
}

std::string SweepRunner::run(std::size_t jobs, Journal& journal, Saving saving) try {
  ProcessPool pool(input_, patience_with(shared_));
  ProgressBar progress(share_.size());
  const Share points = missing();
  for (auto next = points.begin(); !is_complete();) {
    if (pool.interrupted()) return "interrupted";
    for (; next != points.end() && pool.running() < jobs; ++next) start(*next, pool);
    for (const ProcessPool::Ended& ended : pool.wait()) {
      SavedRow row = row_of(ended);
      if (row.standing == Standing::lost && pool.interrupted()) continue;  // a scheduler signals all of a job
      if (!journal.add(row)) complain_of(journal, saving);
      keep(ended.job, std::move(row.measurement));
    }
    progress.show(done_, unfinished_);
  }
  return "";
} catch (const std::runtime_error& error) {
  return error.what();
}

}  // namespace hopsim
