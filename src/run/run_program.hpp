#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

#include "diagnosis/source_lines.hpp"
#include "hopsim/result.hpp"
#include "program/signals.hpp"
#include "program/terminal.hpp"
#include "recording/recording.hpp"
#include "recording/site_table.hpp"
#include "run/scenario.hpp"

namespace hopsim {

class Launcher;
namespace pvm {
class VirtualMachine;
}

// A run that begins with no task, and that somebody steers.
struct Session {
  pvm::VirtualMachine& vm;
  Locate locate;
  std::function<Machine::End(Instant limit, OnInterrupt)> advance;
};
// Returns how the machine last stopped.
using Driver = std::function<Machine::End(const Session&)>;

// Throws Refusal.
File open_file(const std::string& name, const char* mode);

// All tasks share the descriptors of one process, and each job of a study takes four.
void allow_many_open_files();

// For the programs that are loaded now.
SourceLines source_lines(const Launcher& launcher);

// What the command line's PROGRAM [ARG...] means: a scenario file, whose arguments any given here replace, or
// else a program with nothing more said. Throws Refusal.
Scenario scenario_for(const std::string& program, const std::vector<std::string>& arguments);

// The executable or source file that a scenario runs. Throws Refusal.
std::filesystem::path program_file(const Scenario& scenario);

// Simulates once. What the program prints goes to `output`, unless the scenario names a file. Throws Refusal.
Result run_program(const Scenario& scenario, std::FILE* output);
Result run_program(const Scenario& scenario, std::FILE* output, Observation& observation,
                   const Driver& drive = {});

}  // namespace hopsim
