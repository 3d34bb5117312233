#pragma once

#include "cli/syntax.hpp"

namespace hopsim {

// For the scripts in src/packaging/completion. `words` follow "hopsim", and the last is being typed. Prints
// "files", "folders" or "none" for the paths that could stand there, and then a line for each other word that
// could, with its description after a tab. Returns the exit code.
int print_completions(Subcommands commands, const Arguments& words);

}  // namespace hopsim
