// The traffic of `irregular.c shuffle` on the C++ library, with a task on each host.
//
//   shuffle PLATFORM ROUNDS
#include <array>
#include <cstdlib>
#include <cstring>
#include <hopsim/simulation.hpp>

namespace {

constexpr unsigned most_words = 1024;

unsigned mix(unsigned a, unsigned b) {
  const unsigned mixed = (a * 0x9E3779B1U ^ b) * 0x85EBCA6BU;
  return mixed ^ mixed >> 15;
}

unsigned words_of(unsigned sender, unsigned round) {
  const unsigned chance = mix(sender, round);
  return 2 + ((chance >> 8) % (most_words - 1) >> chance % 10);
}

void shuffle(hopsim::Self& self, unsigned tasks, int rounds) {
  const unsigned me = self.id();
  std::array<int, most_words> out{};
  for (int round = 0; round < rounds; ++round) {
    const unsigned step = 1 + mix(round, 7) % (tasks - 1), from = (me + tasks - step) % tasks;
    self.compute(mix(round, me) % 32);
    out[words_of(me, round) - 1] = round;
    self.send((me + step) % tasks, round, std::as_bytes(std::span(out).first(words_of(me, round))));
    const hopsim::Received in = self.receive(from, round);
    if (in.bytes != sizeof round * words_of(from, round) ||
        std::memcmp(&in.payload[in.bytes - sizeof round], &round, sizeof round) != 0)
      std::abort();
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  hopsim::Simulation simulation(hopsim::load_platform(argv[1]));
  const unsigned tasks = simulation.platform().hosts();
  const int rounds = std::atoi(argv[2]);
  for (unsigned host = 0; host < tasks; ++host)
    simulation.start(host, [=](hopsim::Self& self) { shuffle(self, tasks, rounds); });
  return static_cast<int>(simulation.run().outcome);
}
