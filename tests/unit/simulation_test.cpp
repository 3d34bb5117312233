#include "hopsim/simulation.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cfenv>
#include <numeric>

namespace hopsim {
namespace {

TEST(Simulation, TasksThatShareAStackKeepTheirLocals) {
  constexpr TaskId tasks = 4096;
  Simulation simulation(load_platform("default", {.hosts = tasks}));
  TaskId intact = 0;
  simulation.start_on_every_host([&](Self& self) {
    std::array<TaskId, 100> locals{};
    std::iota(locals.begin(), locals.end(), self.id());
    self.send((self.id() + 1) % tasks, 0, bytes_of(locals));
    const auto neighbours = self.receive().as<decltype(locals)>();
    intact += locals.back() == self.id() + 99 && (neighbours.front() + 1) % tasks == self.id() ? 1 : 0;
  });
  EXPECT_EQ(simulation.run().outcome, Outcome::finished);
  EXPECT_EQ(intact, tasks);
}

TEST(Simulation, TasksStartWithTheCallersRoundingAndLeaveItAlone) {
  Simulation simulation(load_platform());
  int inherited = 0;
  simulation.start_on_every_host([&](Self&) {
    inherited += std::fegetround() == FE_UPWARD ? 1 : 0;
    std::fesetround(FE_DOWNWARD);
  });
  std::fesetround(FE_UPWARD);
  simulation.run();
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(inherited, 16);
}

TEST(Simulation, ADeadlockGivesTheCycle) {
  Simulation simulation(load_platform());
  simulation.start_on_every_host(
      [](Self& self) { self.receive(self.id() == 5 ? 3 : (self.id() + 1) % 16, 7); });
  const Result result = simulation.run();
  EXPECT_EQ(result.outcome, Outcome::deadlock);
  EXPECT_EQ(result.cycle, (std::vector<TaskId>{3, 4, 5}));
  ASSERT_EQ(result.blocked.size(), 16);
  EXPECT_EQ(result.blocked[0].tag, 7);
}

TEST(Simulation, AnExceptionFailsTheRun) {
  Simulation simulation(load_platform());
  simulation.start(0, [](Self& self) { self.send(99, 0, 1); });
  const Result result = simulation.run();
  EXPECT_EQ(result.outcome, Outcome::failed);
  EXPECT_NE(summary(result).find("there is no task 99"), std::string::npos);
}

TEST(Simulation, AMessagePastTheLimitFailsTheRun) {
  Simulation simulation(load_platform());
  simulation.start(0, [](Self& self) { self.send(0, 0, (std::uint64_t{1} << 40) + 1); });
  EXPECT_NE(summary(simulation.run()).find("past the limit of 1 TiB"), std::string::npos);
}

TEST(Simulation, ATaskCanWaitInsideACatchBlock) {
  Simulation simulation(load_platform());
  std::vector<TaskId> rethrown;
  const auto throw_twice = [](Self& self) {
    try {
      throw std::runtime_error(std::to_string(self.id()));
    } catch (...) {
      self.sleep(seconds(1));
      throw;
    }
  };
  for (const HostId host : {0, 1, 2})
    simulation.start(host, [&](Self& self) {
      try {
        throw_twice(self);
      } catch (const std::runtime_error& error) {
        rethrown.push_back(std::stoi(error.what()));
      }
    });
  simulation.run();
  EXPECT_EQ(rethrown, (std::vector<TaskId>{0, 1, 2}));
}

TEST(Simulation, PatienceRunsOutButAnUnusedTimeOutDoesNotLengthenTheRun) {
  Simulation simulation(parse_platform("{topology: full, hosts: 2, ts: 1 s, tw: 0}"));
  simulation.start(0, [](Self& self) {
    EXPECT_FALSE(self.receive_within(milliseconds(1)));
    EXPECT_EQ(self.now(), Instant{milliseconds(1)});
    EXPECT_TRUE(self.receive_within(seconds(1000)));
  });
  simulation.start(1, [](Self& self) { self.send(0, 0, 8); });
  EXPECT_EQ(simulation.run().time, seconds(1));
}

TEST(Simulation, StopsAtTheGivenInstantAndAtTheEndOfTime) {
  for (const Instant until : {Instant{seconds(5)}, end_of_time}) {
    Simulation simulation(load_platform());
    simulation.start(0, [](Self& self) { self.compute(1e300); });
    const Result result = simulation.run(until);
    EXPECT_EQ(result.outcome, Outcome::stopped);
    EXPECT_EQ(result.tasks[0].time.computing, until.since_start);
  }
}

}  // namespace
}  // namespace hopsim
