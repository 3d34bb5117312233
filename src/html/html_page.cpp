#include "html/html_page.hpp"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cmath>

#include "compiler/installation.hpp"
#include "platform/names.hpp"
#include "platform/text.hpp"

namespace hopsim::html {
namespace {

constexpr HostId most_nodes = 16'384;
constexpr std::uint64_t most_links = 12'000;

Json links_json(const Platform& platform) {
  const Topology& topology = *platform.topology;
  Json links = Json::array();
  if (platform.simgrid || topology.links() > most_links) return links;
  for (ChannelId channel = 0; channel < topology.channel_ids(); ++channel)
    if (const auto ends = drawn_ends(platform, channel); ends && ends->from < ends->to)
      links.push_back({ends->from, ends->to});
  return links;
}

}  // namespace

std::string page_with(const Json& data) {
  std::string text = data.dump(-1, ' ', false, Json::error_handler_t::replace);
  text = boost::replace_all_copy(text, "<", "\\u003c");  // so that no text can end the script element
  return boost::replace_last_copy(read_file(compiler_parts() / "report.html"), "{{data}}", text);
}

std::string title_of(std::vector<std::string> command) {
  command.front() = std::filesystem::path(command.front()).filename();
  return boost::join(command, " ");
}

std::string base64(std::span<const std::byte> bytes) {
  namespace iterators = boost::archive::iterators;
  using Encoder = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  const auto* first = reinterpret_cast<const char*>(bytes.data());
  return {Encoder(first), Encoder(first + bytes.size())};
}

std::string shares(std::span<const float> values) {
  return column<std::uint8_t>(values, [](float share) { return std::lround(255 * std::min(share, 1.F)); });
}

std::optional<ChannelEnds> drawn_ends(const Platform& platform, ChannelId channel) {
  return platform.simgrid ? std::nullopt : platform.topology->ends(channel);
}

Json machine_json(const Platform& platform) {
  const Topology& topology = *platform.topology;
  Json names = Json::array(), speeds = Json::array();
  for (HostId node = 0; node < std::min(topology.nodes(), most_nodes); ++node) {
    names.push_back(platform.host_name(node));
    if (node < platform.listed_hosts.size()) speeds.push_back(platform.host(node).speed);
  }
  return {{"description", topology.description()},
          {"kind", name_of(topology.kind(), topology_names)},
          {"shape", topology.shape()},
          {"hosts", topology.hosts()},
          {"nodes", topology.nodes()},
          {"names", std::move(names)},
          {"speeds", std::move(speeds)},
          {"speedUnit", platform.speed_unit == SpeedUnit::flops ? "flop/s" : "op/s"},
          {"halfDuplex", platform.duplex == Duplex::half},
          {"links", links_json(platform)}};
}

}  // namespace hopsim::html
