// The steps come from a run in which every message takes one unit of time and carries labels for data.
#include "compare/compare_steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

#include "collectives/lower_bound.hpp"
#include "machine/task.hpp"

namespace hopsim::collectives {
namespace {

using Set = std::uint64_t;  // of numbers below 64

struct Label {
  Set origins = 0;          // the ranks whose data it is made of
  std::uint64_t index = 0;  // the rank that it is for, or which piece of a block it is
};

void merge_labels(std::span<const std::byte> left, std::span<std::byte> right) {
  std::ranges::transform(left, right, right.begin(), std::bit_or{});
}

// Such as "0-3,6".
std::string list_of(Set set) {
  std::vector<std::string> runs;
  while (set != 0) {
    const int first = std::countr_zero(set), count = std::countr_one(set >> first);
    runs.push_back(count == 1 ? std::to_string(first)
                              : fmt::format("{}{}{}", first, count == 2 ? ',' : '-', first + count - 1));
    set &= set + (Set{1} << first);
  }
  return fmt::to_string(fmt::join(runs, ","));
}

std::string describe(const Payload& payload, bool with_indices) {
  std::map<Set, Set> indices_by_origins;
  for (std::size_t at = 0; at < payload.size(); at += sizeof(Label)) {
    Label label;
    std::memcpy(&label, payload.data() + at, sizeof label);
    indices_by_origins[label.origins] |= Set{1} << label.index % 64;
  }
  std::map<Set, Set> origins_by_indices;
  std::vector<std::string> parts;
  const auto add = [&](const char* kind, Set origins, Set indices) {
    parts.push_back(kind + list_of(origins) + (with_indices ? '[' + list_of(indices) + ']' : ""));
  };
  for (const auto& [origins, indices] : indices_by_origins) {
    if (std::has_single_bit(origins))
      origins_by_indices[indices] |= origins;
    else
      add("Σ", origins, indices);
  }
  for (const auto& [indices, origins] : origins_by_indices) add("M", origins, indices);
  return fmt::to_string(fmt::join(parts, " "));
}

Platform with_unit_time(Platform platform) {
  platform.cost = {picoseconds(1)};
  platform.ranges.clear();
  platform.th = {};
  platform.overhead = {};
  platform.forwarding = Forwarding::hardware;
  return platform;
}

std::uint64_t pieces_of(const Trial& trial) {
  constexpr std::uint64_t most_segments = 8;
  const Collective& call = trial.call;
  if (trial.algorithm.messages == Messages::pieces) return call.ranks;
  if (trial.algorithm.messages != Messages::segments) return 1;
  return std::clamp<std::uint64_t>((call.bytes + call.segment - 1) / call.segment, 1, most_segments);
}

}  // namespace

void find_steps(const Trial& trial, Series& series) {
  using enum Operation;
  const Operation operation = trial.algorithm.operation;
  const bool personal = operation == aas || operation == oas || operation == reduce_scatter;
  const std::uint64_t pieces = series.pieces = pieces_of(trial);
  const Platform platform = with_unit_time(trial.platform);
  Trial labelled{trial.algorithm, platform, trial.call, trial.sources};
  labelled.call.bytes = operation == barrier ? 0 : pieces * sizeof(Label);
  labelled.call.element = labelled.call.segment = sizeof(Label);

  std::vector<std::vector<Label>> inputs(trial.call.ranks), outputs(trial.call.ranks);
  labelled.data_of = [&](Rank rank) {
    for (std::uint64_t i = 0; i < pieces * trial.call.ranks; ++i)
      inputs[rank].push_back({Set{1} << rank, personal ? i / pieces : i % pieces});
    outputs[rank] = inputs[rank];
    return Data{std::as_bytes(std::span(inputs[rank])), std::as_writable_bytes(std::span(outputs[rank])),
                merge_labels};
  };
  labelled.on_receive = [&](Rank receiver, const Message& message, Instant at) {
    const auto step = static_cast<std::size_t>(std::max<std::int64_t>(at.since_start.ps, 1));
    series.steps.resize(std::max(series.steps.size(), step));
    series.steps[step - 1].push_back(
        {message.sender->address, receiver,
         static_cast<double>(message.bytes) / static_cast<double>(pieces * sizeof(Label)),
         describe(message.payload, personal || pieces > 1)});
  };
  Point unused;
  simulate(labelled, unused);
  for (auto& step : series.steps)
    std::ranges::sort(step, {},
                      [](const Transfer& transfer) { return std::pair(transfer.from, transfer.to); });
  if (trial.algorithm.messages == Messages::single_blocks)
    series.fewest_steps = fewest_steps_without_combining(operation, trial.platform);
}

}  // namespace hopsim::collectives
