#include "hopsim/platform.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "description/platform_description.hpp"
#include "description/platform_json.hpp"
#include "kernel/random.hpp"
#include "platform/bundled.hpp"
#include "platform/quantity.hpp"
#include "platform_support.hpp"

namespace hopsim {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using PlatformFile = InEmptyFolder;

const std::string costs = "ts: 95 us\ntw: 0.4 us/B\n";
const std::string ring = "topology: ring\nhosts: 4\n" + costs;
const std::string every_key = R"(topology: torus
shape: [3, 1]
hosts:
  - {name: 'a"\N&lt;', speed: 1.5 Gflop/s, cores: 2, arch: SUN4}
  - büro
  - cores: 3
speed: 33.3 Mflop/s
switching: store-and-forward
forwarding: software
ports: all
duplex: half
broadcast: no
datelines: false
word: 4 B
ts: 8000000.000000000001 s
bandwidth: 3 Mbit/s
th: 1 ns
header: 2 words
ranges:
  - {above: 1 kB, ts: 2 ms}
  - {above: 1 KiB, tw: 2 us/word}
local: {ts: 1 us, bandwidth: 8 GB/s}
overhead.send: 3 us
overhead.receive: 4 us
quantum: 1 ms
native-speed: 3 Gop/s
pvm: {send: background, control: free}
)";

std::string resolved(const std::string& yaml) { return platform_json(parse_platform(yaml)).dump(); }

std::string refusal(const std::string& yaml, const PlatformChanges& changes = {}) {
  return refusal_of([&] { parse_platform(yaml, changes, "p.yaml"); });
}

std::string described(const std::string& name, const PlatformChanges& changes) {
  return load_platform(name, changes).topology->description();
}

}  // namespace

TEST(Quantity, ReadsEverySpelling) {
  for (const char* text : {"100us", " 100\tµs ", "100 μs", "1e-4 s", ".1 MS", "+100000 ns"})
    EXPECT_EQ(parse_duration(text), microseconds(100)) << text;
  for (const char* text : {"2.5 MB/s", "20 Mbit/s", "20Mbps", "2500 KB / s", "2.5 MBps"})
    EXPECT_EQ(parse_bandwidth(text), 400'000) << text;
  EXPECT_EQ(parse_tw("1.6 us/word", 4), 400'000);
  EXPECT_EQ(parse_size("1.5 KiB"), 1536);
  EXPECT_EQ(parse_speed("2 MFLOPS").unit, SpeedUnit::flops);
  EXPECT_EQ(parse_duration("0"), Duration{});
}

TEST(Platform, TheDefault) {
  EXPECT_EQ(describe(load_platform()), R"(Platform     default
Topology     hypercube of 16 hosts
Hosts        16
Links        32, full duplex
Degree       4
Diameter     4 hops
Bisection    8 links
Switching    wormhole
Ports        one
Routing      cannot deadlock: its channel dependency graph has no cycle
ts           95 us
tw           400 ns/B (2.5 MB/s)
th           10 us
Speed        40 Mop/s, 1 core, LINUX64
)");
}

TEST(Platform, ReadsEveryKey) {
  EXPECT_EQ(platform_json(parse_platform(every_key)), nlohmann::ordered_json::parse(R"({
    "topology": "torus", "shape": [3, 1],
    "hosts": [{"name": "a\"\\N&lt;", "speed": "1.5 Gflop/s", "cores": 2, "arch": "SUN4", "byte-order": "big"},
              {"name": "büro", "speed": "33.3 Mflop/s", "cores": 1, "arch": "LINUX64", "byte-order": "little"},
              {"name": "node2", "speed": "33.3 Mflop/s", "cores": 3, "arch": "LINUX64", "byte-order": "little"}],
    "switching": "store-and-forward", "forwarding": "software", "ports": "all", "duplex": "half",
    "broadcast": false, "datelines": false,
    "ts": "8000000.000000000001 s", "tw": "2.666666666666666511 us/B", "th": "1 ns", "header": "8 B",
    "ranges": [{"above": "1000 B", "ts": "2 ms", "tw": "2.666666666666666511 us/B"},
               {"above": "1024 B", "ts": "2 ms", "tw": "500 ns/B"}],
    "local": {"ts": "1 us", "tw": "125 ps/B"}, "overhead": {"send": "3 us", "receive": "4 us"},
    "quantum": "1 ms", "native-speed": "3 Gop/s", "linda": {"space": "hashed", "key-fields": 1},
    "mpi": {"eager-limit": "65536 B"},
    "pvm": {"send": "background", "control": "free", "daemon": {"ts": "0 s", "tw": "0 s/B"}, "detection": "180 s"},
    "failures": []})"));
}

TEST(Platform, ItsJsonIsTheSamePlatform) {
  EXPECT_EQ(resolved(resolved(every_key)), resolved(every_key));
  for (const BundledPlatform& bundled : bundled_platforms()) {
    const std::string json = resolved(std::string(bundled.yaml));
    EXPECT_EQ(resolved(json), json) << bundled.name;
  }
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const double tw = 1e12 / static_cast<double>(1 + random.below(1ULL << (trial % 50)));
    const Duration time = picoseconds(random.below(end_of_time.since_start.ps >> (trial % 60)));
    ASSERT_EQ(parse_tw(exact_tw(tw)), tw);
    ASSERT_EQ(parse_duration(exact_duration(time)), time);
  }
}

TEST(Platform, ReadsFilesAsPeopleSaveThem) {
  const std::string clean = resolved(ring + "switching: cut-through\npvm: {send: background}");
  for (const char* text : {
           "\uFEFFtopology: ring\r\nhosts: 4\r\nts: 95 us\r\ntw: 0.4 us/B\r\nswitching: cut-through\r\n"
           "pvm.send: background\r\n",
           "---\rTOPOLOGY : Ring \r\t\rHosts:\t4\t\rTs: 95\u00A0µs\t# start\rTW: \"0.4us / B\"\r"
           "Switching: Cut_Through\rPVM:\r\tSend: BACKGROUND\r---\r",
       })
    EXPECT_EQ(resolved(text), clean);
}

TEST(Platform, FindsHosts) {
  const Platform plain = load_platform(), listed = load_platform("workstations");
  EXPECT_EQ(plain.find_host("Node15"), 15);
  EXPECT_EQ(listed.find_host("ELM"), 3);
  for (const char* name : {"node16", "node01", "node", "node1x", "1", ""})
    EXPECT_FALSE(plain.find_host(name)) << name;
  EXPECT_FALSE(listed.find_host("node0"));
  EXPECT_EQ(plain.channel_name(route(*plain.topology, 1, 3)[0]), "node1 -> node3");
  EXPECT_EQ(listed.channel_name(0), "the bus");
}

TEST(Platform, CanBeChanged) {
  EXPECT_EQ(described("torus", {.hosts = 32}), "8x4 torus");
  EXPECT_EQ(described("default", {.settings = {"topology=torus"}}), "4x4 torus");
  EXPECT_EQ(described("default", {.settings = {"shape=[4,8]", "topology=mesh"}}), "4x8 mesh");
  EXPECT_EQ(described("torus", {.settings = {"topology=hypercube"}}), "hypercube of 16 hosts");
  EXPECT_EQ(described("torus", {.settings = {"shape=2x2x2", "hosts=27"}}), "3x3x3 torus");
  EXPECT_EQ(described("torus", {.settings = {"hosts=27", "shape=2x3"}}), "2x3 torus");
  EXPECT_EQ(described("torus", {.settings = {"hosts=[a, b]"}}), "2x1 torus");
  EXPECT_EQ(described("ring", {.hosts = 1, .settings = {"hosts=5"}}), "ring of 1 host");
  EXPECT_EQ(load_platform("workstations", {.hosts = 3}).listed_hosts.size(), 3);

  const Platform changed =
      parse_platform(every_key, {.settings = {"tw=1ns/B", "local.tw = 0", "PVM.Send=blocking"}});
  EXPECT_EQ(changed.cost.tw, 1000);
  EXPECT_EQ(changed.local.tw, 0);
  EXPECT_EQ(changed.local.ts, microseconds(1));
  EXPECT_TRUE(changed.pvm.free_control && !changed.pvm.background_send);
}

TEST(Platform, RefusesABadLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"th: 10", "th: '10' needs a unit, as in 95 us; use ps, ns, us, ms, s, min or h"},
      {"th: 1,5 us", "th: '1,5 us' has a comma; write decimals with a point, and no thousands mark"},
      {"local: {ts: 1,5 us}", "unknown key '5 us' in local; write decimals with a point, not a comma"},
      {"th: -1 us", "th: '-1 us' is negative"},
      {"th: nan s", "th: 'nan s' is not a number with a unit, such as 95 us"},
      {"th: 1e9 s", "th: '1e9 s' takes longer than the limit of 100 days"},
      {"th:", "th: the value is missing"},
      {"th: [1 us]", "th: expected one value, not a list"},
      {"TS: 1 us", "TS: repeated key, first at p.yaml:3"},
      {"port: all", "unknown key 'port'; did you mean ports? The choices are topology, hosts, "},
      {"ports: two", "ports: unknown value 'two'; the choices are one and all"},
      {"speed: 40 MHz",
       "speed: '40 MHz' has the wrong unit; use op/s or flop/s, with k, M, G, T or P in front"},
      {"speed: 0", "speed: '0' is not between 1 and 1e21 per second"},
      {"cores: 1.5", "cores: '1.5' is not a whole number from 1 to 1048576"},
      {"quantum: 0", "quantum: must be more than 0"},
      {"header: 2 words", "header: '2 words' needs the size of a word, such as word: 4 B"},
      {"local.bandwidth: 10 Mb/s", "bandwidth: '10 Mb/s' could mean bits or bytes; write bit or B"},
      {"bandwidth: 1 MB/s", "bandwidth: tw at p.yaml:4 says the same thing; keep one of them"},
      {"ranges: [{above: 9 B}, {above: 8 B}]", "above: ranges must ascend, and the one before is above 9 B"},
      {"ranges: [{ts: 1 us}]", "ranges: above is missing; add, for example, 'above: 1 KiB'"},
      {"duplex: half", "duplex: half needs switching: cut-through, store-and-forward or flow"},
      {"forwarding: software", "forwarding: software needs switching: store-and-forward"},
      {"broadcast: true", "broadcast: only a bus can broadcast"},
      {"shape: [2, 2]", "shape: only a torus or mesh has one; write 'hosts: 4'"},
      {"shape: [5]", "shape: it has 5 hosts, but hosts has 4"},
      {"shape: [65536, 65536]", "shape: more than the limit of 4194304 hosts"},
      {"links: [[0, 1]]", "links: needs 'topology: graph'"},
      {"failures: [{host: node1}]", "failures: at is missing"},
      {"program: pi", "program: this is a scenario, not a platform"},
      {" th: 1 us", "not valid YAML (illegal map value); check the indentation"},
      {"th:1us", "'th:1us' needs a blank after the ':'"},
      {"th: &a [*a]", "th: an alias cannot stand within its own value"},
  };
  for (const auto& [line, cause] : cases)
    EXPECT_THAT(refusal(ring + line), StartsWith(std::string("p.yaml:5: ") + cause));
}

TEST(Platform, RefusesBadHostsAndChanges) {
  const std::string bus = costs + "topology: bus\nhosts:\n- a\n";
  EXPECT_EQ(refusal(bus + "- A"), "p.yaml:6: hosts: repeated name 'A', first at p.yaml:5");
  EXPECT_THAT(refusal(bus + "- speed: 1 Mflop/s"),
              StartsWith("p.yaml:6: hosts: some speeds are in op/s and some"));
  EXPECT_EQ(refusal(bus, {.hosts = 2}), "--hosts: p.yaml:4 lists only 1 host");
  EXPECT_EQ(refusal(ring, {.hosts = -1}), "--hosts: '-1' is not a whole number from 1 to 4194304");
  EXPECT_EQ(refusal(ring, {12, {"topology=hypercube"}}),
            "--hosts: a hypercube cannot have 12 hosts; the nearest possible sizes are 8 and 16");
  EXPECT_EQ(refusal(ring, {.settings = {"ts"}}), "--set ts: expected KEY=VALUE, such as ts=10us");
  EXPECT_THAT(refusal(ring, {.settings = {"ts=1"}}), StartsWith("--set ts=1: ts: '1' needs a unit"));
}

TEST_F(PlatformFile, RefusesWhatIsNoPlatform) {
  const auto refusal_of_file = [](const std::string& name) {
    return refusal_of([&] { load_platform(name); });
  };
  EXPECT_EQ(refusal("# nothing\n"), "p.yaml:1: the file is empty");
  EXPECT_EQ(refusal("topology: bus\nhosts: 2\n"), "p.yaml:1: ts is missing; add, for example, 'ts: 95 us'");
  EXPECT_EQ(refusal({"\177ELF\0", 5}), "p.yaml: this is not a text file in UTF-8");
  EXPECT_THAT(refusal(ring + "---\nth: 1 us"),
              StartsWith("p.yaml:6: this does not continue what comes before"));
  EXPECT_THAT(refusal(" th: 1 us\n" + ring),
              StartsWith("p.yaml:2: this does not continue what comes before"));
  EXPECT_EQ(refusal("a: " + std::string(100'000, '[')), "p.yaml:1: nested more than 32 levels deep");
  EXPECT_EQ(refusal_of_file("."), ".: cannot read it: Is a directory");
  EXPECT_EQ(refusal_of_file(write("big", std::string(9 << 20, '#'))),
            "big: the file is larger than the limit of 8 MiB");
  EXPECT_THAT(refusal_of_file("tours"),
              StartsWith("tours: no such file or bundled platform; did you mean torus?"));

  std::string bomb = "a: &a [x, x, x, x]\n";
  for (char name = 'b'; name <= 'z'; ++name) {
    const std::string alias{'*', static_cast<char>(name - 1), ','};
    bomb.append({name, ':', ' ', '&', name, ' ', '['})
        .append(alias)
        .append(alias)
        .append(alias)
        .append("]\n");
  }
  EXPECT_THAT(refusal(bomb), HasSubstr("more than the limit of a million values"));
}

TEST(Platform, DamagedFilesAreReadOrRefusedWithAPlace) {
  const std::string damage = ",:-[]{}&*!|>'\"#?%.\n\t \xff\\0e";
  Random random(1);
  for (int trial = 0; trial < 1500; ++trial) {
    std::string text = every_key;
    for (int edit = 0; edit <= trial % 3; ++edit)
      text.replace(random.below(text.size()), random.below(3), 1, damage[random.below(damage.size())]);
    ASSERT_THAT(refusal(text), testing::AnyOf("accepted", testing::ContainsRegex("^p.yaml:[0-9]+: ")))
        << text;
  }
}

TEST(PlatformDescription, CostsARoute) {
  const auto cost = [](const std::vector<std::string>& settings, HostId to,
                       std::optional<std::uint64_t> bytes) {
    return describe_route(load_platform("default", {.settings = settings}), 0, to, bytes);
  };
  EXPECT_EQ(cost({}, 7, 1000), R"(Route        node0 -> node1 -> node3 -> node7
Hops         3
Cost         ts + h*th + m*tw
             = 95 us + 3*10 us + 1000 B*400 ns/B
             = 525 us
)");
  EXPECT_THAT(cost({"switching=store-and-forward"}, 7, 1000), HasSubstr("= 1.325 ms\n"));
  EXPECT_THAT(cost({"switching=store-and-forward"}, 7, {}), HasSubstr("= 125 us + m*1.2 us/B\n"));
  EXPECT_THAT(cost({"switching=store-and-forward", "forwarding=software"}, 7, 1000),
              HasSubstr("= 1.515 ms\n"));
  EXPECT_THAT(cost({"header=10B", "ranges=[{above: 1kB, ts: 0}]"}, 1, 1000), HasSubstr("= 509 us\n"));
  EXPECT_THAT(cost({"header=10B", "local={ts: 2us, tw: 1ns/B}"}, 0, 1000), HasSubstr("= 3 us\n"));
}

TEST(PlatformDescription, DrawsNamesAsText) {
  EXPECT_EQ(to_dot(parse_platform(every_key)), R"(graph platform {
  label="3x1 torus";
  0 [label="a\"\\N&amp;lt;", speed="1.5 Gflop/s", cores=2, arch="SUN4"];
  1 [label="büro"];
  2 [label="node2", cores=3];
  0 -- 1;
  1 -- 2;
  0 -- 2;
}
)");
  EXPECT_EQ(refusal_of([] { to_dot(load_platform("full", {.hosts = 1000})); }),
            "full: 499500 links are too many to draw; the limit is 100000");
}

}  // namespace hopsim
