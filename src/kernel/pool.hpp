#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace hopsim {

// Objects that are used again and again. One comes back as it was left, and lives as long as the pool.
template <class T>
class Pool {
 public:
  T& take() {
    if (top_ == free_.data()) [[unlikely]]
      grow();
    return **--top_;
  }
  void give_back(T& object) { *top_++ = &object; }
  std::size_t in_use() const { return end_ - top_; }

  // Those that were given back too.
  void for_each(auto visit) {
    for (const auto& block : blocks_)
      for (std::size_t i = 0; i < block_size; ++i) visit(block[i]);
  }

 private:
  static constexpr std::size_t block_size = 64;

  [[gnu::noinline]] void grow() {
    T* block = blocks_.emplace_back(std::make_unique<T[]>(block_size)).get();
    free_.resize(free_.size() + block_size);
    top_ = free_.data();
    end_ = top_ + free_.size();
    for (std::size_t i = block_size; i-- > 0;) give_back(block[i]);
  }

  std::vector<std::unique_ptr<T[]>> blocks_;
  std::vector<T*> free_;  // a stack with room for all
  T **top_ = nullptr, **end_ = nullptr;
};

}  // namespace hopsim
