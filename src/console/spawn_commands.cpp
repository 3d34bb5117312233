// Starting jobs, and what they are started with.
#include <fmt/format.h>

#include <cstdlib>

#include "console/commands.hpp"
#include "platform/quantity.hpp"
#include "platform/text.hpp"
#include "pvm/spawn.hpp"
#include "pvmtev.h"
#include "run/bundled_files.hpp"

namespace hopsim::console {
namespace {

struct SpawnOptions {
  std::size_t count = 1;
  int flags = PvmNoSpawnParent;
  std::string where, directory;
  std::optional<std::string> output, trace;  // a file, or "" for the console
  bool appends = false;

  // Without its '-'.
  void read(const VirtualMachine& vm, std::string_view option) {
    if (option.empty()) throw Refusal("spawn has no option '-'; see `help spawn`");
    if (option[0] == '>') {
      appends = option.starts_with(">>");
      output = option.substr(appends ? 2 : 1);
    } else if (option[0] == '@') {
      trace = option.substr(1);
    } else if (option == "?") {
      flags |= PvmTaskDebug;
    } else if (option.find_first_not_of("0123456789") == std::string_view::npos) {
      count = parse_count(option, 1, Machine::most_live_tasks);
    } else {
      read_place(vm, option.substr(option.starts_with("-host=") ? 6 : 0));
    }
  }

  void read_place(const VirtualMachine& vm, std::string_view place) {
    const std::size_t colon = std::min(place.find(':'), place.size());
    directory = place.substr(std::min(colon + 1, place.size()));
    std::error_code unreadable;
    if (!directory.empty() &&
        !std::filesystem::is_directory(vm.hosts.expand(directory, vm.hosts.master()), unreadable))
      throw Refusal(fmt::format("{} is no folder", in_quotes(directory)));
    if (colon == 0) return;
    where = place.substr(0, colon);
    flags &= ~(PvmTaskHost | PvmTaskArch);
    flags |= vm.hosts.find(vm.hosts.master(), where) ? PvmTaskHost : PvmTaskArch;
  }
};

std::optional<Destination> destination(Console& console, const std::optional<std::string>& file,
                                       bool appends) {
  if (!file) return std::nullopt;
  return file->empty() ? Destination(console.vm.launcher.terminal()) : Destination(*file, appends);
}

Program* find_program(Launcher& launcher, const std::string& name) {
  if (Program* program = launcher.find_afresh(name)) return program;
  const auto model = find_model(name);
  return model ? launcher.find_afresh(*model) : nullptr;
}

// A tid or an error for each task. `failure` says why a program could not be loaded.
std::vector<int> start(VirtualMachine& vm, pvm::SpawnOrder order, const SpawnOptions& options,
                       std::string& failure) {
  std::vector<HostId> hosts =
      vm.placement.place(vm.hosts.master(), options.flags, options.where, options.count);
  if (hosts.empty()) return {PvmNoHost};
  const std::size_t unanswered = std::erase_if(hosts, [&](HostId host) { return vm.daemons.silent(host); });
  const auto find = [&](const std::string& name) -> Program* {
    try {
      return find_program(vm.launcher, name);
    } catch (const Refusal& refusal) {
      failure = refusal.what();
      return nullptr;
    }
  };
  pvm::Spawn spawn(vm, std::move(order), std::make_shared<pvm::Family>(pvm::Family{PvmParentNotSet}), find);
  std::vector<int> results = spawn.start_on(hosts, vm.hosts.master(), [] {});
  results.insert(results.end(), unanswered, PvmHostFail);
  return results;
}

std::string_view variable_name(std::string_view name) {
  if (name.empty() || name.find_first_of("=:") != std::string_view::npos)
    throw Refusal(fmt::format("{} is no name of a variable", in_quotes(name)));
  return name;
}

std::string value_of(const std::string& variable) {
  const char* value = std::getenv(variable.c_str());
  return value != nullptr ? value : "";
}

void change_exports(Words words, bool exported) {
  const std::string list = value_of("PVM_EXPORT");
  Names names = split(list, ":");
  for (const std::string& name : words) {
    std::erase(names, variable_name(name));
    if (exported) names.push_back(name);
  }
  setenv("PVM_EXPORT", fmt::to_string(fmt::join(names, ":")).c_str(), 1);
}

int parse_event(const std::string& word) {
  const std::string name = lower_case(word);
  if (const auto event = pvm::trace_event_named(name.substr(name.starts_with("pvm_") ? 4 : 0))) return *event;
  throw Refusal(
      fmt::format("{} is no call that can be traced; after `trace *`, `trace` lists them", in_quotes(word)));
}

void show_trace_mask(const Console& console) {
  std::vector<std::string> names;
  for (int event = TEV_FIRST; event <= TEV_MAX; ++event)
    if (TEV_MASK_CHECK(console.trace_mask, event) != 0) names.push_back(pvm::trace_event_name(event));
  std::ranges::sort(names);
  console.say("traced: {}", names.empty() ? "nothing" : fmt::to_string(fmt::join(names, " ")));
}

}  // namespace

void spawn(Console& console, Words words) {
  console.require_master();
  SpawnOptions options;
  for (; !words.empty() && words[0].starts_with('-'); words = words.subspan(1))
    options.read(console.vm, words[0].substr(1));
  if (words.empty()) throw Refusal("spawn needs a program");
  const std::vector<std::string> arguments(words.begin() + 1, words.end());
  Scenario{.program = words[0], .arguments = arguments}.claim_inputs();
  const auto job = std::make_shared<Job>(console.session, static_cast<int>(console.jobs.size()) + 1);
  job->output = destination(console, options.output, options.appends);
  job->trace = destination(console, options.trace, false);
  console.jobs.push_back(job);

  console.say("[{}]", job->number());
  std::string failure;
  const std::vector<int> results =
      start(console.vm,
            {.program = words[0],
             .arguments = arguments,
             .exported = pvm::exported_variables({}, std::getenv),
             .directory = options.directory,
             .flags = options.flags,
             .reporting = {.mask = job->trace ? console.trace_mask : "", .audience = job}},
            options, failure);
  console.say("{} successful", std::ranges::count_if(results, [](int result) { return result > 0; }));
  for (const int result : results) {
    console.say("{}", result > 0 ? pvm::tid_name(result) : pvm::error_text(result));
    if (result > 0) console.spawned.push_back(console.vm.tids.find(result));
  }
  if (!failure.empty()) throw Refusal(failure);
  if (results.front() == PvmNoFile)
    throw Refusal(fmt::format("{} is no executable, source file or bundled PVM model", in_quotes(words[0])));
  if (results.front() == PvmNoHost)
    throw Refusal(
        fmt::format("the virtual machine has no host or architecture {}", in_quotes(options.where)));
}

void set_variables(Console& console, Words words) {
  if (words.empty()) {
    for (char** variable = environ; *variable != nullptr; ++variable) console.say("{}", *variable);
    return;
  }
  const std::string text = fmt::to_string(fmt::join(words, " "));
  const std::size_t end = text.find_first_of("= ");
  const std::string name(variable_name(std::string_view(text).substr(0, end)));
  end == std::string::npos ? console.say("{}={}", name, value_of(name))
                           : void(setenv(name.c_str(), &text[end + 1], 1));
}

void export_variables(Console& console, Words words) {
  words.empty() ? console.say("PVM_EXPORT={}", value_of("PVM_EXPORT")) : change_exports(words, true);
}

void unexport_variables(Console& /*console*/, Words words) { change_exports(words, false); }

void set_trace_mask(Console& console, Words words) {
  if (words.empty()) return show_trace_mask(console);
  std::string mask = console.trace_mask;
  mask.resize(TEV_MASK_LENGTH - 1, '@');
  bool adds = true;
  const auto change = [&](int event) { adds ? TEV_MASK_SET(mask, event) : TEV_MASK_UNSET(mask, event); };
  for (const std::string& word : words) {
    if (word == "+" || word == "-")
      adds = word == "+";
    else if (word != "*")
      change(parse_event(word));
    else
      for (int event = TEV_FIRST; event <= TEV_MAX; ++event) change(event);
  }
  console.trace_mask = mask;
}

}  // namespace hopsim::console
