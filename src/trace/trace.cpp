#include "trace/trace.hpp"

#include "hopsim/refusal.hpp"
#include "platform/text.hpp"
#include "trace/trace_writer.hpp"

namespace hopsim {
namespace {

class Filtered : public Listener {
 public:
  Filtered(Listener& next, TraceFilter filter) : next_(next), filter_(std::move(filter)) {}

  void run_began(const Machine& machine, const std::vector<Site>& sites) override {
    next_.run_began(machine, sites);
  }
  void began(TaskId task, Instant at, Activity activity, SiteId site) override {
    if (wants(TraceFilter::states) && wants_task(task)) next_.began(task, at, activity, site);
  }
  void spent(TaskId task, const Span& span) override {
    if (wants(TraceFilter::states) && wants_task(task)) next_.spent(task, span);
  }
  void ended(TaskId task, Instant at) override {
    if (wants_task(task)) next_.ended(task, at);
  }
  void began_phase(TaskId task, Instant at, std::string_view name) override {
    if (wants(TraceFilter::phases) && wants_task(task)) next_.began_phase(task, at, name);
  }
  void printed(TaskId task, Instant at, bool is_error, std::string_view line) override {
    if (wants(TraceFilter::output) && wants_task(task)) next_.printed(task, at, is_error, line);
  }
  void left(MessageNumber number, const MessageRecord& message) override {
    if (wants(message)) next_.left(number, message);
  }
  void arrived(MessageNumber number, const MessageRecord& message) override {
    if (wants(message)) next_.arrived(number, message);
  }
  void done(MessageNumber number, const MessageRecord& message) override {
    if (wants(message)) next_.done(number, message);
  }

 private:
  bool wants(TraceFilter::Kind kind) const { return !filter_.kinds || (*filter_.kinds)[kind]; }
  bool wants_task(TaskId task) const {
    return !filter_.tasks || (task < filter_.tasks->size() && (*filter_.tasks)[task]);
  }
  bool wants(const MessageRecord& message) const {
    return wants(message.control ? TraceFilter::control : TraceFilter::messages) &&
           (wants_task(message.sender) || wants_task(message.receiver));
  }

  Listener& next_;
  TraceFilter filter_;
};

std::unique_ptr<TraceWriter> writer_for(const std::string& name, TraceText& text) {
  const std::string ending = lower_case(std::filesystem::path(name).extension().string());
  if (ending == ".json") return perfetto_writer(text);
  if (ending == ".paje") return paje_writer(text);
  if (ending == ".csv") return csv_writer(text);
  throw Refusal(name + ": the name of a trace ends in .json (Perfetto), .paje or .csv");
}

}  // namespace

Trace::Trace(const std::string& name, const TraceFilter& filter)
    : text_(std::make_unique<TraceText>(OutputFile(name))), writer_(writer_for(name, *text_)) {
  if (filter.kinds || filter.tasks) filtered_ = std::make_unique<Filtered>(*writer_, filter);
}

Trace::~Trace() = default;

Listener& Trace::listener() { return filtered_ ? *filtered_ : *writer_; }

void Trace::finish() {
  writer_->finish();
  text_->commit();
}

}  // namespace hopsim
