#pragma once

#include <cstdint>
#include <memory>

#include "machine/message.hpp"

namespace hopsim {

// A send or receive that goes on while its task does other things.
struct Request : Event, LinkHook {
  enum class Kind : std::uint8_t { buffered_send, synchronous_send, receive };

  Task* task = nullptr;
  Kind kind = Kind::receive;
  bool done = false;
  bool cancelled = false;
  bool dropped = false;        // by its owner, so it is recycled once it is done
  Pattern pattern;             // of a receive
  Message* message = nullptr;  // that a receive has matched, or that a synchronous send has not delivered yet
  std::uint64_t order = 0;     // its place among indexed receives
  const void* owner = nullptr;  // for the front end
  Instant done_at;

  // Of a send's train.
  Instant launched_at;
  Duration startup, transfer;
  MessageSlot slot = 0;
};

// A request that is not done yet goes on without its owner.
struct DropRequest {
  void operator()(Request* request) const;
};
using RequestPtr = std::unique_ptr<Request, DropRequest>;

}  // namespace hopsim
