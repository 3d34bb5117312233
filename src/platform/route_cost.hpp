// What a message takes if no other is in its way, by the rules in docs/timing.md.
#pragma once

#include <cstdint>
#include <vector>

#include "hopsim/platform.hpp"

namespace hopsim {

// The time is startups * ts + latency + m * tw. Sizes are those of the payload. The platform must outlive it.
class RouteCost {
 public:
  RouteCost(const Platform& platform, HostId from, HostId to);
  // One hop with costs of its own, as SimGrid's routes are seen.
  RouteCost(const Platform& platform, Duration latency, double tw);

  std::int64_t hops() const { return hops_; }  // 0 within a host
  Duration latency() const { return latency_; }

  // How often the message is started, and how often all of it is sent before it goes on.
  std::int64_t startups() const;
  std::int64_t transfers() const;

  const Cost& usual(std::uint64_t payload) const;
  std::uint64_t bytes(std::uint64_t payload) const;  // m

  Duration fixed(std::uint64_t payload) const { return usual(payload).ts * startups() + latency_; }
  double tw(std::uint64_t payload) const;
  Duration time(std::uint64_t payload) const;

  // For how long it holds its slowest link.
  Duration length(std::uint64_t payload) const;

 private:
  double slowest_tw(std::uint64_t payload) const;
  std::int64_t usual_hops() const { return hops_ - std::ssize(own_tws_); }

  const Platform* platform_;
  std::int64_t hops_ = 0;
  Duration latency_;
  std::vector<double> own_tws_;  // of the links that have one
};

}  // namespace hopsim
