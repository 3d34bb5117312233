// Dividing the points of a sweep among machines.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "study/sweep_plan.hpp"

namespace hopsim {

// Indices of a plan's points, ascending.
using Share = std::vector<std::size_t>;

Share all_points(const SweepPlan& plan);

// Deals the points out like cards, the largest machines first, so that no share gets all of those.
std::vector<Share> deal(const SweepPlan& plan, Share points, std::size_t shares);

// What --shard I/N says.
struct Shard {
  std::size_t number = 1, count = 1;

  // Throws a Refusal that has the cause but no place.
  static Shard parse(std::string_view text);
  // None if the file is not a shard's part of a journal.
  static std::optional<Shard> of_part(const std::filesystem::path& file);

  std::string part_name() const;
  Share share_of(const SweepPlan& plan) const;
};

}  // namespace hopsim
