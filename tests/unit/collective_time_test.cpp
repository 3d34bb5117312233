// Simulated times against formulas and lower bounds, on random platforms.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "compare/compare_permutations.hpp"
#include "hopsim/collective_comparison.hpp"
#include "kernel/random.hpp"

namespace hopsim::collectives {
namespace {

using testing::HasSubstr;

class Chance : public Random {
 public:
  using Random::Random;

  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  std::string seldom(const std::string& text) { return below(6) == 0 ? text : ""; }
};

std::string random_wiring(Chance& chance) {
  const auto extent = [&] { return chance.among({1, 2, 2, 3, 4, 4, 5, 6}); };
  const auto hosts = chance.below(2) == 0 ? 2 + chance.below(20) : 2 << chance.below(4);
  switch (chance.below(8)) {
    case 0: return fmt::format("topology: bus, hosts: {}, broadcast: {}", hosts, chance.below(2) == 0);
    case 1: return fmt::format("topology: ring, hosts: {}", hosts);
    case 2: return fmt::format("topology: full, hosts: {}", hosts);
    case 3: return fmt::format("topology: torus, shape: [{0}, {0}]", extent());
    case 4:
      return fmt::format("topology: {}, shape: [{}, {}]", chance.among({"torus", "mesh"}), extent(),
                         2 + chance.below(4));
    case 5:
      return fmt::format("topology: torus, shape: [{}, {}, {}]", extent(), 2 + chance.below(2),
                         2 + chance.below(2));
    default: return fmt::format("topology: hypercube, hosts: {}", 2 << chance.below(5));
  }
}

std::string random_platform(Chance& chance) {
  std::string text = random_wiring(chance);
  if (!text.starts_with("topology: bus")) {
    text += chance.among({"", "", ", ports: all"});
    text += chance.among({"", "", "", ", switching: cut-through", ", switching: store-and-forward",
                          ", switching: cut-through, duplex: half",
                          ", switching: store-and-forward, forwarding: software",
                          ", switching: store-and-forward, duplex: half"});
  }
  const auto time = [&] { return chance.below(chance.among({1, 10, 1000, 100'000})); };
  text += fmt::format(", ts: {} ps", time());
  text += fmt::format(", th: {} ps", time());
  text += fmt::format(", tw: {} ps/B", chance.below(50));
  text += chance.seldom(", header: 24 B");
  text += chance.seldom(", overhead: {send: 70 ps, receive: 11 ps}");
  return '{' + text + chance.seldom(", ranges: [{above: 100 B, ts: 900 ps, tw: 3 ps/B}]") + '}';
}

Question random_question(Chance& chance, Rank hosts) {
  Question question{.all = true,
                    .sizes = {chance.below(300), hosts * chance.below(40)},
                    .root = static_cast<Rank>(chance.below(hosts)),
                    .segment = 20 + chance.below(200),
                    .distance = chance.below(hosts + 1)};
  for (int operation = 0; operation <= static_cast<int>(Operation::permutation); ++operation)
    question.operations.push_back(static_cast<Operation>(operation));
  for (auto count = chance.below(5); count > 0; --count)
    question.destinations.push_back(static_cast<Rank>(chance.below(hosts)));
  question.permutation =
      named_permutation(chance.among({"reverse", "shuffle", "random"}), hosts, chance.below(100));
  return question;
}

// For a longer search: --gtest_repeat=N
TEST(CollectiveTime, AFormulaIsExactOrSaysWhyNotAndNothingBeatsItsLowerBound) {
  static Chance chance(1);
  std::map<std::string, int> exact;
  for (int round = 0; round < 60 && !HasFailure(); ++round) {
    const std::string text = random_platform(chance);
    const Platform platform = parse_platform(text);
    const Question question = random_question(chance, static_cast<Rank>(platform.hosts()));
    for (const Series& series : compare(platform, question).series)
      for (const Point& point : series.points) {
        const std::string name = fmt::format("{}:{}", name_of(series.operation), series.algorithm);
        const auto place = [&] {
          return fmt::format("{} of {} B from {} on {}", name, point.bytes, question.root, text);
        };
        ASSERT_TRUE(point.simulated) << place() << point.reason;
        EXPECT_GE(point.simulated->ps, point.lower_bound.ps) << place();
        if (!point.failed_assumptions.empty()) continue;
        EXPECT_EQ(point.simulated->ps, point.formula->ps) << place();
        exact[name] += platform.hosts() > 2 ? 1 : 0;
      }
  }
  for (const Algorithm& algorithm : algorithms())
    EXPECT_TRUE(HasFailure() || exact[algorithm.full_name()] > 0) << algorithm.full_name();
}

TEST(CollectiveTime, RoundingNeverBeatsTheLowerBound) {
  const Platform platform = parse_platform("{topology: ring, hosts: 8, ts: 0, tw: 1.4 ps/B}");
  const Point point =
      compare(platform, {.algorithms = {find_algorithm("aab:ring")}, .sizes = {1}}).series[0].points[0];
  EXPECT_EQ(point.simulated, picoseconds(7));
  EXPECT_EQ(point.lower_bound, picoseconds(7));
}

std::string report_on(Schedule (*schedule)(const Collective&)) {
  const Algorithm own{Operation::oab, "own", schedule, [](const Terms& t) { return Formula{"u", t.u}; }};
  return to_text(compare(load_platform(), {.algorithms = {own}, .steps = true}));
}

TEST(CollectiveTime, AFaultyAlgorithmIsARowThatSaysWhatWentWrong) {
  EXPECT_THAT(
      report_on([](const Collective& call) -> Schedule { co_yield receive(call.ahead(1), call.output()); }),
      HasSubstr("own: deadlock"));
  EXPECT_THAT(
      report_on([](const Collective& call) -> Schedule { co_yield send(call.rank + 1, call.output()); }),
      HasSubstr("there is no rank 16"));
}

}  // namespace
}  // namespace hopsim::collectives
