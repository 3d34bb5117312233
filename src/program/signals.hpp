#pragma once

#include <csignal>
#include <exception>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "kernel/pages.hpp"
#include "machine/machine.hpp"

namespace hopsim {

// Such as "crashed with SIGSEGV (Segmentation fault)".
std::string death_by(int signal_number);

// What the first Ctrl-C does.
enum class OnInterrupt { halt, pause };

// While it exists, a crash is laid at the running process's door, and Ctrl-C, the time-out or a lack of
// memory halts the machine.
class SignalGuard {
 public:
  SignalGuard(Machine& machine, std::optional<double> timeout_seconds,
              OnInterrupt response = OnInterrupt::halt);
  SignalGuard(const SignalGuard&) = delete;
  ~SignalGuard();

  bool timed_out() const { return interruption_ == SIGALRM; }
  bool ran_out_of_memory() const { return interruption_ == SIGPROF; }

 private:
  using Handler = void (*)(int, siginfo_t*, void*);

  void install(int signal_number, Handler handler);
  static void on_crash(int signal_number, siginfo_t* info, void* context);
  static void on_interrupt(int signal_number, siginfo_t* info, void* context);
  void tear_out_task_if_safe(const ucontext_t& interrupted);
  static void look_at_memory(int signal_number, siginfo_t* info, void* context);
  static void on_terminate();

  Machine& machine_;
  Pages handler_stack_;
  std::optional<Pages> spare_memory_;  // for the report, when an allocation has failed
  std::size_t most_memory_;
  std::terminate_handler replaced_terminate_;
  std::vector<std::pair<int, struct sigaction>> replaced_;
  volatile OnInterrupt response_;
  volatile std::sig_atomic_t interruption_ = 0;
  volatile std::sig_atomic_t unwinding_ = 0;
  int looks_ = 0;
};

}  // namespace hopsim
