// Slurm, through its commands. It needs no accounting database.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/words.hpp"

namespace hopsim::slurm {

struct Task {
  std::size_t index = 0;
  std::string state;   // such as RUNNING or TIMEOUT
  std::string reason;  // why it is pending

  // A state that we do not know counts as active, so that no point is ever submitted twice.
  bool is_active() const;
};

// What squeue knows of a job array.
struct Listing {
  std::string job;
  std::vector<Task> tasks;
  std::string failure;  // squeue's words if it gave no answer

  // Keeps the tasks that squeue has forgotten: those that ended some minutes ago, or were cancelled while
  // they were pending.
  void update(Listing newer);

  bool has(std::string_view state) const;
  bool has_ended() const;
  // Such as "3 RUNNING, 2 PENDING (Resources)".
  std::string summary() const;
};

// Finds the array by its job script, whose path holds `mark`. That is known before submission, unlike the
// job's number, which is lost if sbatch times out or we are killed.
Listing list_array(const std::string& mark);

struct Submission {
  std::string job;    // "" if sbatch failed
  std::string words;  // its errors and warnings

  // Whether a smaller array may be accepted.
  bool was_too_large() const;
  bool has_timed_out() const { return words.find("timed out") != words.npos; }
};

// `script` is the job script's path and arguments. The user's `options` override the `defaults`.
Submission submit_array(std::size_t tasks, const Words& defaults, const Words& options, const Words& script);

// Returns scancel's words if it failed.
std::optional<std::string> cancel(const std::string& job);

// By the cluster's configuration, if scontrol tells.
std::optional<std::size_t> largest_array();

// Splits the text into words as a shell would. Throws a Refusal for options that we cannot follow a job with.
void add_sbatch_options(const std::string& text, Words& options);

std::optional<std::size_t> cpus_per_task_in(const Words& options);

}  // namespace hopsim::slurm
