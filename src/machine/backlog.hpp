// The memory of messages that are sent and not yet received. A program that only sends must not take all
// there is.
#pragma once

#include <cstddef>

#include "machine/real_memory.hpp"

namespace hopsim {

// Of all payloads that are too long to lie within their message.
inline thread_local std::size_t payload_memory [[gnu::tls_model("initial-exec")]] = 0;

inline std::size_t largest_backlog() { return usable_memory() / 2; }

}  // namespace hopsim
