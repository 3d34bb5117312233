// What the descriptions of a platform and of a route share.
#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "hopsim/platform.hpp"

namespace hopsim {

inline constexpr HostId most_hosts_shown = 32;

inline std::string platform_row(std::string_view label, std::string_view value) {
  return fmt::format("{:<13}{}\n", label, value);
}

std::string describe_overhead(const Platform& platform);

// Such as "node0 -> node1 -> node3".
std::string nodes_on_the_way(const Platform& platform, const std::vector<ChannelId>& way, HostId from,
                             HostId to);

}  // namespace hopsim
