#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <utility>

#include "kernel/copy_bytes.hpp"

namespace hopsim {

// The bytes of a message. Copies share them until one is changed, so that sending a buffer, to one task or to
// thousands, copies nothing.
class Payload {
 public:
  Payload() = default;
  Payload(const Payload& other) : size_(other.size_), block_(other.block_), small_(other.small_) {
    if (block_ != nullptr) ++block_->users;
  }
  Payload(Payload&& other) noexcept { swap(other); }
  Payload& operator=(Payload other) noexcept {
    swap(other);
    return *this;
  }
  ~Payload() {
    if (block_ != nullptr) release();
  }

  std::size_t size() const { return size_; }
  const std::byte* data() const {
    return block_ == nullptr ? small_.data() : size_ <= modest ? block_->bytes() : block_->contents;
  }
  std::span<const std::byte> bytes() const { return {data(), size_}; }

  // Adds `count` bytes at the end, for the caller to fill in.
  [[gnu::always_inline]] std::byte* extend(std::size_t count) {
    const std::size_t room = block_ == nullptr ? small_.size() : block_->users == 1 ? block_->capacity : 0;
    if (size_ + count > room) grow(size_ + count);
    return const_cast<std::byte*>(data()) + std::exchange(size_, size_ + count);
  }
  void append(const void* source, std::size_t count) {
    if (count > 0) copy_bytes(extend(count), static_cast<const std::byte*>(source), count);
  }

  // Keeps a modest block for the next use.
  void clear() {
    size_ = 0;
    if (block_ != nullptr && (block_->users > 1 || block_->capacity > modest)) release();
  }

  void swap(Payload& other) noexcept {
    std::swap(size_, other.size_);
    std::swap(block_, other.block_);
    std::swap(small_, other.small_);
  }

 private:
  friend class Lender;

  static constexpr std::size_t modest = 4096;

  struct alignas(std::max_align_t) Block {
    std::size_t users, capacity;
    const std::byte* contents;  // its bytes, unless a Lender says otherwise
    std::byte* bytes() { return reinterpret_cast<std::byte*>(this + 1); }
  };

  void grow(std::size_t needed);
  void release();

  std::size_t size_ = 0;
  Block* block_ = nullptr;
  std::array<std::byte, 32> small_{};
};

}  // namespace hopsim
