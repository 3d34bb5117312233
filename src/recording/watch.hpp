#pragma once

#include <optional>

#include "recording/occupancy.hpp"
#include "recording/recorder.hpp"
#include "recording/tracker.hpp"

namespace hopsim {

// Observes a machine as far as an Observation asks, and not at all if it asks for nothing.
class Watch {
 public:
  // The machine has no tasks yet.
  Watch(Machine& machine, Observation& observation, Locate locate);

  // Completes the recording, when the machine has stopped.
  void finish();

 private:
  const Machine& machine_;
  Observation& observation_;
  std::optional<Recorder> recorder_;
  std::optional<OccupancyMeter> occupancy_;
  std::optional<Tracker> tracker_;
};

}  // namespace hopsim
