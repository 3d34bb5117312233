// Going from one stack to another.
//
// A program's turn is often so short that Boost.Context's switch would be a tenth of it. So x86-64 has one of
// its own, which is inlined, saves only the registers that are in use, and leaves the floating-point mode
// alone.
#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cfenv>
#include <cstddef>
#include <cstdint>

#if defined(__x86_64__) && !defined(__AVX512F__)
#include <fpu_control.h>
#define HOPSIM_OWN_SWITCH
#endif

namespace hopsim {

// The stack pointer of suspended code.
using Context = boost::context::detail::fcontext_t;
// The context that a switch has come from, and what that has passed on.
using Arrival = boost::context::detail::transfer_t;

#ifdef HOPSIM_OWN_SWITCH

// Goes on in the context `to`, until somebody comes back. A context is a frame pointer under a return
// address. Pushing them is why hopsim is built without a red zone. The arrival lies both where a function
// gets its argument and where it leaves its result. No call or return is used, since the processor's stack of
// predicted returns would get out of step.
[[gnu::always_inline]] inline Arrival switch_to(Context to, void* data) {
  Arrival arrival{};
  asm volatile(
      "lea 1f(%%rip), %%rax; push %%rax; push %%rbp; mov %%rsp, %%rax; mov %%rdi, %%rsp;"
      "mov %%rax, %%rdi; mov %%rsi, %%rdx; pop %%rbp; pop %%rcx; jmp *%%rcx; 1:"
      : "=a"(arrival.fctx), "=d"(arrival.data), "+D"(to), "+S"(data)
      :
      : "rbx", "rcx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "memory", "cc", "xmm0", "xmm1",
        "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13",
        "xmm14", "xmm15", "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)");
  return arrival;
}

// A context that calls `function` as if from where `context` is suspended. The function must align its stack.
template <class Function>
Context calling_from(Context context, Function* function) {
  auto* words = static_cast<void**>(context);
  words[-1] = words[0];
  words[0] = reinterpret_cast<void*>(function);
  return words - 1;
}

inline Arrival switch_through(Context to, void* data, Arrival (*first)(Arrival)) {
  return switch_to(calling_from(to, first), data);
}

inline Context new_context(std::byte* top, std::size_t /*size*/, void (*entry)(Arrival)) {
  auto* outermost = reinterpret_cast<void**>(top) - 2;
  outermost[0] = outermost[1] = nullptr;
  return calling_from(outermost, entry);
}

// Rounding, traps and the flags of exceptions, but for "inexact", which the simulator raises all the time.
struct FloatMode {
  static FloatMode current() {
    FloatMode mode{.sse = __builtin_ia32_stmxcsr() | inexact, .x87_flags = raised_on_x87()};
    _FPU_GETCW(mode.x87);
    return mode;
  }
  void set() const {
    __builtin_ia32_ldmxcsr(sse);
    if ((x87_flags | raised_on_x87()) != 0 || (x87 & _FPU_MASK_PM) == 0) return set_all_of_x87();
    _FPU_SETCW(x87);
  }
  FloatMode without_flags() const { return {(sse & ~flags) | inexact, x87}; }
  friend bool operator==(const FloatMode&, const FloatMode&) = default;

  static constexpr unsigned inexact = 0x20, flags = 0x3f, no_traps = 0x1f80;
  unsigned sse = no_traps | inexact;
  fpu_control_t x87 = _FPU_DEFAULT;
  std::uint16_t x87_flags = 0;

 private:
  static std::uint16_t raised_on_x87() {
    std::uint16_t status = 0;
    asm volatile("fnstsw %0" : "=a"(status));
    return status & flags & ~inexact;
  }
  void set_all_of_x87() const {
    std::fenv_t state{};
    asm volatile("fnstenv %0" : "+m"(state));
    state.__control_word = x87;
    state.__status_word = x87_flags;  // its register stack is empty between calls
    asm volatile("fldenv %0" : : "m"(state));
  }
};

#else

inline Arrival switch_to(Context to, void* data) { return boost::context::detail::jump_fcontext(to, data); }

inline Arrival switch_through(Context to, void* data, Arrival (*first)(Arrival)) {
  return boost::context::detail::ontop_fcontext(to, data, first);
}

inline Context new_context(std::byte* top, std::size_t size, void (*entry)(Arrival)) {
  return boost::context::detail::make_fcontext(top, size, entry);
}

// The switch takes care of it.
struct FloatMode {
  static FloatMode current() { return {}; }
  void set() const {}
  FloatMode without_flags() const { return {}; }
  friend bool operator==(const FloatMode&, const FloatMode&) = default;
};

#endif

}  // namespace hopsim
