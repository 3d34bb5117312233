#include "study/shares.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "platform/quantity.hpp"
#include "platform/text.hpp"

namespace hopsim {

Share all_points(const SweepPlan& plan) {
  Share points(plan.points.size());
  std::iota(points.begin(), points.end(), 0);
  return points;
}

std::vector<Share> deal(const SweepPlan& plan, Share points, std::size_t shares) {
  std::ranges::stable_sort(points, std::greater{}, [&](std::size_t point) {
    return std::pair(plan.points[point].hosts, plan.points[point].tasks);
  });
  std::vector<Share> dealt(shares);
  for (std::size_t i = 0; i < points.size(); ++i) dealt[i % shares].push_back(points[i]);
  for (Share& share : dealt) std::ranges::sort(share);
  return dealt;
}

Shard Shard::parse(std::string_view text) {
  constexpr std::size_t most_shards = 100'000;
  const std::size_t slash = text.find('/');
  if (slash == text.npos) throw Refusal(in_quotes(text) + " is not I/N, such as 2/8 for the second of eight");
  const std::size_t count = parse_count(text.substr(slash + 1), 1, most_shards);
  return {parse_count(text.substr(0, slash), 1, count), count};
}

std::optional<Shard> Shard::of_part(const std::filesystem::path& file) try {
  const std::string name = file.stem();
  const Names words = split(name, "-");
  if (words.size() != 4 || words[0] != "shard") return {};
  return parse(fmt::format("{}/{}", words[1], words[3]));
} catch (const Refusal&) {
  return {};
}

std::string Shard::part_name() const { return fmt::format("shard-{}-of-{}", number, count); }

Share Shard::share_of(const SweepPlan& plan) const { return deal(plan, all_points(plan), count)[number - 1]; }

}  // namespace hopsim
