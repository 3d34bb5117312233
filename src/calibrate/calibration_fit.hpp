// Fits ts, tw and ranges to measurements. docs/calibrate.md gives the method.
#pragma once

#include <string>
#include <vector>

#include "calibrate/timings.hpp"
#include "hopsim/platform.hpp"

namespace hopsim {

// How well a platform fits. Errors are relative: 0.1 is a prediction that is 10% too long.
struct Fit {
  std::vector<Timing> used, spikes;
  double mean_error = 0, worst_error = 0;
  std::uint64_t worst_size = 0;
  std::string way;  // such as "between neighbours"
};

// Sets the platform's cost and ranges, so that a message from the first host to its nearest takes the
// measured time. It adds no range once every size is within `tolerance`. Throws Refusal.
Fit fit_costs(Platform& platform, const std::vector<Timing>& points, double tolerance);

// To four significant digits, which is all that a measurement can bear.
double rounded_figure(double value);

}  // namespace hopsim
