#include "description/platform_description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

#include "description/platform_rows.hpp"
#include "diagnosis/routing_proof.hpp"
#include "platform/names.hpp"
#include "platform/quantity.hpp"
#include "platform/text.hpp"

namespace hopsim {
namespace {

bool is(const Platform& platform, TopologyKind kind) { return platform.topology->kind() == kind; }

std::string describe_wiring(const Platform& platform) {
  const Topology& topology = *platform.topology;
  const std::string sharing = !is(platform, TopologyKind::bus)
                                  ? fmt::format("{} duplex", name_of(platform.duplex, duplex_names))
                              : platform.broadcast ? "shared by all hosts, with broadcast"
                                                   : "shared by all hosts";
  return platform_row("Topology", topology.description()) +
         platform_row("Hosts", std::to_string(topology.hosts())) +
         platform_row("Links", fmt::format("{}, {}", topology.links(), sharing)) +
         platform_row("Degree", std::to_string(topology.degree())) +
         platform_row("Diameter", count_of(topology.diameter(), "hop")) +
         platform_row("Bisection", (is(platform, TopologyKind::graph) ? "at most " : "") +
                                       count_of(topology.bisection(), "link"));
}

std::string describe_simgrid(const Platform& platform) {
  const auto& options = platform.simgrid->options;
  return platform_row("Topology", platform.topology->description()) +
         platform_row("Hosts", std::to_string(platform.hosts())) +
         platform_row("Links", std::to_string(platform.topology->links())) +
         platform_row(
             "Switching",
             fmt::format("flow, model {}, cross-traffic {}, TCP-gamma {}", options.at("network/model"),
                         options.at("network/crosstraffic"), options.at("network/TCP-gamma")));
}

std::string describe_routing(const Platform& platform) {
  const RoutingProof proof = prove_routing(platform);
  if (proof.cycle.empty()) return platform_row("Routing", "cannot deadlock: " + proof.reason);
  const Topology& topology = *platform.topology;
  return platform_row("Routing",
                      "CAN DEADLOCK: a worm may hold each of these channels and wait for the next") +
         platform_row("",
                      nodes_on_the_way(platform, proof.cycle, topology.ends(proof.cycle.front()).value().from,
                                       topology.ends(proof.cycle.back()).value().to));
}

std::string describe_switching(const Platform& platform) {
  std::string switching(name_of(platform.switching, switching_names));
  if (platform.forwarding == Forwarding::software) switching += ", forwarded in software";
  if (!platform.datelines) switching += ", without datelines";
  return platform_row("Switching", switching) + platform_row("Ports", name_of(platform.ports, ports_names));
}

std::string describe_tw(double tw) { return fmt::format("{} ({})", rounded_tw(tw), rounded_bandwidth(tw)); }

std::string describe_cost(const Cost& cost) {
  return fmt::format("ts {}, tw {}", to_string(cost.ts), describe_tw(cost.tw));
}

std::string describe_links(const Platform& platform) {
  if (platform.simgrid) return "";
  if (platform.link_costs.empty())
    return platform_row("tw", describe_tw(platform.cost.tw)) + platform_row("th", to_string(platform.th));
  std::set<double> tws;
  std::set<Duration> ths;
  for (ChannelId channel = 0; channel < platform.topology->channel_ids(); ++channel) {
    tws.insert(platform.tw_of(channel, platform.cost));
    ths.insert(platform.th_of(channel));
  }
  const auto span = [](const auto& values, auto text) {
    return text(*values.begin()) + (values.size() == 1 ? "" : " to " + text(*values.rbegin()) + ", by link");
  };
  return platform_row("tw", span(tws, describe_tw)) +
         platform_row("th", span(ths, [](Duration th) { return to_string(th); }));
}

std::string describe_costs(const Platform& platform) {
  std::string text = platform_row("ts", to_string(platform.cost.ts)) + describe_links(platform);
  for (const CostRange& range : platform.ranges)
    text += platform_row("Range", fmt::format("above {} B: {}", range.above,
                                              platform.simgrid ? "ts " + to_string(range.cost.ts)
                                                               : describe_cost(range.cost)));
  if (platform.header > 0) text += platform_row("Header", fmt::format("{} B", platform.header));
  if (platform.local.ts.ps > 0 || platform.local.tw > 0)
    text += platform_row("Same host", describe_cost(platform.local));
  if (platform.pvm.background_send) text += platform_row("PVM", "pvm_send returns at once");
  if (platform.pvm.free_control) text += platform_row("PVM", "control messages are free");
  if (platform.pvm.daemon.ts.ps > 0 || platform.pvm.daemon.tw > 0)
    text += platform_row("PVM daemon", describe_cost(platform.pvm.daemon));
  if (const auto first = std::ranges::min_element(platform.failures, {}, &Failure::at);
      first != platform.failures.end())
    text += platform_row(
        "Failures", fmt::format("{}, first {} at {}; PVM notices after {}",
                                count_of(platform.failures.size(), "host"), platform.host_name(first->host),
                                to_string(first->at), to_string(platform.pvm.detection)));
  if (platform.linda.one_server)
    text += platform_row("Linda", "all tuples are kept on " + platform.host_name(0));
  else if (platform.linda.key_fields != Platform().linda.key_fields)
    text += platform_row(
        "Linda", fmt::format("tuples are hashed by their first {} fields", platform.linda.key_fields));
  if (platform.mpi.eager_limit != Platform().mpi.eager_limit)
    text +=
        platform_row("MPI", fmt::format("sends above {} B wait for their receive", platform.mpi.eager_limit));
  for (const AlgorithmSetting& setting : platform.mpi.algorithms)
    text +=
        platform_row("MPI", fmt::format("{} uses the algorithm {}", setting.collective, setting.algorithm));
  return text + describe_overhead(platform);
}

std::string describe_host(const Platform& platform, const Host& host) {
  return fmt::format("{}, {}, {}{}", exact_speed({host.speed, platform.speed_unit}),
                     count_of(host.cores, "core"), host.arch,
                     host.byte_order == ByteOrder::big ? ", big-endian" : "");
}

std::string describe_hosts(const Platform& platform) {
  const std::vector<Host>& hosts = platform.listed_hosts;
  if (hosts.empty()) return platform_row("Speed", describe_host(platform, platform.every_host));
  const auto [slowest, fastest] = std::ranges::minmax(hosts, {}, &Host::speed);
  std::string text = exact_speed({slowest.speed, platform.speed_unit});
  if (fastest.speed > slowest.speed) text += " to " + exact_speed({fastest.speed, platform.speed_unit});
  text = platform_row("Speed", text);
  for (HostId id = 0; id < std::min(platform.hosts(), most_hosts_shown); ++id)
    text +=
        platform_row(fmt::format("Host {}", id), hosts[id].name + ": " + describe_host(platform, hosts[id]));
  if (hosts.size() > most_hosts_shown)
    text += platform_row("", fmt::format("and {} more", hosts.size() - most_hosts_shown));
  return text;
}

}  // namespace

std::string describe_overhead(const Platform& platform) {
  const auto [send, receive] = platform.overhead;
  if (send + receive == Duration{}) return "";
  return platform_row(
      "Overhead", fmt::format("{} of CPU time to send, {} to receive", to_string(send), to_string(receive)));
}

std::string describe(const Platform& platform) {
  return platform_row("Platform", platform.name) +
         (platform.simgrid ? describe_simgrid(platform)
                           : describe_wiring(platform) + describe_switching(platform)) +
         describe_routing(platform) + describe_costs(platform) + describe_hosts(platform);
}

}  // namespace hopsim
