#pragma once

#include <filesystem>

#include "cli/syntax.hpp"

namespace hopsim {

// Writes hopsim.1 and a page for each command. Returns the exit code or throws a Refusal.
int write_manual(Subcommands commands, const std::filesystem::path& folder);

}  // namespace hopsim
