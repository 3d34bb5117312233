#pragma once

#include <set>
#include <string>
#include <vector>

#include "slurm/array_folder.hpp"
#include "slurm/commands.hpp"
#include "slurm/waiting.hpp"
#include "study/progress_bar.hpp"

namespace hopsim::slurm {

// Follows one job array, and gives its rows to the runner as they come.
class Follower {
 public:
  // `job` is "" for the array of an earlier command.
  Follower(ArrayFolder folder, std::string job, SweepRunner& runner, Journal& journal);

  // Until squeue has answered. Throws a Refusal if interrupted.
  const Listing& ask();

  // Until every point has a row or the array has ended. Throws a Refusal if interrupted, or if the program or
  // its input changes.
  void follow();

  // Cancels what is left of the array, and says so. False if it may still be running.
  bool cancel_rest();
  // The same, after a moment for tasks that have saved their last rows to end.
  bool finish();

  // Gives the runner the rows of points whose processes were killed.
  void accept_losses();

  // What the log of a task, or a row that could not be used, says about the missing points.
  std::string evidence() const;

  const ArrayFolder& folder() const { return folder_; }
  const Listing& listing() const { return listing_; }
  std::string name() const { return job_.empty() ? "the job" : "job " + job_; }

 private:
  void look_at_queue();
  void collect();
  bool owes_rows() const;
  void await_late_rows();
  void show_progress();
  void tell(const std::string& text);

  ArrayFolder folder_;
  std::string job_;
  SweepRunner& runner_;
  Journal& journal_;
  Listing listing_;
  std::vector<SavedRow> unused_;  // for missing points: lost, or made from files that we do not see yet
  std::set<Digest> settled_;      // the points that have no row on its way
  ProgressBar progress_;
  Stopwatch since_start_, since_told_;
};

}  // namespace hopsim::slurm
