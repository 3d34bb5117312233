#pragma once

#include <cstddef>
#include <cstdint>

namespace hopsim {

inline constexpr std::size_t cache_line = 64;

// Unlike a sum of a pointer and a number, it may leave the object, or start from null.
inline const void* moved_by(const void* address, std::ptrdiff_t bytes) {
  return reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(address) + bytes);
}

// Asks for memory that will soon be used. Any address will do, null included. It goes only as far as the
// second level of cache, which can await twice as many lines as the first.
[[gnu::always_inline]] inline void prefetch(const void* begin, std::size_t size = 1) {
#pragma GCC unroll 8
  for (std::size_t offset = 0; offset < size; offset += cache_line)
    __builtin_prefetch(moved_by(begin, static_cast<std::ptrdiff_t>(offset)), 0, 1);
  asm volatile("");  // or GCC drops calls to functions that only prefetch
}

}  // namespace hopsim
