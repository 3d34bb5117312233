#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <map>

#include "cli/commands.hpp"
#include "cli/completion.hpp"
#include "cli/manual.hpp"
#include "compiler/driver.hpp"
#include "hopsim/result.hpp"
#include "machine/real_memory.hpp"

namespace hopsim {
namespace {

constexpr std::array subcommands{
    Subcommand{"run", "Simulate a program once", run_command},
    Subcommand{"sweep", "Simulate over lists of machines and values, with speed-ups", sweep_command},
    Subcommand{"compare", "Simulate collectives beside their formulas", compare_command},
    Subcommand{"check", "Search other schedules for deadlocks and races", check_command},
    Subcommand{"console", "PVM's console, with control of simulated time", console_command},
    Subcommand{"cc", "Compile C, as gcc does",
               [](const Arguments& given) { return compile(Language::c, given); }, compiler_syntax},
    Subcommand{"c++", "Compile C++, as g++ does",
               [](const Arguments& given) { return compile(Language::cxx, given); }, compiler_syntax},
    Subcommand{"fc", "Compile Fortran, as gfortran does",
               [](const Arguments& given) { return compile(Language::fortran, given); }, compiler_syntax},
    Subcommand{"mpiexec", "Simulate once, with the command line of mpiexec", mpiexec_command, mpiexec_syntax},
    Subcommand{"platform", "Validate and describe a platform", platform_command},
    Subcommand{"calibrate", "Fit a platform to ping-pong measurements", calibrate_command},
    Subcommand{"generate", "Write MPI programs from a specification, and rank them", generate_command},
    Subcommand{"list", "List the bundled platforms, models and scenarios", list_command},
};

std::string usage() {
  std::string text = "Usage: hopsim COMMAND [OPTIONS]\n\n";
  for (const Subcommand& command : subcommands)
    text += fmt::format("  {:<11}{}\n", command.name, command.job);
  return text + "\n`hopsim COMMAND --help` lists a command's options. Try `hopsim run matmul 512`.";
}

int dispatch(const std::string& name, const Arguments& arguments) {
  for (const Subcommand& command : subcommands)
    if (name == command.name) return command.run(arguments);
  if (name == "--complete") return print_completions(subcommands, arguments);
  if (name == "--write-manual" && arguments.size() == 1) return write_manual(subcommands, arguments.front());
  if (name == "help" && !arguments.empty()) return dispatch(arguments.front(), {"--help"});
  if (name != "--help" && name != "-h" && name != "help" && name != "--version")
    throw Refusal(fmt::format("there is no command '{}'\n{}", name, usage()));
  fmt::print("{}\n", name == "--version" ? "hopsim " HOPSIM_VERSION : usage());
  return 0;
}

int start(const Arguments& words) {
  const std::map<std::string, std::string> other_names{
      {"hopsim-cc", "cc"}, {"hopsim-c++", "c++"},  {"hopsim-fc", "fc"},  {"mpicc", "cc"},
      {"mpicxx", "c++"},   {"mpic++", "c++"},      {"mpif77", "fc"},     {"mpif90", "fc"},
      {"mpifort", "fc"},   {"mpiexec", "mpiexec"}, {"mpirun", "mpiexec"}};
  const std::string called_as = std::filesystem::path(words.front()).filename();
  if (const auto name = other_names.find(called_as); name != other_names.end())
    return dispatch(name->second, {words.begin() + 1, words.end()});
  if (words.size() < 2) throw Refusal("a command is needed\n" + usage());
  return dispatch(words[1], {words.begin() + 2, words.end()});
}

int complain(const char* text, Outcome outcome) {
  std::fprintf(stderr, "hopsim: %s\n", text);
  return static_cast<int>(outcome);
}

// An exception cannot leave a fiber or a destructor.
void catch_stray_lack_of_memory() {
  static const std::string text = out_of_memory();
  static const std::terminate_handler usual = std::set_terminate([] {
    if (!allocation_has_failed()) usual();
    std::fflush(nullptr);
    std::_Exit(complain(text.c_str(), Outcome::stopped));
  });
}

}  // namespace
}  // namespace hopsim

int main(int argc, char** argv) {
  using hopsim::Outcome;
  hopsim::catch_stray_lack_of_memory();
  try {
    return hopsim::start({argv, argv + argc});
  } catch (const std::bad_alloc&) {
    return hopsim::complain(hopsim::out_of_memory().c_str(), Outcome::stopped);
  } catch (const std::exception& error) {
    return hopsim::complain(error.what(), Outcome::refused);
  }
}
