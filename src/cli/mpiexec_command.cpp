// mpiexec's command line, as MPICH and Open MPI spell it, in terms of `hopsim run`.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "cli/commands.hpp"
#include "compiler/words.hpp"
#include "platform/machine_list.hpp"
#include "platform/quantity.hpp"
#include "platform/text.hpp"
#include "run/scenario.hpp"

namespace hopsim {
namespace {

void print_mpiexec_help() {
  const Syntax syntax = mpiexec_syntax();
  fmt::print("{}\nUsage: mpiexec {}\n\n", syntax.description, syntax.usage);
  for (const Parameter& option : syntax.options)
    fmt::print("  {:<34}{}\n", fmt::format("{} {}", fmt::join(option.names, ", "), option.value),
               option.help);
}

// As a shell would, except that a file in the current folder comes first.
std::string find_program(const std::string& name) {
  const char* folders = std::getenv("PATH");
  if (folders == nullptr || name.find('/') != std::string::npos || access(name.c_str(), F_OK) == 0)
    return name;
  for (const std::string_view folder : split(folders, ":"))
    if (std::string file = fmt::format("{}/{}", folder, name); access(file.c_str(), X_OK) == 0) return file;
  return name;
}

class Reader {
 public:
  explicit Reader(const Arguments& words) : next_(words.begin()), end_(words.end()) {
    do read_program();
    while (next_ != end_ && *next_++ == ":");
  }

  int run() {
    if (per_host_) fill_hosts_in_turn();
    const Launch first = scenario_.more_programs.front();
    scenario_.more_programs.erase(scenario_.more_programs.begin());
    if (sets_local_variable_ && !scenario_.more_programs.empty())
      throw Refusal("-env: all programs of a run start with the same environment; use -genv");
    scenario_.tasks = first.tasks;
    if (!first.tasks && !scenario_.machines.empty()) scenario_.tasks = scenario_.machines.size();
    if (const char* name = std::getenv("HOPSIM_PLATFORM"); name != nullptr && *name != 0)
      scenario_.platform = name;
    append(run_arguments_, {"--", first.program});
    append(run_arguments_, first.arguments);
    return run_command_on(scenario_, run_arguments_);
  }

 private:
  // Without a list, names that no platform has stand for its hosts in order.
  void fill_hosts_in_turn() {
    std::vector<std::string> hosts = std::exchange(scenario_.machines, {});
    hosts.erase(std::unique(hosts.begin(), hosts.end()), hosts.end());
    if (hosts.empty()) {
      if (!scenario_.more_programs.front().tasks) throw Refusal("-ppn needs -n or a list of machines");
      std::uint64_t ranks = 0;
      for (const Launch& launch : scenario_.more_programs) ranks += launch.tasks.value_or(1);
      while (hosts.size() * *per_host_ < ranks) hosts.push_back(fmt::format("#{}", hosts.size()));
    }
    if (hosts.size() * *per_host_ > most_listed_machines) throw Refusal("-ppn: that makes too many ranks");
    for (const std::string& host : hosts)
      scenario_.machines.insert(scenario_.machines.end(), *per_host_, host);
  }

  void read_program() {
    Launch& launch = scenario_.more_programs.emplace_back();
    while (next_ != end_ && next_->starts_with('-')) read_option(*next_++, launch);
    if (next_ == end_ || *next_ == ":") throw Refusal("a program is needed; see `mpiexec --help`");
    launch.program = find_program(*next_++);
    while (next_ != end_ && *next_ != ":") launch.arguments.push_back(*next_++);
  }

  void read_option(const std::string& word, Launch& launch) {
    const std::size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
    if (equals != std::string::npos) attached_value_ = word.substr(equals + 1);
    const std::string option = word.substr(0, equals);
    const std::string name = option.substr(option.starts_with("--") ? 2 : 1);
    if (is_one_of(name, {"n", "np", "c", "tasks"}))
      launch.tasks = read_count(option);
    else if (is_one_of(name, {"ppn", "N", "npernode"}))
      per_host_ = read_count(option);
    else if (is_one_of(name, {"machinefile", "hostfile", "f"}))
      append(scenario_.machines, read_machine_file(value_of(option)));
    else if (is_one_of(name, {"host", "H"}) || option == "-hosts")
      append(scenario_.machines, parse_machines(value_of(option), option));
    else if (is_one_of(name, {"genv", "env", "x"}))
      read_variable(option);
    else if (is_one_of(name, {"bind-to", "mca"}))  // these and the next say nothing to a simulation
      for (int values = name == "mca" ? 2 : 1; values > 0; --values) value_of(option);
    else if (!is_one_of(name,
                        {"", "oversubscribe", "allow-run-as-root", "use-hwthread-cpus", "genvall", "envall"}))
      pass_on(option);
    if (attached_value_) throw Refusal(option + ": this option takes no value");
  }

  std::uint64_t read_count(const std::string& option) {
    const std::string text = value_of(option);
    try {
      return parse_count(text, 1, most_listed_machines);
    } catch (const Refusal& refusal) {
      throw Refusal(option + ": " + refusal.what());
    }
  }

  // `-x NAME` passes a variable on, as happens anyway.
  void read_variable(const std::string& option) {
    sets_local_variable_ |= option.ends_with("-env");
    std::string entry = value_of(option);
    if (option != "-x" && entry.find('=') == std::string::npos) entry += "=" + value_of(option);
    if (const auto equals = entry.find('='); equals != std::string::npos)
      setenv(entry.substr(0, equals).c_str(), entry.substr(equals + 1).c_str(), 1);
  }

  void pass_on(const std::string& option) {
    if (option.size() > 2 && option[1] != '-')
      throw Refusal(option + ": no such option; see `mpiexec --help`");
    run_arguments_.push_back(option);
    if (!is_one_of(option, {"-q", "--quiet", "--profile"})) run_arguments_.push_back(value_of(option));
  }

  std::string value_of(const std::string& option) {
    if (attached_value_) return *std::exchange(attached_value_, {});
    if (next_ == end_) throw Refusal(option + ": this option needs a value");
    return *next_++;
  }

  Arguments::const_iterator next_, end_;
  std::optional<std::string> attached_value_;  // of --option=value
  std::optional<std::uint64_t> per_host_;
  Scenario scenario_;
  Arguments run_arguments_;
  bool sets_local_variable_ = false;
};

}  // namespace

Syntax mpiexec_syntax() {
  return {.description =
              "Simulates MPI programs, and takes the options of `hopsim run` too.\n"
              "HOPSIM_PLATFORM names the platform if -p does not.",
          .usage = "[OPTIONS] PROGRAM [ARG...] [: [-n N] PROGRAM [ARG...]]...",
          .options = {{{"-n", "-np"}, "N", "Ranks that run this PROGRAM"},
                      {{"-machinefile", "-hostfile", "-f"},
                       "FILE",
                       "The ranks' hosts, one to a line: NAME, NAME:COUNT or NAME slots=COUNT"},
                      {{"-host", "-hosts", "-H"}, "LIST", "The ranks' hosts, with commas between them"},
                      {{"-ppn", "-N", "-npernode"}, "N", "Ranks on each host"},
                      {{"-genv"}, "NAME VALUE", "Set an environment variable", 2},
                      {{"-x"}, "NAME=VALUE", "Set an environment variable"}},
          .operand = Parameter{.value = "PROGRAM",
                               .help = "An executable, source file or model, and its arguments"}};
}

int mpiexec_command(const Arguments& arguments) {
  const std::string first = arguments.empty() ? "" : arguments.front();
  if (is_one_of(first, {"-h", "-help", "--help"}))
    print_mpiexec_help();
  else if (is_one_of(first, {"-V", "-version", "--version"}))
    fmt::print("mpiexec of hopsim {}\n", HOPSIM_VERSION);
  else
    return Reader(arguments).run();
  return 0;
}

}  // namespace hopsim
