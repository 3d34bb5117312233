#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "machine/task.hpp"

namespace hopsim::pvm {

// Where the messages of pvm_notify come from.
inline constexpr int daemon_source = std::numeric_limits<int>::min();

// Such as "t40001".
std::string tid_name(int tid);

// Hands out tids and finds their tasks. A tid is its host's number plus one, followed by the bits of a
// counter. With the counter at 0 it names the host's daemon.
class Tids {
 public:
  explicit Tids(HostId hosts);

  int daemon_of(HostId host) const { return static_cast<int>(host + 1) << counter_bits_; }
  int daemon_in(int tid) const { return tid & 0x7fffffff & ~last_counter(); }
  bool is_task(int tid) const { return tid > 0 && (tid & last_counter()) != 0; }  // by its form alone

  bool on_a_host(int tid) const { return host_index(tid) < hosts_.size(); }
  HostId host_of(int tid) const { return static_cast<HostId>(host_index(tid)); }

  // The task that has or once had the tid.
  [[gnu::always_inline]] Task* find(int tid) const {
    if (!on_a_host(tid)) return nullptr;
    if (slot_index(tid) == 0) [[likely]]
      return first_tasks_[host_index(tid)];
    const std::vector<Slot>& slots = hosts_[host_index(tid)].slots;
    return slot_index(tid) < slots.size() ? slots[slot_index(tid)].task : nullptr;
  }
  // The same, if it has not left PVM since.
  Task* find_enrolled(int tid) const {
    Task* task = find(tid);
    return task != nullptr && hosts_[host_index(tid)].slots[slot_index(tid)].in_use ? task : nullptr;
  }
  // Those in use on a host, ascending.
  std::vector<int> enrolled_on(HostId host) const;

  int most_on_a_host() const { return last_counter(); }
  bool has_room(HostId host) const { return hosts_[host].in_use < most_on_a_host(); }
  // The task's host must have room. Tids are used again only after the counter has wrapped.
  int assign(Task& task);
  void release(int tid);

 private:
  struct Slot {
    Task* task = nullptr;
    bool in_use = false;
  };
  struct Daemon {
    std::vector<Slot> slots;  // from counter 1 on
    int counter = 0, in_use = 0;
  };

  int last_counter() const { return (1 << counter_bits_) - 1; }
  // Both are huge for what is no task's tid.
  std::size_t host_index(int tid) const { return static_cast<std::size_t>(tid >> counter_bits_) - 1; }
  std::size_t slot_index(int tid) const { return static_cast<std::size_t>(tid & last_counter()) - 1; }

  int counter_bits_;
  std::vector<Daemon> hosts_;
  std::vector<Task*> first_tasks_;  // of each host again, dense enough to stay in the cache
};

}  // namespace hopsim::pvm
