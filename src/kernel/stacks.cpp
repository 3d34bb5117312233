#include "kernel/stacks.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <new>
#include <utility>

#include "kernel/fiber.hpp"

namespace hopsim {
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t mebibyte = 1 << 20;
constexpr std::size_t guard_size = mebibyte;
// Room for the simulator's own frames. The odd page keeps the tops of stacks in different TLB sets.
constexpr std::size_t reserve = 65 * page;

// Stops a write past the end of a local array. It is one mapping with the guard of the stack above.
constexpr std::size_t ceiling = 2 * page;

constexpr std::size_t most_without_sharing = 8192;
constexpr std::size_t most_stacks = 12'000;
constexpr std::size_t cheap_to_copy = 2 * page;

std::size_t allowed_stack_size() {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  return std::clamp<std::size_t>(limit.rlim_cur, 8 * mebibyte, 1024 * mebibyte) / page * page;
}

}  // namespace

Stack::Stack(std::size_t size, std::size_t stagger) : pages(guard_size + size + reserve + ceiling) {
  top = pages.end() - ceiling - stagger;
  if (mprotect(pages.begin(), guard_size, PROT_NONE) != 0 ||
      mprotect(pages.end() - ceiling, ceiling, PROT_NONE) != 0)
    throw std::bad_alloc();
  madvise(pages.begin() + guard_size, size + reserve, MADV_NOHUGEPAGE);
}

bool Stack::guard_contains(const void* address) const {
  return address >= pages.begin() && address < pages.begin() + guard_size;
}

void Stack::allow_code() {
  if (std::exchange(allows_code, true)) return;
  std::byte* const begin = pages.begin() + guard_size;
  mprotect(begin, pages.end() - ceiling - begin, PROT_READ | PROT_WRITE | PROT_EXEC);
}

Stacks::Stacks() : size_(allowed_stack_size()) {}

Stack& Stacks::take() {
  Stack& stack = choose();
  ++stack.fibers;
  return stack;
}

Stack& Stacks::choose() {
  while (!unused_.empty()) {
    Stack& stack = *unused_.back();
    unused_.pop_back();
    if (stack.fibers == 0) return stack;
  }
  if (expected_ > most_without_sharing && !all_.empty() && !all_.back().reserved) {
    const Fiber* latest = all_.back().resident;
    if (latest == nullptr || latest->depth() <= cheap_to_copy) return all_.back();
  }
  while (all_.size() == most_stacks)
    if (Stack& stack = all_[next_shared_++ % most_stacks]; !stack.reserved) return stack;
  // Tops at one offset in their pages would all compete for the same cache sets.
  return all_.emplace_back(size_, all_.size() * 7 % 48 * 64);
}

void Stacks::give_back(Stack& stack) {
  stack.reserved = false;
  if (--stack.fibers == 0) unused_.push_back(&stack);
}

}  // namespace hopsim
