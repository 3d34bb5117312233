#pragma once

#include <boost/unordered_map.hpp>
#include <cstdint>
#include <functional>
#include <optional>

#include "kernel/pages.hpp"
#include "network/train.hpp"

namespace hopsim {

// Resources by number. Those that are never used cost no memory.
class ResourceTable {
 public:
  ResourceTable(std::int64_t count, HostId hosts);

  Resource& operator[](std::int64_t id) { return array_ != nullptr ? array_[id] : find_sparse(id); }

  // Null if they are too many to lie in one.
  Resource* array() const { return array_; }

  // A hint for prefetching.
  const void* address_of(std::int64_t id) const { return array_ != nullptr ? array_ + id : nullptr; }

  void for_each_used(const std::function<void(std::int64_t id, const Resource&)>& visit) const;

 private:
  Resource& find_sparse(std::int64_t id);

  Resource* array_ = nullptr;
  std::int64_t count_;
  std::optional<Pages> pages_;
  boost::unordered_map<std::int64_t, Resource> sparse_;  // when there is one for each pair of many hosts
};

}  // namespace hopsim
