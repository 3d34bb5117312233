#pragma once

#include <pthread.h>

#include <boost/intrusive/list.hpp>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "program/stretch.hpp"

namespace hopsim {

// Helper threads. They run the stretches of waiting tasks, but only while the simulator's thread is in a
// stretch itself. So they never run beside the simulator, which needs no locks.
//
// During such a shift every thread's gate is shut, and globals that tasks take turns to use are unreadable.
// The first fault on the simulator's thread ends the shift.
class Crew {
 public:
  explicit Crew(std::size_t helpers) : most_helpers_(helpers) {}
  Crew(const Crew&) = delete;
  ~Crew() { dismiss(); }

  // Ends the helpers for good.
  void dismiss();

  // For a task, before and after it waits. The second may begin a shift, and the task must then go straight
  // into its stretch.
  void offer(Stretch& stretch) { waiting_.push_back(stretch); }
  void take_back(Stretch& stretch);

  // For signal handlers on the simulator's thread. Returns whether there was a shift.
  static bool end_shift();

 private:
  struct Helper {
    explicit Helper(Crew* its_crew) : crew(its_crew) {}

    Crew* crew;
    SpareStack stack;
    pthread_t thread{};
    bool busy = false;
  };

  void begin_shift();
  bool hide_globals(const Stretch& stretch);
  void hire();
  void serve(Helper& self);
  void recall_helpers();

  std::size_t most_helpers_;
  boost::intrusive::list<Stretch, boost::intrusive::constant_time_size<false>> waiting_;
  std::vector<std::span<std::byte>> hidden_;
  struct sigaction former_recall_action_ {};

  std::mutex mutex_;  // for all below
  std::condition_variable has_work_, has_rested_;
  std::deque<Helper> helpers_;
  std::vector<Stretch*> work_;  // the last comes first
  bool dismissed_ = false;
};

}  // namespace hopsim
