// Turns a draft into a platform: the network's rules and costs, and the limits on combining them.
#include <fmt/core.h>

#include <algorithm>

#include "platform/draft.hpp"
#include "platform/hostfile.hpp"
#include "platform/names.hpp"
#include "platform/quantity.hpp"

namespace hopsim {
namespace {

using Word = std::optional<std::uint64_t>;

constexpr std::size_t most_ranges = 1000;

void refuse_scenario(const Entry& keys) {
  if (const Entry* program = keys.find("program"))
    program->refuse("this is a scenario, not a platform; give it to 'hopsim run' in place of a program");
}

template <class Choice>
void read_choice(const Entry& keys, std::string_view key, std::span<const std::string_view> names,
                 Choice& choice) {
  if (const Entry* entry = keys.find(key)) choice = static_cast<Choice>(entry->choice(names));
}

void read_duration(const Entry& keys, std::string_view key, Duration& duration) {
  if (const Entry* entry = keys.find(key)) duration = entry->parse(parse_duration);
}

void read_rules(const Entry& keys, Platform& platform) {
  read_choice(keys, "switching", switching_names, platform.switching);
  read_choice(keys, "forwarding", forwarding_names, platform.forwarding);
  read_choice(keys, "ports", ports_names, platform.ports);
  read_choice(keys, "duplex", duplex_names, platform.duplex);
  if (const Entry* entry = keys.find("broadcast")) platform.broadcast = entry->boolean();
  if (const Entry* entry = keys.find("datelines")) platform.datelines = entry->boolean();
}

void check_rules(const Entry& keys, const Platform& platform) {
  const bool bus = platform.topology->kind() == TopologyKind::bus;
  if (platform.duplex == Duplex::half && platform.switching == Switching::wormhole && !bus)
    keys.find("duplex")->refuse(
        "half needs switching: cut-through, store-and-forward or flow; with wormhole, messages would meet "
        "head-on");
  if (platform.forwarding == Forwarding::software && platform.switching != Switching::store_and_forward)
    keys.find("forwarding")->refuse("software needs switching: store-and-forward");
  if (platform.broadcast && !bus) keys.find("broadcast")->refuse("only a bus can broadcast");
}

std::vector<CostRange> read_ranges(const Entry& list, Word word, Cost cost) {
  if (list.items.size() > most_ranges) list.refuse(fmt::format("more than the limit of {}", most_ranges));
  std::vector<CostRange> ranges;
  for (const Entry& range : list.list()) {
    range.allow_keys({"above", "ts", "tw", "bandwidth"});
    const Entry& above = range.require("above", "1 KiB");
    const std::uint64_t bytes = above.parse(parse_size, word);
    if (!ranges.empty() && bytes <= ranges.back().above)
      above.refuse(fmt::format("ranges must ascend, and the one before is above {} B", ranges.back().above));
    cost = read_cost(range, word, cost);
    ranges.push_back({bytes, cost});
  }
  return ranges;
}

void read_costs(const Entry& keys, Platform& platform) {
  const Word word = read_word(keys);
  platform.cost = read_cost(keys, word, {});
  read_duration(keys, "th", platform.th);
  if (const Entry* ranges = keys.find("ranges")) platform.ranges = read_ranges(*ranges, word, platform.cost);
  if (const Entry* header = keys.find("header")) platform.header = header->parse(parse_size, word);
  if (const Entry* local = keys.find("local")) {
    local->allow_keys({"ts", "tw", "bandwidth"});
    platform.local = read_cost(*local, word, {});
  }
  if (const Entry* overhead = keys.find("overhead")) {
    overhead->allow_keys({"send", "receive"});
    read_duration(*overhead, "send", platform.overhead.send);
    read_duration(*overhead, "receive", platform.overhead.receive);
  }
}

void read_software(const Entry& keys, Platform& platform) {
  read_duration(keys, "quantum", platform.quantum);
  if (platform.quantum == Duration{}) keys.find("quantum")->refuse("must be more than 0");
  if (const Entry* entry = keys.find("native-speed")) {
    const Speed speed = entry->parse(parse_speed);
    if (speed.unit != SpeedUnit::operations) entry->refuse("must be in op/s, such as 3 Gop/s");
    platform.native_speed = speed.per_second;
  }
  if (const Entry* pvm = keys.find("pvm")) {
    pvm->allow_keys({"send", "control", "daemon", "detection"});
    read_choice(*pvm, "send", pvm_send_names, platform.pvm.background_send);
    read_choice(*pvm, "control", pvm_control_names, platform.pvm.free_control);
    read_duration(*pvm, "detection", platform.pvm.detection);
    if (const Entry* daemon = pvm->find("daemon")) {
      daemon->allow_keys({"ts", "tw", "bandwidth"});
      platform.pvm.daemon = read_cost(*daemon, read_word(keys), {});
    }
  }
}

void require_costs(const Entry& keys, const Platform& platform) {
  const auto require = [&](std::string_view key, std::string_view example) {
    const bool is_dot_file = keys.place == platform.name;  // the keys of a YAML file have a line
    if (is_dot_file && !keys.find(key))
      keys.refuse(fmt::format("{0} is missing; add, for example, --set '{0}={1}'", key, example));
    keys.require(key, example);
  };
  require("ts", "95 us");
  const bool links_have_their_own =
      !platform.link_costs.empty() &&
      std::ranges::all_of(platform.link_costs, [](const LinkCost& own) { return own.tw.has_value(); });
  if (!keys.find("bandwidth") && !links_have_their_own) require("tw", "0.4 us/B");
}

void read_mpi(const Entry& keys, Platform& platform) {
  const Entry* mpi = keys.find("mpi");
  if (!mpi) return;
  const Names names{"eager-limit", "barrier", "bcast",     "gather",         "scatter", "allgather",
                    "alltoall",    "reduce",  "allreduce", "reduce-scatter", "scan",    "exscan"};
  mpi->allow_keys(names);
  if (const Entry* limit = mpi->find(names.front()))
    platform.mpi.eager_limit = limit->parse(parse_size, read_word(keys));
  for (const std::string_view collective : std::span(names).subspan(1))
    if (const Entry* entry = mpi->find(collective))
      platform.mpi.algorithms.push_back({std::string(collective), entry->scalar(), entry->place});
}

void read_linda(const Entry& keys, Platform& platform) {
  const Entry* linda = keys.find("linda");
  if (!linda) return;
  linda->allow_keys({"space", "key-fields"});
  read_choice(*linda, "space", linda_space_names, platform.linda.one_server);
  if (const Entry* count = linda->find("key-fields"))
    platform.linda.key_fields = count->parse(parse_count, 0, 16);
}

}  // namespace

Word read_word(const Entry& keys) {
  const Entry* entry = keys.find("word");
  if (!entry) return std::nullopt;
  const std::uint64_t bytes = entry->parse(parse_size, Word{});
  if (bytes == 0) entry->refuse("must be more than 0");
  return bytes;
}

Cost read_cost(const Entry& keys, Word word, Cost inherited) {
  const Entry* tw = keys.find("tw");
  const Entry* bandwidth = keys.find("bandwidth");
  if (tw && bandwidth)
    bandwidth->refuse(fmt::format("tw at {} says the same thing; keep one of them", tw->place));
  read_duration(keys, "ts", inherited.ts);
  if (tw) inherited.tw = tw->parse(parse_tw, word);
  if (bandwidth) inherited.tw = bandwidth->parse(parse_bandwidth, word);
  return inherited;
}

Platform Draft::finish() const {
  refuse_scenario(keys);
  keys.allow_keys({std::begin(platform_keys), std::end(platform_keys)});
  const Entry* simgrid = keys.find("simgrid");
  if (simgrid && !simgrid->find("file"))
    simgrid->refuse("needs an XML platform, by -p FILE.xml or simgrid.file");
  Platform platform{.name = name, .switching = simgrid ? Switching::flow : Switching::wormhole};
  read_rules(keys, platform);
  read_costs(keys, platform);
  read_software(keys, platform);
  read_mpi(keys, platform);
  read_linda(keys, platform);
  simgrid ? read_simgrid(*this, platform) : read_topology(*this, platform);
  check_rules(keys, platform);
  if (hostfile) apply_hostfile(*hostfile, platform);
  if (const Entry* failures = keys.find("failures")) read_failures(*failures, platform);
  if (!simgrid) require_costs(keys, platform);  // last, so that a mistake is reported before an omission
  return platform;
}

}  // namespace hopsim
