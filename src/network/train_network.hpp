// Moves trains through ports and channels, by the rules in docs/timing.md.
//
// Trains between two hosts share every resource, so they arrive in the order in which they were launched.
#pragma once

#include <unordered_map>

#include "network/network.hpp"

namespace hopsim {

class TrainNetwork final : public Network {
 public:
  TrainNetwork(const Platform& platform, EventQueue& events);

  void launch(Train& train) override;
  void withdraw(std::span<Train* const> trains) override;

 private:
  void leave_host(Train& train, HostId host);
  void find_leg(Train& train, HostId from) const;
  Resource& channel_for(ChannelId id);
  void ask_channel(Train& train, Instant at);
  void ask_receive_port(Train& train, Instant at);
  static void forward(Event& event);

  template <ResourceKind kind>
  void ask_at(Train& train, Resource& resource, Instant at, bool soon = false);
  template <ResourceKind kind>
  static void asks(Event& event);
  template <ResourceKind kind>
  void ask(Train& train, Resource& resource);
  template <ResourceKind kind>
  void ask_in_full(Train& train, Resource& resource);
  template <ResourceKind kind>
  void grant(Train& train, Resource& resource);
  bool is_free(const Resource& resource) const;
  template <ResourceKind kind>
  void take(Train& train, Resource& resource);
  template <ResourceKind kind>
  static void granted(Event& event);

  void pass_send_port(Train& train, Resource& port);
  void pass_channel(Train& train, Resource& passed);
  void pass_node(Train& train);
  void pass_receive_port(Train& train);
  void forward_or_broadcast(Train& train);

  void wait(Train& train, Resource& resource);
  static void line_up(Train& train, Resource& resource);
  void stand(Train& train);
  void move_on(Train& train);
  void call_first_waiter(Resource& resource);

  static bool waits(const Train& train);
  void drop_withdrawn_waiters(Resource& resource);
  void free_at_once(Train& train);
  void call_again(Resource& resource);

  // Only on a graph whose links have their own tw or th.
  void enter_stretch(Train& train);
  Duration catch_up(Train& train, Duration delay);

  const bool unequal_;
  const Duration th_;
  const bool plain_worms_;  // no buffers within a leg, and its channels lie in one array
  // By how much a train is longer than its stretch's tw makes it, because its tail is still on a slower one.
  std::unordered_map<const Train*, Duration> slack_;
};

}  // namespace hopsim
