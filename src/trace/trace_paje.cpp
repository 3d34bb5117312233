// The Paje format, as PajeNG and ViTE read it. Events are in the order of time.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "output/json.hpp"
#include "output/table.hpp"
#include "platform/text.hpp"
#include "trace/trace_writer.hpp"

namespace hopsim {
namespace {

// A line of the trace starts with its event's place in this table.
constexpr std::array<std::pair<const char*, const char*>, 11> event_definitions{{
    {"DefineContainerType", "Alias Type Name"},
    {"DefineStateType", "Alias Type Name"},
    {"DefineEventType", "Alias Type Name"},
    {"DefineLinkType", "Alias Type StartContainerType EndContainerType Name"},
    {"DefineEntityValue", "Alias Type Name Color"},
    {"CreateContainer", "Time Alias Type Container Name"},
    {"SetState", "Time Type Container Value"},
    {"ResetState", "Time Type Container"},
    {"StartLink", "Time Type Container Value StartContainer Key Size"},
    {"EndLink", "Time Type Container Value EndContainer Key"},
    {"NewEvent", "Time Type Container Value"},
}};

constexpr std::string_view type_definitions = R"(0 H 0 Host
0 T H Task
1 S T State
1 P T Phase
2 O T Output
3 M 0 T T Message
3 C 0 H H Control
)";

// By Activity.
constexpr std::array colours{"0.2 0.6 0.3", "0.7 0.8 0.5", "0.2 0.4 0.8",
                             "0.9 0.4 0.3", "0.6 0.4 0.7", "0.7 0.7 0.7"};

std::string_view type_of_field(std::string_view name) {
  return name == "Time" ? "date" : name == "Color" ? "color" : "string";
}

// Paje has no escapes, and its readers take neither an empty text nor a very long line.
std::string paje_string(std::string_view text) {
  constexpr std::size_t longest = 1000;
  std::string safe = Json::parse(json_string(text.empty() ? " " : text.substr(0, longest)));  // as UTF-8
  std::ranges::replace(safe, '"', '\'');
  std::ranges::replace_if(
      safe, [](unsigned char byte) { return byte < ' '; }, ' ');
  return '"' + safe + '"';
}

class PajeWriter : public TraceWriter {
 public:
  using TraceWriter::TraceWriter;

 private:
  void write_header() override {
    for (int number = 0; const auto& [name, fields] : event_definitions) {
      text_.add("%EventDef Paje", name, ' ', number++, '\n');
      for (const std::string_view field : split(fields, " "))
        text_.add("% ", field, ' ', type_of_field(field), '\n');
      text_.add("%EndEventDef\n");
    }
    text_.add(type_definitions);
  }

  void began(TaskId task, Instant at, Activity activity, SiteId site) override {
    text_.add("6 ", decimal_seconds(at), " S ", task_alias(task, at), ' ', state_alias(activity, site), '\n');
  }

  void ended(TaskId task, Instant at) override {
    text_.add("7 ", decimal_seconds(at), " S ", task_alias(task, at), '\n');
    began_phase(task, at, "");
  }

  void began_phase(TaskId task, Instant at, std::string_view name) override {
    if (name.empty()) return text_.add("7 ", decimal_seconds(at), " P ", task_alias(task, at), '\n');
    text_.add("6 ", decimal_seconds(at), " P ", task_alias(task, at), ' ', paje_string(name), '\n');
  }

  void printed(TaskId task, Instant at, bool /*is_error*/, std::string_view line) override {
    text_.add("10 ", decimal_seconds(at), " O ", task_alias(task, at), ' ', paje_string(line), '\n');
  }

  void left(MessageNumber number, const MessageRecord& message) override {
    const Instant at = message.sent;
    text_.add("8 ", decimal_seconds(at), ' ', message.control ? 'C' : 'M', " 0 ", message.tag, ' ',
              message.control ? host_alias(message.from, at) : task_alias(message.sender, at), ' ', number,
              ' ', message.bytes, '\n');
  }

  void arrived(MessageNumber number, const MessageRecord& message) override {
    end_link(number, message, message.arrived);
  }

  // Readers refuse a link without an end.
  void done(MessageNumber number, const MessageRecord& message) override {
    if (message.arrived == MessageRecord::never) end_link(number, message, now());
  }

  void end_link(MessageNumber number, const MessageRecord& message, Instant at) {
    text_.add("9 ", decimal_seconds(at), ' ', message.control ? 'C' : 'M', " 0 ", message.tag, ' ',
              message.control ? host_alias(message.to, at) : task_alias(message.receiver, at), ' ', number,
              '\n');
  }

  // These three define what they name when it is first used.

  const std::string& host_alias(HostId host, Instant at) {
    return hosts_.get(host, [&] {
      text_.add("5 ", decimal_seconds(at), " h", host, " H 0 ", paje_string(host_name(host)), '\n');
      return fmt::format("h{}", host);
    });
  }

  const std::string& task_alias(TaskId task, Instant at) {
    return tasks_.get(task, [&] {
      text_.add("5 ", decimal_seconds(at), " t", task, " T ", host_alias(host_of(task), at), ' ',
                paje_string(task_name(task)), '\n');
      return fmt::format("t{}", task);
    });
  }

  const std::string& state_alias(Activity activity, SiteId site) {
    const std::size_t number = state_number(activity, site);
    return states_.get(number, [&] {
      text_.add("4 ", number, " S ", paje_string(state_name(activity, site)), ' ',
                paje_string(colours.at(static_cast<std::size_t>(activity))), '\n');
      return std::to_string(number);
    });
  }

  TextCache hosts_, tasks_, states_;
};

}  // namespace

std::unique_ptr<TraceWriter> paje_writer(TraceText& text) { return std::make_unique<PajeWriter>(text); }

}  // namespace hopsim
