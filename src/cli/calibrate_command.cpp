#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "calibrate/calibration.hpp"
#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "platform/quantity.hpp"
#include "platform/text.hpp"

namespace hopsim {
namespace {

constexpr const char* speed_option = "--speed-of";

struct CalibrateSettings {
  Scenario given;
  ReadingHints hints;
  Arguments files;
  std::optional<Arguments> command;
  double tolerance = 0.05;
  bool round_trip = false, one_way = false;
};

TimingColumns parse_columns(const std::string& text) {
  const Names numbers = split(text, ", ");
  if (numbers.size() != 2 || numbers[0] == numbers[1])
    throw Refusal("expected the numbers of the size's and the time's column, such as 1,3");
  return {parse_count(numbers[0], 1, 1000000) - 1, parse_count(numbers[1], 1, 1000000) - 1};
}

void take_size_unit(const std::string& text, ReadingHints& hints) {
  if (text.find_first_of("0123456789") == std::string::npos)
    hints.size_unit = text;
  else
    hints.item_bytes = parse_message_size(text);
  if (hints.item_bytes == 0) throw Refusal("must be more than 0");
}

void add_hints(Options& options, ReadingHints& hints) {
  static constexpr std::array<std::string_view, 2> marks{"point", "comma"}, kilos{"1000", "1024"};
  options.add("--columns", "SIZE,TIME", "The numbers of the two columns, from 1",
              [&](const std::string& text) { hints.columns = parse_columns(text); });
  options.add("--time-unit", "UNIT", "Of times that have none: s, ms, us or ns", hints.time_unit);
  options.add("--size-unit", "UNIT",
              "Of sizes that have none: B (the default), KiB, or an item's size such as 8B",
              [&](const std::string& text) { take_size_unit(text, hints); });
  options.add("--kilo", "1000|1024", "What the K of 4K or 4 KB means",
              [&](const std::string& text) { hints.kilo = parse_choice(text, kilos) == 0 ? 1000 : 1024; });
  options.add(
      "--decimal", "point|comma", "The decimal mark, where 1,234 could be either",
      [&](const std::string& text) { hints.decimal_mark = parse_choice(text, marks) == 0 ? '.' : ','; });
}

bool parse(const Arguments& arguments, CalibrateSettings& settings) {
  Options options("calibrate", "Fits a platform to ping-pong measurements, and prints it.");
  add_platform_options(options, settings.given);
  add_hints(options, settings.hints);
  options.add_flag("--round-trip", "The times are there and back", settings.round_trip);
  options.add_flag("--one-way", "The times are of one message", settings.one_way);
  options.add("--tolerance", "PERCENT", "Add no range once every size is within this (default 5)",
              [&](std::string_view text) {
                text.remove_suffix(text.ends_with('%') ? 1 : 0);
                settings.tolerance = static_cast<double>(parse_count(text, 0, 1000)) / 100;
              });
  options.add(speed_option, "PROGRAM [ARG...]", "Find this machine's speed for a program; options end here",
              [](const std::string&) { throw Refusal("write a blank before PROGRAM"); });
  options.add_operands("FILE", "osu_latency or NetPIPE output, or a table of sizes and times",
                       settings.files);

  const auto end = std::ranges::find(arguments, speed_option);
  if (end != arguments.end()) settings.command.emplace(end + 1, arguments.end());
  return options.parse({arguments.begin(), end});
}

void check(const CalibrateSettings& settings) {
  if (settings.files.size() > 1) throw Refusal("only one file can be fitted at a time");
  if (settings.files.empty() && !settings.command)
    throw Refusal("a file of measurements is needed, or --speed-of PROGRAM; see `hopsim calibrate --help`");
  if (settings.command && settings.command->empty()) throw Refusal("--speed-of needs a program");
  if (settings.round_trip && settings.one_way) throw Refusal("--round-trip and --one-way exclude each other");
}

Platform base_platform(const Scenario& given) {
  if (given.platform) return given.load_platform();
  return parse_platform("{topology: full, hosts: 16, ts: 0, tw: 0}", given.changes);
}

}  // namespace

int calibrate_command(const Arguments& arguments) {
  CalibrateSettings settings;
  if (!parse(arguments, settings)) return 0;
  check(settings);
  if (settings.round_trip || settings.one_way) settings.hints.round_trip = settings.round_trip;

  Calibration calibration{base_platform(settings.given)};
  for (const std::string& file : settings.files)
    calibration.fit_network(file, settings.hints, settings.tolerance);
  if (settings.command) calibration.measure_speed(combine(*settings.command, settings.given));
  fmt::print("{}", to_yaml(calibration));
  return 0;
}

}  // namespace hopsim
