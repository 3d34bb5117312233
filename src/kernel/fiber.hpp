#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "kernel/context_switch.hpp"
#include "kernel/prefetch.hpp"
#include "kernel/sanitizer.hpp"
#include "kernel/stacks.hpp"

namespace hopsim {

// Return addresses, innermost first.
using CallStack = std::vector<const void*>;

// The calls that led here.
CallStack current_call_stack();

// A thread of control that runs only when it is resumed. A boost::context::fiber would not do: it
// cannot share its stack, and unwinds it when destroyed, which C frames do not allow.
class Fiber {
 public:
  using Entry = void (*)(void* argument);

  // Prepares the first resume() to call entry(argument), which must never return.
  void start(Stacks& stacks, Entry entry, void* argument);

  // Drops the fiber wherever it is suspended.
  void discard(Stacks& stacks);

  bool started() const { return stack_ != nullptr; }

  [[gnu::always_inline]] void resume() {
    if (moved_out_) move_in();
    const sanitizer::OnStack running(*stack_, context_);
    context_ = switch_to(context_, this).fctx;
  }

  // Called by the fiber: goes back to whoever resumed it.
  [[gnu::always_inline]] void suspend() {
    if (FloatMode::current() != FloatMode{}) [[unlikely]]
      return suspend_in_own_mode();
    context_ = switch_to(context_, nullptr).fctx;
  }

  // As resume(), but the fiber first calls entry(argument), in which it may be suspended too.
  void resume_with(Entry entry, void* argument);

  // Called before a long jump within the fiber, which a signal's handler may make from a stack of its own.
  void forget_frames() const { sanitizer::forget_frames(*stack_, stack_->pages.begin()); }

  // These two are for a suspended fiber.
  std::size_t depth() const { return stack_->top - static_cast<std::byte*>(context_); }
  CallStack call_stack();

  // Prefetches what resume() will touch.
  void preload() const {
    if (moved_out_)
      return prefetch(frames_.get(),
                      std::min<std::size_t>(frames_capacity_ + cache_line - 16, 16 * cache_line));
    prefetch(context_, 7 * cache_line);
  }

  // From now on its frames stay in place, and it may be suspended on another stack. False if it is too late.
  bool keep_stack_to_itself() { return stack_->reserved = stack_->fibers == 1; }

  void allow_code_on_stack() { stack_->allow_code(); }

  const std::byte* stack_top() const { return stack_->top; }
  bool overflowed_at(const void* address) const { return stack_->guard_contains(address); }

 private:
  void suspend_in_own_mode();
  void move_in();
  void move_out();

  Context context_ = nullptr;  // the fiber's, or while it runs its resumer's
  Stack* stack_ = nullptr;
  std::unique_ptr<std::byte[]> frames_;  // kept here while another fiber is on the stack
  std::uint32_t frames_capacity_ = 0;
  bool moved_out_ = false;
};

}  // namespace hopsim
