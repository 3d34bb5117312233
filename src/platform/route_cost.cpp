#include "platform/route_cost.hpp"

#include <algorithm>
#include <numeric>

namespace hopsim {

RouteCost::RouteCost(const Platform& platform, HostId from, HostId to) : platform_(&platform) {
  for (const ChannelId channel : route(*platform.topology, from, to)) {
    ++hops_;
    latency_ += platform.th_of(channel);
    if (platform.link_costs.empty()) continue;
    if (const std::optional<double> own = platform.link_costs[channel / 2].tw) own_tws_.push_back(*own);
  }
}

RouteCost::RouteCost(const Platform& platform, Duration latency, double tw)
    : platform_(&platform), hops_(1), latency_(latency), own_tws_{tw} {}

std::int64_t RouteCost::startups() const {
  return platform_->forwarding == Forwarding::software ? transfers() : 1;
}

std::int64_t RouteCost::transfers() const {
  return platform_->switching == Switching::store_and_forward && hops_ > 0 ? hops_ : 1;
}

const Cost& RouteCost::usual(std::uint64_t payload) const {
  return hops_ == 0 ? platform_->local : platform_->cost_of(payload);
}

std::uint64_t RouteCost::bytes(std::uint64_t payload) const {
  return hops_ == 0 ? payload : payload + platform_->header;
}

double RouteCost::slowest_tw(std::uint64_t payload) const {
  if (own_tws_.empty()) return usual(payload).tw;
  return std::max(std::ranges::max(own_tws_), usual_hops() > 0 ? usual(payload).tw : 0);
}

double RouteCost::tw(std::uint64_t payload) const {
  if (transfers() == 1) return slowest_tw(payload);
  return std::accumulate(own_tws_.begin(), own_tws_.end(),
                         usual(payload).tw * static_cast<double>(usual_hops()));
}

Duration RouteCost::length(std::uint64_t payload) const {
  return Cost{.tw = slowest_tw(payload)}.transfer(bytes(payload));
}

// Each transfer is rounded by itself.
Duration RouteCost::time(std::uint64_t payload) const {
  if (transfers() == 1) return fixed(payload) + length(payload);
  Duration time = fixed(payload) + usual(payload).transfer(bytes(payload)) * usual_hops();
  for (const double own : own_tws_) time += Cost{.tw = own}.transfer(bytes(payload));
  return time;
}

}  // namespace hopsim
