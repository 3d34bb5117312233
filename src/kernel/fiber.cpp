#include "kernel/fiber.hpp"

#include <unwind.h>

#include <cstring>

namespace hopsim {

CallStack current_call_stack() {
  const auto add_frame = [](_Unwind_Context* frame, void* result) {
    constexpr std::size_t deepest = 64;
    auto& calls = *static_cast<CallStack*>(result);
    int interrupted = 0;  // by a signal: then the address is of the instruction itself, not the next
    const auto address = _Unwind_GetIPInfo(frame, &interrupted);
    calls.push_back(reinterpret_cast<const void*>(address + interrupted));
    return calls.size() < deepest ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  CallStack calls;
  _Unwind_Backtrace(add_frame, &calls);
  return calls;
}

void Fiber::start(Stacks& stacks, Entry entry, void* argument) {
  struct Start {
    Entry entry;
    void* argument;
  } start{entry, argument};

  stack_ = &stacks.take();
  if (stack_->resident != nullptr) stack_->resident->move_out();
  stack_->resident = this;
  const auto fresh = new_context(stack_->top, stacks.size(), [](Arrival from) {
    const Start own = *static_cast<Start*>(from.data);
    from = switch_to(from.fctx, nullptr);
    static_cast<Fiber*>(from.data)->context_ = from.fctx;
    own.entry(own.argument);
  });
  const sanitizer::OnStack running(*stack_, context_);
  context_ = switch_to(fresh, &start).fctx;
}

void Fiber::resume_with(Entry entry, void* argument) {
  struct Detour {
    Fiber* fiber;
    Entry entry;
    void* argument;

    [[gnu::force_align_arg_pointer]] static Arrival take(Arrival from) {
      const Detour own = *static_cast<Detour*>(from.data);
      own.fiber->context_ = from.fctx;
      own.entry(own.argument);
      return {own.fiber->context_, own.fiber};
    }
  } detour{this, entry, argument};

  if (moved_out_) move_in();
  const sanitizer::OnStack running(*stack_, context_);
  context_ = switch_through(context_, &detour, Detour::take).fctx;
}

// Outside fibers the floating-point mode is always the default.
void Fiber::suspend_in_own_mode() {
  const FloatMode own = FloatMode::current();
  FloatMode{}.set();
  context_ = switch_to(context_, nullptr).fctx;
  own.set();
}

void Fiber::discard(Stacks& stacks) {
  if (!started()) return;
  if (stack_->resident == this) stack_->resident = nullptr;
  stacks.give_back(*stack_);
  *this = {};
}

void Fiber::move_in() {
  if (stack_->resident != nullptr) stack_->resident->move_out();
  std::memcpy(context_, frames_.get(), depth());
  stack_->resident = this;
  moved_out_ = false;
}

void Fiber::move_out() {
  if (depth() > frames_capacity_) {
    frames_capacity_ = static_cast<std::uint32_t>(frames_ ? depth() + depth() / 8 : depth());
    frames_ = std::make_unique_for_overwrite<std::byte[]>(frames_capacity_);
  }
  std::memcpy(frames_.get(), context_, depth());
  moved_out_ = true;
}

// The unwinder must run on the fiber's stack. The visit is then abandoned, and the fiber's saved registers,
// which it overwrote, come back with its frames.
CallStack Fiber::call_stack() {
  if (!started()) return {};
  if (moved_out_) move_in();
  move_out();
  struct Visit {
    [[gnu::force_align_arg_pointer, gnu::no_sanitize_address]] static Arrival pay(Arrival from) {
      *static_cast<CallStack*>(from.data) = current_call_stack();
      return switch_to(from.fctx, nullptr);
    }
  };
  CallStack calls;
  const sanitizer::OnStack running(*stack_, context_);
  switch_through(context_, &calls, Visit::pay);
  stack_->resident = nullptr;
  return calls;
}

}  // namespace hopsim
