#include "run/run_program.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <cerrno>
#include <cstring>

#include "csp/ensemble.hpp"
#include "diagnosis/conclusion.hpp"
#include "machine/real_memory.hpp"
#include "output/output_file.hpp"
#include "platform/file_errors.hpp"
#include "platform/machine_list.hpp"
#include "platform/mapping.hpp"
#include "platform/text.hpp"
#include "program/debugger.hpp"
#include "program/launcher.hpp"
#include "program/signals.hpp"
#include "pvm/virtual_machine.hpp"
#include "recording/watch.hpp"
#include "run/bundled_files.hpp"
#include "run/launch.hpp"

namespace hopsim {

namespace fs = std::filesystem;

namespace {

constexpr std::uint64_t default_seed = 1;

Refusal no_such_program(const Scenario& scenario) {
  std::vector<std::string> models;
  for (const BundledFile& model : scenario.is_csp() ? bundled_csp_models() : bundled_models())
    models.push_back(model.name);
  return Refusal{fmt::format("{}{}: no such file or bundled model; the models are {}",
                             scenario.program_place.empty() ? "" : scenario.program_place + ": ",
                             scenario.program, fmt::join(models, ", "))};
}

File open_output(const Scenario& scenario) {
  if (!scenario.stdout_file || *scenario.stdout_file == "-") return {nullptr, std::fclose};
  claim_output(*scenario.stdout_file, FileUse::program_output);
  return open_file(*scenario.stdout_file, "ae");
}

// Only once the program is built, and not if it is a log behind a name such as /dev/stderr.
void empty_output(const Scenario& scenario, std::FILE* output) {
  if (scenario.stdout_file && *scenario.stdout_file != "-" && is_replaceable(*scenario.stdout_file) &&
      ftruncate(fileno(output), 0) != 0)
    throw cannot_write(*scenario.stdout_file, errno);
}

Mapping mapping_for(const Scenario& scenario, const Platform& platform) {
  if (scenario.machines.empty())
    return Mapping::read(scenario.map.value_or("default"), platform, scenario.seed.value_or(default_seed));
  if (scenario.map) throw Refusal("--map and a list of machines both say where tasks go; give one of them");
  return Mapping(hosts_for(scenario.machines, platform));
}

Machine::End run_guarded(Machine& machine, const Scenario& scenario, std::string& why_halted,
                         Instant limit = end_of_time, OnInterrupt response = OnInterrupt::halt,
                         const Debugger* debugger = nullptr) {
  const bool is_in_gdb = debugger != nullptr && debugger->has_attached();
  const SignalGuard guard(machine, is_in_gdb ? std::nullopt : scenario.timeout, response);
  const Machine::End end = machine.run(scenario.until ? Instant{*scenario.until} : limit);
  why_halted = guard.timed_out() ? fmt::format("timed out after {:g} s of real time", *scenario.timeout)
               : guard.ran_out_of_memory() ? out_of_memory()
                                           : "";
  return end;
}

void explain_halt(Result& result, const std::string& why_halted) {
  if (result.outcome == Outcome::stopped && !why_halted.empty()) result.reason = why_halted;
}

void add_compute_mode(Result& result, const Launcher& launcher, ComputeMode asked) {
  result.compute = asked;
  result.native_speed = launcher.native_speed();
  result.native_work = launcher.native_work();
  for (const Program& program : launcher.programs()) {
    if (!program.uncounted().empty()) result.native_work.all_counted = false;
    result.openmp |= program.uses_openmp();
    if (launcher.mode_of(program) == asked) continue;
    result.compute = launcher.mode_of(program);
    result.uncounted = program.uncounted();
  }
}

// Debug information is read for the programs that are loaded at the time, so again when one more has come.
Locate locator(const Launcher& launcher) {
  return [&launcher, lines = source_lines(launcher), programs = std::size_t{0}](const void* site) mutable {
    if (programs != launcher.programs().size()) lines = source_lines(launcher);
    programs = launcher.programs().size();
    return innermost(lines.calls_at(site));
  };
}

Result simulate(const Scenario& scenario, Machine& machine, const Mapping& mapping, std::FILE* output,
                Observation& observation, Debugger* debugger, const Driver& drive) {
  const ComputeMode mode = scenario.compute.value_or(ComputeMode::counted);
  Launcher launcher(machine, mode, scenario.seed.value_or(default_seed), output);
  launcher.set_debugger(debugger);
  Watch watch(machine, observation, locator(launcher));
  const std::unique_ptr<FrontEnd> front_end =
      drive ? std::make_unique<VirtualMachine>(launcher, mapping) : launch(launcher, scenario, mapping);
  empty_output(scenario, output);

  std::string why_halted;
  const auto advance = [&](Instant limit, OnInterrupt response) {
    const Machine::End end = run_guarded(machine, scenario, why_halted, limit, response, debugger);
    launcher.finish(end == Machine::End::interrupted && machine.events().halted());
    return end;
  };
  const Machine::End end = drive
                               ? drive({static_cast<VirtualMachine&>(*front_end), locator(launcher), advance})
                               : advance(end_of_time, OnInterrupt::halt);

  SourceLines lines = source_lines(launcher);
  Result result = conclude(machine, end, lines);
  explain_halt(result, why_halted);
  add_compute_mode(result, launcher, mode);
  result.records = launcher.records();
  for (const Program& program : launcher.programs()) observation.programs.push_back(program.origin());
  machine.drop_bodies();  // they refer to the front end and the launcher
  watch.finish();
  return result;
}

void refuse_csp_among_programs(const Scenario& scenario) {
  for (const Launch& launch : scenario.launches())
    if (!scenario.more_programs.empty() && Scenario{.program = launch.program}.is_csp())
      throw Refusal(launch.program + ": a CSP model cannot run beside other programs");
}

// A bundled model is called as in the source tree, like the compiled ones.
std::unique_ptr<const occam::Model> compile_model(const Scenario& scenario, const Platform& platform) {
  const fs::path file = program_file(scenario);
  if (!scenario.arguments.empty())
    throw Refusal(fmt::format(
        "{}: a CSP model takes no arguments; options go before it, and --var sets a VAL", scenario.program));
  if (scenario.tasks.value_or(1) != 1 || scenario.start.host || scenario.start.at > Duration{})
    throw Refusal(
        scenario.program +
        ": a CSP model starts its own processes, so --tasks does not apply, nor do 'host' and 'at'");
  if (scenario.debugged && !scenario.debugged->empty())
    throw Refusal(scenario.program +
                  ": gdb cannot stop in a CSP model; PRINT and --report show what it does");
  return occam::compile(read_file(file), (file == scenario.program ? "" : "models/csp/") + scenario.program,
                        {platform.hosts(), scenario.values});
}

Result simulate_model(const Scenario& scenario, Machine& machine, const Mapping& mapping, std::FILE* output,
                      Observation& observation) {
  const auto model = compile_model(scenario, machine.platform());
  SourceLines lines(std::identity{}, [&](const void* site) { return csp::source_lines(*model, site); });
  Watch watch(machine, observation, [&](const void* site) { return innermost(lines.calls_at(site)); });
  csp::Ensemble ensemble(machine, *model, mapping, scenario.seed.value_or(default_seed), output);

  std::string why_halted;
  const Machine::End end = run_guarded(machine, scenario, why_halted);
  std::fflush(output);

  Result result = conclude(machine, ensemble.dismiss_servers(end), lines);
  explain_halt(result, why_halted);
  ensemble.add_figures(result);
  watch.finish();
  return result;
}

}  // namespace

File open_file(const std::string& name, const char* mode) {
  File file(std::fopen(name.c_str(), mode), std::fclose);
  if (file && !is_file(name)) errno = EISDIR;
  if (!file || !is_file(name)) throw cannot_open(name, errno);
  return file;
}

void allow_many_open_files() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

SourceLines source_lines(const Launcher& launcher) {
  return SourceLines([&launcher](const void* address) { return launcher.original_address(address); });
}

Scenario scenario_for(const std::string& program, const std::vector<std::string>& arguments) {
  const std::string extension = boost::to_lower_copy(fs::path(program).extension().string());
  if (extension != ".yaml" && extension != ".yml") return {.program = program, .arguments = arguments};
  Scenario scenario =
      read_scenario(is_file(program) ? fs::path(program) : find_scenario(program).value_or(program));
  if (!arguments.empty()) scenario.arguments = arguments;
  return scenario;
}

fs::path program_file(const Scenario& scenario) {
  const bool from_command_line = scenario.program_place.empty();
  if ((from_command_line || scenario.program.find('/') != std::string::npos) && is_file(scenario.program))
    return scenario.program;
  if (const auto model = find_model(scenario.program)) return *model;
  throw no_such_program(scenario);
}

Result run_program(const Scenario& scenario, std::FILE* output) {
  Observation nothing;
  return run_program(scenario, output, nothing);
}

Result run_program(const Scenario& scenario, std::FILE* output, Observation& observation,
                   const Driver& drive) {
  refuse_csp_among_programs(scenario);
  Machine machine(scenario.load_platform());
  const std::shared_ptr<Chooser> chooser = scenario.make_chooser ? scenario.make_chooser(machine) : nullptr;
  const Mapping mapping = mapping_for(scenario, machine.platform());
  const auto debugger =  // before the program's input takes the place of ours
      scenario.debugged ? std::make_unique<Debugger>(*scenario.debugged) : nullptr;
  if (scenario.stdin_file && *scenario.stdin_file != "-")
    dup2(fileno(open_file(*scenario.stdin_file, "re").get()), STDIN_FILENO);
  const File output_file = open_output(scenario);
  if (output_file) output = output_file.get();
  allow_many_open_files();

  Result result = scenario.is_csp()
                      ? simulate_model(scenario, machine, mapping, output, observation)
                      : simulate(scenario, machine, mapping, output, observation, debugger.get(), drive);
  if (debugger && result.outcome == Outcome::finished) debugger->refuse_if_awaiting();
  if (std::ferror(output) != 0) throw Refusal("the program's output could not all be written");
  return result;
}

}  // namespace hopsim
