#include "run/scenario.hpp"

#include <algorithm>

#include "platform/file_claims.hpp"
#include "platform/mapping.hpp"
#include "platform/quantity.hpp"
#include "platform/topologies.hpp"
#include "run/bundled_files.hpp"
#include "run/run_options.hpp"

namespace hopsim {
namespace {

namespace fs = std::filesystem;
using Kind = Entry::Kind;

// The path has a '/' even in the current folder, so that it is never taken for a bundled name.
std::string path_beside(const fs::path& scenario, const Entry& entry) {
  return (scenario.has_parent_path() ? scenario.parent_path() : ".") / entry.scalar();
}

std::string file_beside(const fs::path& scenario, const Entry& entry) {
  std::string path = path_beside(scenario, entry);
  if (!is_file(path)) entry.refuse("there is no file " + path);
  return path;
}

std::string read_program(const fs::path& scenario, const Entry& entry) {
  const bool is_path = entry.scalar().find_first_of("./") != std::string::npos && !find_model(entry.text);
  if (entry.text.find('{') != std::string::npos)  // a sweep fills it in
    return is_path ? path_beside(scenario, entry) : entry.text;
  return is_path || is_file(path_beside(scenario, entry)) ? file_beside(scenario, entry)
                                                          : lower_case(entry.text);
}

std::vector<std::string> read_arguments(const Entry& entry) {
  const Names words = split(entry.text, " \t\n");
  std::vector<std::string> arguments(words.begin(), words.end());
  for (const Entry& item : entry.items) {
    if (entry.kind != Kind::list || item.kind != Kind::text)
      entry.refuse("expected words or a list of them; put quotes around one that has ':', '{' or '['");
    arguments.push_back(item.text);
  }
  return arguments;
}

Launch read_launch(const fs::path& scenario, const Entry& keys) {
  const Entry& program = keys.require("program", "matmul");
  Launch launch{.program = read_program(scenario, program), .place = program.place};
  if (const Entry* entry = keys.find("arguments")) launch.arguments = read_arguments(*entry);
  if (const Entry* entry = keys.find("tasks")) launch.tasks = entry->parse(parse_count, 1, most_hosts);
  if (const Entry* entry = keys.find("host")) launch.start.host = *entry;
  if (const Entry* entry = keys.find("at")) {
    launch.start.at = entry->parse(parse_duration);
    if (launch.start.at >= end_of_time.since_start) entry->refuse("no run can last over 100 days");
  }
  return launch;
}

std::vector<Launch> read_launches(const fs::path& scenario, const Entry& keys) {
  const Entry* programs = keys.find("programs");
  if (programs == nullptr) return {read_launch(scenario, keys)};
  const Names own_keys{"program", "arguments", "tasks", "host", "at"};
  for (const std::string_view key : own_keys)
    if (const Entry* stray = keys.find(key)) stray->refuse("goes in an item of 'programs'");
  std::vector<Launch> launches;
  for (const Entry& item : programs->list()) {
    if (item.kind == Kind::map) item.allow_keys(own_keys);
    launches.push_back(item.kind == Kind::map
                           ? read_launch(scenario, item)
                           : Launch{.program = read_program(scenario, item), .place = item.place});
  }
  if (launches.empty()) programs->refuse("needs at least one program");
  return launches;
}

void add_settings(const Entry& set, std::vector<Entry>& settings) {
  if (set.kind == Kind::map) settings.push_back(set);
  if (set.kind == Kind::text) settings.push_back(parse_setting(set.text, set.place));
  if (set.kind == Kind::list)
    for (const Entry& item : set.items) add_settings(item, settings);
}

void read_platform_keys(const Entry& keys, Scenario& scenario) {
  if (const Entry* platform = keys.find("platform")) scenario.file.platform = *platform;
  if (const Entry* set = keys.find("set")) add_settings(*set, scenario.file.settings);
  if (const Entry* hosts = keys.find("hosts")) {
    hosts->parse(parse_count, 1, most_hosts);
    scenario.file.settings.push_back({.kind = Kind::map, .items = {*hosts}});
  }
}

// A file that is to be written need not exist.
void read_option(const RunOption& option, const Entry& entry, Scenario& scenario) {
  const auto beside = option.name == "stdout" ? path_beside : file_beside;
  const std::string text =
      option.names_a_file(entry.scalar()) ? beside(scenario.file.path, entry) : entry.text;
  entry.parse([&](const std::string&) { option.take(scenario, text); });
}

// The rest of a run's options are read with the platform or with a program.
void read_options(const Entry& keys, Scenario& scenario) {
  const Names elsewhere{"platform", "hosts", "set", "tasks"};
  for (const RunOption& option : run_options())
    if (const Entry* entry = keys.find(option.name); entry && std::ranges::count(elsewhere, option.name) == 0)
      read_option(option, *entry, scenario);
}

Names scenario_keys() {
  Names keys{"program", "programs", "arguments", "host", "at", "sweep"};
  for (const RunOption& option : run_options()) keys.push_back(option.name);
  return keys;
}

}  // namespace

bool is_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable) && !fs::is_directory(path, unreadable);
}

bool Scenario::is_csp() const { return lower_case(program).ends_with(".occ"); }

std::vector<Launch> Scenario::launches() const {
  std::vector<Launch> all = more_programs;
  all.insert(all.begin(), {program, arguments, tasks, start, program_place});
  return all;
}

void Scenario::set_launches(std::vector<Launch> all) {
  const Launch& first = all.front();
  std::tie(program, arguments, tasks, start, program_place) =
      std::tie(first.program, first.arguments, first.tasks, first.start, first.place);
  more_programs.assign(all.begin() + 1, all.end());
}

Draft Scenario::platform_draft() const {
  if (platform || !file.platform) return load_draft(platform.value_or("default"));
  if (file.platform->kind == Kind::map) return {file.path, *file.platform};
  return file.platform->parse(load_draft, file.path.parent_path());
}

Platform Scenario::load_platform() const {
  Draft draft = platform_draft();
  for (const Entry& settings : file.settings) draft.change(settings);
  draft.change(changes);
  draft.hostfile = hostfile;
  return draft.finish();
}

// A file that the platform names is claimed when it is read.
void Scenario::claim_inputs() const {
  std::vector<std::string> words = arguments;
  for (const Launch& more : more_programs) {
    words.push_back(more.program);
    words.insert(words.end(), more.arguments.begin(), more.arguments.end());
  }
  std::vector<std::string> names = file_names_in(words);
  names.insert(names.end(),
               {program, platform.value_or(""), hostfile.value_or(""), stdin_file.value_or("/dev/stdin")});
  if (map && Mapping::names_a_file(*map)) names.push_back(*map);
  for (const std::string& name : names) claim_file(name, FileUse::input);
}

Scenario read_scenario(const fs::path& path) {
  const Entry keys = parse_yaml(read_file(path), path);
  if (const Entry* topology = keys.find("topology"))
    topology->refuse(keys.find("program") ? "in a scenario, a platform's keys go under 'platform:'"
                                          : "this is a platform, not a scenario; use 'hopsim run -p " +
                                                path.string() + " PROGRAM'");
  keys.allow_keys(scenario_keys());
  Scenario scenario{.file = {path}};
  scenario.set_launches(read_launches(path, keys));
  read_platform_keys(keys, scenario);
  read_options(keys, scenario);
  if (const Entry* sweep = keys.find("sweep")) scenario.file.sweep = *sweep;
  return scenario;
}

}  // namespace hopsim
