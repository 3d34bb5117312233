// Each command takes the arguments after its name, and returns the exit code or throws a Refusal.
#pragma once

#include "cli/syntax.hpp"

namespace hopsim {

struct Scenario;

int run_command(const Arguments& arguments);
int sweep_command(const Arguments& arguments);
int compare_command(const Arguments& arguments);
int check_command(const Arguments& arguments);
int console_command(const Arguments& arguments);
int mpiexec_command(const Arguments& arguments);
int platform_command(const Arguments& arguments);
int calibrate_command(const Arguments& arguments);
int generate_command(const Arguments& arguments);
int list_command(const Arguments& arguments);

// `hopsim run`, with some of its settings given already.
int run_command_on(Scenario given, const Arguments& arguments);

Syntax mpiexec_syntax();

}  // namespace hopsim
