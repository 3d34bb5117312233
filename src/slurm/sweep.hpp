// `hopsim sweep --slurm`, on the machine where it was typed.
#pragma once

#include <optional>
#include <string>

#include "slurm/commands.hpp"
#include "study/sweep_runner.hpp"

namespace hopsim::slurm {

struct Request {
  Words arguments;  // of `hopsim sweep`
  Words options;    // for sbatch
  std::optional<std::size_t> jobs, array_size, retries;
};

// Gets the runner's missing rows from job arrays, one at a time, beginning with any that an earlier command
// left. Returns why it stopped early, or "" if it did not. Throws a Refusal if it could not begin.
std::string run_sweep(const Request& request, SweepRunner& runner, Journal& journal);

}  // namespace hopsim::slurm
