#include "study/ingredients.hpp"

#include <algorithm>
#include <chrono>

#include "compiler/installation.hpp"
#include "platform/file_claims.hpp"
#include "platform/mapping.hpp"
#include "run/run_program.hpp"

namespace hopsim {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> input_files(const Scenario& scenario) {
  std::vector<fs::path> files{installation_prefix() / "lib/libhopsim.so"};
  if (scenario.stdin_file) files.push_back(fs::absolute(*scenario.stdin_file));
  if (scenario.map && Mapping::names_a_file(*scenario.map)) files.push_back(fs::absolute(*scenario.map));
  if (scenario.hostfile) files.push_back(fs::absolute(*scenario.hostfile));
  return files;
}

// A source may have been changed so that it no longer compiles.
Digest program_digest(FileDigests& digests, const fs::path& file) try {
  return digests.of_program(file);
} catch (const Refusal&) {
  return digests.of(file);
}

}  // namespace

Ingredients::Ingredients(const Scenario& shared)
    : began_(std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count()),
      program_(fs::absolute(program_file(shared)).lexically_normal()) {
  constants_[program_] = digests_.of_program(program_);
  for (const fs::path& file : input_files(shared)) constants_[file] = digests_.of(file);
  first_constants_ = constants_;
}

Ingredients::Named Ingredients::named_by(const Scenario& point) {
  Named files;
  for (const Launch& launch : point.launches())
    for (const std::string& name : file_names_in(launch.arguments))
      if (const auto time = change_time(name)) files[fs::absolute(name)] = *time;
  return files;
}

Digest Ingredients::constant(const fs::path& file, Digest digest) {
  const auto [first, is_new] = constants_.try_emplace(file, digest);
  if (is_new ? change_time(file) > began_ : first->second != digest)
    throw Refusal(file.string() + " changed while the sweep ran, and one table cannot mix the two versions");
  return digest;
}

bool Ingredients::list_program(const fs::path& file, SavedRow& row) {
  row.programs[file] = constant(file, program_digest(digests_, file));
  return change_time(file).has_value();
}

bool Ingredients::list(const Scenario& point, const Named& before, SavedRow& row) {
  list_program(program_, row);
  for (const fs::path& file : input_files(point)) row.files[file] = constant(file, digests_.of(file));
  for (const auto& [file, time] : before)
    if (change_time(file) == time) row.files[file] = digests_.of(file);
  if (point.stdout_file) row.files[fs::absolute(*point.stdout_file)] = digests_.of(*point.stdout_file);
  return std::ranges::all_of(row.measurement.programs,
                             [&](const std::string& file) { return list_program(file, row); });
}

std::optional<std::string> Ingredients::changed_file(const SavedRow& row) {
  for (const auto& [file, digest] : row.files)
    if (digests_.of(file) != digest) return file;
  for (const auto& [file, digest] : row.programs)
    if (program_digest(digests_, file) != digest) return file;
  return {};
}

void Ingredients::confirm() {
  for (const auto& [file, digest] : first_constants_)
    constant(file, file == program_ ? program_digest(digests_, file) : digests_.of(file));
}

void Ingredients::confirm(const SavedRow& row) {
  for (const auto& [file, digest] : row.programs) constant(file, program_digest(digests_, file));
}

}  // namespace hopsim
