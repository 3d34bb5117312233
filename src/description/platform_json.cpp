#include "description/platform_json.hpp"

#include <algorithm>

#include "output/json.hpp"
#include "platform/names.hpp"
#include "platform/quantity.hpp"

namespace hopsim {
namespace {

std::string bytes(std::uint64_t count) { return std::to_string(count) + " B"; }

void add_cost(Json& json, const Cost& cost) {
  json["ts"] = exact_duration(cost.ts);
  json["tw"] = exact_tw(cost.tw);
}

void add_traits(Json& json, const Host& host, SpeedUnit unit) {
  json["speed"] = exact_speed({host.speed, unit});
  json["cores"] = host.cores;
  json["arch"] = host.arch;
  json["byte-order"] = name_of(host.byte_order, byte_order_names);
}

void add_hosts(Json& json, const Platform& platform) {
  if (platform.listed_hosts.empty()) {
    json["hosts"] = platform.hosts();
    return add_traits(json, platform.every_host, platform.speed_unit);
  }
  for (const Host& host : platform.listed_hosts) {
    Json& entry = json["hosts"].emplace_back();
    entry["name"] = host.name;
    add_traits(entry, host, platform.speed_unit);
  }
}

void add_rules(Json& json, const Platform& platform) {
  json["switching"] = name_of(platform.switching, switching_names);
  json["forwarding"] = name_of(platform.forwarding, forwarding_names);
  json["ports"] = name_of(platform.ports, ports_names);
  json["duplex"] = name_of(platform.duplex, duplex_names);
  json["broadcast"] = platform.broadcast;
  json["datelines"] = platform.datelines;
}

void add_graph(Json& json, const Platform& platform) {
  json["switches"] = platform.switch_names;
  json["links"] = Json::array();
  for (ChannelId channel = 0; channel < platform.topology->channel_ids(); channel += 2) {
    const ChannelEnds ends = platform.topology->ends(channel).value();
    Json& link = json["links"].emplace_back();
    link["from"] = platform.host_name(ends.from);
    link["to"] = platform.host_name(ends.to);
    const LinkCost own = platform.link_costs.empty() ? LinkCost{} : platform.link_costs[channel / 2];
    if (own.tw) link["tw"] = exact_tw(*own.tw);
    if (own.th) link["th"] = exact_duration(*own.th);
  }
}

// Replaces the keys for which the XML file speaks.
void refer_to_xml(Json& json, const Platform& platform) {
  for (const char* key : {"topology", "tw", "th", "forwarding", "ports", "duplex", "broadcast", "datelines"})
    json.erase(key);
  for (Json& range : json["ranges"]) range.erase("tw");
  json["hosts"] = platform.hosts();
  // Only if all hosts agree can --set have given them these.
  const auto all_alike = [&](auto trait) {
    return std::ranges::all_of(platform.listed_hosts,
                               [&](const Host& host) { return host.*trait == platform.host(0).*trait; });
  };
  add_traits(json, platform.host(0), platform.speed_unit);
  if (!all_alike(&Host::speed)) json.erase("speed");
  if (!all_alike(&Host::cores)) json.erase("cores");
  const SimGridFile& file = *platform.simgrid;
  json["simgrid"] = {{"file", file.path},
                     {"model", file.options.at("network/model")},
                     {"crosstraffic", file.options.at("network/crosstraffic")},
                     {"tcp-gamma", file.options.at("network/TCP-gamma")}};
}

void add_costs(Json& json, const Platform& platform) {
  add_cost(json, platform.cost);
  json["th"] = exact_duration(platform.th);
  json["header"] = bytes(platform.header);
  json["ranges"] = Json::array();
  for (const CostRange& range : platform.ranges) {
    Json& entry = json["ranges"].emplace_back();
    entry["above"] = bytes(range.above);
    add_cost(entry, range.cost);
  }
  add_cost(json["local"], platform.local);
  json["overhead"]["send"] = exact_duration(platform.overhead.send);
  json["overhead"]["receive"] = exact_duration(platform.overhead.receive);
}

}  // namespace

Json platform_json(const Platform& platform) {
  const TopologyKind kind = platform.topology->kind();
  Json json;
  json["topology"] = name_of(kind, topology_names);
  if (kind == TopologyKind::torus || kind == TopologyKind::mesh) json["shape"] = platform.topology->shape();
  add_hosts(json, platform);
  if (kind == TopologyKind::graph && !platform.simgrid) add_graph(json, platform);
  add_rules(json, platform);
  add_costs(json, platform);
  json["quantum"] = exact_duration(platform.quantum);
  if (platform.native_speed)
    json["native-speed"] = exact_speed({*platform.native_speed, SpeedUnit::operations});
  json["linda"]["space"] = name_of(platform.linda.one_server, linda_space_names);
  json["linda"]["key-fields"] = platform.linda.key_fields;
  json["mpi"]["eager-limit"] = bytes(platform.mpi.eager_limit);
  for (const AlgorithmSetting& setting : platform.mpi.algorithms)
    json["mpi"][setting.collective] = setting.algorithm;
  json["pvm"]["send"] = name_of(platform.pvm.background_send, pvm_send_names);
  json["pvm"]["control"] = name_of(platform.pvm.free_control, pvm_control_names);
  add_cost(json["pvm"]["daemon"], platform.pvm.daemon);
  json["pvm"]["detection"] = exact_duration(platform.pvm.detection);
  json["failures"] = Json::array();
  for (const Failure& failure : platform.failures)
    json["failures"].push_back(
        {{"host", platform.host_name(failure.host)}, {"at", exact_duration(failure.at)}});
  if (platform.simgrid) refer_to_xml(json, platform);
  return json;
}

}  // namespace hopsim
