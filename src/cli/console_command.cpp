#include "cli/commands.hpp"
#include "cli/run_outputs.hpp"
#include "cli/shared_options.hpp"
#include "console/console.hpp"

namespace hopsim {

int console_command(const Arguments& arguments) {
  Scenario scenario{.debugged = Arguments()};
  Arguments scripts;
  RunOutputs outputs;
  Options options("console",
                  "PVM's console, with control of simulated time. Its command `help` lists the others.");
  add_platform_options(options, scenario);
  add_run_options(options, scenario, {"hostfile", "map", "seed", "compute", "timeout"});
  outputs.add_options(options);
  options.add_operands("SCRIPT", "A file of commands, in place of standard input", scripts);
  if (!options.parse(arguments)) return 0;
  if (scripts.size() > 1) throw Refusal("the console takes one script; see `hopsim console --help`");
  scenario.arguments = scripts;
  scenario.claim_inputs();

  return outputs.deliver({"console"}, [&](std::FILE* output, Observation& observation) {
    return run_console(scenario, scripts.empty() ? "-" : scripts.front(), output, observation);
  });
}

}  // namespace hopsim
