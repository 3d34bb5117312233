// The keys speed, cores, arch and byte-order, for all hosts and for listed ones, and the key failures.
#include <fmt/core.h>

#include <algorithm>

#include "platform/draft.hpp"
#include "platform/mapping.hpp"
#include "platform/names.hpp"
#include "platform/quantity.hpp"

namespace hopsim {
namespace {

constexpr int most_cores = 1 << 20;
constexpr std::size_t longest_name = 63;

struct HostWithUnit {
  Host host;
  SpeedUnit unit = SpeedUnit::operations;
};

// By the beginnings of PVM's names for architectures.
ByteOrder usual_byte_order(const std::string& arch) {
  const Names big =
      split("aix cm2 cm5 cnvx cray hp linuxhppa linuxppc linuxsparc next rs6k sgi sp2 sun", " ");
  const auto begins = [name = lower_case(arch)](std::string_view start) { return name.starts_with(start); };
  return std::ranges::any_of(big, begins) ? ByteOrder::big : ByteOrder::little;
}

HostWithUnit read_traits(const Entry& keys, HostWithUnit inherited) {
  if (const Entry* entry = keys.find("speed")) {
    const Speed speed = entry->parse(parse_speed);
    inherited.host.speed = speed.per_second;
    inherited.unit = speed.unit;
  }
  if (const Entry* cores = keys.find("cores"))
    inherited.host.cores = cores->parse(parse_count, 1, most_cores);
  if (const Entry* arch = keys.find("arch")) {
    inherited.host.arch = read_name(*arch);
    inherited.host.byte_order = usual_byte_order(inherited.host.arch);
  }
  if (const Entry* order = keys.find("byte-order"))
    inherited.host.byte_order = static_cast<ByteOrder>(order->choice(byte_order_names));
  return inherited;
}

HostWithUnit read_listed_host(const Entry& entry, HostId id, HostWithUnit inherited) {
  if (entry.kind != Entry::Kind::map) {
    inherited.host.name = read_name(entry);
    return inherited;
  }
  entry.allow_keys({"name", "speed", "cores", "arch", "byte-order"});
  const Entry* name = entry.find("name");
  inherited.host.name = name ? read_name(*name) : fmt::format("node{}", id);
  return read_traits(entry, inherited);
}

}  // namespace

std::string read_name(const Entry& entry) {
  std::string name(trimmed(entry.scalar()));
  if (name.empty() || name.size() > longest_name || !is_printable(name))
    entry.refuse(fmt::format("{} is not 1 to {} bytes of printable UTF-8", in_quotes(name), longest_name));
  return name;
}

void read_hosts(const Entry& keys, Platform& platform) {
  const HostWithUnit common = read_traits(keys, {});
  platform.every_host = common.host;
  platform.speed_unit = common.unit;
  const Entry* list = keys.find("hosts");
  if (!list || list->kind != Entry::Kind::list) return;
  for (HostId id = 0; id < platform.hosts(); ++id) {
    const Entry& entry = list->items[id];
    const auto [host, unit] = read_listed_host(entry, id, common);
    if (id == 0) platform.speed_unit = unit;
    if (unit != platform.speed_unit)
      entry.refuse("some speeds are in op/s and some in flop/s; give every host a speed of one kind");
    const auto [first, is_new] = platform.listed_ids.emplace(lower_case(host.name), id);
    if (!is_new)
      entry.refuse(fmt::format("repeated name {}, first at {}", in_quotes(host.name),
                               list->items[first->second].place));
    platform.listed_hosts.push_back(host);
  }
}

void read_failures(const Entry& list, Platform& platform) {
  constexpr std::size_t most_failures = 10'000;  // each takes a look at every task
  if (list.list().size() > most_failures) list.refuse("more than the limit of 10,000");
  std::map<HostId, const Entry*> seen;
  for (const Entry& failure : list.list()) {
    failure.allow_keys({"host", "at"});
    const Entry& host = failure.require("host", "node3");
    const HostId id = host.parse(parse_host, platform);
    if (const auto [first, is_new] = seen.emplace(id, &host); !is_new)
      host.refuse(fmt::format("{} fails already at {}", platform.host_name(id), first->second->place));
    platform.failures.push_back({id, failure.require("at", "2 s").parse(parse_duration)});
  }
}

}  // namespace hopsim
