#include "kernel/huge_heap.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

namespace hopsim {

void keep_heap_huge(std::size_t count) {
  constexpr std::size_t tasks_per_huge_page = 256;
  constexpr int step = 32 << 20;
  if (count % tasks_per_huge_page != tasks_per_huge_page - 1) return;

  // A huge page needs room beyond what is in use. Setting one of these stops malloc from adapting the others,
  // so they get the largest values that it would choose.
  mallopt(M_TOP_PAD, step);
  mallopt(M_MMAP_THRESHOLD, step);
  mallopt(M_TRIM_THRESHOLD, 2 * step);

  // What the heap grows by does not inherit the advice.
  static const auto begin = reinterpret_cast<std::uintptr_t>(sbrk(0)) / getpagesize() * getpagesize();
  const auto end = reinterpret_cast<std::uintptr_t>(sbrk(0));
  if (end > begin) madvise(reinterpret_cast<void*>(begin), end - begin, MADV_HUGEPAGE);
}

}  // namespace hopsim
