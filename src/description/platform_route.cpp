#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "description/platform_description.hpp"
#include "description/platform_rows.hpp"
#include "platform/quantity.hpp"
#include "platform/route_cost.hpp"
#include "platform/simgrid_module.hpp"

namespace hopsim {
namespace {

std::string total_row(Duration total) {
  return platform_row(
      "", total > end_of_time.since_start ? "= more than 100 days" : "= " + exact_duration(total));
}

std::string describe_m(const Platform& platform, std::optional<std::uint64_t> payload) {
  std::string text;
  if (platform.header > 0)
    text += platform_row("", fmt::format("m includes a header of {} B", platform.header));
  if (!payload && !platform.ranges.empty())
    text += platform_row("", fmt::format("for up to {} B of payload", platform.ranges.front().above));
  return text;
}

// {0} is ts, {1} the hops, {2} th and {3} the transfer.
std::string_view formula_of(const Platform& platform, std::int64_t hops) {
  if (hops == 0) return "{0} + {3}";
  if (platform.forwarding == Forwarding::software) return "{1}*({0} + {2} + {3})";
  if (platform.switching == Switching::store_and_forward) return "{0} + {1}*({2} + {3})";
  return "{0} + {1}*{2} + {3}";
}

std::string line_row(const RouteCost& cost, std::uint64_t payload) {
  return platform_row(
      "", fmt::format("= {} + m*{}", to_string(cost.fixed(payload)), rounded_tw(cost.tw(payload))));
}

std::string describe_time(const Platform& platform, const RouteCost& cost,
                          std::optional<std::uint64_t> payload) {
  const bool local = cost.hops() == 0;
  const Cost& usual = cost.usual(payload.value_or(0));
  const auto filled = [&](const auto&... terms) {
    return fmt::format(fmt::runtime(formula_of(platform, cost.hops())), terms...);
  };
  const std::string m = payload ? fmt::format("{} B", cost.bytes(*payload)) : "m";

  std::string text =
      platform_row("Cost", filled(local ? "local.ts" : "ts", "h", "th", local ? "m*local.tw" : "m*tw"));
  text += platform_row("", "= " + filled(to_string(usual.ts), cost.hops(), to_string(platform.th),
                                         m + "*" + rounded_tw(usual.tw)));
  text += payload ? total_row(cost.time(*payload)) : line_row(cost, 0);
  return local ? text : text + describe_m(platform, payload);
}

std::string describe_link(std::string_view name, double tw, Duration th) {
  return platform_row(
      "", fmt::format("{}: tw {} ({}), th {}", name, rounded_tw(tw), rounded_bandwidth(tw), to_string(th)));
}

std::string describe_unequal(const Platform& platform, const std::vector<ChannelId>& way,
                             const RouteCost& cost, std::optional<std::uint64_t> payload) {
  const Cost& usual = cost.usual(payload.value_or(0));
  std::string text;
  for (const ChannelId channel : std::span(way).first(std::min<std::size_t>(way.size(), most_hosts_shown)))
    text += describe_link(platform.channel_name(channel), platform.tw_of(channel, usual),
                          platform.th_of(channel));
  text += platform_row(
      "Cost",
      fmt::format("{} + sum of th + m*{} tw", platform.forwarding == Forwarding::software ? "h*ts" : "ts",
                  platform.switching == Switching::store_and_forward ? "sum of" : "slowest"));
  text += line_row(cost, payload.value_or(0));
  return text + (payload ? total_row(cost.time(*payload)) : "") + describe_m(platform, payload);
}

std::string describe_xml_route(const Platform& platform, HostId from, HostId to,
                               std::optional<std::uint64_t> payload) {
  const std::uint64_t bytes = payload.value_or(0) + platform.header;
  const Duration ts = platform.cost_of(payload.value_or(0)).ts;
  SimGridRoute way;
  simgrid_module().open(*platform.simgrid)->find_route(from, to, bytes, way);
  std::string text = platform_row("Route", platform.host_name(from) + " -> " + platform.host_name(to)) +
                     platform_row("Links", std::to_string(way.links.size()));
  for (const SimGridRoute::Link& link : way.links)
    text += describe_link(platform.channel_name(link.id), link.tw, link.latency);
  text += platform_row("Cost", "ts + latency + transfer");
  text += platform_row("", fmt::format("= {} + {} + {} for {} B", to_string(ts), to_string(way.latency),
                                       to_string(way.length), bytes));
  return text + total_row(ts + way.latency + way.length);
}

}  // namespace

std::string nodes_on_the_way(const Platform& platform, const std::vector<ChannelId>& way, HostId from,
                             HostId to) {
  std::string text = platform.host_name(from);
  const std::size_t shown = way.size() > most_hosts_shown ? most_hosts_shown / 2 : way.size();
  for (std::size_t hop = 0; hop < shown; ++hop) {
    const auto ends = platform.topology->ends(way[hop]);
    text += " -> " + platform.host_name(ends ? ends->to : to);
  }
  return shown < way.size() ? text + " -> ... -> " + platform.host_name(to) : text;
}

std::string describe_route(const Platform& platform, HostId from, HostId to,
                           std::optional<std::uint64_t> bytes) {
  if (platform.simgrid && from != to)
    return describe_xml_route(platform, from, to, bytes) + describe_overhead(platform);
  const std::vector<ChannelId> way = route(*platform.topology, from, to);
  const RouteCost cost(platform, from, to);
  const bool unequal = !platform.link_costs.empty() && from != to;
  return platform_row("Route", nodes_on_the_way(platform, way, from, to)) +
         platform_row("Hops", std::to_string(way.size())) +
         (unequal ? describe_unequal(platform, way, cost, bytes) : describe_time(platform, cost, bytes)) +
         describe_overhead(platform);
}

}  // namespace hopsim
