#include "run/run_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "machine/machine.hpp"
#include "platform/mapping.hpp"
#include "platform/names.hpp"
#include "platform/quantity.hpp"
#include "platform/topologies.hpp"

namespace hopsim {
namespace {

using Texts = RunOption::Texts;

std::uint64_t parse_one_count(const std::string& text, std::uint64_t least, std::uint64_t most) {
  if (text.find(',') != std::string::npos || text.find("..") != std::string::npos)
    throw Refusal(fmt::format("{} is not one whole number from {} to {}; for a list, use `hopsim sweep`",
                              in_quotes(text), least, most));
  return parse_count(text, least, most);
}

std::string option_text(const auto& value) { return fmt::format("{}", value); }
std::string option_text(Duration time) { return fmt::format("{} ps", time.ps); }
std::string option_text(ComputeMode mode) {
  return std::string(compute_mode_names[static_cast<std::size_t>(mode)]);
}

Texts texts_of(const auto& value) { return value ? Texts{option_text(*value)} : Texts{}; }

template <auto member>
Texts member_texts(const Scenario& scenario) {
  return texts_of(scenario.*member);
}

template <auto member>
void take_as_it_is(Scenario& scenario, const std::string& text) {
  scenario.*member = text;
}

std::vector<RunOption> make_run_options() {
  using Text = const std::string&;
  return {
      {"platform", 'p', "FILE|NAME", "The machine: a YAML, DOT or SimGrid XML file, or a bundled platform",
       false, take_as_it_is<&Scenario::platform>, member_texts<&Scenario::platform>},
      {"hosts", 0, "N", "Resize the platform", false,
       [](Scenario& run, Text text) { run.changes.hosts = parse_one_count(text, 1, most_hosts); },
       [](const Scenario& run) { return texts_of(run.changes.hosts); }},
      {"set", 0, "KEY=VALUE", "Override a key of the platform", true,
       [](Scenario& run, Text text) { run.changes.settings.push_back(text); },
       [](const Scenario& run) { return run.changes.settings; }},
      {"hostfile", 0, "FILE", "A PVM hostfile, which names, picks and scales the hosts", false,
       take_as_it_is<&Scenario::hostfile>, member_texts<&Scenario::hostfile>},
      {"tasks", 'n', "N", "Copies of PROGRAM to launch (default: 1, or for MPI one for each host)", false,
       [](Scenario& run, Text text) { run.tasks = parse_one_count(text, 1, Machine::most_live_tasks); },
       member_texts<&Scenario::tasks>},
      {"map", 0, "MAP", "Which host each task gets: default, grid, random or a file of hosts", false,
       take_as_it_is<&Scenario::map>, member_texts<&Scenario::map>},
      {"seed", 0, "N", "Seed of all randomness (default 1)", false,
       [](Scenario& run, Text text) {
         run.seed = parse_one_count(text, 0, std::numeric_limits<std::uint64_t>::max());
       },
       member_texts<&Scenario::seed>},
      {"compute", 0, "MODE", "counted (the default), measured or declared", false,
       [](Scenario& run, Text text) {
         run.compute = static_cast<ComputeMode>(parse_choice(text, compute_mode_names));
       },
       member_texts<&Scenario::compute>},
      {"until", 0, "TIME", "Stop at this simulated time, such as 2ms", false,
       [](Scenario& run, Text text) { run.until = parse_duration(text); }, member_texts<&Scenario::until>},
      {"timeout", 0, "SECONDS", "Stop a run after this much real time", false,
       [](Scenario& run, Text text) { run.timeout = parse_seconds(text); }, member_texts<&Scenario::timeout>},
      {"stdin", 0, "FILE", "The first task's standard input", false, take_as_it_is<&Scenario::stdin_file>,
       member_texts<&Scenario::stdin_file>},
      {"stdout", 0, "FILE", "The program's standard output", false, take_as_it_is<&Scenario::stdout_file>,
       member_texts<&Scenario::stdout_file>}};
}

}  // namespace

bool RunOption::names_a_file(const std::string& text) const {
  return value == "MAP" ? Mapping::names_a_file(text) : value.starts_with("FILE");
}

std::span<const RunOption> run_options() {
  static const std::vector<RunOption> options = make_run_options();
  return options;
}

const RunOption& run_option(std::string_view name) {
  const auto found = std::ranges::find(run_options(), name, &RunOption::name);
  if (found == run_options().end()) throw std::logic_error(fmt::format("a run has no option {}", name));
  return *found;
}

void override_options(Scenario& scenario, const Scenario& given) {
  for (const RunOption& option : run_options())
    for (const std::string& text : option.texts(given)) option.take(scenario, text);
}

}  // namespace hopsim
