#pragma once

#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "recording/recording.hpp"

namespace hopsim {

// For each task and message, the chain of steps that has kept it from being earlier. A chain has its sums by
// site and part, and its latest steps. Chains share steps, and one that leads nowhere any more is forgotten.
class Chains {
 public:
  using Part = CriticalPath::Part;

  struct Step {
    TaskId from = no_task, to = no_task;
    SiteId site = 0;
    Part part = Part::computing;
    bool in_flight = false;

    friend bool operator==(const Step&, const Step&) = default;
  };

  struct Link {
    Link* before = nullptr;
    Instant start, end;
    Step step;
    std::uint32_t users = 0;
  };

  // Copied when one of several users extends it.
  struct Head {
    Instant end;
    std::uint32_t users = 0;
    Link* last = nullptr;
    std::vector<Duration> sums;  // as in `keys_`; missing ones are 0
  };

  // Null is the empty chain. Only assign() and extend() may change one.
  using Chain = Head*;

  // Past `most_links`, the steps so far are forgotten, and with 0 none are kept. With none, chains stay
  // empty.
  explicit Chains(std::optional<std::size_t> most_links) : most_links_(most_links) {}

  static Instant end_of(const Head* chain) { return chain != nullptr ? chain->end : Instant{}; }

  void assign(Chain& chain, Chain other) {
    if (other != nullptr) ++other->users;
    if (chain != nullptr && --chain->users == 0) recycle(*chain);
    chain = other;
  }

  // Does nothing if it already reaches that far.
  void extend(Chain& chain, Instant end, const Step& step) {
    if (most_links_ && end > end_of(chain)) add(chain, end, step);
  }

  CriticalPath path(const Head* chain) const;

 private:
  template <class Item>
  struct Pool {
    Item& take() {
      if (free.empty()) return all.emplace_back();
      Item& item = *free.back();
      free.pop_back();
      return item;
    }

    std::deque<Item> all;
    std::vector<Item*> free;
  };

  void add(Chain& chain, Instant end, const Step& step);
  void add_link(Head& head, Instant end, const Step& step);
  void make_own(Chain& chain);
  Duration& sum_for(Head& head, const Step& step);
  void recycle(Head& head);
  void forget_steps(Head& head);

  std::optional<std::size_t> most_links_;
  Pool<Head> heads_;
  Pool<Link> links_;
  std::vector<std::pair<SiteId, Part>> keys_;  // those that have occurred, so that sums are quick to copy
  std::vector<std::uint32_t> key_numbers_;     // from 1, by site and part
};

}  // namespace hopsim
