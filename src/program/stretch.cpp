#include "program/stretch.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <utility>

#ifdef __x86_64__
#include <asm/prctl.h>
#endif

namespace hopsim {
namespace {

thread_local Stretch* helped_stretch [[gnu::tls_model("initial-exec")]] = nullptr;

// SS_AUTODISARM: while a handler is parked on the stack, later signals keep off it.
constexpr int disarmed_in_handler = static_cast<int>(1U << 31);

// Far from where Linux puts mappings, with gaps as guards.
void* next_spare_place() {
  constexpr std::uintptr_t first = std::uintptr_t{0x1100} << 32, places = 1 << 20;
  static std::atomic<std::uintptr_t> count;
  return reinterpret_cast<void*>(first + count++ % places * 2 * SpareStack::size);
}

}  // namespace

const void* next_instruction([[maybe_unused]] const ucontext_t& interrupted) {
#ifdef __x86_64__
  return reinterpret_cast<const void*>(interrupted.uc_mcontext.gregs[REG_RIP]);
#else
  return nullptr;
#endif
}

SpareStack::SpareStack() : Pages(size, next_spare_place()) {}

void Stretch::prepare(CallStack place, std::int64_t budget, int error_number) {
  place_ = std::move(place);
  budget_ = budget;
  errno_ = error_number;
  finished_ = false;
}

void Stretch::set_aside() {
  const FloatMode own = FloatMode::current();
  FloatMode{}.set();
  const bool is_helped =
      go_to(boost::context::detail::make_fcontext(waiting_stack_.end(), SpareStack::size, wait_aside));
  own.set();
  if (!is_helped) return;
  const stack_t for_signals{signal_stack_.begin(), disarmed_in_handler, SpareStack::size};
  sigaltstack(&for_signals, nullptr);
}

void Stretch::wait_aside(Transfer from) {
  Stretch& stretch = *static_cast<Stretch*>(from.data);
  stretch.program_ = from.fctx;
  stretch.wait_();
  stretch.place_.clear();
  stretch.enter_program(nullptr);
}

void Stretch::run() {
  enter_program(this);
  helped_stretch = nullptr;
  budget_ = hopsim_budget;
  errno_ = errno;
}

void Stretch::enter_program(Stretch* on_helper) {
  helped_stretch = on_helper;
  hopsim_budget = budget_;
  errno = errno_;
  program_ = boost::context::detail::jump_fcontext(program_, on_helper).fctx;
}

// Leaves the program. Returns whether it is a helper that goes on with it.
bool Stretch::go_to(Context context) {
  const Transfer from = boost::context::detail::jump_fcontext(context, this);
  helper_ = from.fctx;
  return from.data != nullptr;
}

// The return from a handler installs the signal stack and mask that were saved with the registers.
void Stretch::park(ucontext_t& interrupted) {
  if (go_to(helper_)) return;
  sigaltstack(nullptr, &interrupted.uc_stack);
  pthread_sigmask(SIG_SETMASK, nullptr, &interrupted.uc_sigmask);
}

bool Stretch::park_after_fault(ucontext_t& interrupted) {
  Stretch* stretch = helped_stretch;
  if (stretch == nullptr) return false;
  stretch->finished_ = true;
  stretch->park(interrupted);
  return true;
}

// Only counted code is known to hold nothing of its thread in registers.
void Stretch::park_if_possible(ucontext_t& interrupted) {
  Stretch* stretch = helped_stretch;
  if (stretch != nullptr && stretch->globals_.is_counted(next_instruction(interrupted)))
    stretch->park(interrupted);
}

bool shut_gate([[maybe_unused]] bool shut) {
#ifdef __x86_64__
  constexpr std::uintptr_t out_of_reach = (std::uintptr_t{1} << 47) - 8192;  // the most that Linux allows
  return syscall(SYS_arch_prctl, ARCH_SET_GS, shut ? out_of_reach : 0) == 0;
#else
  return false;
#endif
}

bool stretches_can_move() {
  const stack_t none{.ss_flags = SS_DISABLE | disarmed_in_handler};
  stack_t own{};
  return sigaltstack(&none, &own) == 0 && sigaltstack(&own, nullptr) == 0 && shut_gate(true) &&
         shut_gate(false);
}

}  // namespace hopsim
