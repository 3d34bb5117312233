// Ping-pong measurements, as benchmarks write them and as people save them. See docs/calibrate.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hopsim {

struct Timing {
  std::uint64_t bytes = 0;
  double picoseconds = 0;  // one way
};

struct TimingColumns {
  std::size_t size = 0, time = 1;  // from 0
};

// What the user says about the file. It wins over the file's header.
struct ReadingHints {
  std::optional<TimingColumns> columns;
  std::optional<std::string> size_unit, time_unit;
  std::optional<std::uint64_t> item_bytes;  // in place of size_unit, if the sizes count items
  std::optional<unsigned> kilo;             // what the K of "4K" and "4 KB" means
  std::optional<char> decimal_mark;
  std::optional<bool> round_trip;
};

struct Timings {
  std::vector<Timing> points;  // by ascending size, with the median of a repeated size
  bool halved = false;         // the file had round trips
};

// Throws Refusal, which names the option to give where the file is ambiguous.
Timings read_timings(const std::string& path, const ReadingHints& hints);

}  // namespace hopsim
