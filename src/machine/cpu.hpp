#pragma once

#include <cstdint>
#include <vector>

#include "kernel/event_queue.hpp"
#include "machine/linked_list.hpp"

namespace hopsim {

class Cpu;
class Observer;

// A task as its CPU sees it.
struct Job : Event, LinkHook {
  // A job keeps its core while it is idle until another needs one, so that a task that has its host to itself
  // never touches the Cpu.
  enum class Place : std::uint8_t { away, queue, core, idle_on_core };

  Cpu* cpu = nullptr;
  Instant placed_at;
  Instant done_at;  // if it had had a core since placed_at
  Duration queued;  // in all
  Place place = Place::away;
  bool has_rivals = false;  // while it is on a core: whether the queue may hold others
  bool high_priority = false;

  // Fires `on_done`, the same for all jobs, when it has had `work` of CPU time. It is busy until release().
  void run(Duration work, EventQueue& events, Handler on_done);

  // Gives up its core or its place in the queue. The caller cancels its event.
  void release();
};

// The cores of one host, shared round robin. Work is sliced only while another job is queued.
//
// A job of high priority is never sliced, and takes the core of a low one at once. That one is then the first
// of the low ones to go on, with what was left of its turn.
class Cpu {
 public:
  Cpu(EventQueue& events, int cores, Duration quantum)
      : events_(events), free_cores_(cores), quantum_(quantum) {}

  void observe(Observer* observer) { observer_ = observer; }

  // Whether jobs of high priority leave no core for another.
  bool taken_by_high_priority() const;

 private:
  friend struct Job;

  struct Interrupted {
    const Job* job;
    Duration used;  // of its turn
  };

  void run(Job& job, Event::Handler on_done);
  void release(Job& job);

  bool find_free_core();
  void give_core(Job& job);
  void take_core(Job& job);
  void plan(Job& job);
  Instant end_of_turn(const Job& job) const;
  bool plan_end_of_turn(Job& job);
  static void end_turn(Event& event);
  void enqueue(Job& job, bool first = false);
  Duration dequeue(Job& job);
  void dispatch();
  bool any_queued() const { return !low_queue_.empty() || !high_queue_.empty(); }
  LinkedList<Job>& queue_of(const Job& job) { return job.high_priority ? high_queue_ : low_queue_; }

  EventQueue& events_;
  LinkedList<Job> on_cores_, low_queue_, high_queue_;
  std::vector<Interrupted> interrupted_;
  int free_cores_;
  Duration quantum_;
  Event::Handler on_done_ = nullptr;
  Observer* observer_ = nullptr;
};

[[gnu::always_inline]] inline void Job::run(Duration work, EventQueue& events, Handler on_done) {
  done_at = events.now() + work;
  if (place == Place::idle_on_core) {
    place = Place::core;
    placed_at = events.now();
  } else if (place != Place::core || has_rivals) {
    return cpu->run(*this, on_done);
  }
  handler = on_done;
  events.schedule(*this, done_at);
}

[[gnu::always_inline]] inline void Job::release() {
  if (place == Place::core && !has_rivals)
    place = Place::idle_on_core;
  else if (place == Place::core || place == Place::queue)
    cpu->release(*this);
}

}  // namespace hopsim
