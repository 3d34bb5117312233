#include "machine/payload.hpp"

#include <algorithm>
#include <new>

#include "machine/backlog.hpp"
#include "machine/spare_memory.hpp"

namespace hopsim {

void Payload::grow(std::size_t needed) {
  std::size_t capacity = std::max(needed, 2 * size_);
  if (capacity > modest) capacity = SpareMemory::rounded(sizeof(Block) + capacity) - sizeof(Block);
  void* memory = capacity > modest ? SpareMemory::take(sizeof(Block) + capacity)
                                   : ::operator new(sizeof(Block) + capacity);
  auto* larger = new (memory) Block{.users = 1, .capacity = capacity};
  larger->contents = larger->bytes();
  payload_memory += capacity;
  std::memcpy(larger->bytes(), data(), size_);
  if (block_ != nullptr) release();
  block_ = larger;
}

void Payload::release() {
  Block* const block = std::exchange(block_, nullptr);
  if (--block->users > 0) return;
  payload_memory -= block->capacity;
  if (block->capacity > modest) return SpareMemory::give_back(block, sizeof(Block) + block->capacity);
  ::operator delete(block);
}

}  // namespace hopsim
