#pragma once

#include <string_view>
#include <vector>

#include "recording/recording.hpp"

namespace hopsim {

class Machine;

// Messages are numbered from 0 as they leave.
using MessageNumber = std::uint64_t;

// Is told what happens in a run: spent() and done() afterwards, and all else in the order of time.
class Listener {
 public:
  virtual ~Listener() = default;

  // Both last until the run is over, and `sites` grows.
  virtual void run_began(const Machine& /*machine*/, const std::vector<Site>& /*sites*/) {}

  // The site of computing and of being ready is not known yet.
  virtual void began(TaskId /*task*/, Instant /*at*/, Activity /*activity*/, SiteId /*site*/) {}
  virtual void spent(TaskId /*task*/, const Span& /*span*/) {}
  // It has ended, or the run has.
  virtual void ended(TaskId /*task*/, Instant /*at*/) {}
  virtual void began_phase(TaskId /*task*/, Instant /*at*/, std::string_view /*name*/) {}
  virtual void printed(TaskId /*task*/, Instant /*at*/, bool /*is_error*/, std::string_view /*line*/) {}

  virtual void left(MessageNumber /*number*/, const MessageRecord& /*message*/) {}
  virtual void arrived(MessageNumber /*number*/, const MessageRecord& /*message*/) {}
  // Nothing more will happen to it.
  virtual void done(MessageNumber /*number*/, const MessageRecord& /*message*/) {}
};

}  // namespace hopsim
