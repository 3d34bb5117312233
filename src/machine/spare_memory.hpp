#pragma once

#include <cstddef>

namespace hopsim {

// Keeps the memory of long messages for later ones. malloc would return it to the system, and new pages cost
// several times as much as filling them. What this thread has kept is freed when an instance is destroyed.
class SpareMemory {
 public:
  SpareMemory() = default;
  SpareMemory(const SpareMemory&) = delete;
  ~SpareMemory();

  // The next of the sizes that it deals in. They start at 8 and are at most an eighth apart.
  static std::size_t rounded(std::size_t size);
  static void* take(std::size_t size);
  static void give_back(void* memory, std::size_t size);
};

}  // namespace hopsim
