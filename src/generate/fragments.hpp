// The user's C files.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "generate/folders.hpp"
#include "generate/planner.hpp"

namespace hopsim::generate {

// The functions that a plan calls, by their source file.
using Fragments = std::map<std::filesystem::path, std::vector<const Function*>>;

Fragments fragments_of(const Specification& specification, const Plan& plan);

// Has the compiler compare the descriptions with the sources, since a linker would not. Returns the names of
// their object files in the folder. Throws Refusal.
std::vector<std::string> compile_fragments(const Fragments& fragments, const TemporaryFolder& scratch);

// Runs hopsim's C compiler in the folder. Throws a Refusal with its messages, which blames `subject`.
void compile_in(const TemporaryFolder& scratch, std::vector<std::string> arguments,
                const std::string& subject);

}  // namespace hopsim::generate
