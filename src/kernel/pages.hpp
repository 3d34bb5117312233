#pragma once

#include <cstddef>
#include <span>

namespace hopsim {

// Zeroed memory that costs nothing until it is touched.
class Pages {
 public:
  // They begin at `wish` if that is given and free.
  explicit Pages(std::size_t size, void* wish = nullptr);
  Pages(const Pages&) = delete;
  ~Pages();

  std::byte* begin() const { return begin_; }
  std::byte* end() const { return begin_ + size_; }

 private:
  std::byte* begin_;
  std::size_t size_;
};

// Finds out without a fault, which Linux can from 5.14 on.
bool is_surely_writable(std::span<std::byte> bytes);

}  // namespace hopsim
