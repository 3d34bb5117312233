#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "generate/variant.hpp"
#include "platform/route_cost.hpp"
#include "platform/simgrid_module.hpp"
#include "platform/started_hosts.hpp"

namespace hopsim::generate {

// What a message between two ranks takes if no other is in its way. Ranks go round the started hosts.
class Routes {
 public:
  struct Trip {
    double leaving = 0;  // seconds for which it holds the send port
    double total = 0;
    double on_bus = 0;
  };

  Routes(const Platform& platform, Rank ranks);

  Trip trip(Rank from, Rank to, std::uint64_t bytes);

 private:
  RouteCost cost_between(HostId from, HostId to);

  const Platform& platform_;
  StartedHosts hosts_;
  std::size_t used_;  // hosts that have ranks
  std::unique_ptr<FlowEngine> simgrid_;
  std::vector<std::optional<RouteCost>> costs_;  // each is found when it is needed
};

}  // namespace hopsim::generate
