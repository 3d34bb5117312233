#include "generate/estimator.hpp"

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <cmath>
#include <utility>

namespace hopsim::generate {

Estimator::Estimator(const Specification& specification, const Platform& platform, Costs costs, Rank ranks)
    : specification_(specification),
      platform_(platform),
      costs_(std::move(costs)),
      routes_(platform, ranks),
      states_(ranks),
      ready_(specification.operations.size()),
      fetching_(ready_) {
  const StartedHosts hosts(platform);
  for (Rank rank = 0; rank < ranks; ++rank) {
    const Host& host = platform.host(hosts[rank]);
    slowness_.push_back(platform.host(hosts[0]).speed / host.speed);
    if (useful_ranks_ == rank && std::cmp_less(rank / hosts.count(), host.cores)) ++useful_ranks_;
  }
}

std::shared_ptr<const Flow> Estimator::arrange(Plan plan) {
  std::vector<double> way_to_end(specification_.operations.size());
  for (const OperationId operation : boost::adaptors::reverse(plan.order)) {
    way_to_end[operation] += costs_.work[operation];
    for (const VariableId input : specification_.operations[operation].inputs)
      if (const OperationId producer = plan.producers[input]; producer != no_operation) {
        const double trip = useful_ranks_ > 1 ? routes_.trip(0, 1, costs_.bytes[input]).total : 0;
        way_to_end[producer] = std::max(way_to_end[producer], way_to_end[operation] + trip);
      }
  }
  std::ranges::stable_sort(plan.order, std::greater{}, [&](OperationId each) { return way_to_end[each]; });
  return std::make_shared<Flow>(specification_, std::move(plan));
}

Variant Estimator::schedule(std::shared_ptr<const Flow> flow, Rank ranks) {
  Variant variant{std::move(flow), std::vector<Rank>(specification_.operations.size())};
  std::vector<double> free(ranks), ends(variant.ranks.size());
  const auto end_on = [&](OperationId operation, Rank rank) {
    double start = free[rank];
    for (const VariableId input : specification_.operations[operation].inputs)
      if (const OperationId producer = variant.flow->producers[input];
          producer != no_operation && variant.ranks[producer] != rank)
        start = std::max(
            start, ends[producer] + routes_.trip(variant.ranks[producer], rank, costs_.bytes[input]).total);
    return start + duration(operation, rank);
  };
  for (const OperationId operation : variant.flow->order) {
    if (operation == specification_.printing()) break;
    ends[operation] = INFINITY;
    for (Rank rank = 0; rank < ranks; ++rank)
      if (const double end = end_on(operation, rank); end < ends[operation])
        std::tie(ends[operation], variant.ranks[operation]) = std::pair(end, rank);
    free[variant.ranks[operation]] = ends[operation];
  }
  return variant;
}

// A long message leaves only when its receive is posted, so the first user waits for all of its trip.
void Estimator::send(const Variant& variant, VariableId variable, Rank from) {
  RankState& sender = states_[from];
  sender.latest_send = ++sends_;
  for (const OperationId user : variant.flow->users[variable]) {
    const Rank to = variant.ranks[user];
    if (std::exchange(states_[to].latest_send, sends_) == sends_) continue;
    const Routes::Trip trip = routes_.trip(from, to, costs_.bytes[variable]);
    const bool is_long = costs_.bytes[variable] > platform_.mpi.eager_limit;
    sender.free += platform_.overhead.send.seconds();
    const double departure = std::max(sender.free, sender.port_free);
    sender.port_free = platform_.ports == Ports::one ? departure + trip.leaving : 0;
    ready_[user] = std::max(ready_[user], departure + (is_long ? 0 : trip.total));
    fetching_[user] += platform_.overhead.receive.seconds() + (is_long ? trip.total : 0);
    bus_time_ += trip.on_bus;
  }
}

double Estimator::score(const Variant& variant) {
  const Flow& flow = *variant.flow;
  for (const OperationId operation : flow.order) {
    states_[variant.ranks[operation]] = {};
    ready_[operation] = fetching_[operation] = 0;
  }
  bus_time_ = 0;
  double all_ends = 0;
  for (const OperationId operation : flow.order) {
    const Rank rank = variant.ranks[operation];
    double& now = states_[rank].free;
    now = std::max(now, ready_[operation]) + fetching_[operation] + duration(operation, rank);
    all_ends += now;
    for (const VariableId result : flow.results[operation]) send(variant, result, rank);
  }
  return std::max(states_[0].free, bus_time_) + 0.05 * (all_ends / flow.order.size() + bus_time_);
}

}  // namespace hopsim::generate
