#include "machine/spare_memory.hpp"

#include <array>
#include <bit>
#include <new>
#include <utility>

namespace hopsim {
namespace {

struct Spare {
  Spare* next;
  std::size_t size;
};

constexpr int step_bits = 3;  // eight sizes from one power of two to the next

using Lists = std::array<Spare*, 64 << step_bits>;

// On the heap, since a library that is loaded late gets only a few hundred thread-local bytes.
thread_local Lists* spares = nullptr;
thread_local std::size_t spare_bytes = 0;

int step_of(std::size_t size) { return static_cast<int>(std::bit_width(size)) - 1 - step_bits; }

Spare*& spares_of(std::size_t size) {
  if (spares == nullptr) spares = new Lists{};
  return (*spares)[(step_of(size) << step_bits) + (size >> step_of(size))];
}

Spare* take_spare(Spare*& list) {
  spare_bytes -= list->size;
  return std::exchange(list, list->next);
}

void keep_at_most(std::size_t bytes) {
  for (std::size_t place = std::tuple_size_v<Lists>; spare_bytes > bytes;)
    for (Spare*& list = (*spares)[--place]; list != nullptr && spare_bytes > bytes;)
      ::operator delete(take_spare(list));
}

}  // namespace

SpareMemory::~SpareMemory() {
  keep_at_most(0);
  delete std::exchange(spares, nullptr);
}

std::size_t SpareMemory::rounded(std::size_t size) {
  return (((size - 1) >> step_of(size)) + 1) << step_of(size);
}

// Spares of other sizes make room, so that they add little to the most that messages have needed at once.
void* SpareMemory::take(std::size_t size) {
  constexpr std::size_t harmless = 32 << 20;
  if (Spare*& list = spares_of(size); list != nullptr) return take_spare(list);
  keep_at_most(spare_bytes > harmless + size ? spare_bytes - size : harmless);
  return ::operator new(size);
}

void SpareMemory::give_back(void* memory, std::size_t size) {
  Spare*& list = spares_of(size);
  list = new (memory) Spare{list, size};
  spare_bytes += size;
}

}  // namespace hopsim
