#include "console/console.hpp"

#include "console/command_reader.hpp"
#include "console/commands.hpp"
#include "diagnosis/wording.hpp"
#include "platform/file_claims.hpp"

namespace hopsim {
namespace console {
namespace {

// Returns how many commands were refused. As in a shell, the next is obeyed all the same.
std::size_t converse(Console& console, CommandReader& reader) {
  Terminal& terminal = console.vm.launcher.terminal();
  constexpr std::size_t most_refused = 100;  // in a script, which may be endless
  std::size_t refused = 0;
  if (console.interactive)
    console.say("Simulated time stands still until `run` or `step`. `help` lists the commands.");
  while (!console.quitting && !console.last_end && (console.interactive || refused < most_refused)) {
    terminal.flush();
    const auto line = reader.next(fmt::format("pvm {}> ", to_string(console.vm.machine.now().since_start)));
    if (!line) break;
    try {
      obey(console, words_of(*line));
    } catch (const std::runtime_error& error) {
      if (console.last_end) throw;
      ++refused;
      terminal.write(
          STDERR_FILENO,
          fmt::format("hopsim: {}{}\n", console.interactive ? "" : reader.place() + ": ", error.what()));
    }
  }
  return refused;
}

Machine::End hold_session(const Session& session, CommandReader& reader) {
  Console console(session, reader.interactive());
  const std::size_t refused = converse(console, reader);
  if (refused > 0 && !console.interactive)
    throw Refusal(fmt::format("{}: {} refused", reader.name(), count_of(refused, "command")));
  const bool is_idle = session.vm.machine.live_tasks() == 0;
  const Machine::End end = console.last_end ? *console.last_end
                           : is_idle        ? Machine::End::all_ended
                                            : session.advance(end_of_time, OnInterrupt::halt);
  for (Task* task : console.spawned) task->launched = true;  // only now, or a crash would end the session
  for (const auto& job : console.jobs)
    for (const auto& destination : {job->output, job->trace})
      if (destination) destination->check();
  return end;
}

}  // namespace

Console::Console(const Session& own_session, bool is_interactive)
    : session(own_session), vm(session.vm), interactive(is_interactive) {
  set_trace_mask(*this, std::array<std::string, 1>{"*"});
}

void Console::require_master() const {
  if (!vm.hosts.has(vm.hosts.master()) || vm.daemons.silent(vm.hosts.master()))
    throw Refusal("PVM has been halted, or its master host has failed");
}

}  // namespace console

Result run_console(const Scenario& scenario, const std::string& script, std::FILE* output,
                   Observation& observation) {
  console::CommandReader reader(script);
  return run_program(scenario, output, observation,
                     [&](const Session& session) { return console::hold_session(session, reader); });
}

}  // namespace hopsim
