#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "compare/comparison.hpp"
#include "diagnosis/wording.hpp"

namespace hopsim::collectives {
namespace {

using Step = std::vector<Transfer>;

// Such as "4m" or "3m/8".
std::string size_text(double blocks, std::uint64_t pieces) {
  const auto count = static_cast<std::uint64_t>(std::llround(blocks * static_cast<double>(pieces)));
  const std::uint64_t common = std::gcd(count, pieces);
  if (count == 0) return "empty";
  return fmt::format("{}m{}", count == common ? "" : std::to_string(count / common),
                     pieces == common ? "" : fmt::format("/{}", pieces / common));
}

// As many side by side as fit.
std::string transfers_text(const Step& step) {
  constexpr std::size_t page_width = 96;
  std::vector<std::string> cells;
  for (const Transfer& each : step)
    cells.push_back(fmt::format("{:>2} → {:<2} {}", each.from, each.to, each.content));
  const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size() + 1;
  const std::size_t across = std::bit_floor(std::max<std::size_t>(page_width / width, 1));
  std::string text;
  for (std::size_t first = 0; first < cells.size(); first += across) {
    std::string line = "    ";
    for (std::size_t i = first; i < std::min(first + across, cells.size()); ++i)
      line += fmt::format("{:<{}}", cells[i], width);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string step_text(const Step& step, std::size_t number, std::uint64_t pieces) {
  if (step.empty()) return "";
  const auto [least, most] = std::ranges::minmax(step, {}, &Transfer::blocks);
  return fmt::format("  step {} ({}{})\n{}", number, least.blocks < most.blocks ? "up to " : "",
                     size_text(most.blocks, pieces), transfers_text(step));
}

std::string series_text(const Platform& platform, const Series& series) {
  std::string text = fmt::format("\n{}:{}, {}: {}", name_of(series.operation), series.algorithm,
                                 platform.topology->description(), count_of(series.steps.size(), "step"));
  if (series.pieces > 1) text += fmt::format(", with a block in {} pieces", series.pieces);
  if (series.fewest_steps)
    text += fmt::format("; the lower bound without combining is {}", *series.fewest_steps);
  text += '\n';
  for (std::size_t i = 0; i < series.steps.size(); ++i)
    text += step_text(series.steps[i], i + 1, series.pieces);
  return text;
}

}  // namespace

std::string steps_text(const Comparison& comparison) {
  std::string text;
  for (const Series& series : comparison.series)
    if (!series.steps.empty()) text += series_text(comparison.platform, series);
  if (text.empty()) return "";
  return "\nSteps. M2 is the block of host 2, M2[5] its block for host 5 or its piece 5, and Σ0-3 the sum of "
         "M0 to M3.\n" +
         text;
}

}  // namespace hopsim::collectives
