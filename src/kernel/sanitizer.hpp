// What the sanitizers must be told about fibers. In a build without them, all this is empty.
#pragma once

#include <cstddef>

#include "kernel/stacks.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#endif

namespace hopsim::sanitizer {

#ifdef __SANITIZE_ADDRESS__

// Takes away the red zones of frames that may never return.
inline void forget_frames(const Stack& stack, const void* lowest) {
  if (lowest < stack.pages.begin() || lowest > stack.top) return;  // it is suspended on another stack
  __asan_unpoison_memory_region(lowest, stack.top - static_cast<const std::byte*>(lowest));
}

// Lives in whoever resumes a fiber, until the fiber is suspended at `context`. Then its frames may be copied
// or dropped. They are never unwound, and a program need not free its memory, so what it allocates is no
// leak.
class OnStack {
 public:
  OnStack(const Stack& stack, void* const& context) : stack_(stack), context_(context) {
    enter(stack.pages.begin(), stack.top - stack.pages.begin());
    __lsan_disable();
  }
  OnStack(const OnStack&) = delete;
  ~OnStack() {
    __lsan_enable();
    enter(left_bottom_, left_size_);
    forget_frames(stack_, context_);
  }

 private:
  void enter(const void* bottom, std::size_t size) {
    __sanitizer_start_switch_fiber(nullptr, bottom, size);
    __sanitizer_finish_switch_fiber(nullptr, &left_bottom_, &left_size_);
  }

  const Stack& stack_;
  void* const& context_;
  const void* left_bottom_ = nullptr;
  std::size_t left_size_ = 0;
};

#else

inline void forget_frames(const Stack& /*stack*/, const void* /*lowest*/) {}

struct OnStack {
  OnStack(const Stack& /*stack*/, void* const& /*context*/) {}
};

#endif

}  // namespace hopsim::sanitizer
