#include <fmt/core.h>

#include <limits>

#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "compare/compare_permutations.hpp"
#include "compare/compare_plan.hpp"
#include "compare/comparison.hpp"
#include "compare/html_compare.hpp"
#include "platform/mapping.hpp"
#include "platform/quantity.hpp"
#include "study/progress_bar.hpp"
#include "study/value_list.hpp"

namespace hopsim::collectives {
namespace {

constexpr std::uint64_t any_count = std::numeric_limits<std::uint64_t>::max();

struct CompareSettings {
  PlatformLists machines;
  Question question;
  Arguments names;
  std::optional<std::string> root, destinations, permutation, csv, json, report;
  std::uint64_t seed = 1;
};

std::vector<std::uint64_t> parse_sizes(const std::string& list) {
  std::vector<std::uint64_t> sizes;
  for (const std::string& size : expand_list(list)) sizes.push_back(parse_message_size(size));
  return sizes;
}

void add_argument_options(Options& options, CompareSettings& settings) {
  Question& question = settings.question;
  options.add("--size", "LIST", "Bytes in a block, such as 1024 or 1KiB..1MiBx4 (default 64,4KiB,256KiB)",
              [&](const std::string& text) { question.sizes = parse_sizes(text); });
  options.add("--root", "HOST", "The root, by name or number (default 0)", settings.root);
  options.add("--segment", "SIZE", "Bytes in each message of a pipeline (default 4KiB)",
              [&](const std::string& text) { question.segment = parse_message_size(text); });
  options.add("--to", "LIST", "The destinations of a multicast (default: every second host)",
              settings.destinations);
  options.add("--distance", "N", "How far a shift goes (default 1)",
              [&](const std::string& text) { question.distance = parse_count(text, 0, any_count); });
  options.add("--permutation", "NAME|LIST",
              "reverse (the default), bit-reversal, transpose, shuffle, random or hosts",
              settings.permutation);
  options.add("--seed", "N", "Seed of a random permutation (default 1)",
              [&](const std::string& text) { settings.seed = parse_count(text, 0, any_count); });
}

bool parse(const Arguments& arguments, CompareSettings& settings) {
  Options options("compare", "Simulates collectives and puts their times beside their formulas.");
  add_platform_lists(options, settings.machines);
  add_argument_options(options, settings);
  options.add_flag("--all", "Also the algorithms that do not suit the platform", settings.question.all);
  options.add_flag("--steps", "Show who sends what to whom in each step", settings.question.steps);
  add_table_options(options, settings.csv, settings.json);
  options.add("--report", "FILE.html", "Write charts, and pictures of the steps", settings.report);
  options.add_operands("OPERATION[:ALGORITHM]",
                       "oab, aab, aas (the default three), oas, aog, reduce, allreduce, reduce-scatter,\n"
                       "scan, exscan, barrier, multicast, shift or permutation",
                       settings.names);
  if (!options.parse(arguments)) return false;
  for (const std::string& name : settings.names) {
    if (name.find(':') == std::string::npos)
      settings.question.operations.push_back(find_operation(name));
    else
      settings.question.algorithms.push_back(find_algorithm(name));
  }
  return true;
}

std::vector<Rank> parse_hosts(const std::string& list, const Platform& platform) {
  std::vector<Rank> hosts;
  for (const std::string& host : expand_list(list))
    hosts.push_back(static_cast<Rank>(parse_host(host, platform)));
  return hosts;
}

std::vector<Rank> parse_permutation(const CompareSettings& settings, const Platform& platform) {
  const std::string& text = *settings.permutation;
  if (text.find_first_of(",.") != std::string::npos) return parse_hosts(text, platform);
  return named_permutation(text, static_cast<Rank>(platform.hosts()), settings.seed);
}

// Hosts have names only on a platform.
Question question_for(const CompareSettings& settings, const Platform& platform) {
  Question question = settings.question;
  if (settings.root)
    question.root =
        refusing_as("--root", [&] { return static_cast<Rank>(parse_host(*settings.root, platform)); });
  if (settings.destinations)
    question.destinations =
        refusing_as("--to", [&] { return parse_hosts(*settings.destinations, platform); });
  if (settings.permutation)
    question.permutation =
        refusing_as("--permutation", [&] { return parse_permutation(settings, platform); });
  return question;
}

// Refuses before any work if the question does not fit one of the platforms.
std::size_t count_points(const CompareSettings& settings, const PlatformChoices& machines) {
  std::size_t points = 0;
  for (const PlatformChoice& choice : machines.choices) {
    const Platform platform = choice.load();
    const Question question = question_for(settings, platform);
    points += ComparisonPlan(platform, question).points();
    if (points > most_points) throw Refusal(fmt::format("a comparison has at most {} points", most_points));
  }
  return points;
}

Comparisons compare_all(const CompareSettings& settings) {
  const PlatformChoices machines = cross_platforms(settings.machines);
  const bool several_files = machines.choices.front().platform != machines.choices.back().platform;
  Comparisons comparisons{machines.columns};
  if (several_files) comparisons.columns.insert(comparisons.columns.begin(), "platform");
  ProgressBar bar(count_points(settings, machines));
  std::size_t done = 0;
  for (const PlatformChoice& choice : machines.choices) {
    const Platform platform = choice.load();
    Values values = choice.values;
    if (several_files) values.insert(values.begin(), platform.name);
    comparisons.variants.push_back(
        {compare(platform, question_for(settings, platform), [&] { bar.show(++done, 0); }), values});
  }
  return comparisons;
}

// Points that were not simulated are a trouble only if none was.
Outcome first_trouble(const Comparisons& comparisons) {
  Outcome outcome = Outcome::refused;
  for (const std::vector<Row>& rows : rows_by_operation(comparisons))
    for (const Row& row : rows) {
      if (row.point.outcome == Outcome::refused) continue;
      outcome = row.point.outcome;
      if (outcome != Outcome::finished) return outcome;
    }
  return outcome;
}

int compare_and_report(const Arguments& arguments) {
  CompareSettings settings;
  if (!parse(arguments, settings)) return 0;
  const ResultFiles files(settings.csv, settings.json, settings.report);
  const Comparisons comparisons = compare_all(settings);
  const Outcome outcome = first_trouble(comparisons);
  if (outcome == Outcome::refused) {
    const Series& first = comparisons.variants.front().comparison.series.front();
    throw Refusal(
        fmt::format("{}:{} {}", name_of(first.operation), first.algorithm, first.points.front().reason));
  }
  if (files.csv) files.csv->write(to_csv(comparisons));
  if (files.json) files.json->write(to_json(comparisons));
  if (files.report)
    files.report->write(
        to_html(comparisons, [&](const Platform& platform) { return question_for(settings, platform); }));
  fmt::print(files.free_stream(), "{}", to_text(comparisons));
  return static_cast<int>(outcome);
}

}  // namespace
}  // namespace hopsim::collectives

int hopsim::compare_command(const Arguments& arguments) { return collectives::compare_and_report(arguments); }
