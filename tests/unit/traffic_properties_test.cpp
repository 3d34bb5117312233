// Random traffic on random platforms, from fixed seeds.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <set>

#include "hopsim/simulation.hpp"
#include "kernel/alarms.hpp"
#include "kernel/random.hpp"
#include "network/train_network.hpp"
#include "platform/route_cost.hpp"

namespace hopsim {
namespace {

constexpr int seeds = 150;

const char* pick(Random& random, std::initializer_list<const char*> choices) {
  return choices.begin()[random.below(choices.size())];
}

// A ring of six hosts and two switches, with some chords.
std::string random_graph(Random& random) {
  const auto name = [](int node) { return fmt::format("{}{}", node < 6 ? "node" : "s", node); };
  std::string links;
  for (int from = 0; from < 8; ++from)
    for (int to = from + 1; to < 8; ++to)
      if (to == from + 1 || to == from + 7 || random.below(12) == 0)
        links += fmt::format("[{}, {}{}{}], ", name(from), name(to),
                             pick(random, {"", "", ", tw: 3 ns/B", ", tw: 2 ns/B"}),
                             pick(random, {"", ", th: 7 ns"}));
  return "{topology: graph, hosts: 6, switches: [s6, s7], links: [" + links + "]";
}

std::string random_platform(Random& random, bool flow = false) {
  std::string yaml = pick(random, {"{topology: hypercube, hosts: 8", "{topology: torus, shape: [4, 3]",
                                   "{topology: mesh, shape: [3, 2, 2]", "{topology: ring, hosts: 7",
                                   "{topology: bus, hosts: 4", "{topology: full, hosts: 5"});
  if (random.below(3) == 0) yaml = random_graph(random);
  yaml += flow ? ", switching: flow"
               : pick(random, {"", "", ", switching: cut-through", ", switching: cut-through, duplex: half",
                               ", switching: store-and-forward",
                               ", switching: store-and-forward, forwarding: software"});
  yaml += pick(random, {"", ", ports: all"});
  yaml += pick(random, {"", ", ranges: [{above: 20 B, ts: 1 ns}], local: {ts: 1 ns, tw: 1 ns/B}"});
  yaml += fmt::format(", tw: 1 ns/B, ts: {} ns", random.below(12));
  return yaml + fmt::format(", th: {} ns}}", random.below(6));
}

// Writes down every request, and works out from the timing rules alone when each resource was released.
class Audit : public NetworkObserver {
 public:
  Audit(const Platform& platform, const EventQueue& events) : platform_(platform), events_(events) {}

  void asked(const Train& train, ResourceKind kind, const Resource& resource) override {
    if (kind == ResourceKind::send_port) latest_[&train] = nullptr;
    Request& request = requests_.emplace_back(Request{.kind = kind, .asked = events_.now()});
    request.startup = kind == ResourceKind::channel ? Duration{} : train.startup;
    request.bytes = train.bytes;
    request.channel = train.leg.first;
    request.dateline = kind == ResourceKind::channel && train.leg.hops == 1 && train.leg.wraps_around;
    request.previous = std::exchange(latest_[&train], &request);
    if (request.previous != nullptr) request.previous->next = &request;
    queues_[&resource].push_back(&request);
  }
  void took(const Train& train, ResourceKind /*kind*/, const Resource& /*resource*/) override {
    latest_[&train]->took = events_.now();
  }

  // Each is taken in the order of asking, exactly when the holder before has released it.
  void check() const {
    for (const auto& [resource, queue] : queues_) {
      Instant free_from;
      for (const Request* request : queue) {
        ASSERT_EQ(request->took.since_start.ps, std::max(request->asked, free_from).since_start.ps);
        free_from = release_of(*request);
      }
    }
  }

 private:
  struct Request {
    ResourceKind kind;
    Instant asked, took;
    Duration startup;
    std::uint64_t bytes = 0;
    ChannelId channel = 0;
    bool dateline = false;
    Request* previous = nullptr;
    const Request* next = nullptr;
  };

  bool buffer_behind(const Request& request) const {
    return request.dateline ||
           (platform_.switching != Switching::wormhole && request.kind == ResourceKind::channel &&
            request.next->kind == ResourceKind::channel);
  }

  // The buffer behind a last channel starts no stretch of its own.
  bool starts_stretch(const Request& request) const {
    return request.previous == nullptr ||
           (request.kind == ResourceKind::channel && buffer_behind(*request.previous));
  }

  Duration length_on_stretch_from(const Request& first) const {
    Cost slowest;
    for (const Request* at = &first; at != nullptr && (at == &first || !starts_stretch(*at)); at = at->next)
      slowest.tw = std::max(slowest.tw, platform_.tw_of(at->channel, platform_.cost_of(first.bytes)));
    return slowest.transfer(first.bytes);
  }

  // Once the train has moved for its length, and its tail has come from the buffer behind.
  Instant release_of(const Request& request) const {
    const Request* first = &request;
    Duration from_buffer;
    for (; !starts_stretch(*first); first = first->previous)
      from_buffer += first->asked - first->previous->took;
    Instant moved = request.took + request.startup + length_on_stretch_from(*first), fed;
    if (first->previous != nullptr)
      fed = release_of(*first->previous) + platform_.th_of(first->previous->channel) + from_buffer +
            request.startup;
    for (const Request* at = &request; at->next != nullptr && !buffer_behind(*at); at = at->next) {
      const Request& next = *at->next;
      if (next.asked >= std::max(moved, fed)) break;
      moved = std::max(moved + (next.took - next.asked), next.took);
    }
    return std::max(moved, fed);
  }

  const Platform& platform_;
  const EventQueue& events_;
  std::deque<Request> requests_;
  std::map<const Train*, Request*> latest_;
  std::map<const Resource*, std::vector<const Request*>> queues_;
};

struct TestTrain : Train {
  Network* on = nullptr;
  Instant due;
  int arrivals = 0;
};

// Trains between random hosts of a random platform, scheduled for random instants.
struct Traffic {
  explicit Traffic(int seed, std::size_t count = 200) : random(seed), trains(count) {
    const HostId hosts = platform.hosts();
    for (TestTrain& train : trains) {
      train.on = &network;
      train.from = random.below(hosts);
      train.to = (train.from + 1 + random.below(hosts - 1)) % hosts;
      train.bytes = random.below(40);
      train.on_arrival = [](Event& event) { ++static_cast<TestTrain&>(event).arrivals; };
      train.handler = [](Event& event) {
        static_cast<TestTrain&>(event).on->launch(static_cast<Train&>(event));
      };
      train.due = {nanoseconds(random.below(800))};
      events.schedule(train, train.due);
    }
  }

  void run_until_each_has_arrived_once() {
    events.run(end_of_time);
    for (const TestTrain& train : trains) ASSERT_EQ(train.arrivals, 1);
  }

  Random random;
  const std::string yaml = random_platform(random);
  const testing::ScopedTrace trace{__FILE__, __LINE__, yaml};
  const Platform platform = parse_platform(yaml);
  EventQueue events;
  TrainNetwork network{platform, events};
  std::vector<TestTrain> trains;
};

TEST(RandomTraffic, ALoneTrainTakesTheCostOfItsRoute) {
  for (int seed = 0; seed < 4 * seeds; ++seed) {
    Traffic traffic(seed, 1);
    traffic.run_until_each_has_arrived_once();
    const TestTrain& train = traffic.trains.front();
    ASSERT_EQ((traffic.events.now() - train.due).ps,
              RouteCost(traffic.platform, train.from, train.to).time(train.bytes).ps);
  }
}

TEST(RandomTraffic, EveryTrainArrivesAndNoResourceIsHeldTwiceOrLeftIdle) {
  for (int seed = 0; seed < seeds; ++seed) {
    Traffic traffic(seed);
    Audit audit(traffic.platform, traffic.events);
    traffic.network.observe(&audit);
    ASSERT_NO_FATAL_FAILURE(traffic.run_until_each_has_arrived_once());
    audit.check();
  }
}

struct Touched : NetworkObserver {
  void asked(const Train& /*train*/, ResourceKind /*kind*/, const Resource& resource) override {
    all.insert(&resource);
  }
  void took(const Train& /*train*/, ResourceKind /*kind*/, const Resource& /*resource*/) override {}
  std::set<const Resource*> all;
};

// Withdraws the trains of a host, as its failure does. All that they hold must be free by `now`.
void withdraw_from(HostId host, Traffic& traffic, const Touched& touched, Instant now) {
  std::vector<Train*> lost;
  for (TestTrain& train : traffic.trains)
    if (train.from == host && train.arrivals == 0) lost.push_back(&train);
  traffic.network.withdraw(lost);
  for (Train* train : lost) ++static_cast<TestTrain*>(train)->arrivals;
  for (const Resource* resource : touched.all)
    ASSERT_TRUE(std::ranges::count(lost, resource->holder) == 0 ||
                (!resource->standing && resource->free_from <= now));
}

TEST(RandomFailures, WithdrawnTrainsFreeAllAtOnceAndTheOthersArrive) {
  for (int seed = 0; seed < 4 * seeds; ++seed) {
    Traffic traffic(seed);
    const Platform& platform = traffic.platform;
    Touched touched;
    traffic.network.observe(&touched);
    Alarms alarms(traffic.events);
    for (int failure = 0; failure < 3; ++failure)
      alarms.set({nanoseconds(traffic.random.below(1000))},
                 [&, host = traffic.random.below(platform.hosts())] {
                   // A hop that was a whole message has left its receive port busy for ts more, like any that
                   // has arrived.
                   const Duration grace = platform.forwarding == Forwarding::software
                                              ? platform.cost_of(0).ts + nanoseconds(1)
                                              : Duration{};
                   withdraw_from(host, traffic, touched, traffic.events.now() + grace);
                 });
    traffic.run_until_each_has_arrived_once();
    for (const Resource* resource : touched.all)
      ASSERT_TRUE(!resource->standing && resource->last_waiter == nullptr);
  }
}

// Tasks send and receive at random on hosts that fail. Then those that are left must reach each other, all at
// once.
Result run_with_failures(std::uint64_t seed, std::size_t& late_messages) {
  Random random(seed);
  Platform platform = parse_platform(random_platform(random, seed % 5 == 0));
  const HostId hosts = platform.hosts(), first = random.below(hosts),
               second = (first + 1 + random.below(hosts - 1)) % hosts;
  platform.failures = {{first, nanoseconds(random.below(1500))}, {second, nanoseconds(random.below(1500))}};
  Simulation simulation(platform);
  for (HostId host = 0; host < hosts; ++host)
    simulation.start(host, [&](Self& self) {
      for (int turn = 0; turn < 40; ++turn) {
        if (random.below(3) == 0) self.compute(static_cast<double>(random.below(50)));
        const std::vector<std::byte> payload(random.below(200));
        (self.*(random.below(2) == 0 ? &Self::send : &Self::send_in_background))(random.below(hosts), 0,
                                                                                 std::span(payload));
      }
      self.sleep(milliseconds(1));
      for (HostId other = 0; other < hosts; ++other) self.send(other, 1, 100);
      for (HostId other = 0; other < hosts - 2; ++other, ++late_messages) self.receive(any, 1);
    });
  return simulation.run();
}

TEST(RandomFailures, TheHostsThatAreLeftStillReachEachOther) {
  for (int seed = 0; seed < seeds / 5; ++seed) {
    SCOPED_TRACE(seed);
    std::size_t late_messages = 0;
    const Result result = run_with_failures(seed, late_messages);
    const std::size_t left = result.platform.hosts() - 2;
    ASSERT_EQ(result.outcome, Outcome::finished);
    ASSERT_EQ(late_messages, left * left);
    ASSERT_LT(result.time.ps, milliseconds(2).ps);
  }
}

// Every task sends numbered messages to every task, then takes its own out with all kinds of pattern.
class Exchange {
 public:
  static constexpr int tasks = 10, per_pair = 8, tags = 3;

  explicit Exchange(std::uint64_t seed)
      : random_(seed), simulation_(parse_platform(random_platform(random_, seed % 5 == 0))) {
    for (int task = 0; task < tasks; ++task)
      simulation_.start(random_.below(simulation_.platform().hosts()), [this](Self& self) {
        send_all(self);
        receive_all(self);
      });
  }

  Result run() { return simulation_.run(); }

 private:
  static int tag_of(int number) { return number * number % 7 % tags; }

  void send_all(Self& self) {
    for (int number = 0; number < per_pair; ++number)
      for (TaskId to = 0; to < tasks; ++to) {
        const std::vector payload(1 + random_.below(60), static_cast<std::byte>(number));
        if (random_.below(4) == 0) self.compute(static_cast<double>(random_.below(50)));
        (self.*(random_.below(2) == 0 ? &Self::send : &Self::send_in_background))(to, tag_of(number),
                                                                                  std::span(payload));
      }
  }

  void receive_all(Self& self) {
    std::vector<std::vector<int>> due(tasks);
    for (int number = 0; number < per_pair; ++number)
      for (auto& numbers : due) numbers.push_back(number);
    for (int left = tasks * per_pair; left > 0; --left) {
      std::int64_t from = random_.below(tasks);
      while (due[from].empty()) from = (from + 1) % tasks;
      const int tag = random_.below(2) == 0 ? any : tag_of(due[from][random_.below(due[from].size())]);
      const Received got = self.receive(random_.below(2) == 0 ? any : from, tag);
      const auto first = std::ranges::find_if(
          due[got.from], [&](int number) { return tag == any || tag == tag_of(number); });
      ASSERT_NE(first, due[got.from].end());
      ASSERT_EQ(got.payload, std::vector(got.bytes, static_cast<std::byte>(*first)));
      due[got.from].erase(first);
    }
  }

  Random random_;
  Simulation simulation_;
};

TEST(RandomTraffic, NoMessageIsLostOrMatchedOutOfOrderAndTwoRunsAgree) {
  for (int seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    const Result result = Exchange(seed).run();
    ASSERT_EQ(result.outcome, Outcome::finished);
    ASSERT_EQ(result.unmatched_count, 0);
    ASSERT_EQ(to_json(result), to_json(Exchange(seed).run()));
  }
}

}  // namespace
}  // namespace hopsim
