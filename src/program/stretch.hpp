#pragma once

#include <ucontext.h>

#include <array>
#include <boost/context/detail/fcontext.hpp>
#include <boost/intrusive/list_hook.hpp>
#include <csignal>
#include <cstdint>
#include <functional>

#include "kernel/fiber.hpp"
#include "kernel/pages.hpp"
#include "program/program.hpp"

namespace hopsim {

// What a crash or a shut gate raises.
inline constexpr std::array fault_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

// Where a signal has stopped a thread. Null if that cannot be told.
const void* next_instruction(const ucontext_t& interrupted);

// A stack that does not change where later mappings, and so a program's variables, come to lie.
struct SpareStack : Pages {
  SpareStack();
  static constexpr std::size_t size = 512 << 10;
};

// What a task will compute once it has paid, up to its next gate (compiler/gate.h). Nobody else can tell when
// that really runs, so a helper thread may run it early.
//
// The task's fiber meanwhile waits on a spare stack. A helper leaves the program only from a signal handler.
// Whoever goes on with it returns from that handler, which repeats the instruction that has faulted.
//
// Its contexts are Boost's, and cannot be mixed with those of kernel/context_switch.hpp.
class Stretch
    : public boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
 public:
  // `wait` pays for the task's last turn.
  Stretch(const Globals& globals, std::function<void()> wait) : globals_(globals), wait_(std::move(wait)) {}

  // For the task to call. The second returns on a helper, or else when wait() has.
  void prepare(CallStack place, std::int64_t budget, int error_number);
  void set_aside();

  // For a helper to call. Returns at a fault or a recall.
  void run();

  // For signal handlers. On a helper they return only when some thread goes on with the stretch.
  static bool park_after_fault(ucontext_t& interrupted);  // false if this is no helper
  static void park_if_possible(ucontext_t& interrupted);

  bool finished() const { return finished_; }
  const Globals& globals() const { return globals_; }
  // Where the task stands in simulated time, however far it has really got. Empty unless it is set aside.
  const CallStack& place() const { return place_; }

 private:
  using Context = boost::context::detail::fcontext_t;
  using Transfer = boost::context::detail::transfer_t;

  static void wait_aside(Transfer from);
  bool go_to(Context context);
  void park(ucontext_t& interrupted);
  void enter_program(Stretch* on_helper);

  const Globals& globals_;
  std::function<void()> wait_;
  SpareStack waiting_stack_, signal_stack_;
  CallStack place_;
  Context program_ = nullptr, helper_ = nullptr;
  std::int64_t budget_ = 0;
  int errno_ = 0;
  bool finished_ = false;
};

// Whether the calling thread faults at gates. False if that cannot be set.
bool shut_gate(bool shut);

// Whether this machine can run stretches on helpers.
bool stretches_can_move();

}  // namespace hopsim
