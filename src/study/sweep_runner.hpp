#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "study/ingredients.hpp"
#include "study/journal.hpp"
#include "study/process_pool.hpp"
#include "study/shares.hpp"

namespace hopsim {

// Gets a row for each point in a share of a plan: a saved one, or by running the point on this machine, in a
// process of its own.
class SweepRunner {
 public:
  // Builds and checks the program. Throws Refusal.
  SweepRunner(const SweepPlan& plan, Share share);

  // Takes over the rows that are still right and have at least this standing, the last of them first. Returns
  // how many points they gave a row.
  std::size_t take(std::span<const SavedRow> rows, Standing least = Standing::lasting);

  // Runs the remaining points. Returns why it stopped early, or "" if it did not.
  enum class Saving { optional, required };
  std::string run(std::size_t jobs, Journal& journal, Saving saving);

  const SweepPlan& plan() const { return plan_; }
  const Measurements& measurements() const { return measurements_; }
  std::size_t done() const { return done_; }
  std::size_t unfinished() const { return unfinished_; }
  bool is_complete() const { return done_ == share_.size(); }

  // The points that have no row yet.
  Share missing() const;
  bool is_missing(Digest settings) const;

  Digest settings_of(std::size_t point) const { return settings_[point]; }
  Ingredients& ingredients() { return ingredients_; }
  SharedInput& input() { return input_; }

  // How many of the rows are for points that are not in the share.
  std::size_t count_foreign(std::span<const SavedRow> rows) const;

 private:
  void start(std::size_t point, ProcessPool& pool);
  SavedRow row_of(const ProcessPool::Ended& ended);
  void complain_of(const Journal& journal, Saving saving);
  void keep(std::size_t point, Measurement measurement);

  const SweepPlan& plan_;
  const Share share_;
  const Scenario shared_;  // of the first point that can run
  Ingredients ingredients_;
  SharedInput input_;
  std::optional<double> native_speed_;
  std::vector<Digest> settings_;                     // of each point
  std::map<Digest, Share> points_with_;              // the same settings
  std::map<std::size_t, Ingredients::Named> named_;  // by each running point
  Measurements measurements_;
  std::size_t done_ = 0, unfinished_ = 0;
  bool could_not_save_ = false;
};

}  // namespace hopsim
