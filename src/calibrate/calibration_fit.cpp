#include "calibrate/calibration_fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/range/irange.hpp>
#include <cmath>
#include <limits>
#include <numeric>

#include "diagnosis/wording.hpp"
#include "platform/route_cost.hpp"

namespace hopsim {
namespace {

using Points = std::vector<Timing>;
using Real = long double;  // sums of squares cancel

constexpr std::size_t most_pieces = 8;
constexpr double infinity = std::numeric_limits<double>::infinity();

// The way of the measured messages, which take fixed + startups ts + transfers (m + header) tw.
struct Way {
  std::string description = "between neighbours";
  Duration fixed;
  std::int64_t startups = 1, transfers = 1;
  std::uint64_t header = 0;
};

// Only in a graph can it be further than one hop.
HostId nearest_to_first(const Topology& graph) {
  return std::ranges::min(boost::irange(HostId{1}, graph.hosts()), {},
                          [&](HostId host) { return route(graph, 0, host).size(); });
}

Way measured_way(const Platform& platform) {
  if (platform.simgrid)
    throw Refusal(platform.name +
                  ": a SimGrid platform has the costs of its links in its XML, which cannot be "
                  "fitted; leave out -p, or give a YAML or DOT platform");
  const Duration overhead = platform.overhead.send + platform.overhead.receive;
  if (platform.topology->kind() != TopologyKind::graph || platform.hosts() == 1)
    return {.fixed = overhead + platform.th, .header = platform.header};

  const HostId peer = nearest_to_first(*platform.topology);
  const RouteCost cost(platform, 0, peer);
  Way way{.description = fmt::format("from {} to {}, over {}", platform.host_name(0),
                                     platform.host_name(peer), count_of(cost.hops(), "hop")),
          .fixed = overhead + cost.latency(),
          .startups = cost.startups(),
          .transfers = cost.transfers(),
          .header = platform.header};
  for (const ChannelId channel : route(*platform.topology, 0, peer))
    if (!platform.link_costs.empty() && platform.link_costs[channel / 2].tw)
      throw Refusal(
          fmt::format("{}: the times are taken to be {}, but the link {} has its own tw or bandwidth, "
                      "which a fitted tw would not change; remove it from the link",
                      platform.name, way.description, platform.channel_name(channel)));
  return way;
}

// Its ts and tw are those of the whole way.
struct Line {
  double ts = 0, tw = 0;
  double misfit = 0;  // the sum of squared relative errors
};

// Least squares. A point's relative error is u ts + v tw - y, where u, v and y are 1, its bytes, and its
// time less the fixed time, each divided by its time.
struct Sums {
  Real uu = 0, uv = 0, vv = 0, uy = 0, vy = 0, yy = 0;
  std::size_t count = 0;

  static Sums of(const Timing& point, const Way& way) {
    const Real u = 1 / static_cast<Real>(point.picoseconds);
    const Real v = u * static_cast<Real>(point.bytes + way.header);
    const Real y = 1 - u * static_cast<Real>(way.fixed.ps);
    return {u * u, u * v, v * v, u * y, v * y, y * y, 1};
  }

  void add(const Sums& more) {
    *this = {uu + more.uu, uv + more.uv, vv + more.vv,      uy + more.uy,
             vy + more.vy, yy + more.yy, count + more.count};
  }

  // With ts, tw >= 0. If the free optimum breaks that, the best line has one of them at 0.
  Line best_line() const {
    const Real determinant = uu * vv - uv * uv;
    const Real ts = (uy * vv - vy * uv) / determinant, tw = (vy * uu - uy * uv) / determinant;
    if (determinant > 0 && ts >= 0 && tw >= 0) return line(ts, tw);
    return std::ranges::min(line(uy / uu, 0), line(0, vy / vv), {}, &Line::misfit);
  }

 private:
  Line line(Real ts, Real tw) const {
    return {static_cast<double>(ts), static_cast<double>(tw), static_cast<double>(yy - ts * uy - tw * vy)};
  }
};

// Neighbouring points that no range may split.
struct Block {
  std::uint64_t first, last;  // sizes
  Sums sums;
};

// The search is quadratic in blocks, so in a dense file they start only at each further 2% of size and at
// the steepest steps in time.
std::vector<Block> blocks_of(const Points& points, const Way& way) {
  constexpr std::size_t steepest = 200;
  const auto step = [&](std::size_t i) {
    return std::abs(std::log(points[i].picoseconds / points[i - 1].picoseconds));
  };
  std::vector<std::size_t> steps(points.size() - 1);
  std::iota(steps.begin(), steps.end(), 1);
  std::ranges::stable_sort(steps, std::greater{}, step);
  steps.resize(std::min(steps.size(), steepest));
  std::ranges::sort(steps);

  std::vector<Block> blocks;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::uint64_t bytes = points[i].bytes;
    if (i == 0 || bytes > blocks.back().first + blocks.back().first / 50 ||
        std::ranges::binary_search(steps, i))
      blocks.push_back({bytes, bytes, {}});
    blocks.back().last = bytes;
    blocks.back().sums.add(Sums::of(points[i], way));
  }
  return blocks;
}

// The best split of the blocks into each number of lines, by dynamic programming.
class Splits {
 public:
  explicit Splits(std::vector<Block> blocks) : blocks_(std::move(blocks)), best_(blocks_.size() + 1) {
    best_[0][0].misfit = 0;
    for (std::size_t first = 0; first < blocks_.size(); ++first) {
      Sums sums;
      for (std::size_t end = first + 1; end <= blocks_.size(); ++end) {
        sums.add(blocks_[end - 1].sums);
        if (sums.count >= 2) offer(first, end, sums.best_line());
      }
    }
  }

  double misfit(std::size_t pieces) const { return best_.back()[pieces].misfit; }

  void apply(std::size_t pieces, const Way& way, Platform& platform) const {
    platform.ranges.assign(pieces - 1, {});
    const Split* split = &best_.back()[pieces];
    for (; pieces > 1; --pieces) {
      const Split* below = &best_[split->first][pieces - 1];
      platform.ranges[pieces - 2] = {border(*below, *split, way.header), cost_of(split->line, way)};
      split = below;
    }
    platform.cost = cost_of(split->line, way);
  }

 private:
  struct Split {
    double misfit = infinity;
    std::size_t first = 0;  // block of its last line
    Line line;
  };

  void offer(std::size_t first, std::size_t end, const Line& line) {
    for (std::size_t pieces = 1; pieces <= most_pieces; ++pieces)
      if (const double misfit = best_[first][pieces - 1].misfit + line.misfit;
          misfit < best_[end][pieces].misfit)
        best_[end][pieces] = {misfit, first, line};
  }

  // Where two lines cross, if that is between their points. Otherwise the time jumps after the lower's last.
  std::uint64_t border(const Split& lower, const Split& upper, std::uint64_t header) const {
    const std::uint64_t last = blocks_[upper.first - 1].last, next = blocks_[upper.first].first;
    const double crossing =
        (upper.line.ts - lower.line.ts) / (lower.line.tw - upper.line.tw) - static_cast<double>(header);
    const bool between = crossing > static_cast<double>(last) && crossing < static_cast<double>(next);
    return between ? static_cast<std::uint64_t>(crossing) : last;
  }

  static Cost cost_of(const Line& line, const Way& way) {
    return {Duration::rounded(rounded_figure(line.ts / static_cast<double>(way.startups))),
            rounded_figure(line.tw / static_cast<double>(way.transfers))};
  }

  std::vector<Block> blocks_;
  std::vector<std::array<Split, most_pieces + 1>> best_;  // for the first so many blocks, in so many pieces
};

// The number of lines beyond which more only follow the noise, by the Bayesian information criterion.
// A line costs three parameters: ts, tw and its border.
std::size_t pieces_above_noise(const Splits& splits, std::size_t points) {
  constexpr double least_variance = 1e-8;  // rounding
  const auto n = static_cast<double>(points);
  const auto score = [&](std::size_t pieces) {
    const auto k = static_cast<double>(pieces);
    const double variance = std::max(splits.misfit(pieces) / std::max(n - 2 * k, 1.0), least_variance);
    return n * std::log(variance) + 3 * k * std::log(n);
  };
  std::array<std::size_t, most_pieces> choices{};
  std::iota(choices.begin(), choices.end(), 1);
  return std::ranges::min(choices, {}, score);
}

// A size that took far longer than both its neighbours was disturbed, or the first and so still cold.
Fit without_spikes(const Points& points) {
  constexpr double far_longer = 1.25;
  Fit fit;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto above = [&](std::size_t other) {
      return points[i].picoseconds > far_longer * points[other].picoseconds;
    };
    const bool spike = points.size() > 3 && i + 1 < points.size() && above(i + 1) && (i == 0 || above(i - 1));
    (spike ? fit.spikes : fit.used).push_back(points[i]);
  }
  return fit;
}

void find_errors(Fit& fit, const Way& way, const Platform& platform) {
  fit.mean_error = fit.worst_error = 0;
  for (const Timing& point : fit.used) {
    const Cost& cost = platform.cost_of(point.bytes);
    const Duration time =
        way.fixed + cost.ts * way.startups + cost.transfer(point.bytes + way.header) * way.transfers;
    const double error = static_cast<double>(time.ps) / point.picoseconds - 1;
    fit.mean_error += std::abs(error) / static_cast<double>(fit.used.size());
    if (std::abs(error) < std::abs(fit.worst_error)) continue;
    fit.worst_error = error;
    fit.worst_size = point.bytes;
  }
}

void check_fixed_time(const Way& way, const Points& points) {
  const Duration shortest = Duration::rounded(std::ranges::min(points, {}, &Timing::picoseconds).picoseconds);
  if (way.fixed > shortest)
    throw Refusal(
        fmt::format("the platform's th and overhead take {} {}, but a whole message was measured at {}; "
                    "lower them, as with --set th=0",
                    to_string(way.fixed), way.description, to_string(shortest)));
}

}  // namespace

double rounded_figure(double value) { return std::stod(fmt::format("{:.4g}", value)); }

Fit fit_costs(Platform& platform, const Points& points, double tolerance) {
  const Way way = measured_way(platform);
  check_fixed_time(way, points);
  Fit fit = without_spikes(points);
  fit.way = way.description;
  const Splits splits(blocks_of(fit.used, way));
  const std::size_t most = pieces_above_noise(splits, fit.used.size());
  for (std::size_t pieces = 1; pieces <= most; ++pieces) {
    splits.apply(pieces, way, platform);
    find_errors(fit, way, platform);
    if (std::abs(fit.worst_error) <= tolerance) break;
  }
  return fit;
}

}  // namespace hopsim
