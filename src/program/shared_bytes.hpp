#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>

namespace hopsim {

// Memory at a fixed address that several tasks take turns to use.
class SharedBytes {
 public:
  // Holds one task's bytes while another task's are in place.
  struct Tenant {
    std::unique_ptr<std::byte[]> saved;
  };

  explicit SharedBytes(std::span<std::byte> bytes = {}) : bytes_(bytes) {}

  std::span<std::byte> bytes() const { return bytes_; }

  bool contains(const void* address) const {
    return address >= bytes_.data() && address < bytes_.data() + bytes_.size();
  }
  bool holds(const Tenant& tenant) const { return resident_ == &tenant; }

  void bring_in(Tenant& tenant) {
    if (resident_ == &tenant) return;
    hand_to(tenant);
    std::memcpy(bytes_.data(), tenant.saved.get(), bytes_.size());
  }

  // Saves the resident's bytes. The new tenant fills in its own.
  void hand_to(Tenant& tenant) {
    if (resident_ != nullptr) {
      if (!resident_->saved) resident_->saved = std::make_unique_for_overwrite<std::byte[]>(bytes_.size());
      std::memcpy(resident_->saved.get(), bytes_.data(), bytes_.size());
    }
    resident_ = &tenant;
  }

  void forget(const Tenant& tenant) {
    if (resident_ == &tenant) resident_ = nullptr;
  }

 private:
  std::span<std::byte> bytes_;
  Tenant* resident_ = nullptr;
};

}  // namespace hopsim
