#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "compiler/source_cache.hpp"
#include "diagnosis/wording.hpp"
#include "output/output_file.hpp"
#include "platform/quantity.hpp"
#include "slurm/array_folder.hpp"
#include "slurm/sweep.hpp"
#include "study/html.hpp"
#include "study/output_names.hpp"
#include "study/say.hpp"
#include "study/sweep_report.hpp"
#include "study/sweep_runner.hpp"

namespace hopsim {
namespace {

namespace fs = std::filesystem;

struct Settings {
  Scenario given;
  SweepRequest request;
  Arguments command;
  std::optional<std::string> csv, json, report;
  std::optional<std::size_t> jobs;
  std::optional<Shard> shard;
  slurm::Request cluster;
  bool resume = false, merge = false, slurm = false;
};

void add_lists(Options& options, SweepRequest& request) {
  add_platform_lists(options, request.machines);
  options.add("-n,--tasks", "LIST", "Copies of PROGRAM to launch; {hosts} is one for each host",
              request.tasks);
  options.add("--map", "LIST", "Which host each task gets: default, grid, random or a file of hosts",
              request.maps);
  options.add("--seed", "LIST", "Seeds of all randomness (default 1)", request.seeds);
  options.add_repeatable("--var", "NAME=LIST", "Values for {NAME} in the program's arguments",
                         request.variables);
  options.add_refused("--size",
                      "this option belongs to `hopsim compare`. To vary a program's size, use --var, as in "
                      "`hopsim sweep --var n=256,512 matmul {n}`");
}

void add_comparison(Options& options, SweepRequest& request) {
  options.add("--baseline", "WHICH",
              "Speed-up against the smallest machine of each series (the default), or serial",
              [&](const std::string& text) {
                request.baseline = static_cast<Baseline>(parse_choice(text, baseline_names));
              });
  options.add("--scaling", "KIND", "strong (the default), or weak if the work grows with the machine",
              [&](const std::string& text) {
                request.scaling = static_cast<Scaling>(parse_choice(text, scaling_names));
              });
}

void add_sharing(Options& options, Settings& settings) {
  slurm::Request& cluster = settings.cluster;
  options.add_flag("--slurm", "Run the points as a Slurm job array, and wait for them", settings.slurm);
  options.add_repeatable("--sbatch", "OPTIONS", "Options for sbatch, such as '-p short --time=10'",
                         [&](const std::string& text) { slurm::add_sbatch_options(text, cluster.options); });
  options.add("--array-size", "N", "The most tasks in the job array (default 100)",
              [&](const std::string& text) { cluster.array_size = parse_count(text, 1, 100'000); });
  options.add("--retries", "N", "How often to submit lost points again (default 2)",
              [&](const std::string& text) { cluster.retries = parse_count(text, 0, 100); });
  options.add("--shard", "I/N", "Run only the I-th of N shares of the points, and save their rows",
              [&](const std::string& text) { settings.shard = Shard::parse(text); });
  options.add_flag("--merge", "Write the results from the rows that shards saved", settings.merge);
}

void check_sharing(const Settings& settings) {
  const slurm::Request& cluster = settings.cluster;
  if (settings.slurm + settings.shard.has_value() + settings.merge > 1)
    throw Refusal("give only one of --slurm, --shard and --merge");
  if (!settings.slurm && (!cluster.options.empty() || cluster.array_size || cluster.retries))
    throw Refusal("--sbatch, --array-size and --retries need --slurm");
}

bool parse(const Arguments& arguments, Settings& settings) {
  Options options(
      "sweep",
      "Simulates a program for every combination of values. Options end at PROGRAM, whose arguments\n"
      "may hold expressions such as {hosts}, {NAME} and {1000*hosts}.");
  add_lists(options, settings.request);
  add_comparison(options, settings.request);
  add_running_options(options, settings.given);
  add_table_options(options, settings.csv, settings.json);
  options.add("--report", "FILE.html", "Write charts of time, speed-up and efficiency", settings.report);
  add_jobs_option(options, "Points", [&](std::size_t jobs) { settings.jobs = jobs; });
  options.add_flag("--resume", "Keep the rows that an unfinished sweep saved", settings.resume);
  add_sharing(options, settings);
  options.add_program(settings.command);
  if (!options.parse(arguments)) return false;
  check_sharing(settings);
  settings.cluster.arguments = arguments;
  settings.cluster.jobs = settings.jobs;
  return true;
}

// Beside the results. Without a file for those, in the current folder and named after the program.
fs::path journal_path(const Settings& settings) {
  std::error_code missing;
  for (const auto& name : {settings.csv, settings.json})
    if (name && *name != "-" && !fs::is_other(*name, missing) && !name->starts_with("/dev/"))
      return *name + ".hopsim-rows";
  return fs::path(settings.command.front()).stem() += ".hopsim-rows";
}

// Where the journal's rows are, or "" if it has no files.
std::string place_of(const Journal& journal) {
  Arguments places;
  for (const fs::path& place : {journal.path(), journal.parts_folder()})
    if (fs::exists(place)) places.push_back(place);
  return fmt::to_string(fmt::join(places, " and "));
}

void begin(SweepRunner& runner, const Journal& journal, bool resume) {
  const std::size_t saved = std::ranges::count(journal.rows(), Standing::lasting, &SavedRow::standing);
  const std::size_t kept = resume ? runner.take(journal.rows()) : 0;
  const std::string rows = fmt::format("{} in {}", count_of(saved, "saved row"), place_of(journal));
  if (resume && saved == 0) say("there are no saved rows, so the sweep starts at the beginning");
  if (saved == 0) return;
  if (resume)
    say(fmt::format(
        "using {} of {}{}", kept, rows,
        kept < saved ? "; the rest are repeats, or from another program, input or settings" : ""));
  else
    say(fmt::format("starting again; to use the {}, press Ctrl-C and add --resume", rows));
}

// Such as "; they belong to shards 2, 5-6 of 8", going by the shard that wrote last.
std::string shards_to_blame(const SweepRunner& runner, const Journal& journal) {
  std::set<std::size_t> counts;
  for (const fs::path& file : journal.files())
    if (const std::optional<Shard> shard = Shard::of_part(file)) counts.insert(shard->count);
  if (counts.empty()) return "";
  const std::size_t count = *counts.rbegin();
  const std::string mixed =
      counts.size() > 1 ? fmt::format("; the shards had different values of N ({})", fmt::join(counts, ", "))
                        : "";
  const std::vector<Share> shares = deal(runner.plan(), all_points(runner.plan()), count);
  std::vector<TaskId> numbers;
  for (std::size_t i = 0; i < count; ++i)
    if (!std::ranges::all_of(shares[i], [&](std::size_t point) { return !!runner.measurements()[point]; }))
      numbers.push_back(i + 1);
  return fmt::format("{}; run shard{} {} of {} again", mixed, numbers.size() > 1 ? "s" : "",
                     list_ids(numbers), count);
}

// Returns what is missing, or "".
std::string merge(SweepRunner& runner, const Journal& journal) {
  if (journal.files().empty())
    throw Refusal(
        fmt::format("--merge: {} has no saved rows; they have been merged already, or the shards had "
                    "another folder or other options",
                    journal.parts_folder().string()));
  for (const Standing least : {Standing::once, Standing::lost}) runner.take(journal.rows(), least);
  if (runner.is_complete()) return "";
  const std::size_t first = runner.missing().front();
  const auto stale = std::ranges::find(journal.rows(), runner.settings_of(first), &SavedRow::settings);
  const std::string why =
      stale == journal.rows().end()
          ? "it has not run with these options in this folder"
          : runner.ingredients().changed_file(*stale).value_or("the standard input") + " has changed";
  return fmt::format("the first without a row is {} ({}){}", runner.plan().describe(first), why,
                     shards_to_blame(runner, journal));
}

// Gets the rows in the way that was asked for. Returns why it stopped early, or "".
std::string gather(const Settings& settings, SweepRunner& runner, Journal& journal) {
  if (settings.merge) return merge(runner, journal);
  if (!settings.slurm || !journal.rows().empty()) begin(runner, journal, settings.resume || settings.slurm);
  if (settings.slurm) return slurm::run_sweep(settings.cluster, runner, journal);
  return runner.run(settings.jobs.value_or(usable_cores()), journal, SweepRunner::Saving::optional);
}

void explain_stop(const std::string& why, const SweepRunner& runner) {
  say(fmt::format("stopped after {} of {}: {}", fmt::group_digits(runner.done()),
                  count_of(runner.done() + runner.missing().size(), "point"), why));
}

void explain_going_on(const Settings& settings, const Journal& journal) {
  if (journal.files().empty()) return;
  say(fmt::format("the rows are saved in {}; {}", place_of(journal),
                  settings.slurm   ? "to go on, repeat the command"
                  : settings.merge ? "--resume in place of --merge runs the rest here"
                                   : "to go on, repeat the command with --resume before PROGRAM"));
}

void put_away(const Journal& journal, std::size_t foreign_rows) {
  if (foreign_rows > 0)
    return say(fmt::format("{} has {} of another sweep; delete it once you have the results of both",
                           place_of(journal), count_of(foreign_rows, "row")));
  journal.remove();
  if (!slurm::ArrayFolder::find_in(journal.parts_folder())) return;
  say(fmt::format("{} is left from --slurm; see in squeue that its job has ended, and delete it",
                  journal.parts_folder().string()));
}

Outcome first_trouble(const Measurements& measurements) {
  for (const std::optional<Measurement>& each : measurements)
    if (each && each->outcome != Outcome::finished) return each->outcome;
  return Outcome::finished;
}

SweepPlan plan_for(const Settings& settings) {
  const Scenario scenario = combine(settings.command, settings.given);
  SweepPlan plan = plan_sweep(scenario, with_sweep_of(scenario, settings.request));
  if (scenario.stdout_file) name_output_files(plan, *scenario.stdout_file);
  return plan;
}

// A point that does not finish is a row like any other, for whoever merges the parts to report.
int run_part(const Settings& settings, SweepRunner& runner, Journal& part) {
  const std::string stop =
      runner.run(settings.jobs.value_or(usable_cores()), part, SweepRunner::Saving::required);
  if (!stop.empty()) explain_stop(stop, runner);
  return static_cast<int>(stop.empty() ? Outcome::finished : Outcome::stopped);
}

int run_shard(const Settings& settings, const Shard& shard) {
  const ResultFiles writable(settings.csv, settings.json, settings.report);
  const SweepPlan plan = plan_for(settings);
  SweepRunner runner(plan, shard.share_of(plan));
  Journal journal(journal_path(settings)), part(journal.part(shard.part_name()));
  journal.make_parts_folder();
  if (settings.resume) runner.take(journal.read_more());
  const int status = run_part(settings, runner, part);
  if (status == 0)
    say(fmt::format("shard {}/{} has saved {}{}; when all have, put --merge in place of --shard",
                    shard.number, shard.count, count_of(runner.done(), "row"),
                    runner.unfinished() > 0 ? fmt::format(" ({} not finished)", runner.unfinished()) : ""));
  return status;
}

// Slurm may start a task again from its beginning, so it always resumes.
int run_array_task(const slurm::Order& order) {
  import_builds(order.builds);
  Settings settings;
  parse(order.arguments, settings);
  const SweepPlan plan = plan_for(settings);
  SweepRunner runner(plan, order.share_of(plan));
  order.check(runner);
  Journal part(order.part);
  runner.take(part.read_more());
  return run_part(settings, runner, part);
}

int run_whole(const Settings& settings) {
  const ResultFiles files(settings.csv, settings.json, settings.report);
  const SweepPlan plan = plan_for(settings);
  Journal journal(journal_path(settings));
  SweepRunner runner(plan, all_points(plan));
  journal.read_more();
  const std::string stop = gather(settings, runner, journal);

  const SweepResult result = conclude_sweep(plan, runner.measurements());
  if (stop.empty() && files.csv) files.csv->write(to_csv(result));
  if (stop.empty() && files.json) files.json->write(to_json(result));
  if (stop.empty() && files.report) files.report->write(to_html(settings.command, result));
  if (stop.empty()) put_away(journal, runner.count_foreign(journal.rows()));
  if (!result.rows.empty()) fmt::print(files.free_stream(), "{}", to_text(result));
  std::fflush(stdout);
  fmt::print(stderr, "{}", troubles_text(plan, runner.measurements()));
  if (stop.empty()) return static_cast<int>(first_trouble(runner.measurements()));
  explain_stop(stop, runner);
  explain_going_on(settings, journal);
  return static_cast<int>(Outcome::stopped);
}

}  // namespace

int sweep_command(const Arguments& arguments) {
  if (arguments.size() == 2 && arguments[0] == "--order")
    return run_array_task(slurm::Order::read(arguments[1]));
  Settings settings;
  if (!parse(arguments, settings)) return 0;
  return settings.shard ? run_shard(settings, *settings.shard) : run_whole(settings);
}

}  // namespace hopsim
