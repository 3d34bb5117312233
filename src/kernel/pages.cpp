#include "kernel/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <new>

namespace hopsim {

Pages::Pages(std::size_t size, void* wish)
    : begin_(static_cast<std::byte*>(
          mmap(wish, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))),
      size_(size) {
  if (begin_ == MAP_FAILED) throw std::bad_alloc();
}

Pages::~Pages() { munmap(begin_, size_); }

bool is_surely_writable(std::span<std::byte> bytes) {
  const std::size_t before = reinterpret_cast<std::uintptr_t>(bytes.data()) % getpagesize();
  return madvise(bytes.data() - before, before + bytes.size(), MADV_POPULATE_WRITE) == 0;
}

}  // namespace hopsim
