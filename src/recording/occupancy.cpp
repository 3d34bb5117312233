#include "recording/occupancy.hpp"

#include <algorithm>

#include "machine/machine.hpp"
#include "network/flow_network.hpp"

namespace hopsim {
namespace {

// Fewer where there are very many channels.
std::size_t most_intervals_for(const Topology& topology) {
  return std::clamp<std::int64_t>((1 << 23) / std::max<std::int64_t>(topology.channel_ids(), 1), 16, 512);
}

void merge_pairs(std::vector<double>& held) {
  for (std::size_t i = 1; i < held.size(); ++i) held[i / 2] += std::exchange(held[i], 0);
  held.resize((held.size() + 1) / 2);
}

// Flows change their pace, so spreading them evenly overfills some intervals. Busy neighbours get the excess.
void level(std::vector<double>& held, double full) {
  const auto spill = [full](double& from, double& to) {
    if (from > full && to > 0) to += std::exchange(from, full) - full;
  };
  for (std::size_t i = 1; i < held.size(); ++i) spill(held[i - 1], held[i]);
  for (std::size_t i = held.size(); i > 1; --i) spill(held[i - 1], held[i - 2]);
}

}  // namespace

OccupancyMeter::OccupancyMeter(Machine& machine)
    : machine_(machine),
      flows_(dynamic_cast<FlowNetwork*>(&machine.network())),
      most_intervals_(most_intervals_for(*machine.platform().topology)) {
  machine.network().observe(this);
  if (flows_ != nullptr) flows_->on_passed = std::bind_front(&OccupancyMeter::flowed, this);
}

OccupancyMeter::~OccupancyMeter() {
  machine_.network().observe(nullptr);
  if (flows_ != nullptr) flows_->on_passed = nullptr;
}

// Only when the next train comes is it certain how long the one before has stayed.
void OccupancyMeter::took(const Train& /*train*/, ResourceKind kind, const Resource& resource) {
  if (kind != ResourceKind::channel) return;
  Tally& tally = tallies_[&resource];
  add(tally, std::exchange(tally.taken_at, machine_.now()), resource.free_from);
}

// A flow takes no channel to itself. Its bytes are spread evenly over the time in which it moved.
void OccupancyMeter::flowed(const Resource& channel, Instant started, Duration length) {
  const Instant now = machine_.now();
  if (now > started) add(tallies_[&channel], started, now, length.seconds() / (now - started).seconds());
}

void OccupancyMeter::add(Tally& tally, Instant start, Instant end, double share) {
  if (end <= start) return;
  while (end.since_start > interval_ * static_cast<std::int64_t>(most_intervals_)) double_interval();
  for (std::int64_t i = start.since_start.ps / interval_.ps; start < end; ++i) {
    const Instant stop = std::min(end, Instant{interval_ * (i + 1)});
    if (std::ssize(tally.held) <= i) tally.held.resize(i + 1);
    tally.held[i] += share * static_cast<double>((stop - std::exchange(start, stop)).ps);
  }
}

void OccupancyMeter::double_interval() {
  interval_ = interval_ * 2;
  for (auto& [resource, tally] : tallies_) merge_pairs(tally.held);
}

ChannelOccupancy OccupancyMeter::finish() {
  const Instant now = machine_.now();
  for (auto& [resource, tally] : tallies_)
    add(tally, tally.taken_at, resource->standing ? now : std::min(resource->free_from, now));

  ChannelOccupancy occupancy{.interval = interval_};
  const auto full = static_cast<double>(interval_.ps);
  machine_.network().channels().for_each_used([&](ChannelId id, const Resource& resource) {
    std::vector<float>& shares = occupancy.channels.emplace_back(ChannelOccupancy::Channel{id}).held;
    std::vector<double> times = std::exchange(tallies_[&resource].held, {});
    level(times, full);
    for (const double held : times) shares.push_back(static_cast<float>(std::min(held / full, 1.0)));
  });
  std::ranges::sort(occupancy.channels, {}, &ChannelOccupancy::Channel::id);
  return occupancy;
}

}  // namespace hopsim
