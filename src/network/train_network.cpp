// A resource keeps only the instant from which it is free, so a release is an event only if a train waits
// for it. A train that stops postpones that instant for everything that it still holds.
#include "network/train_network.hpp"

#include <algorithm>
#include <new>
#include <unordered_set>
#include <utility>

namespace hopsim {

using enum ResourceKind;

TrainNetwork::TrainNetwork(const Platform& platform, EventQueue& events)
    : Network(platform, events),
      unequal_(!platform.link_costs.empty()),
      th_(platform.th),
      plain_worms_(platform.switching == Switching::wormhole && platform.duplex == Duplex::full &&
                   !unequal_ && channels_.array() != nullptr && receive_ports_.array() != nullptr) {}

// In place: copying a leg that was just written field by field stalls the processor.
inline void TrainNetwork::find_leg(Train& train, HostId from) const {
  new (&train.leg) Leg(topology_.leg(from, train.to));
}

template <ResourceKind kind>
void TrainNetwork::asks(Event& event) {
  auto& train = static_cast<Train&>(event);
  train.network->ask<kind>(train, *train.wanted);
}

template <ResourceKind kind>
[[gnu::always_inline]] inline void TrainNetwork::ask_at(Train& train, Resource& resource, Instant at,
                                                        bool soon) {
  soon ? __builtin_prefetch(&resource) : prefetch(&resource);
  train.wanted = &resource;
  train.handler = asks<kind>;
  soon ? events_.schedule_soon(train, at) : events_.schedule(train, at);
}

// The way of the head.

void TrainNetwork::launch(Train& train) {
  const Cost& cost = platform_.cost_of(train.bytes);
  train.network = this;
  train.startup = cost.ts;
  train.length = cost.transfer(train.bytes + platform_.header);
  train.stood = {};
  train.next_stop = &train;
  leave_host(train, train.from);
}

[[gnu::always_inline]] inline void TrainNetwork::leave_host(Train& train, HostId host) {
  train.held = nullptr;
  find_leg(train, host);
  if (platform_.forwarding == Forwarding::software && train.leg.hops > 1)
    train.leg = {.first = train.leg.first, .hops = 1, .end = topology_.ends(train.leg.first)->to};
  if (unequal_) [[unlikely]] {
    train.length = {};
    enter_stretch(train);
  }
  time_.startup += static_cast<double>(train.startup.ps);
  time_.transfer += static_cast<double>(train.length.ps);
  ask<send_port>(train, send_ports_[port_per_link_ ? train.leg.first : host]);
}

[[gnu::always_inline]] inline void TrainNetwork::pass_send_port(Train& train, Resource& port) {
  train.send_port = &port;
  ask_channel(train, events_.now() + train.startup);
  if (train.departure != nullptr) events_.schedule(*train.departure, port.free_from);
}

[[gnu::always_inline]] inline Resource& TrainNetwork::channel_for(ChannelId id) {
  if (plain_worms_) [[likely]]
    return channels_.array()[id];
  return channels_[platform_.duplex == Duplex::half ? std::min(id, topology_.reverse(id)) : id];
}

[[gnu::always_inline]] inline void TrainNetwork::ask_channel(Train& train, Instant at) {
  ask_at<channel>(train, channel_for(train.leg.first), at);
}

// Most hops only move a worm straight on, or bring it to its host.
[[gnu::always_inline]] inline void TrainNetwork::pass_channel(Train& train, Resource& passed) {
  Leg& leg = train.leg;
  if (!plain_worms_) return pass_node(train);
  if (leg.hops > 1) {
    --leg.hops;
    leg.first += leg.stride;
    return ask_at<channel>(train, (&passed)[leg.stride], events_.now() + th_, true);
  }
  if (leg.end != train.to || leg.wraps_around || port_per_link_) return pass_node(train);
  ask_at<receive_port>(train, receive_ports_.array()[leg.end], events_.now() + th_);
}

[[gnu::noinline]] void TrainNetwork::pass_node(Train& train) {
  Instant next = events_.now() + (unequal_ ? platform_.th_of(train.leg.first) : th_);
  Leg& leg = train.leg;
  if (--leg.hops > 0) {
    leg.first += leg.stride;
  } else {
    if (leg.wraps_around && platform_.datelines) train.held = nullptr;
    if (leg.end == train.to || platform_.forwarding == Forwarding::software)
      return ask_receive_port(train, next);
    find_leg(train, leg.end);
  }
  if (platform_.switching != Switching::wormhole) train.held = nullptr;  // the next node buffers it
  if (platform_.switching == Switching::store_and_forward) next = next + train.length;
  if (unequal_ && train.held == nullptr) [[unlikely]]
    enter_stretch(train);
  ask_channel(train, next);
}

inline void TrainNetwork::ask_receive_port(Train& train, Instant at) {
  const HostId host = train.next_stop == &train ? train.leg.end : train.next_stop->to;
  ask_at<receive_port>(train, receive_ports_[port_per_link_ ? train.leg.first : host], at);
}

[[gnu::always_inline]] inline void TrainNetwork::pass_receive_port(Train& train) {
  train.wanted = nullptr;
  if (train.leg.end != train.to || train.next_copy != nullptr) return forward_or_broadcast(train);
  train.handler = train.on_arrival;
  events_.schedule(train, events_.now() + train.length);
}

[[gnu::noinline]] void TrainNetwork::forward_or_broadcast(Train& train) {
  const Instant tail_arrives = events_.now() + train.length;
  if (train.leg.end != train.to) {
    train.handler = forward;
    return events_.schedule(train, tail_arrives);
  }

  // A broadcast needs the port of each host that it is for. Taking them in order rules out a deadlock.
  const HostId served = train.next_stop->to;
  while (train.next_stop != nullptr && train.next_stop->to == served)
    train.next_stop = train.next_stop->next_copy;
  if (train.next_stop != nullptr) return ask_receive_port(train, events_.now());

  for (Train* copy = &train; copy != nullptr; copy = copy->next_copy) {
    copy->handler = copy->on_arrival;
    events_.schedule(*copy, tail_arrives);
  }
}

void TrainNetwork::forward(Event& event) {
  auto& train = static_cast<Train&>(event);
  train.departure = nullptr;
  train.network->leave_host(train, train.leg.end);
}

// Taking turns at a resource.

inline bool TrainNetwork::is_free(const Resource& resource) const {
  return resource.free_from <= events_.now() && resource.last_waiter == nullptr && !resource.standing;
}

// Calls that return would make the usual case save registers.
template <ResourceKind kind>
[[gnu::always_inline]] inline void TrainNetwork::ask(Train& train, Resource& resource) {
  if (observer_ != nullptr || !is_free(resource)) [[unlikely]]
    return ask_in_full<kind>(train, resource);
  take<kind>(train, resource);
}

template <ResourceKind kind>
[[gnu::noinline]] void TrainNetwork::ask_in_full(Train& train, Resource& resource) {
  if (observer_ != nullptr) observer_->asked(train, kind, resource);
  if (is_free(resource)) return grant<kind>(train, resource);
  train.handler = granted<kind>;
  wait(train, resource);
}

template <ResourceKind kind>
inline void TrainNetwork::grant(Train& train, Resource& resource) {
  if (observer_ != nullptr) observer_->took(train, kind, resource);
  take<kind>(train, resource);
}

template <ResourceKind kind>
[[gnu::always_inline]] inline void TrainNetwork::take(Train& train, Resource& resource) {
  const Duration hold = kind == channel ? train.length : train.startup + train.length;
  resource.free_from = events_.now() + hold;
  resource.holder = &train;
  resource.behind = std::exchange(train.held, &resource);
  resource.held += hold;
  ++resource.trains;
  if constexpr (kind == send_port) pass_send_port(train, resource);
  if constexpr (kind == channel) pass_channel(train, resource);
  if constexpr (kind == receive_port) pass_receive_port(train);
}

inline void TrainNetwork::wait(Train& train, Resource& resource) {
  stand(train);
  train.wanted = &resource;
  line_up(train, resource);
  if (train.next_waiter == &train && !resource.standing) call_first_waiter(resource);
}

inline void TrainNetwork::line_up(Train& train, Resource& resource) {
  Train* last = std::exchange(resource.last_waiter, &train);
  train.next_waiter = last == nullptr ? &train : std::exchange(last->next_waiter, &train);
}

inline void TrainNetwork::call_first_waiter(Resource& resource) {
  if (resource.last_waiter != nullptr)
    events_.schedule_release(*resource.last_waiter->next_waiter, resource.free_from);
}

template <ResourceKind kind>
void TrainNetwork::granted(Event& event) {
  auto& train = static_cast<Train&>(event);
  TrainNetwork& network = *train.network;
  Resource& resource = *train.wanted;
  if (resource.last_waiter == &train)
    resource.last_waiter = nullptr;
  else
    resource.last_waiter->next_waiter = train.next_waiter;
  network.move_on(train);
  network.grant<kind>(train, resource);
  network.call_first_waiter(resource);
}

// A train lets go of its resources in the order in which it took them, so these two walk back from the head
// only as far as the first one that it has left.

inline void TrainNetwork::stand(Train& train) {
  train.stopped_at = events_.now();
  for (Resource* held = train.held;
       held != nullptr && held->holder == &train && held->free_from > events_.now(); held = held->behind) {
    held->standing = true;
    if (held->last_waiter != nullptr) events_.cancel(*held->last_waiter->next_waiter);
    if (held == train.send_port && train.departure != nullptr) events_.cancel(*train.departure);
  }
}

inline void TrainNetwork::move_on(Train& train) {
  const Duration delay = events_.now() - train.stopped_at;
  train.stood += delay;
  time_.contention += static_cast<double>(delay.ps);
  train.wanted->awaited += delay;
  const Duration lost = unequal_ ? delay - catch_up(train, delay) : delay;
  for (Resource* held = train.held; held != nullptr && held->holder == &train && held->standing;
       held = held->behind) {
    held->standing = false;
    const Duration longer = std::max(lost, events_.now() - held->free_from);
    held->free_from = held->free_from + longer;
    held->held += longer;
    call_first_waiter(*held);
    if (held == train.send_port && train.departure != nullptr)
      events_.schedule(*train.departure, held->free_from);
  }
}

// Withdrawing. A train without a handler is one that is being withdrawn.

void TrainNetwork::withdraw(std::span<Train* const> trains) {
  std::vector<Resource*> awaited;
  for (Train* train : trains) {
    if (waits(*train)) awaited.push_back(train->wanted);
    events_.cancel(*train);
    train->handler = nullptr;
  }
  std::unordered_set<Resource*> seen;
  for (Resource* resource : awaited)
    if (seen.insert(resource).second) drop_withdrawn_waiters(*resource);
  for (Train* train : trains) free_at_once(*train);
}

bool TrainNetwork::waits(const Train& train) {
  return train.handler == granted<send_port> || train.handler == granted<channel> ||
         train.handler == granted<receive_port>;
}

void TrainNetwork::drop_withdrawn_waiters(Resource& resource) {
  Train* const last = std::exchange(resource.last_waiter, nullptr);
  for (Train* next = std::exchange(last->next_waiter, nullptr); next != nullptr;) {
    Train& train = *std::exchange(next, next->next_waiter);
    if (train.handler != nullptr) line_up(train, resource);
  }
  call_again(resource);
}

// What lies behind a buffer is not linked from the head, so the whole route is looked at.
void TrainNetwork::free_at_once(Train& train) {
  const auto free = [&](Resource& resource) {
    if (resource.holder != &train || (!resource.standing && resource.free_from <= events_.now())) return;
    resource.held += events_.now() - std::exchange(resource.free_from, events_.now());
    resource.standing = false;
    call_again(resource);
  };
  for (Resource* held = train.held; held != nullptr && held->holder == &train; held = held->behind)
    free(*held);
  if (train.send_port != nullptr) free(*train.send_port);
  for (const ChannelId id : route(topology_, train.from, train.to)) free(channel_for(id));
}

void TrainNetwork::call_again(Resource& resource) {
  if (resource.last_waiter == nullptr || resource.standing) return;
  events_.cancel(*resource.last_waiter->next_waiter);
  call_first_waiter(resource);
}

}  // namespace hopsim
