// Builds programs of one source file on demand, and keeps them in $XDG_CACHE_HOME/hopsim or ~/.cache/hopsim.
#pragma once

#include <filesystem>
#include <optional>

namespace hopsim {

// It need not exist. Throws Refusal.
std::filesystem::path cache_root();

// Whether the name is that of a C, C++ or Fortran source file.
bool is_source(const std::filesystem::path& path);

// The existing source file that is `stem` with an extension added.
std::optional<std::filesystem::path> source_for(const std::filesystem::path& stem);

// The up-to-date executable, whose file name is the source's stem. Prints nothing. If the source does not
// compile, throws Refusal with the compiler's messages.
std::filesystem::path build_cached(const std::filesystem::path& source);

// For machines that may have another compiler, or none: copies the source's executable into a folder.
void export_build(const std::filesystem::path& source, const std::filesystem::path& folder);

// From now on, build_cached() gives the copies in such a folder, whatever has become of their sources.
void import_builds(const std::filesystem::path& folder);

}  // namespace hopsim
