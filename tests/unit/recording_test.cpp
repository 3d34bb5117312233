// Recordings and critical paths, of seeded random programs and of small ones worked out by hand.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>
#include <numeric>
#include <random>

#include "diagnosis/conclusion.hpp"
#include "machine/numbered_tasks.hpp"
#include "recording/watch.hpp"

#include "scripted_task.hpp"

namespace hopsim {
namespace {

using Kind = Request::Kind;
using Part = CriticalPath::Part;

struct Plan {
  std::string platform;
  std::vector<Script> scripts;  // dealt out to the hosts in turn
  Instant until = end_of_time;
};

SourceLine nowhere(const void* /*site*/) { return {}; }

Result play(Machine& machine, const Plan& plan) {
  const NumberedTasks front_end(machine);
  for (std::size_t i = 0; i < plan.scripts.size(); ++i)
    machine.start_task(i % machine.platform().hosts(), "task", std::make_unique<Scripted>(plan.scripts[i]));
  const Machine::End end = machine.run(plan.until);
  machine.network().close();
  SourceLines lines([](const void*) { return nullptr; });
  return conclude(machine, end, lines);
}

std::pair<Result, Recording> record(const Plan& plan) {
  Machine machine(parse_platform(plan.platform));
  Observation observation{.wants_recording = true};
  Watch watch(machine, observation, nowhere);
  const Result result = play(machine, plan);
  watch.finish();
  return {result, observation.recording};
}

MessagePtr message_to(Task& task, TaskId to, int tag, std::uint64_t bytes) {
  task.call = {"send"};
  MessagePtr message = task.machine().new_message(task.machine().tasks()[to]);
  message->envelope = {.source = static_cast<int>(task.id()), .tag = tag};
  message->bytes = bytes;
  return message;
}

Pattern tagged(Task& task, int tag) {
  task.call = {"receive"};
  return {{.source = Pattern::any, .tag = tag}};
}

void work(Task& task, std::int64_t ns) { task.add_work(nanoseconds(ns), 1'000'000); }

// Random programs.

struct RecordedExchange {
  TaskId from, to;
  int tag;
  unsigned bytes, way_out, way_in, ns;
};

void send_part(Task& task, const RecordedExchange& exchange) {
  MessagePtr message = message_to(task, exchange.to, exchange.tag, exchange.bytes);
  if (exchange.way_out == 0) return task.owe_send(std::move(message), Sending::blocking);
  if (exchange.way_out == 1) return task.send(std::move(message), Sending::background);
  if (exchange.way_out == 2) {
    task.travel(task.host(), 0);
    task.sleep(nanoseconds(exchange.ns));
    return task.send(std::move(message), Sending::blocking);
  }
  const RequestPtr request = task.post_send(
      std::move(message), exchange.way_out == 3 ? Kind::buffered_send : Kind::synchronous_send);
  work(task, exchange.ns / 4);
  task.wait_for(*request);
}

void receive_part(Task& task, const RecordedExchange& exchange) {
  const Pattern pattern = tagged(task, exchange.tag);
  if (exchange.way_in == 0) return void(task.receive(pattern));
  if (exchange.way_in == 1) {
    while (task.receive(pattern, {}) == nullptr) task.add_work(nanoseconds(5), 1);
    return;
  }
  const RequestPtr request = task.post_receive(pattern);
  work(task, exchange.ns / 2);
  task.wait_for(*request);
  task.collect(*request);
}

// All tasks take their parts in one order of exchanges, so they finish unless there is `trouble`.
Plan random_plan(unsigned seed, bool trouble) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned limit) { return static_cast<unsigned>(random() % limit); };
  const std::array topologies{"hypercube", "ring", "bus", "full"};
  const std::array switchings{"wormhole", "store-and-forward", "cut-through", "flow"};
  Plan plan{fmt::format(
      "{{topology: {}, switching: {}, hosts: 4, ts: 100 ns, th: 10 ns, tw: 1 ns/B, quantum: 300 ns}}",
      topologies.at(seed % 4), switchings.at(seed / 4 % 4))};
  const unsigned tasks = 2 + below(9);
  std::vector<RecordedExchange> exchanges(40);
  for (int tag = 0; RecordedExchange & exchange : exchanges) {
    const TaskId from = below(tasks), to = (from + 1 + below(tasks - 1)) % tasks;
    exchange = {from, to, tag++, below(2000), below(5), below(trouble ? 1 : 3), below(3) * below(1000)};
  }
  const TaskId victim = trouble ? below(2 * tasks) : no_task;
  plan.scripts.assign(tasks, [=](Task& task) {
    for (const RecordedExchange& exchange : exchanges) {
      if (exchange.from == task.id()) work(task, exchange.ns), send_part(task, exchange);
      if (exchange.to != task.id()) continue;
      if (trouble) task.receive(tagged(task, 1000), nanoseconds(exchange.ns));
      receive_part(task, exchange);
      if (exchange.tag == 20 && victim < tasks) task.pay(), task.machine().tasks()[victim].kill();
    }
  });
  if (trouble && below(2) == 0) plan.until = {nanoseconds(below(20'000))};
  return plan;
}

template <class Check>
void for_random_plans(const Check& check) {
  for (unsigned seed = 0; seed < 96; ++seed) {
    SCOPED_TRACE(seed);
    const Plan plan = random_plan(seed, seed >= 48);
    const auto [result, recording] = record(plan);
    check(plan, result, recording);
  }
}

TEST(Recording, TheCriticalPathIsAsLongAsTheRunAndUnbroken) {
  for_random_plans([](const Plan&, const Result& result, const Recording& recording) {
    const CriticalPath& path = recording.critical_path;
    EXPECT_EQ(path.length, result.time);
    Instant reached;
    for (const CriticalPath::Segment& segment : path.segments)
      EXPECT_EQ(std::exchange(reached, segment.end), segment.start);
    EXPECT_EQ(reached.since_start, result.time);
  });
}

// Waiting is what the path falls back on where it finds no cause.
TEST(Recording, WithoutTimeOutsEveryStepOfThePathHasItsCause) {
  for (unsigned seed = 100; seed < 164; ++seed) {
    const auto [result, recording] = record(random_plan(seed, false));
    ASSERT_EQ(result.outcome, Outcome::finished) << seed;
    for (const CriticalPath::Segment& segment : recording.critical_path.segments) {
      EXPECT_NE(segment.part, Part::waiting) << seed;
      if (segment.part != Part::computing) continue;
      const auto covers = [&](const Span& span) {
        return span.activity <= Activity::ready && span.start <= segment.start && segment.start < span.end;
      };
      EXPECT_TRUE(std::ranges::any_of(recording.tasks[segment.from].spans, covers)) << seed;
    }
  }
}

TEST(Recording, ObservingChangesNoResult) {
  for_random_plans([](const Plan& plan, const Result& result, const Recording&) {
    Machine machine(parse_platform(plan.platform));
    EXPECT_EQ(to_json(play(machine, plan)), to_json(result));
  });
}

TEST(Recording, SpansAddUpToEachTasksTimes) {
  for_random_plans([](const Plan&, const Result& result, const Recording& recording) {
    for (const TaskResult& task : result.tasks) {
      std::map<Activity, Duration> sums;
      Instant reached = task.start;
      for (const Span& span : recording.tasks[task.id].spans) {
        EXPECT_EQ(std::exchange(reached, span.end), span.start);
        sums[span.activity] += span.end - span.start;
      }
      EXPECT_EQ(reached, task.end);
      EXPECT_EQ(sums[Activity::computing], task.time.computing);
      EXPECT_EQ(sums[Activity::ready], task.time.ready);
      EXPECT_EQ(sums[Activity::control], task.time.control);
      EXPECT_EQ(sums[Activity::sleeping], task.time.sleeping);
      // A result counts the wait for a send request as sending only when the request is done.
      if (task.exit_status) {
        EXPECT_EQ(sums[Activity::sending], task.time.sending());
      }
    }
  });
}

TEST(Recording, MessagesAndChannelsAgreeWithTheTotals) {
  for_random_plans([](const Plan&, const Result& result, const Recording& recording) {
    if (result.outcome != Outcome::finished) return;
    EXPECT_EQ(recording.messages.size(), result.traffic.messages + result.control_traffic.messages);
    EXPECT_TRUE(std::ranges::is_sorted(recording.messages, {}, &MessageRecord::sent));
    for (const ChannelLoad& load : result.busiest_channels) {
      const auto channel =
          std::ranges::find(recording.occupancy.channels, load.channel, &ChannelOccupancy::Channel::id);
      ASSERT_NE(channel, recording.occupancy.channels.end());
      const double intervals = std::accumulate(channel->held.begin(), channel->held.end(), 0.0);
      EXPECT_NEAR(intervals * recording.occupancy.interval.seconds() / load.held.seconds(), 1, 1e-4);
    }
  });
}

TEST(Recording, ForgettingStepsKeepsTheSumsOfThePath) {
  for_random_plans([](const Plan& plan, const Result&, const Recording& recording) {
    std::map<CriticalPath::Part, Duration> wanted;
    for (const CriticalPath::Segment& segment : recording.critical_path.segments)
      wanted[segment.part] += segment.end - segment.start;
    for (const std::size_t most_links : {0, 8}) {
      Machine machine(parse_platform(plan.platform));
      Tracker tracker(machine, nowhere, {}, most_links);
      play(machine, plan);
      const CriticalPath path = tracker.finish();
      EXPECT_LE(path.segments.size(), most_links);
      std::map<CriticalPath::Part, Duration> sums;
      for (const CriticalPath::Line& line : path.lines)
        for (std::size_t part = 0; part < CriticalPath::parts; ++part)
          if (line.by_part[part] > Duration{})
            sums[static_cast<CriticalPath::Part>(part)] += line.by_part[part];
      EXPECT_EQ(sums, wanted);
    }
  });
}

// By hand. Times are in ns: ts is 100, th is 10, and a byte takes 1.

std::string path_of(std::vector<Script> scripts, const std::string& more = "") {
  const std::array names{"computing",  "ready",   "ts",       "transfer", "hops",
                         "contention", "control", "sleeping", "waiting"};
  const Plan plan{"{topology: full, hosts: 3, ts: 100 ns, th: 10 ns, tw: 1 ns/B" + more + "}",
                  std::move(scripts)};
  const Recording recording = record(plan).second;
  std::string text;
  for (const CriticalPath::Segment& segment : recording.critical_path.segments)
    text += fmt::format("{} {} {}; ", segment.from, names.at(static_cast<int>(segment.part)),
                        (segment.end - segment.start).ps / 1000);
  return text;
}

void send_to_1(Task& task) { task.send(message_to(task, 1, 0, 1000), Sending::blocking); }

TEST(CriticalPath, ItFollowsALateMessageButNotAnEarlyOne) {
  const auto receive_after = [](int ns) {
    return [=](Task& task) { work(task, ns), task.receive(tagged(task, 0)), work(task, 7); };
  };
  EXPECT_EQ(path_of({send_to_1, receive_after(500)}),
            "0 ts 100; 0 hops 10; 0 transfer 1000; 1 computing 7; ");
  EXPECT_EQ(path_of({send_to_1, receive_after(5000)}), "1 computing 5000; 1 computing 7; ");
}

TEST(CriticalPath, ItShowsContention) {
  const auto receive_two = [](Task& task) {
    task.receive(tagged(task, 0)), task.receive(tagged(task, 0)), work(task, 7);
  };
  EXPECT_EQ(path_of({send_to_1, receive_two, send_to_1}),
            "2 ts 100; 2 contention 1100; 2 hops 10; 2 transfer 1000; 1 computing 7; ");
}

TEST(CriticalPath, ASynchronousSendIsHeldUpByItsReceiver) {
  const auto send = [](Task& task) {
    task.wait_for(*task.post_send(message_to(task, 1, 0, 1000), Kind::synchronous_send));
    work(task, 7);
  };
  const auto receive = [](Task& task) { task.sleep(nanoseconds(5000)), task.receive(tagged(task, 0)); };
  EXPECT_EQ(path_of({send, receive}),
            "1 sleeping 5000; 0 ts 100; 0 hops 10; 0 transfer 1000; 0 computing 7; ");
}

TEST(CriticalPath, WorkThatOverlapsASendIsNotOnIt) {
  const auto send = [](Task& task) {
    const RequestPtr request = task.post_send(message_to(task, 1, 0, 1000), Kind::buffered_send);
    work(task, 500), task.wait_for(*request), work(task, 70);
  };
  EXPECT_EQ(path_of({send, [](Task&) {}}), "0 ts 100; 0 transfer 1000; 0 computing 70; ");
}

TEST(CriticalPath, PollingIsNotOnIt) {
  const auto poll = [](Task& task) {
    while (task.receive(tagged(task, 0), {}) == nullptr) continue;
  };
  const auto send = [](Task& task) { work(task, 50'000), send_to_1(task); };
  EXPECT_TRUE(path_of({send, poll}).starts_with("0 computing 50000; 0 ts 100; 0 hops 10; 0 transfer 1000; "));
}

TEST(CriticalPath, ItPassesThroughTimeOutsAndTheQueueForACore) {
  const auto idle = [](Task&) {};
  EXPECT_EQ(path_of({[](Task& task) { task.receive(tagged(task, 0), nanoseconds(40)); }}), "0 waiting 40; ");
  const auto compute = [](Task& task) { work(task, 50); };
  EXPECT_EQ(path_of({compute, idle, idle, compute}), "3 ready 50; 3 computing 50; ");
}

}  // namespace
}  // namespace hopsim
