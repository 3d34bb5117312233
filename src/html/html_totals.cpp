#include "html/html_totals.hpp"

#include <algorithm>
#include <numeric>

namespace hopsim::html {
namespace {

constexpr std::size_t activities = 6;
constexpr std::size_t most_rows = 1024, overview_intervals = 500, most_matrix_rows = 256;
constexpr std::size_t most_channels = 12'000, most_channel_cells = 1'500'000;

std::size_t group_size(std::size_t count, std::size_t most_groups) {
  return std::max<std::size_t>(divided_up(count, most_groups), 1);
}

// `from` and `to` count intervals.
void spread(std::span<float> row, double from, double to, double weight) {
  for (auto at = static_cast<std::size_t>(from); at < row.size() && static_cast<double>(at) < to; ++at) {
    const auto left = static_cast<double>(at);
    row[at] += static_cast<float>(weight * (std::min(to, left + 1) - std::max(from, left)));
  }
}

using Channel = ChannelOccupancy::Channel;

std::vector<const Channel*> busiest(const std::vector<Channel>& all) {
  std::vector<std::pair<double, const Channel*>> loads;
  loads.reserve(all.size());
  for (const Channel& each : all)
    loads.emplace_back(-std::accumulate(each.held.begin(), each.held.end(), 0.0), &each);
  std::ranges::sort(loads);
  loads.resize(std::min(loads.size(), most_channels));
  std::vector<const Channel*> channels(loads.size());
  std::ranges::transform(loads, channels.begin(), [](const auto& load) { return load.second; });
  return channels;
}

Json channel_json(const Platform& platform, ChannelId id) {
  const auto ends = drawn_ends(platform, id);
  return ends ? Json{ends->from, ends->to} : Json(platform.channel_name(id));
}

}  // namespace

Json overview_json(const Recording& recording, Duration end) {
  const std::size_t tasks = recording.tasks.size(), group = group_size(tasks, most_rows);
  const double per_second = overview_intervals / std::max(end, picoseconds(1)).seconds();
  std::vector<float> cells(divided_up(tasks, group) * activities * overview_intervals);
  for (std::size_t task = 0; task < tasks; ++task)
    for (const Span& span : recording.tasks[task].spans) {
      const std::size_t row = task / group * activities + static_cast<std::size_t>(span.activity);
      spread(std::span(cells).subspan(row * overview_intervals, overview_intervals),
             span.start.seconds() * per_second, span.end.seconds() * per_second,
             1 / static_cast<double>(group));
    }
  return {
      {"group", group}, {"intervals", overview_intervals}, {"end", end.seconds()}, {"shares", shares(cells)}};
}

Json matrix_json(const Recording& recording) {
  const std::size_t tasks = recording.tasks.size(), group = group_size(tasks, most_matrix_rows);
  const std::size_t side = divided_up(tasks, group);
  std::vector<Traffic> cells(side * side);
  for (const MessageRecord& message : recording.messages)
    if (!message.control && message.sender < tasks && message.receiver < tasks)
      cells[message.sender / group * side + message.receiver / group].add(message.bytes);
  return {{"group", group},
          {"side", side},
          {"messages", column<std::uint32_t>(cells, &Traffic::messages)},
          {"bytes", column<double>(cells, &Traffic::bytes)}};
}

Json channels_json(const Platform& platform, const ChannelOccupancy& occupancy) {
  const std::vector<const Channel*> channels = busiest(occupancy.channels);
  std::size_t recorded = 0;
  for (const Channel* channel : channels) recorded = std::max(recorded, channel->held.size());
  const std::size_t merged = group_size(recorded * channels.size(), most_channel_cells);
  const std::size_t intervals = divided_up(recorded, merged);
  std::vector<float> cells(channels.size() * intervals);
  Json places = Json::array();
  for (const Channel* channel : channels) {
    for (std::size_t i = 0; i < channel->held.size(); ++i)
      cells[places.size() * intervals + i / merged] += channel->held[i] / static_cast<float>(merged);
    places.push_back(channel_json(platform, channel->id));
  }
  return {{"used", occupancy.channels.size()},
          {"places", std::move(places)},
          {"interval", occupancy.interval.seconds() * static_cast<double>(merged)},
          {"intervals", intervals},
          {"held", shares(cells)}};
}

}  // namespace hopsim::html
