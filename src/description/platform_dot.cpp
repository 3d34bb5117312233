#include <fmt/format.h>

#include <set>
#include <utility>

#include "description/platform_description.hpp"
#include "platform/quantity.hpp"
#include "platform/simgrid_module.hpp"

namespace hopsim {
namespace {

constexpr std::uint64_t most_links_drawn = 100'000;

// In a label, Graphviz gives a meaning to backslashes and to entities such as &amp;.
std::string dot_label(std::string_view text) {
  std::string label;
  for (const char c : text) {
    if (c == '"' || c == '\\') label += '\\';
    label += c == '&' ? std::string_view("&amp;") : std::string_view(&c, 1);
  }
  return '"' + label + '"';
}

bool is_bus(const Platform& platform) { return platform.topology->kind() == TopologyKind::bus; }

std::string dot_node(const Platform& platform, HostId id) {
  std::string text = "label=" + dot_label(platform.host_name(id));
  if (id >= platform.hosts()) return text + ", shape=box";
  const Host &host = platform.host(id), &usual = platform.every_host;
  if (host.speed != usual.speed)
    text += ", speed=" + dot_label(exact_speed({host.speed, platform.speed_unit}));
  if (host.cores != usual.cores) text += fmt::format(", cores={}", host.cores);
  return host.arch == usual.arch ? text : text + ", arch=" + dot_label(host.arch);
}

std::string dot_cost(const Platform& platform, ChannelId channel) {
  if (platform.link_costs.empty()) return "";
  const auto& [tw, th] = platform.link_costs[channel / 2];
  return (tw ? fmt::format(" [tw={}]", dot_label(exact_tw(*tw))) : "") +
         (th ? fmt::format(" [th={}]", dot_label(exact_duration(*th))) : "");
}

// Only SimGrid knows where a link ends, so it is drawn as a box between its neighbours on the routes of host
// 0.
std::string dot_of_xml(const Platform& platform) {
  const auto engine = simgrid_module().open(*platform.simgrid);
  std::set<std::string> lines;
  SimGridRoute way;
  for (HostId to = 1; to < platform.hosts(); ++to) {
    engine->find_route(0, to, 0, way);
    std::string previous = "0";
    for (const SimGridRoute::Link& link : way.links) {
      const std::string box = fmt::format("link{}", link.id);
      lines.insert(
          fmt::format("  {} [label={}, shape=box];\n", box, dot_label(platform.channel_name(link.id))));
      lines.insert(fmt::format("  {} -- {};\n", std::exchange(previous, box), box));
    }
    lines.insert(fmt::format("  {} -- {};\n", previous, to));
  }
  return fmt::to_string(fmt::join(lines, ""));
}

std::string dot_links(const Platform& platform) {
  std::string text;
  if (is_bus(platform)) {
    text = "  bus [shape=box];\n";
    for (HostId id = 0; id < platform.hosts(); ++id) text += fmt::format("  {} -- bus;\n", id);
  }
  for (ChannelId channel = 0; channel < platform.topology->channel_ids(); ++channel)
    if (const auto ends = platform.topology->ends(channel); ends && ends->from < ends->to)
      text += fmt::format("  {} -- {}{};\n", ends->from, ends->to, dot_cost(platform, channel));
  return text;
}

}  // namespace

std::string to_dot(const Platform& platform) {
  const std::uint64_t links = is_bus(platform) ? platform.hosts() : platform.topology->links();
  if (links > most_links_drawn)
    throw Refusal(fmt::format("{}: {} links are too many to draw; the limit is {}", platform.name, links,
                              most_links_drawn));
  std::string text =
      fmt::format("graph platform {{\n  label={};\n", dot_label(platform.topology->description()));
  for (HostId id = 0; id < platform.topology->nodes(); ++id)
    text += fmt::format("  {} [{}];\n", id, dot_node(platform, id));
  return text + (platform.simgrid ? dot_of_xml(platform) : dot_links(platform)) + "}\n";
}

}  // namespace hopsim
