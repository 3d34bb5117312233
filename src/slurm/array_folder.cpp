#include "slurm/array_folder.hpp"

#include <fmt/core.h>

#include <fstream>
#include <random>
#include <set>

#include "compiler/installation.hpp"
#include "compiler/source_cache.hpp"
#include "platform/file_errors.hpp"
#include "run/run_program.hpp"

namespace hopsim::slurm {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folder_prefix = "slurm-";

// No text of the user's is in it. Paths are its arguments, and the command line is in the order, since sbatch
// drops an argument ":". It opens its own log, because --output takes a pattern, and fails at once if the
// folder has not reached the node yet.
constexpr std::string_view job_script = R"(#!/bin/sh
# A task of `hopsim sweep --slurm`. usage: job ARRAY_FOLDER CURRENT_FOLDER HOPSIM
task=$1/$SLURM_ARRAY_TASK_ID
for pause in 1 2 4 8 16; do [ -e "$task.order" ] || sleep $pause; done
exec >>"$task.log" 2>&1 <"$1/input"
cd "$2" && exec "$3" sweep --order "$task.order"
)";

void write_whole(const fs::path& file, std::string_view text) {
  std::ofstream stream(file, std::ios::binary);
  stream << text;
  stream.close();
  if (!stream) throw cannot_write(file, errno);
}

std::string identity_of(SweepRunner& runner) {
  std::string text;
  for (const std::size_t point : all_points(runner.plan()))
    text += fmt::format("{} ", runner.settings_of(point));
  for (const auto& [file, digest] : runner.ingredients().constants()) text += fmt::format("{} ", digest);
  return std::to_string(digest_of(text));
}

// A program that is missing or does not compile is refused by each point that needs it, as in a local sweep.
void export_builds(const SweepPlan& plan, const Share& points, const fs::path& folder) {
  std::set<std::pair<std::string, std::string>> programs;
  for (const std::size_t point : points)
    for (const Launch& launch : plan.points[point].scenario().launches())
      programs.emplace(launch.program, launch.place);
  for (const auto& [program, place] : programs) try {
      const fs::path file = program_file({.program = program, .program_place = place});
      if (is_source(file)) export_build(file, folder);
    } catch (const Refusal&) {
      continue;
    }
}

}  // namespace

std::optional<ArrayFolder> ArrayFolder::find_in(const fs::path& parts) {
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(parts, missing))
    if (entry.path().filename().native().starts_with(folder_prefix) &&
        fs::exists(entry.path() / "job", missing))
      return ArrayFolder(entry);
  return {};
}

ArrayFolder ArrayFolder::create(const Journal& journal, SweepRunner& runner) {
  std::random_device random;
  ArrayFolder folder(journal.parts_folder() /
                     fmt::format("{}{:08x}{:08x}", folder_prefix, random(), random()));
  fs::create_directory(folder.path_);
  write_whole(folder.path_ / "job", job_script);
  write_whole(folder.path_ / "sweep", identity_of(runner));
  write_whole(folder.path_ / "input", runner.input().so_far());
  export_builds(runner.plan(), runner.missing(), folder.path_ / "builds");
  return folder;
}

void ArrayFolder::write_orders(std::size_t tasks, const Words& arguments, const Journal& journal,
                               SweepRunner& runner) const {
  const std::vector<Share> shares = deal(runner.plan(), runner.missing(), tasks);
  for (std::size_t task = 0; task < tasks; ++task) {
    Order order = Order::of(runner, shares[task]);
    order.arguments = arguments;
    order.part = fs::absolute(journal.part(fmt::format("{}-{}", mark(), task)));
    order.builds = path_ / "builds";
    order.write(file_of(task, ".order"));
  }
}

bool ArrayFolder::is_for(SweepRunner& runner) const {
  std::string identity;
  std::ifstream(path_ / "sweep") >> identity;
  return identity == identity_of(runner);
}

Words ArrayFolder::script() const {
  return {path_ / "job", path_, fs::current_path(), installation_prefix() / "bin/hopsim"};
}

// NFS keeps a folder for as long as a file of it is open somewhere.
void ArrayFolder::remove() const {
  std::error_code still_open;
  fs::remove(path_ / "job", still_open);
  fs::remove_all(path_, still_open);
}

}  // namespace hopsim::slurm
