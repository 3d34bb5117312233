#include "generate/routes.hpp"

#include <algorithm>

namespace hopsim::generate {
namespace {

// After the model IB, SimGrid could run no variant. SMPI differs from it only in contention.
std::unique_ptr<FlowEngine> open_for_routes(SimGridFile file) {
  if (std::string& model = file.options["network/model"]; model == "IB") model = "SMPI";
  return simgrid_module().open(file);
}

}  // namespace

Routes::Routes(const Platform& platform, Rank ranks)
    : platform_(platform),
      hosts_(platform),
      used_(std::min<HostId>(ranks, hosts_.count())),
      simgrid_(platform.simgrid ? open_for_routes(*platform.simgrid) : nullptr),
      costs_(used_ * used_) {}

RouteCost Routes::cost_between(HostId from, HostId to) {
  if (!simgrid_ || from == to) return {platform_, from, to};
  constexpr std::uint64_t sample = 1 << 16;
  SimGridRoute found;
  simgrid_->find_route(from, to, sample, found);
  return {platform_, found.latency, static_cast<double>(found.length.ps) / sample};
}

Routes::Trip Routes::trip(Rank from, Rank to, std::uint64_t bytes) {
  std::optional<RouteCost>& cost = costs_[from % used_ * used_ + to % used_];
  if (!cost) cost = cost_between(hosts_[from], hosts_[to]);
  const double total = cost->time(bytes).seconds();
  if (cost->hops() == 0) return {.total = total};
  const double length = cost->length(bytes).seconds();
  return {(platform_.switching == Switching::flow ? 0 : cost->usual(bytes).ts.seconds()) + length, total,
          platform_.topology->kind() == TopologyKind::bus ? length : 0};
}

}  // namespace hopsim::generate
