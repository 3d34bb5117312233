// A platform made from measurements. See docs/calibrate.md.
#pragma once

#include <optional>
#include <string>

#include "calibrate/calibration_fit.hpp"
#include "hopsim/result.hpp"
#include "run/scenario.hpp"

namespace hopsim {

struct Calibration {
  Platform platform;

  struct Network {
    std::string file;
    bool halved = false;
    Fit fit;
  };
  std::optional<Network> network;

  struct Processor {
    std::string program;
    NativeWork work;
  };
  std::optional<Processor> processor;

  // Sets ts, tw and ranges from a file of ping-pong times. Throws Refusal.
  void fit_network(const std::string& file, const ReadingHints& hints, double tolerance);

  // Sets every host's speed to that at which this machine runs the program. Throws Refusal.
  void measure_speed(Scenario scenario);
};

// A platform file, whose comments say where its figures come from and how well they fit.
std::string to_yaml(const Calibration& calibration);

}  // namespace hopsim
