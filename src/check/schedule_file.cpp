#include "check/schedule_file.hpp"

#include <fmt/core.h>

#include "output/json.hpp"
#include "output/output_file.hpp"
#include "platform/text.hpp"
#include "run/run_options.hpp"
#include "study/digest.hpp"

namespace hopsim::check {
namespace {

namespace fs = std::filesystem;

constexpr int schedule_format = 1;

// Writing.

std::string found_from_anywhere(const std::string& name) {
  return is_file(name) ? fs::absolute(name).lexically_normal().string() : name;
}

Json options_of(const Invocation& invocation) {
  Json options = Json::object();
  for (const RunOption& option : run_options())
    for (const std::string& text : option.texts(invocation.given))
      if (option.is_repeatable)
        options[option.name].push_back(text);
      else
        options[option.name] = option.names_a_file(text) ? found_from_anywhere(text) : text;
  if (!invocation.variables.empty()) options["var"] = invocation.variables;
  return options;
}

std::string schedule_text(const Invocation& invocation, const Departures& departures) {
  Json json{
      {"format", schedule_format}, {"command", invocation.command}, {"options", options_of(invocation)}};
  json["command"][0] = found_from_anywhere(invocation.command.front());
  json["folder"] = fs::current_path().string();
  json["decisions"] = Json::array();
  for (const auto& [step, task, option] : departures)
    json["decisions"].push_back({{"step", step}, {"task", task}, {"option", option}});
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string save_under_its_digest(const std::string& text, const fs::path& stem, const char* extension) {
  std::string name = fmt::format("{}-{:012x}.{}", stem.string(), digest_of(text) >> 16, extension);
  std::error_code reported_below;
  fs::create_directories(stem.parent_path(), reported_below);
  if (!is_file(name) || fs::file_size(name) != text.size()) OutputFile(name).write(text);
  return name;
}

// Reading.

void fill_in(std::vector<std::string>& list, const Json& object, const char* key) {
  if (list.empty() && object.contains(key)) object[key].get_to(list);
}

void take_options(const Json& options, Invocation& invocation) {
  for (const RunOption& option : run_options()) {
    if (!options.contains(option.name) || !option.texts(invocation.given).empty()) continue;
    const Json& value = options[option.name];
    for (const Json& text : option.is_repeatable ? value : Json::array({value}))
      option.take(invocation.given, text.get<std::string>());
  }
  fill_in(invocation.variables, options, "var");
}

Departures departures_in(const Json& decisions) {
  Departures departures;
  for (const Json& each : decisions.get_ref<const Json::array_t&>()) {
    const Decision decision{each.at("step"), each.at("task"), each.at("option")};
    if (each["step"] != decision.step || each["task"] != decision.task || each["option"] != decision.option)
      throw Refusal("a decision has a number that is out of range");
    if (!departures.empty() && decision.step <= departures.back().step)
      throw Refusal("the decisions are not in the order of their steps");
    departures.push_back(decision);
  }
  return departures;
}

// Copying a value recurses, and adding a key looks at all the others.
void refuse_huge_json(const std::string& text) {
  constexpr int deepest = 32, most_keys = 100;
  std::array<int, deepest + 2> keys{};
  const auto keep_nothing = [&](int depth, Json::parse_event_t event, const Json& /*value*/) {
    if (depth > deepest) throw Refusal(fmt::format("nested more than {} levels deep", deepest));
    if (event == Json::parse_event_t::object_start) keys[depth + 1] = 0;
    if (event == Json::parse_event_t::key && ++keys[depth] > most_keys)
      throw Refusal(fmt::format("more than {} keys", most_keys));
    return false;
  };
  std::ignore = Json::parse(text, keep_nothing);
}

Departures parse_schedule(const std::string& text, Invocation& invocation) try {
  refuse_huge_json(text);
  const Json json = Json::parse(text);
  if (const int format = json.at("format"); format != schedule_format)
    throw Refusal(fmt::format("it has format {}, and this hopsim reads format {}; run `hopsim check` again",
                              format, schedule_format));
  Departures departures = departures_in(json.at("decisions"));
  take_options(json.at("options"), invocation);
  fill_in(invocation.command, json, "command");
  if (json.contains("folder")) invocation.folder = json["folder"].get<std::string>();
  if (invocation.command.empty()) throw Refusal("it names no program");
  return departures;
} catch (const Json::exception& error) {
  const std::string_view cause = error.what();
  throw Refusal(fmt::format("not a schedule from `hopsim check`:{}", cause.substr(cause.find(']') + 1)));
}

}  // namespace

void save_schedules(Verdict& verdict, Invocation invocation, const fs::path& folder) {
  const fs::path stem = folder / fs::path(invocation.command.front()).stem();
  invocation.given.stdin_file = verdict.scenario.stdin_file;
  if (!invocation.given.stdin_file)
    invocation.given.stdin_file =
        verdict.input.empty() ? "/dev/null" : save_under_its_digest(verdict.input, stem, "input");
  const auto save = [&](const Departures& departures) {
    return save_under_its_digest(schedule_text(invocation, departures), stem, "schedule");
  };
  if (verdict.unended) verdict.unended->schedule_file = save(verdict.unended->departures);
  for (Discovery& finding : verdict.findings) {
    finding.schedule_file = save(finding.departures);
    if (finding.kind == "race") finding.baseline_file = save(verdict.baseline);
  }
}

Departures read_schedule(const std::string& file, Invocation& invocation) {
  const std::string text = read_file(file);
  try {
    return parse_schedule(text, invocation);
  } catch (const Refusal& refusal) {
    throw Refusal(fmt::format("{}: {}", file, refusal.what()));
  }
}

}  // namespace hopsim::check
