#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "diagnosis/wording.hpp"
#include "output/output_file.hpp"
#include "platform/quantity.hpp"
#include "study/html.hpp"
#include "study/output_names.hpp"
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
  std::size_t jobs = usable_cores();
  bool resume = false;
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

bool parse(const Arguments& arguments, Settings& settings) {
  Options options(
      "sweep",
      "Simulates a program for every combination of values. Options end at PROGRAM, whose arguments\n"
      "may hold expressions such as {hosts}, {NAME} and {1000*hosts}.");
  add_lists(options, settings.request);
  add_comparison(options, settings.request);
  add_running_options(options, settings.given);
  options.add("--csv", "FILE", "Write the table for a spreadsheet; - is standard output", settings.csv);
  options.add("--json", "FILE", "Write the table for scripts; - is standard output", settings.json);
  options.add("--report", "FILE.html", "Write charts of time, speed-up and efficiency", settings.report);
  options.add("-j,--jobs", "N", "Points to run at once (default: one for each core)",
              [&](const std::string& text) { settings.jobs = parse_count(text, 1, 4096); });
  options.add_flag("--resume", "Keep the rows that an unfinished sweep saved", settings.resume);
  options.add_program(settings.command);
  return options.parse(arguments);
}

// Beside the results. Without a file for those, in the current folder and named after the program.
fs::path journal_path(const Settings& settings) {
  std::error_code missing;
  for (const auto& name : {settings.csv, settings.json})
    if (name && *name != "-" && !fs::is_other(*name, missing) && !name->starts_with("/dev/"))
      return *name + ".hopsim-rows";
  return fs::path(settings.command.front()).stem() += ".hopsim-rows";
}

void say(const std::string& text) { fmt::print(stderr, "hopsim: {}\n", text); }

void begin(SweepRunner& runner, const Journal& journal, bool resume) {
  const std::size_t saved = journal.earlier_rows().size(), kept = resume ? runner.resume() : 0;
  const std::string rows = fmt::format("{} in {}", count_of(saved, "saved row"), journal.path().string());
  if (resume && saved == 0) say("there are no saved rows, so the sweep starts at the beginning");
  if (saved == 0) return;
  if (resume)
    say(fmt::format(
        "using {} of {}{}", kept, rows,
        kept < saved ? "; the rest are repeats, or from another program, input or settings" : ""));
  else
    say(fmt::format("starting again; to use the {}, press Ctrl-C and add --resume", rows));
}

void explain_stop(const std::string& why, const SweepRunner& runner, const Journal& journal) {
  const Measurements& all = runner.measurements();
  const std::size_t done = std::ranges::count_if(all, [](const auto& each) { return each.has_value(); });
  say(fmt::format("stopped after {} of {}: {}", fmt::group_digits(done), count_of(all.size(), "point"), why));
  if (fs::exists(journal.path()))
    say(fmt::format("the rows are saved in {}; to go on, repeat the command with --resume before PROGRAM",
                    journal.path().string()));
}

void put_away(const Journal& journal, std::size_t foreign_rows) {
  if (foreign_rows == 0) return journal.remove();
  say(fmt::format("{} has {} of another sweep; resume that sweep or delete the file", journal.path().string(),
                  count_of(foreign_rows, "row")));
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

}  // namespace

int sweep_command(const Arguments& arguments) {
  Settings settings;
  if (!parse(arguments, settings)) return 0;
  const ResultFiles files(settings.csv, settings.json, settings.report);
  const SweepPlan plan = plan_for(settings);
  Journal journal(journal_path(settings));
  SweepRunner runner(plan, journal);
  begin(runner, journal, settings.resume);
  const std::string stop = runner.run(settings.jobs);

  const SweepResult result = conclude_sweep(plan, runner.measurements());
  if (stop.empty() && files.csv) files.csv->write(to_csv(result));
  if (stop.empty() && files.json) files.json->write(to_json(result));
  if (stop.empty() && files.report) files.report->write(to_html(settings.command, result));
  if (stop.empty()) put_away(journal, runner.foreign_rows());
  if (!result.rows.empty()) fmt::print(files.free_stream(), "{}", to_text(result));
  std::fflush(stdout);
  fmt::print(stderr, "{}", troubles_text(plan, runner.measurements()));
  if (!stop.empty()) explain_stop(stop, runner, journal);
  return static_cast<int>(stop.empty() ? first_trouble(runner.measurements()) : Outcome::stopped);
}

}  // namespace hopsim
