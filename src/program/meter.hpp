// Turns what a program executes into simulated CPU time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "compiler/abi.h"
#include "hopsim/compute_mode.hpp"
#include "hopsim/platform.hpp"
#include "hopsim/result.hpp"

namespace hopsim {

struct Work {
  Duration time;
  std::uint64_t operations = 0;  // counted, whatever the mode
};

// Operations per second of the real machine, timed once on a small dense matrix product.
double measure_native_speed();

class Meter {
 public:
  // `native_speed` and `total`, to which it adds, matter only when the mode is `measured`.
  Meter(ComputeMode mode, const Platform& platform, HostId host, double native_speed, NativeWork& total);

  // The task is about to run.
  void start() {
    hopsim_budget = budget_at_reading_ = allowance_;
    if (measures_) [[unlikely]]
      restart_stopwatch();
  }

  // What it has done since start() or the last reading.
  Work read() {
    const std::uint64_t operations =
        static_cast<std::uint64_t>(std::exchange(budget_at_reading_, hopsim_budget)) -
        static_cast<std::uint64_t>(hopsim_budget);
    if (measures_) [[unlikely]]
      return {read_stopwatch(operations), operations};
    return {counted_time(static_cast<double>(operations)), operations};
  }

  // The operations that read() would give.
  std::int64_t unread() const { return budget_at_reading_ - hopsim_budget; }

  bool counts() const { return ps_per_counted_ > 0; }
  // Zero unless the mode is `counted`.
  Duration counted_time(double operations) const { return Duration::rounded(operations * ps_per_counted_); }

  // A task runs ahead of the clock by its allowance. A small one wastes little on a task that is about to be
  // killed, and a large one keeps a long computation in the cache.
  void raise_allowance() { allowance_ = std::min(2 * allowance_, largest_allowance); }
  void reset_allowance() { allowance_ = first_allowance; }
  std::int64_t allowance() const { return allowance_; }

 private:
  static constexpr std::int64_t first_allowance = 1 << 16, largest_allowance = 1 << 26;

  void restart_stopwatch();
  Duration read_stopwatch(std::uint64_t operations);

  std::int64_t allowance_ = first_allowance;
  std::int64_t budget_at_reading_ = 0;
  double ps_per_counted_ = 0;
  bool measures_;
  double ps_per_real_second_ = 0;
  double stopwatch_ = 0;
  NativeWork* total_;
};

}  // namespace hopsim
