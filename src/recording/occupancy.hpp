#pragma once

#include <unordered_map>
#include <vector>

#include "network/network.hpp"
#include "recording/recording.hpp"

namespace hopsim {

class FlowNetwork;
class Machine;

// Finds how long each channel is held in each interval. Intervals double in length as the run goes on.
class OccupancyMeter : private NetworkObserver {
 public:
  explicit OccupancyMeter(Machine& machine);
  OccupancyMeter(const OccupancyMeter&) = delete;
  ~OccupancyMeter() override;

  ChannelOccupancy finish();

 private:
  struct Tally {
    Instant taken_at;          // by the latest train
    std::vector<double> held;  // picoseconds
  };

  void asked(const Train& /*train*/, ResourceKind /*kind*/, const Resource& /*resource*/) override {}
  void took(const Train& train, ResourceKind kind, const Resource& resource) override;
  void flowed(const Resource& channel, Instant started, Duration length);

  void add(Tally& tally, Instant start, Instant end, double share = 1);
  void double_interval();

  Machine& machine_;
  FlowNetwork* flows_;  // if that is what its network is
  const std::size_t most_intervals_;
  Duration interval_ = picoseconds(1);
  std::unordered_map<const Resource*, Tally> tallies_;
};

}  // namespace hopsim
