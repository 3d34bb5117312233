#include "program/signals.hpp"

#include <fmt/core.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "machine/real_memory.hpp"
#include "program/crew.hpp"
#include "program/process.hpp"
#include "program/stretch.hpp"

namespace hopsim {
namespace {

SignalGuard* active_guard = nullptr;

// How long a halted run waits for the running task to notice, before that task is torn out of its code.
constexpr double grace_seconds = 0.25;
// Inside a library it may hold a lock, or have left the heap half changed. So it gets some more looks.
constexpr double seconds_between_looks = 100e-6;
constexpr int most_looks = 1000;

timeval to_timeval(double seconds) {
  const auto microseconds = static_cast<std::int64_t>(std::clamp(seconds, 0.0, 1e9) * 1e6);
  return {.tv_sec = microseconds / 1'000'000, .tv_usec = microseconds % 1'000'000};
}

void set_alarm(double seconds) {
  const itimerval timer{.it_value = to_timeval(seconds)};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

// Its signal comes only while the process uses the CPU, as for page faults, so it interrupts no wait.
void look_at_memory_every(double seconds) {
  const itimerval timer{.it_interval = to_timeval(seconds), .it_value = to_timeval(seconds)};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

// None if a CSP model runs, or while a task is being switched to.
Process* running_process(const Machine& machine) {
  Task* task = machine.running_task();
  auto* process = task != nullptr ? dynamic_cast<Process*>(task->body()) : nullptr;
  return process != nullptr && process->is_switched_in() ? process : nullptr;
}

void die_outside_any_task(int signal_number) {
  constexpr std::string_view text =
      "hopsim: crashed outside any task: either the program wrote over memory that is not its own, or this "
      "is a "
      "fault in hopsim\n";
  std::fflush(nullptr);
  std::signal(signal_number, SIG_DFL);
  if (write(STDERR_FILENO, text.data(), text.size()) >= 0) _exit(static_cast<int>(Outcome::failed));
}

}  // namespace

std::string death_by(int signal_number) {
  const char* name = sigabbrev_np(signal_number);
  if (name == nullptr) return fmt::format("was ended by signal {}", signal_number);
  return fmt::format("crashed with SIG{} ({})", name, sigdescr_np(signal_number));
}

SignalGuard::SignalGuard(Machine& machine, std::optional<double> timeout_seconds, OnInterrupt response)
    : machine_(machine),
      handler_stack_(1 << 18),
      spare_memory_(32 << 20),
      most_memory_(usable_memory() / 8 * 7),
      replaced_terminate_(std::set_terminate(on_terminate)),
      response_(response) {
  active_guard = this;
  const stack_t stack{.ss_sp = handler_stack_.begin(),
                      .ss_size = static_cast<std::size_t>(handler_stack_.end() - handler_stack_.begin())};
  sigaltstack(&stack, nullptr);
  for (const int fatal : fault_signals) install(fatal, on_crash);
  for (const int interruption : {SIGINT, SIGTERM, SIGALRM}) install(interruption, on_interrupt);
  install(SIGPROF, look_at_memory);
  look_at_memory_every(0.01);
  if (timeout_seconds) set_alarm(std::max(*timeout_seconds, 1e-6));
}

SignalGuard::~SignalGuard() {
  std::set_terminate(replaced_terminate_);
  look_at_memory_every(0);
  set_alarm(0);
  for (const int timer : {SIGALRM, SIGPROF}) std::signal(timer, SIG_IGN);  // drops one that is pending
  for (const auto& [signal_number, action] : replaced_) sigaction(signal_number, &action, nullptr);
  const stack_t none{.ss_flags = SS_DISABLE};
  sigaltstack(&none, nullptr);
  active_guard = nullptr;
}

void SignalGuard::install(int signal_number, Handler handler) {
  struct sigaction action {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  if (handler == on_crash) action.sa_flags |= SA_NODEFER;  // it may crash too, and leaves by siglongjmp
  sigaction(signal_number, &action, &replaced_.emplace_back(signal_number, action).second);
}

void SignalGuard::on_crash(int signal_number, siginfo_t* info, void* context) {
  // After this the task has its turn on the simulator's thread, where a real SIGSEGV will come again.
  const bool was_on_shift =
      Stretch::park_after_fault(*static_cast<ucontext_t*>(context)) || Crew::end_shift();
  if (was_on_shift && signal_number == SIGSEGV) return;
  SignalGuard& guard = *active_guard;
  Process* process = running_process(guard.machine_);
  if (process == nullptr || guard.unwinding_ > 1 || process->abandoned())
    return die_outside_any_task(signal_number);
  // A wild jump or a smashed stack crashes the unwinder too, and brings us back here.
  guard.unwinding_ = guard.unwinding_ + 1;
  Mishap mishap{.stack = guard.unwinding_ == 1 ? current_call_stack() : CallStack{}};
  mishap.cause = death_by(signal_number);
  if (signal_number == SIGSEGV && process->task().fiber().overflowed_at(info->si_addr)) {
    mishap.cause = "crashed with a stack overflow";
    mishap.detail =
        fmt::format("a stack has {} MiB; `ulimit -s` raises that", guard.machine_.stack_size() >> 20);
  }
  guard.unwinding_ = 0;
  process->abandon(Outcome::failed, std::move(mishap));
}

void SignalGuard::on_interrupt(int signal_number, siginfo_t* /*info*/, void* context) {
  SignalGuard& guard = *active_guard;
  if (signal_number == SIGINT && guard.response_ == OnInterrupt::pause) {
    guard.response_ = OnInterrupt::halt;
    guard.machine_.events().pause();
  } else if (guard.interruption_ == 0) {
    guard.interruption_ = signal_number;
    guard.machine_.events().halt();
    set_alarm(guard.ran_out_of_memory() ? seconds_between_looks : grace_seconds);
  } else if (signal_number == SIGALRM) {
    guard.tear_out_task_if_safe(*static_cast<ucontext_t*>(context));
  }
}

void SignalGuard::tear_out_task_if_safe(const ucontext_t& interrupted) {
  Process* process = running_process(machine_);
  if (process == nullptr || !process->has_begun() || process->abandoned())
    return set_alarm(seconds_between_looks * 100);
  if (!process->globals().is_counted(next_instruction(interrupted)) && looks_++ < most_looks)
    return set_alarm(seconds_between_looks);
  Crew::end_shift();
  pthread_sigmask(SIG_SETMASK, &interrupted.uc_sigmask, nullptr);
  process->abandon(Outcome::stopped, {.stack = current_call_stack()});
}

// Linux would rather kill a process, perhaps another one, than let an allocation fail.
void SignalGuard::look_at_memory(int signal_number, siginfo_t* info, void* context) {
  const int error = errno;
  if (filled_memory() > active_guard->most_memory_) on_interrupt(signal_number, info, context);
  errno = error;
}

void SignalGuard::on_terminate() {
  SignalGuard& guard = *active_guard;
  guard.spare_memory_.reset();
  Process* process = running_process(guard.machine_);
  if (process == nullptr || !allocation_has_failed()) return guard.replaced_terminate_();
  guard.interruption_ = SIGPROF;
  process->abandon(Outcome::stopped, {.stack = current_call_stack()});
}

}  // namespace hopsim
