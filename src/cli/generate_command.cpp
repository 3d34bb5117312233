#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "generate/ranking.hpp"
#include "generate/trials.hpp"
#include "platform/quantity.hpp"
#include "run/run_options.hpp"
#include "study/process_pool.hpp"

namespace hopsim {
namespace {

struct GenerateSettings {
  generate::Request request{.jobs = usable_cores()};
  Scenario given;
  Arguments files;
  std::optional<std::string> csv, json;
  bool simulate = false;
};

bool parse(const Arguments& arguments, GenerateSettings& settings) {
  generate::Request& request = settings.request;
  Options options("generate",
                  "Writes the MPI programs that compute a specification's outputs from C functions.\n"
                  "With --simulate it ranks them by time, for the input values that follow --.");
  options.add("-n,--ranks", "N", "The most ranks to use (default: 1, or with --simulate one for each host)",
              [&](const std::string& text) { request.ranks = parse_count(text, 1, generate::most_ranks); });
  options.add("-o,--out", "DIR", "The folder for the programs", request.folder);
  options.add("--limit", "N", "Search if there are more variants than this (default 100)",
              [&](const std::string& text) { request.limit = parse_count(text, 1, 1000); });
  options.add("--budget", "N", "The estimates that a search may make (default: at most 100000)",
              [&](const std::string& text) { request.budget = parse_count(text, 1, 1'000'000'000); });
  options.add_flag("--simulate", "Run the variants and rank them", settings.simulate);
  add_platform_options(options, settings.given);
  add_simulation_options(options, settings.given);
  add_run_options(options, settings.given, {"seed", "timeout"});
  add_jobs_option(options, "Variants", [&](std::size_t jobs) { request.jobs = jobs; });
  add_table_options(options, settings.csv, settings.json);
  options.add_operands("SPEC.json", "The specification", settings.files);

  const auto end = std::ranges::find(arguments, "--");
  if (end != arguments.end()) settings.given.arguments.assign(end + 1, arguments.end());
  return options.parse({arguments.begin(), end});
}

void refuse_what_needs_a_simulation(const Scenario& given) {
  for (const RunOption& option : run_options())
    if (!option.texts(given).empty())
      throw Refusal(fmt::format("--{} has no use without --simulate", option.name));
  if (!given.arguments.empty()) throw Refusal("input values have no use without --simulate");
}

generate::Request request_of(const GenerateSettings& settings) {
  const Scenario& given = settings.given;
  if (settings.files.size() != 1)
    throw Refusal("one specification is needed, and input values go after --; see `hopsim generate --help`");
  if (!settings.simulate && !settings.request.folder) throw Refusal("--out DIR is needed, or --simulate");
  if (!settings.simulate) refuse_what_needs_a_simulation(given);
  given.claim_inputs();
  generate::Request request = settings.request;
  request.specification = settings.files.front();
  if (settings.simulate) request.simulation = given;
  return request;
}

}  // namespace

int generate_command(const Arguments& arguments) try {
  GenerateSettings settings;
  if (!parse(arguments, settings)) return 0;
  std::optional<ResultFiles> files;
  const generate::Generation generation =
      generate_variants(request_of(settings), [&] { files.emplace(settings.csv, settings.json); });

  const Table table = to_table(generation);
  if (files->csv) files->csv->write(to_csv(table));
  if (files->json) files->json->write(to_json(table));
  fmt::print(files->free_stream(), "{}{}", to_text(table), best_text(generation));
  std::fflush(stdout);
  for (const Arguments& texts : {generation.notes, troubles(generation)})
    for (const std::string& text : texts) fmt::print(stderr, "hopsim: {}\n", text);
  return static_cast<int>(outcome_of(generation));
} catch (const generate::Trouble& trouble) {
  fmt::print(stderr, "hopsim: {}\n", trouble.what());
  return static_cast<int>(trouble.outcome);
}

}  // namespace hopsim
