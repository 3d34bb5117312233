#pragma once

#include <array>
#include <functional>
#include <map>
#include <utility>

#include "machine/task.hpp"
#include "recording/recording.hpp"

namespace hopsim {

// Gives the source line of a call's return address.
using Locate = std::function<SourceLine(const void*)>;

// Numbers the calls of a run. Those with the same name and source line share a number.
class SiteTable {
 public:
  explicit SiteTable(Locate locate) : locate_(std::move(locate)) {}

  SiteId number(Call call) {
    const Key key{call.name, call.site};
    auto& [known, id] = recent_[reinterpret_cast<std::uintptr_t>(call.site) % recent_.size()];
    if (known != key) id = look_up(known = key);
    return id;
  }

  const std::vector<Site>& sites() const { return sites_; }

 private:
  using Key = std::pair<const char*, const void*>;

  SiteId look_up(Key key) {
    if (const auto known = by_address_.find(key); known != by_address_.end()) return known->second;
    const Site site{key.first, key.second != nullptr ? locate_(key.second) : SourceLine{}};
    const auto [entry, is_new] = by_line_.try_emplace({site.call, site.place}, sites_.size());
    if (is_new) sites_.push_back(site);
    return by_address_[key] = entry->second;
  }

  Locate locate_;
  std::array<std::pair<Key, SiteId>, 256> recent_{};
  std::map<Key, SiteId> by_address_;
  std::map<std::pair<std::string, SourceLine>, SiteId> by_line_{{{}, 0}};
  std::vector<Site> sites_{1};
};

}  // namespace hopsim
