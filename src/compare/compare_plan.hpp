#pragma once

#include <vector>

#include "compare/compare_run.hpp"

namespace hopsim::collectives {

// A question as it applies to one platform. Both must outlive it.
class ComparisonPlan {
 public:
  struct Entry {
    const Algorithm* algorithm;
    bool named;  // in the question
  };

  // Throws a Refusal if the question does not fit the platform.
  ComparisonPlan(const Platform& platform, const Question& question);

  const std::vector<Entry>& entries() const { return entries_; }
  std::vector<std::uint64_t> sizes(const Algorithm& algorithm) const;
  std::size_t points() const;
  Trial trial(const Algorithm& algorithm, std::uint64_t bytes) const;

 private:
  void set_members();
  void set_permutation();
  void choose_for(Operation operation);
  void add(const Algorithm& algorithm, bool named);

  const Platform& platform_;
  const Question& question_;
  Rank hosts_;
  std::vector<HostId> shape_;
  std::vector<Rank> members_, targets_, sources_;
  std::vector<Entry> entries_;
};

}  // namespace hopsim::collectives
