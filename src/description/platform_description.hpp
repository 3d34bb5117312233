// What `hopsim platform` prints. Each text ends with a line end.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "hopsim/platform.hpp"

namespace hopsim {

std::string describe(const Platform& platform);

// The hosts on the way, and the cost of a message with `bytes` of payload that meets no other.
std::string describe_route(const Platform& platform, HostId from, HostId to,
                           std::optional<std::uint64_t> bytes);

// The hosts and links as a Graphviz graph. Refuses a machine that is too large to draw.
std::string to_dot(const Platform& platform);

}  // namespace hopsim
