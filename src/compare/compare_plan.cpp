#include "compare/compare_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compare/compare_permutations.hpp"
#include "compare/compare_steps.hpp"
#include "machine/machine.hpp"

namespace hopsim::collectives {
namespace {

void require_host(const char* role, Rank rank, Rank hosts) {
  if (rank < 0 || rank >= hosts)
    throw Refusal(fmt::format("{} is host {}, but the hosts are 0 to {}", role, rank, hosts - 1));
}

void require_usable(const Platform& platform, const Question& question) {
  if (!platform.topology)
    throw Refusal("the platform has no topology; get one from load_platform or parse_platform");
  const std::size_t most = question.steps ? most_hosts_with_steps : Machine::most_live_tasks;
  if (platform.hosts() > most)
    throw Refusal(fmt::format("{} at most {} hosts, not {}",
                              question.steps ? "steps are shown for" : "a comparison has", most,
                              platform.hosts()));
  require_host("the root", question.root, static_cast<Rank>(platform.hosts()));
  if (question.segment == 0) throw Refusal("a segment needs at least one byte");
  if (question.sizes.empty()) throw Refusal("a comparison needs at least one size");
  for (const Algorithm& algorithm : question.algorithms)
    if (algorithm.schedule == nullptr || algorithm.formula == nullptr)
      throw Refusal(algorithm.full_name() + " needs a schedule and a formula");
}

}  // namespace

ComparisonPlan::ComparisonPlan(const Platform& platform, const Question& question)
    : platform_(platform), question_(question) {
  require_usable(platform, question);
  hosts_ = static_cast<Rank>(platform.hosts());
  shape_ = shape_of(*platform.topology);
  set_members();
  set_permutation();
  for (const Operation operation : question.operations) choose_for(operation);
  for (const Algorithm& algorithm : question.algorithms) add(algorithm, true);
  if (entries_.empty())
    for (const Operation operation : {Operation::oab, Operation::aab, Operation::aas}) choose_for(operation);
}

void ComparisonPlan::set_members() {
  members_ = question_.destinations;
  for (const Rank member : members_) require_host("a destination", member, hosts_);
  const Rank stride = hosts_ > 3 ? 2 : 1;
  if (members_.empty())
    for (Rank rank = question_.root % stride; rank < hosts_; rank += stride) members_.push_back(rank);
  members_.push_back(question_.root);
  std::ranges::sort(members_);
  members_.erase(std::unique(members_.begin(), members_.end()), members_.end());
}

void ComparisonPlan::set_permutation() {
  targets_ = question_.permutation.empty() ? named_permutation("reverse", hosts_) : question_.permutation;
  sources_.assign(hosts_, nobody);
  for (Rank rank = 0; rank < std::ssize(targets_); ++rank) {
    require_host("a target of the permutation", targets_[rank], hosts_);
    sources_[targets_[rank]] = rank;
  }
  if (std::ssize(targets_) != hosts_ || std::ranges::count(sources_, nobody) > 0)
    throw Refusal(fmt::format("the permutation must name each of the {} hosts once", hosts_));
}

// Those with the fewest failed assumptions. Empty blocks fail none that is about sizes.
void ComparisonPlan::choose_for(Operation operation) {
  std::map<std::size_t, std::vector<const Algorithm*>> by_failures;
  for (const Algorithm& algorithm : algorithms()) {
    if (algorithm.operation != operation || !algorithm.runs_on(hosts_)) continue;
    const Collective call = trial(algorithm, 0).call;
    by_failures[question_.all ? 0 : failed_assumptions(algorithm, {platform_, call}).size()].push_back(
        &algorithm);
  }
  for (const Algorithm* algorithm : by_failures.begin()->second) add(*algorithm, false);
}

void ComparisonPlan::add(const Algorithm& algorithm, bool named) {
  const auto same = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.algorithm->full_name() == algorithm.full_name() &&
           entry.algorithm->schedule == algorithm.schedule;
  });
  (same == entries_.end() ? entries_.emplace_back() : *same) = {&algorithm, named};
}

std::vector<std::uint64_t> ComparisonPlan::sizes(const Algorithm& algorithm) const {
  return algorithm.operation == Operation::barrier ? std::vector<std::uint64_t>{0} : question_.sizes;
}

std::size_t ComparisonPlan::points() const {
  std::size_t count = 0;
  for (const Entry& entry : entries_) count += sizes(*entry.algorithm).size();
  return count;
}

Trial ComparisonPlan::trial(const Algorithm& algorithm, std::uint64_t bytes) const {
  Trial trial{algorithm,
              platform_,
              {.bytes = bytes,
               .root = question_.root,
               .distance = static_cast<Rank>(question_.distance % hosts_),
               .segment = question_.segment,
               .ranks = hosts_,
               .shape = shape_,
               .broadcast = platform_.broadcast}};
  if (algorithm.operation == Operation::multicast) trial.call.targets = members_;
  if (algorithm.operation == Operation::permutation) {
    trial.call.targets = targets_;
    trial.sources = sources_;
  }
  return trial;
}

}  // namespace hopsim::collectives
