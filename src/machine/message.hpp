#pragma once

#include <cstdint>
#include <limits>
#include <memory>

#include "machine/linked_list.hpp"
#include "machine/payload.hpp"
#include "network/train.hpp"

namespace hopsim {

class Task;
struct Request;

// What an observer knows a message by.
using MessageSlot = std::uint32_t;

// What a receive selects by. The front end says what the numbers mean: the source is a tid or a rank.
struct Envelope {
  static constexpr int no_context = std::numeric_limits<int>::min();  // that no message has

  int context = 0;
  int source = 0;
  int tag = 0;

  friend auto operator<=>(const Envelope&, const Envelope&) = default;
};

// An envelope whose source and tag may be `any`.
struct Pattern : Envelope {
  static constexpr int any = -1;

  bool matches(const Envelope& envelope) const {
    return context == envelope.context && (source == any || source == envelope.source) &&
           (tag == any || tag == envelope.tag);
  }
};

// Train::bytes is the size that is timed. The payload may be shorter, or empty.
struct Message : Train, LinkHook {
  Message() { preloader = preload; }

  Task* receiver = nullptr;
  Request* handshake = nullptr;  // of a synchronous send, which leaves only when a receive has matched it
  Message* follower = nullptr;   // sent later to the same task, and waiting for this one to become visible
  Envelope envelope;
  bool from_service = false;  // on behalf of the sender
  bool seen = false;          // for a Chooser: its receiver knows that it has come
  bool relayed = false;       // for the front end: it passes a daemon on the receiver's host
  Task* sender = nullptr;
  const void* site = nullptr;  // of the call that sent it

  int encoding = 0;     // of the payload, for the front end
  int destination = 0;  // for the front end: the address that it was sent to
  int buffer = 0;       // for the front end: the handle that a probe has given it
  int wait_id = 0;      // for the front end: what ties a reply to its request
  Payload payload;

  MessageSlot slot = 0;
  Request* taker = nullptr;  // the receive that has matched a synchronous send, unless it is a blocking one
  std::uint64_t place = 0;   // in the index of a long list

 private:
  static bool preload(const Event& event, int depth);
};

// Gives a message back to the machine of its receiver.
struct RecycleMessage {
  void operator()(Message* message) const;
};
using MessagePtr = std::unique_ptr<Message, RecycleMessage>;

}  // namespace hopsim
