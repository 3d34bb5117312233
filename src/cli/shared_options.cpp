#include "cli/shared_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/source_cache.hpp"
#include "platform/quantity.hpp"
#include "run/run_options.hpp"
#include "run/run_program.hpp"

namespace hopsim {
namespace {

// As in `hopsim run main.c util.c`. The build is kept for the run.
void explain_second_source(const Scenario& scenario) {
  const auto source =
      std::ranges::find_if(scenario.arguments, [](const auto& word) { return is_source(word); });
  if (source == scenario.arguments.end() || !is_source(scenario.program)) return;
  const std::filesystem::path file = program_file(scenario);
  try {
    build_cached(file);
  } catch (const Refusal& refusal) {
    throw Refusal(
        fmt::format("{0}\nhopsim: {1} was taken as an argument of the program. Build several files "
                    "first, as in `hopsim cc {2} {1} -o program`",
                    refusal.what(), *source, scenario.program));
  }
}

}  // namespace

void add_run_options(Options& options, Scenario& given, const Names& names) {
  for (const std::string_view name : names) {
    const RunOption& option = run_option(name);
    const std::string spellings =
        (option.letter != 0 ? fmt::format("-{},--", option.letter) : "--") + option.name;
    const auto take = [&](const std::string& text) { option.take(given, text); };
    if (option.is_repeatable)
      options.add_repeatable(spellings, option.value, option.help, take);
    else
      options.add(spellings, option.value, option.help, take);
  }
}

void add_platform_options(Options& options, Scenario& given) {
  add_run_options(options, given, {"platform", "hosts", "set"});
}

void add_platform_lists(Options& options, PlatformLists& machines) {
  options.add_repeatable("-p,--platform", "FILE|NAME", "A machine; repeat it or give a list",
                         machines.platforms);
  options.add("--hosts", "LIST", "Sizes of the platform, such as 1,2,4 or 1..10 or 1..1024x2",
              machines.hosts);
  options.add_repeatable("--set", "KEY=LIST", "Values for a key of the platform", machines.settings);
}

void add_simulation_options(Options& options, Scenario& given) {
  add_run_options(options, given, {"compute", "until", "hostfile", "stdin"});
}

void add_running_options(Options& options, Scenario& given) {
  add_simulation_options(options, given);
  add_run_options(options, given, {"stdout", "timeout"});
}

void add_table_options(Options& options, std::optional<std::string>& csv, std::optional<std::string>& json) {
  options.add("--csv", "FILE", "Write the table for a spreadsheet; - is standard output", csv);
  options.add("--json", "FILE", "Write the table for scripts; - is standard output", json);
}

void add_jobs_option(Options& options, const std::string& runs,
                     const std::function<void(std::size_t)>& take) {
  constexpr std::uint64_t most_jobs = 4096;
  options.add("-j,--jobs", "N", runs + " to run at once (default: one for each core)",
              [take](const std::string& text) { take(parse_count(text, 1, most_jobs)); });
}

Scenario combine(const Arguments& command, const Scenario& given) {
  given.claim_inputs();  // first, since a refusal is written to the result files too
  Scenario{.arguments = command}.claim_inputs();
  Scenario scenario = scenario_for(command.front(), {command.begin() + 1, command.end()});
  override_options(scenario, given);
  scenario.machines = given.machines;
  std::ranges::copy(given.more_programs, back_inserter(scenario.more_programs));
  scenario.claim_inputs();
  explain_second_source(scenario);
  return scenario;
}

ResultFiles::ResultFiles(const std::optional<std::string>& csv_name,
                         const std::optional<std::string>& json_name,
                         const std::optional<std::string>& report_name)
    : csv(csv_name), json(json_name), report(report_name) {
  if ((csv_name == "-") + (json_name == "-") + (report_name == "-") > 1)
    throw Refusal("two outputs cannot both go to standard output");
}

std::FILE* ResultFiles::free_stream() const {
  const auto takes_it = [](const std::optional<OutputFile>& file) {
    return file && file->is_standard_output();
  };
  return takes_it(csv) || takes_it(json) || takes_it(report) ? stderr : stdout;
}

}  // namespace hopsim
