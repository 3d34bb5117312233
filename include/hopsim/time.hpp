// Simulated time, in whole picoseconds.
#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <string>

namespace hopsim {

// A length of time. Sums saturate at forever(), which lies beyond the end of every simulation.
struct Duration {
  std::int64_t ps = 0;

  static constexpr Duration forever() { return {std::numeric_limits<std::int64_t>::max()}; }

  // The nearest duration to a cost that was computed at full precision.
  static constexpr Duration rounded(double picoseconds) {
    if (picoseconds < 9e18) [[likely]]
      return {static_cast<std::int64_t>(picoseconds + 0.5)};  // NOLINT
    return forever();
  }
  static constexpr Duration from_seconds(double seconds) { return rounded(seconds * 1e12); }
  constexpr double seconds() const { return static_cast<double>(ps) / 1e12; }

  friend constexpr auto operator<=>(Duration, Duration) = default;
  friend constexpr Duration operator+(Duration a, Duration b) {
    return __builtin_add_overflow(a.ps, b.ps, &a.ps) ? forever() : a;
  }
  friend constexpr Duration operator*(Duration a, std::int64_t times) {
    return __builtin_mul_overflow(a.ps, times, &a.ps) ? forever() : a;
  }
  friend constexpr Duration operator-(Duration a, Duration b) { return {a.ps - b.ps}; }
  constexpr Duration& operator+=(Duration other) { return *this = *this + other; }
  constexpr Duration& operator-=(Duration other) { return *this = *this - other; }
};

// A point in time, counted from the start of the run.
struct Instant {
  Duration since_start;

  constexpr double seconds() const { return since_start.seconds(); }

  friend constexpr auto operator<=>(Instant, Instant) = default;
  friend constexpr Instant operator+(Instant at, Duration later) { return {at.since_start + later}; }
  friend constexpr Duration operator-(Instant a, Instant b) { return a.since_start - b.since_start; }
};

constexpr Duration picoseconds(std::int64_t count) { return {count}; }
constexpr Duration nanoseconds(std::int64_t count) { return picoseconds(1000) * count; }
constexpr Duration microseconds(std::int64_t count) { return nanoseconds(1000) * count; }
constexpr Duration milliseconds(std::int64_t count) { return microseconds(1000) * count; }
constexpr Duration seconds(std::int64_t count) { return milliseconds(1000) * count; }

// No run goes on past this: 100 days.
inline constexpr Instant end_of_time{seconds(100LL * 24 * 3600)};

// Up to six digits in the unit that suits, such as "1.25 ms".
std::string to_string(Duration duration);

}  // namespace hopsim
