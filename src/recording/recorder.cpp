#include "recording/recorder.hpp"

#include <algorithm>

namespace hopsim {

Recording::Timeline& Recorder::timeline(TaskId task) {
  if (task >= recording_.tasks.size()) recording_.tasks.resize(task + 1);
  return recording_.tasks[task];
}

void Recorder::cut_if(bool full, Instant at) {
  if (full && !recording_.cut_at) recording_.cut_at = at;
}

// A span that was open at the cut comes later, and is shortened.
void Recorder::spent(TaskId task, const Span& span) {
  const Instant end = std::min(span.end, recording_.cut_at.value_or(span.end));
  if (end <= span.start) return;
  std::vector<Span>& spans = timeline(task).spans;
  if (span.activity <= Activity::ready && !spans.empty() && spans.back().activity == span.activity &&
      spans.back().site == span.site) {
    spans.back().end = end;
    return;
  }
  spans.push_back({span.start, end, span.site, span.activity});
  latest_ = std::max(latest_, end);
  cut_if(++spans_ == Recording::most_spans, latest_);
}

void Recorder::began_phase(TaskId task, Instant at, std::string_view name) {
  if (recording_.cut_at) return;
  timeline(task).phases.push_back({at, std::string(name.substr(0, Recording::longest_phase_name))});
  cut_if(++phases_ == Recording::most_phases, at);
}

void Recorder::printed(TaskId task, Instant at, bool is_error, std::string_view line) {
  output_bytes_ += sizeof(OutputLine) + line.size();
  if (recording_.cut_at || output_bytes_ > Recording::most_output_bytes)
    ++recording_.output_lines_dropped;
  else
    recording_.output.push_back({at, task, is_error, std::string(line)});
}

void Recorder::left(MessageNumber /*number*/, const MessageRecord& message) {
  if (recording_.cut_at) return;
  recording_.messages.push_back(message);
  cut_if(recording_.messages.size() == Recording::most_messages, message.sent);
}

void Recorder::done(MessageNumber number, const MessageRecord& message) {
  if (number < recording_.messages.size()) recording_.messages[number] = message;
}

}  // namespace hopsim
