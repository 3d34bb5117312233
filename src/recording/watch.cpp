#include "recording/watch.hpp"

#include "machine/machine.hpp"

namespace hopsim {
namespace {

std::optional<std::size_t> most_links_for(const Observation& observation) {
  if (observation.wants_recording) return Recording::most_path_links;
  if (observation.wants_critical_path) return 0;
  return std::nullopt;
}

}  // namespace

Watch::Watch(Machine& machine, Observation& observation, Locate locate)
    : machine_(machine), observation_(observation) {
  std::vector<Listener*> listeners;
  if (observation.trace != nullptr) listeners.push_back(observation.trace);
  if (observation.wants_recording) {
    listeners.push_back(&recorder_.emplace(observation.recording));
    occupancy_.emplace(machine);
  }
  if (!listeners.empty() || observation.wants_critical_path)
    tracker_.emplace(machine, std::move(locate), listeners, most_links_for(observation));
}

void Watch::finish() {
  if (!tracker_) return;
  Recording& recording = observation_.recording;
  recording.critical_path = tracker_->finish();
  recording.sites = tracker_->sites();
  if (!occupancy_) return;
  recording.occupancy = occupancy_->finish();
  recording.tasks.resize(machine_.tasks().size());
}

}  // namespace hopsim
