#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "compiler/words.hpp"
#include "study/sweep_runner.hpp"

namespace hopsim::slurm {

// What one task of an array is to do. The task gets the sweep's own command line and makes the plan again,
// so the order also says what it must find if its rows are to be those of a local sweep.
struct Order {
  Words arguments;                          // of `hopsim sweep`
  std::string part;                         // of the journal, for its rows
  std::string builds;                       // the folder of the programs that were compiled for it
  std::map<std::size_t, Digest> points;     // with their settings
  std::map<std::string, Digest> constants;  // as Ingredients has them
  std::set<std::string> named;              // the files in the points' arguments

  static Order of(SweepRunner& runner, const Share& share);

  // These throw Refusal.
  static Order read(const std::filesystem::path& file);
  void write(const std::filesystem::path& file) const;
  Share share_of(const SweepPlan& plan) const;
  void check(SweepRunner& runner) const;
};

}  // namespace hopsim::slurm
