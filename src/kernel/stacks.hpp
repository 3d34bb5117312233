// Stacks for fibers, each large and with a guard below it.
//
// A guarded stack costs two of the 65,530 mappings that Linux allows a process, and a page table. So when
// there are very many fibers, they share a stack and take turns on it. Hence the rule: nobody reads or writes
// the stack of a fiber that is not running.
#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "kernel/pages.hpp"

namespace hopsim {

class Fiber;

struct Stack {
  Stack(std::size_t size, std::size_t stagger);

  bool guard_contains(const void* address) const;
  void allow_code();

  std::byte* top;
  Fiber* resident = nullptr;  // whose frames it holds now
  std::size_t fibers = 0;
  bool reserved = false;  // for the one fiber that it has
  bool allows_code = false;
  Pages pages;
};

class Stacks {
 public:
  Stacks();

  // Bytes in each: 8 MiB, or what `ulimit -s` allows if that is more.
  std::size_t size() const { return size_; }

  // How many fibers there will be at once.
  void expect(std::size_t fibers) { expected_ = fibers; }

  Stack& take();
  void give_back(Stack& stack);

 private:
  Stack& choose();

  std::size_t size_;
  std::deque<Stack> all_;
  std::vector<Stack*> unused_;
  std::size_t expected_ = 0, next_shared_ = 0;
};

}  // namespace hopsim
