#include <fmt/core.h>

#include <limits>

#include "check/verdict_report.hpp"
#include "cli/commands.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "compiler/source_cache.hpp"
#include "platform/quantity.hpp"
#include "platform/text.hpp"
#include "study/process_pool.hpp"

namespace hopsim {
namespace {

struct CheckSettings {
  Invocation invocation;
  check::Budget budget{.jobs = usable_cores()};
  std::optional<std::string> json, outputs, folder;
};

void add_budget_options(Options& options, check::Budget& budget) {
  options.add("--timeout", "SECONDS", "Stop the search after this much real time (default 30)",
              [&](const std::string& text) { budget.seconds = parse_seconds(text); });
  options.add("--schedules", "N", "Stop it after this many schedules instead", [&](const std::string& text) {
    budget.schedules = parse_count(text, 1, std::numeric_limits<std::uint64_t>::max());
  });
  options.add_flag("--all", "Go on after the first findings", budget.outlasts_findings);
  add_jobs_option(options, "Schedules", [&](std::size_t jobs) { budget.jobs = jobs; });
}

bool parse_check(const Arguments& arguments, CheckSettings& settings) {
  Options options("check",
                  "Searches the schedules that a program's library allows for deadlocks, races and other\n"
                  "mistakes. Options end at PROGRAM.");
  add_invocation_options(options, settings.invocation);
  add_simulation_options(options, settings.invocation.given);
  add_budget_options(options, settings.budget);
  options.add("--stdout", "FILE", "Write each different output of the program", settings.outputs);
  options.add("--json", "FILE", "Write the findings for scripts; - is standard output", settings.json);
  options.add("--save", "FOLDER", "Where the findings' schedules go (default: hopsim's cache)",
              settings.folder);
  for (const char* name : {"--report", "--trace", "--debug"})
    options.add_refused(
        name, "this option is for one run; give it to `hopsim run --replay` with a finding's schedule");
  options.add_program(settings.invocation.command);
  return options.parse(arguments);
}

std::filesystem::path folder_for_schedules(const std::optional<std::string>& given) {
  if (!given) return cache_root() / "schedules";
  if (given->empty() || is_file(*given))
    throw Refusal(fmt::format("--save: {} is not a folder", in_quotes(*given)));
  return *given;
}

check::Verdict search_and_save(CheckSettings& settings) try {
  constexpr double usual_seconds = 30;
  const Scenario scenario = scenario_of(settings.invocation);
  const std::filesystem::path folder = folder_for_schedules(settings.folder);
  check::Budget& budget = settings.budget;
  if (!budget.seconds && !budget.schedules) budget.seconds = scenario.timeout.value_or(usual_seconds);
  check::Verdict verdict = check::search(scenario, budget);
  if (!verdict.findings.empty() || verdict.unended) save_schedules(verdict, settings.invocation, folder);
  return verdict;
} catch (const Refusal& refusal) {
  return {.refusal = refusal.what()};
}

}  // namespace

int check_command(const Arguments& arguments) {
  CheckSettings settings;
  if (!parse_check(arguments, settings)) return 0;
  if (settings.json == "-" && settings.outputs == "-")
    throw Refusal("two outputs cannot both go to standard output");
  const std::optional<OutputFile> json(settings.json);
  std::optional<OutputStream> outputs;
  if (settings.outputs) {
    outputs.emplace(OutputFile(*settings.outputs));
    settings.budget.on_output = [&](const std::string& text) { outputs->write(text); };
  }

  const check::Verdict verdict = search_and_save(settings);
  if (outputs && verdict.refusal.empty()) outputs->commit();
  if (json) json->write(to_json(verdict));
  fmt::print(stderr, "{}", to_text(verdict));
  return static_cast<int>(outcome_of(verdict));
}

}  // namespace hopsim
