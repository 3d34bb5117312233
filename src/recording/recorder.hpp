#pragma once

#include "recording/listener.hpp"

namespace hopsim {

// Keeps the spans, phases, messages and output of a run in a Recording, up to its limits.
class Recorder : public Listener {
 public:
  explicit Recorder(Recording& recording) : recording_(recording) {}

 private:
  void spent(TaskId task, const Span& span) override;
  void began_phase(TaskId task, Instant at, std::string_view name) override;
  void printed(TaskId task, Instant at, bool is_error, std::string_view line) override;
  void left(MessageNumber number, const MessageRecord& message) override;
  void done(MessageNumber number, const MessageRecord& message) override;

  Recording::Timeline& timeline(TaskId task);
  void cut_if(bool full, Instant at);

  Recording& recording_;
  std::size_t spans_ = 0, phases_ = 0, output_bytes_ = 0;
  Instant latest_;  // of the ends of spans
};

}  // namespace hopsim
