#include "report/process_tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "diagnosis/wording.hpp"
#include "output/table.hpp"
#include "platform/text.hpp"

namespace hopsim {
namespace {

constexpr std::size_t most_table_rows = 20;

std::string table_text(const Table& table, std::size_t all, std::string_view noun) {
  if (all == 0) return "";
  std::string text;
  const std::string lines = to_text(table);
  for (const std::string_view line : split(lines, "\n")) text += fmt::format("  {}\n", line);
  if (all > table.rows.size())
    text += fmt::format("  and {}\n", count_of(all - table.rows.size(), fmt::format("more {}", noun)));
  return "\n" + text;
}

Cell time_cell(Duration time) { return time == Duration{} ? Cell::number(0, "-") : Cell::seconds(time); }

Table states_table(const Result& result) {
  Table table{{{.heading = "process"}, {.heading = "host"}}};
  for (const std::string_view state : ProcessTimes::names)
    table.columns.push_back({.heading = std::string(state)});
  for (const ProcessTimes& times : result.processes) {
    if (table.rows.size() == most_table_rows) break;
    const TaskResult& task = result.tasks[times.task];
    auto& row = table.rows.emplace_back(
        std::vector{Cell::text(task.name), Cell::text(result.platform.host_name(task.host))});
    std::ranges::transform(times.in, back_inserter(row), time_cell);
  }
  return table;
}

Table traffic_table(const Result& result) {
  Table table;
  for (const char* heading : {"channel", "from", "to", "kind", "messages", "bytes", "busy"})
    table.columns.push_back({.heading = heading});
  for (const ChannelTraffic* channel : busiest_traffic(result, most_table_rows))
    table.rows.push_back({Cell::text(channel->name), Cell::text(result.tasks[channel->from].name),
                          Cell::text(result.tasks[channel->to].name),
                          Cell::text(channel->external ? "external" : "internal"),
                          Cell::count(channel->traffic.messages), Cell::count(channel->traffic.bytes),
                          time_cell(channel->busy)});
  return table;
}

}  // namespace

std::vector<const ChannelTraffic*> busiest_traffic(const Result& result, std::size_t most) {
  std::vector<const ChannelTraffic*> channels(result.channels.size());
  std::ranges::transform(result.channels, channels.begin(), [](const ChannelTraffic& each) { return &each; });
  if (channels.size() <= most) return channels;
  std::ranges::stable_sort(channels, std::greater(),
                           [](const ChannelTraffic* each) { return each->traffic.bytes; });
  channels.resize(most);
  return channels;
}

std::string process_tables(const Result& result) {
  return table_text(states_table(result), result.processes.size(), "process") +
         table_text(traffic_table(result), result.channels.size(), "channel");
}

}  // namespace hopsim
