#include "check/search.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <set>

#include "check/frontier.hpp"
#include "compiler/source_cache.hpp"
#include "compiler/temporary_folder.hpp"
#include "diagnosis/wording.hpp"
#include "platform/text.hpp"
#include "run/run_program.hpp"
#include "study/process_pool.hpp"
#include "study/progress_bar.hpp"

namespace hopsim::check {
namespace {

namespace fs = std::filesystem;

// Refuses at once what no run could use. A source is built before any run's time begins.
Scenario made_repeatable(Scenario scenario) {
  scenario.load_platform();
  if (const fs::path file = program_file(scenario); is_source(file)) build_cached(file);
  share_input(scenario.stdin_file);
  if (scenario.stdin_file == "-" || !change_time(scenario.stdin_file.value_or("")))
    scenario.stdin_file.reset();
  scenario.stdout_file.reset();
  scenario.timeout.reset();
  return scenario;
}

Problem race(const Difference& difference, const SourceLine& place) {
  constexpr std::size_t most_shown = 5;
  Problem problem{"race", place, "the output depends on the schedule"};
  const auto list = [&](const std::vector<std::string>& lines, const char* title, char sign) {
    if (!lines.empty()) problem.details.emplace_back(title);
    for (std::size_t i = 0; i < std::min(lines.size(), most_shown); ++i)
      problem.details.push_back(fmt::format("{} {}", sign, shown(lines[i])));
    if (lines.size() > most_shown)
      problem.details.push_back(fmt::format("  and {}", count_of(lines.size() - most_shown, "more line")));
  };
  list(difference.missing, "only the first schedule that finished gives", '-');
  list(difference.extra, "only this one gives", '+');
  return problem;
}

// In any order.
Digest digest_of_lines(const Printout& printout) {
  Digest digest = 0;
  for (const Printout::Line& line : printout.lines) digest += digest_of(line.text);
  return digest;
}

// The program is not to blame if the system killed its run.
Trial lost_trial(const ProcessPool::Ended& ended) {
  const std::string fate = "the run " + fate_of(ended);
  if (WIFSIGNALED(ended.status) && WTERMSIG(ended.status) == SIGKILL)
    return {.outcome = Outcome::stopped, .diagnosis = fate, .has_all_branches = false};
  return {.outcome = Outcome::failed,
          .problems = {{"crash", {}, fate, {shown(std::string(trimmed(ended.errors)))}}},
          .has_all_branches = false};
}

constexpr const char* about_commands =
    "the program starts a command, which under `hopsim check` can neither write files nor see those of the "
    "run";

void refuse_if_hopeless(const Trial& first) {
  if (first.outcome == Outcome::refused) throw Refusal(first.diagnosis);
  if (first.outcome == Outcome::failed && first.ran_a_command)
    throw Refusal(
        fmt::format("cannot be checked: {}. Its first run ended so: {}", about_commands, first.diagnosis));
}

// Runs are started ahead and judged strictly in order, so that the search takes the same course on any
// machine.
class Search {
 public:
  Search(Scenario scenario, Budget budget)
      : budget_(std::move(budget)), verdict_{.scenario = made_repeatable(std::move(scenario))} {}

  Verdict run() {
    ProgressBar progress(0);
    for (line_up(); !line_.empty() && !must_end(); line_up()) {
      if (const auto trial = ended_.extract(line_.front())) {
        judge(line_.front(), trial.mapped());
        line_.pop_front();
        --started_;
      } else {
        wait();
      }
      progress.show(fmt::format("{}, {}", count_of(verdict_.schedules, "schedule"),
                                count_of(verdict_.findings.size(), "finding")));
    }
    if (frontier_.has_lost_some()) add_gap("there were too many schedules to keep them all");
    verdict_.untried = frontier_.waiting() + line_.size();
    verdict_.seconds = elapsed();
    verdict_.input = input_.so_far();
    return std::move(verdict_);
  }

 private:
  using Id = Frontier::Id;
  using End = Verdict::End;
  static constexpr Id clock_test = UINT32_MAX;

  double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  }

  void line_up() {
    constexpr std::size_t length = 256;
    while (line_.size() < length) {
      const std::optional<Id> next = frontier_.take();
      if (!next) return;
      line_.push_back(*next);
    }
  }

  // The first run is given the time to say where its tasks are.
  bool must_end() {
    constexpr std::uint64_t more_after_a_finding = 200;
    constexpr double seconds_after_a_finding = 2, grace = 20;
    const bool has_enough = !budget_.outlasts_findings && first_finding_ &&
                            (verdict_.schedules >= first_finding_->first + more_after_a_finding ||
                             elapsed() >= first_finding_->second + seconds_after_a_finding);
    if (pool_.interrupted())
      verdict_.end = End::interrupted;
    else if (has_enough)
      verdict_.end = End::findings;
    else if (verdict_.schedules == budget_.schedules)
      verdict_.end = End::schedules;
    else if (budget_.seconds && elapsed() > *budget_.seconds + (verdict_.schedules == 0 ? grace : 0))
      verdict_.end = End::timeout;
    return verdict_.end != End::exhausted;
  }

  // One schedule that never ends must not use up the budget.
  std::optional<double> time_for_a_run() const {
    constexpr double least = 10, times_the_first = 20;
    return verdict_.schedules == 0 ? budget_.seconds : std::max(least, times_the_first * first_run_seconds_);
  }

  void start(Id job, Id schedule) {
    pool_.start(job, [&] {
      Scenario scenario = verdict_.scenario;
      scenario.timeout = time_for_a_run();
      return to_bytes(run_trial(
          std::move(scenario),
          {frontier_.departures_of(schedule), scratch_.path() / std::to_string(job), job == clock_test}));
    });
  }

  void wait() {
    constexpr std::size_t kept_for_each_job = 8;  // behind a slow run
    for (; started_ < std::min(line_.size(), kept_for_each_job * budget_.jobs) &&
           pool_.running() < budget_.jobs;
         ++started_)
      start(line_[started_], line_[started_]);
    for (const ProcessPool::Ended& ended : pool_.wait()) {
      std::optional<Trial> trial = trial_from(ended.answer);
      std::error_code ignored;
      fs::remove_all(scratch_.path() / std::to_string(ended.job), ignored);
      ended_.emplace(ended.job, trial ? std::move(*trial) : lost_trial(ended));
    }
  }

  void judge(Id schedule, Trial& trial) {
    if (verdict_.schedules++ == 0) {
      first_run_seconds_ = elapsed();
      refuse_if_hopeless(trial);
    }
    if (trial.outcome == Outcome::refused)
      return add_finding({"crash", {}, trial.diagnosis}, schedule, trial);
    if (trial.ran_a_command) add_gap(about_commands);
    if (!trial.was_followed)
      return add_gap(
          "the program did not do the same again under the same schedule, so it has some other source of "
          "chance");
    frontier_.add(schedule, trial.branches);
    if (!trial.has_all_branches) add_gap("not all the choices of a run could be kept");
    if (trial.needless) return;
    if (trial.outcome == Outcome::stopped && !verdict_.unended)
      verdict_.unended = {{.headline = trial.diagnosis}, trial.story, frontier_.departures_of(schedule)};
    if (trial.outcome != Outcome::stopped) ++verdict_.ended_schedules;
    if (budget_.on_output) pass_on_output(trial);
    if (trial.outcome == Outcome::finished) compare_output(schedule, trial);
    for (Problem& problem : trial.problems) add_finding(std::move(problem), schedule, trial);
  }

  void pass_on_output(const Trial& trial) {
    if (!outputs_.insert(digest_of(to_string(trial.outcome)) + digest_of_lines(trial.printout)).second)
      return;
    std::string text = fmt::format("--- schedule {}: {}\n", verdict_.schedules, to_string(trial.outcome));
    for (const Printout::Line& line : trial.printout.lines) text += line.text + '\n';
    budget_.on_output(text);
  }

  void compare_output(Id schedule, Trial& trial) {
    if (!trial.printout.is_whole())
      return add_gap(fmt::format("output of over {} MiB is not compared", Printout::most_bytes >> 20));
    if (!baseline_) {
      baseline_lines_ = digest_of_lines(trial.printout);
      baseline_.emplace(std::move(trial.printout));
      verdict_.baseline = frontier_.departures_of(schedule);
      if (trial.read_a_clock) untested_clocks_ = schedule;
      return;
    }
    Difference difference = baseline_->compare(trial.printout);
    if (!difference.empty() && untested_clocks_) {
      if (!learn_timings(*baseline_, *untested_clocks_)) return;
      difference = baseline_->compare(trial.printout);
    }
    if (!difference.empty()) trial.problems.push_back(race(difference, trial.last_decision));
    verdict_.excused_differences |= difference.empty() && digest_of_lines(trial.printout) != baseline_lines_;
  }

  bool learn_timings(Baseline& baseline, Id schedule) {
    start(clock_test, schedule);
    for (; !ended_.contains(clock_test); wait())
      if (must_end()) return false;
    const Trial& test = ended_.at(clock_test);
    if (test.outcome == Outcome::finished) baseline.learn_timings(test.printout);
    untested_clocks_.reset();
    return true;
  }

  void add_finding(Problem problem, Id schedule, const Trial& trial) {
    constexpr std::size_t most = 100;
    if (verdict_.findings.size() == most || !known_.emplace(problem.kind, problem.place).second) return;
    verdict_.findings.push_back({std::move(problem), trial.story, frontier_.departures_of(schedule)});
    if (!first_finding_) first_finding_ = {verdict_.schedules, elapsed()};
  }

  void add_gap(const std::string& text) {
    if (std::ranges::count(verdict_.gaps, text) == 0) verdict_.gaps.push_back(text);
  }

  Budget budget_;
  Verdict verdict_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  TemporaryFolder scratch_;
  SharedInput input_;
  ProcessPool pool_{input_, std::nullopt};

  Frontier frontier_;
  std::deque<Id> line_;
  std::size_t started_ = 0;  // of the line
  std::map<Id, Trial> ended_;

  std::set<Digest> outputs_;
  std::optional<Baseline> baseline_;
  Digest baseline_lines_ = 0;
  std::optional<Id> untested_clocks_;  // the baseline's schedule
  std::set<std::pair<std::string, SourceLine>> known_;
  std::optional<std::pair<std::uint64_t, double>> first_finding_;  // after how many schedules and seconds
  double first_run_seconds_ = 0;
};

}  // namespace

Verdict search(Scenario scenario, const Budget& budget) { return Search(std::move(scenario), budget).run(); }

}  // namespace hopsim::check
