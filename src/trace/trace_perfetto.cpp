// The JSON trace events of Chrome, which Perfetto opens. A host is a process, and a task a thread.
#include <fmt/core.h>

#include <map>

#include "output/table.hpp"
#include "trace/trace_writer.hpp"

namespace hopsim {
namespace {

// Perfetto counts nanoseconds. A length is the difference of rounded instants, so that slices never overlap.
std::int64_t nanoseconds_to(Instant at) { return (at.since_start.ps + 500) / 1000; }
using Microseconds = Decimal<3>;

class PerfettoWriter : public TraceWriter {
 public:
  using TraceWriter::TraceWriter;

 private:
  void write_header() override {
    text_.add(R"({"displayTimeUnit":"ns","traceEvents":[)", '\n', name_process(0));
    named_hosts_.resize(hosts());
    named_hosts_[0] = true;
  }
  void finish() override { text_.add("\n]}\n"); }

  void spent(TaskId task, const Span& span) override {
    const std::string& name = state_names_.get(state_number(span.activity, span.site), [&] {
      return json_string(state_name(span.activity, span.site));
    });
    add_slice(track_of(task), span.start, span.end, name);
    text_.add('}');
  }

  void began_phase(TaskId task, Instant at, std::string_view name) override {
    ended(task, at);
    if (!name.empty()) phases_[task] = {at, json_string(name)};
  }

  void ended(TaskId task, Instant at) override {
    const auto phase = phases_.extract(task);
    if (phase.empty()) return;
    add_slice(phase_track_of(task), phase.mapped().start, at, phase.mapped().name);
    text_.add('}');
  }

  void printed(TaskId task, Instant at, bool is_error, std::string_view line) override {
    add_slice(track_of(task), at, at, is_error ? R"("stderr")" : R"("stdout")");
    text_.add(R"(,"args":{"text":)", json_string(line), "}}");
  }

  // A slice can start or end only one flow, so each end of a message is a slice of its own.
  void done(MessageNumber number, const MessageRecord& message) override {
    add_slice(track_of(message.sender, message.from), message.sent, message.sent,
              message.control ? R"("send control")" : R"("send")");
    text_.add(R"(,"args":{"tag":)", message.tag, R"(,"bytes":)", message.bytes, '}');
    if (message.received == MessageRecord::never) return text_.add('}');
    text_.add(R"(,"bind_id":)", number + 1, R"(,"flow_out":true})");
    add_slice(track_of(message.receiver, message.to), message.received, message.received,
              message.control ? R"("receive control")" : R"("receive")");
    text_.add(R"(,"bind_id":)", number + 1, R"(,"flow_in":true})");
  }

  // Leaves its brace open.
  [[gnu::always_inline]] void add_slice(const std::string& track, Instant start, Instant end,
                                        std::string_view name) {
    text_.add(track, Microseconds{nanoseconds_to(start)}, R"(,"dur":)",
              Microseconds{nanoseconds_to(end) - nanoseconds_to(start)}, R"(,"name":)", name);
  }

  // A track is kept as the text with which its slices start. The three kinds take turns at thread ids.

  const std::string& track_of(TaskId task) {
    return task_tracks_.get(task, [&] { return new_track(host_of(task), 3 * task, task_name(task)); });
  }
  const std::string& phase_track_of(TaskId task) {
    return phase_tracks_.get(
        task, [&] { return new_track(host_of(task), 3 * task + 1, task_name(task) + " phases"); });
  }
  const std::string& track_of(TaskId task, HostId host) {
    if (task != no_task) return track_of(task);
    return service_tracks_.get(host, [&] { return new_track(host, 3 * host + 2, "services"); });
  }

  std::string new_track(HostId host, std::uint64_t number, const std::string& name) {
    if (!named_hosts_[host]) text_.add(",\n", name_process(host));
    named_hosts_[host] = true;
    const std::string ids = fmt::format(R"("pid":{},"tid":{})", host + 1, hosts() + 1 + number);
    text_.add(",\n", R"({"ph":"M",)", ids, R"(,"name":"thread_name","args":{"name":)", json_string(name),
              "}}");
    return ",\n" + fmt::format(R"({{"ph":"X",{},"ts":)", ids);
  }

  std::string name_process(HostId host) const {
    return fmt::format(R"({{"ph":"M","pid":{},"name":"process_name","args":{{"name":{}}}}})", host + 1,
                       json_string(host_name(host)));
  }

  TextCache task_tracks_, phase_tracks_, service_tracks_, state_names_;
  std::vector<bool> named_hosts_;
  std::map<TaskId, Phase> phases_;  // that have not ended, with their names in JSON
};

}  // namespace

std::unique_ptr<TraceWriter> perfetto_writer(TraceText& text) {
  return std::make_unique<PerfettoWriter>(text);
}

}  // namespace hopsim
