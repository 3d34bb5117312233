#include "html/html.hpp"

#include <algorithm>
#include <fstream>
#include <map>

#include "compiler/installation.hpp"
#include "diagnosis/source_lines.hpp"
#include "html/html_detail.hpp"
#include "html/html_totals.hpp"
#include "platform/text.hpp"
#include "report/process_tables.hpp"
#include "report/summary.hpp"

namespace hopsim::html {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_segments = 40'000, most_output_bytes = 500'000, most_stuck = 12, widest_code = 160;

// Quotes the program. The sources of the bundled models are in the installation.
class Sources {
 public:
  Json json(const std::string& call, const SourceLine& place) {
    return {{"call", call}, {"place", to_string(place)}, {"function", place.function}, {"code", code(place)}};
  }

 private:
  std::string_view code(const SourceLine& place) {
    const auto [file, is_new] = files_.try_emplace(place.file);
    if (is_new) file->second = lines_of(place.file);
    if (place.line < 1 || place.line > std::ssize(file->second)) return "";
    return trimmed(file->second[place.line - 1]).substr(0, widest_code);
  }

  static std::vector<std::string> lines_of(fs::path file) {
    std::error_code missing;
    if (!fs::exists(file, missing)) file = installation_prefix() / "share/hopsim" / file;
    if (!fs::is_regular_file(file, missing)) return {};
    std::ifstream stream(file);
    std::vector<std::string> lines;
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
  }

  std::map<std::string, std::vector<std::string>> files_;
};

Json tasks_json(const Result& result) {
  const auto listed = at_most(most_tasks, result.tasks);
  const auto totals = [](const TaskResult& task) {
    const TimeSplit<Duration>& time = task.time;
    return std::array{time.computing, time.ready, time.sending(), time.waiting, time.control, time.sleeping};
  };
  std::vector<Duration> times;
  for (const TaskResult& task : listed) std::ranges::copy(totals(task), std::back_inserter(times));
  return {{"count", result.tasks.size()},
          {"addressKind", result.address_kind},
          {"program", list_of(listed, [](const TaskResult& task) { return task.name; })},
          {"host", column<std::uint32_t>(listed, &TaskResult::host)},
          {"address", column<std::int32_t>(listed, &TaskResult::address)},
          {"start", column<double>(listed, [](const TaskResult& task) { return task.start.seconds(); })},
          {"totals", column<float>(times, &Duration::seconds)}};
}

Json csp_json(const Result& result) {
  constexpr std::size_t most_listed = 2048;
  const auto process = [&](const ProcessTimes& times) {
    const TaskResult& task = result.tasks[times.task];
    return Json{{"name", task.name},
                {"host", result.platform.host_name(task.host)},
                {"times", list_of(times.in, [](Duration time) { return time.seconds(); })}};
  };
  const auto channel = [&](const ChannelTraffic* each) {
    return Json{{"name", each->name},
                {"from", result.tasks[each->from].name},
                {"to", result.tasks[each->to].name},
                {"external", each->external},
                {"messages", each->traffic.messages},
                {"bytes", each->traffic.bytes},
                {"busy", each->busy.seconds()}};
  };
  return {{"states", ProcessTimes::names},
          {"processes", list_of(at_most(most_listed, result.processes), process)},
          {"channels", list_of(busiest_traffic(result, most_listed), channel)},
          {"channelCount", result.channels.size()}};
}

Json output_json(const Recording& recording) {
  Json lines = Json::array();
  std::size_t bytes = 0;
  for (const OutputLine& line : recording.output) {
    bytes += line.text.size() + 30;
    if (bytes > most_output_bytes) break;
    lines.push_back({line.at.seconds(), line.task, line.is_error, line.text});
  }
  return {{"dropped", recording.output.size() - lines.size() + recording.output_lines_dropped},
          {"lines", lines}};
}

Json path_json(const CriticalPath& path) {
  using Segment = CriticalPath::Segment;
  const auto segments = std::span(path.segments).last(std::min(path.segments.size(), most_segments));
  const auto line_json = [](const CriticalPath::Line& line) {
    return Json{{"site", line.site},
                {"time", line.time.seconds()},
                {"parts", list_of(line.by_part, [](Duration time) { return time.seconds(); })}};
  };
  return {{"length", path.length.seconds()},
          {"lines", list_of(path.lines, line_json)},
          {"start", segments.empty() ? 0 : segments.front().start.seconds()},
          {"end", column<double>(segments, [](const Segment& each) { return each.end.seconds(); })},
          {"from", column<std::int32_t>(segments, &Segment::from)},
          {"to", column<std::int32_t>(segments, &Segment::to)},
          {"site", column<std::uint32_t>(segments, &Segment::site)},
          {"inFlight", column<std::uint8_t>(segments, &Segment::in_flight)}};
}

// The tasks of the cycle in its order, or if there is none, those that failed or are blocked.
std::vector<const TaskState*> stuck_tasks(const Result& result) {
  std::vector<const TaskState*> stuck;
  for (const TaskId task : at_most(most_stuck, result.cycle))
    if (const auto state = std::ranges::find(result.blocked, task, &TaskState::task);
        state != result.blocked.end())
      stuck.push_back(&*state);
  if (stuck.empty())
    for (const TaskState& state : at_most(most_stuck, result.failed.empty() ? result.blocked : result.failed))
      stuck.push_back(&state);
  return stuck;
}

Json trouble_json(const Result& result, Sources& sources) {
  const auto state_json = [&](const TaskState* state) {
    return Json{{"task", state->task},
                {"host", result.platform.host_name(result.tasks[state->task].host)},
                {"process", result.processes.empty() ? "" : result.tasks[state->task].name},
                {"activity", state->activity},
                {"site", sources.json(state->call, state->place)},
                {"waitsFor", list_of(at_most(most_stuck, state->waits_for), std::identity{})}};
  };
  const auto name = [&](ChannelId channel) { return result.platform.channel_name(channel); };
  return {{"diagnosis", diagnosis_text(result)},
          {"tasks", list_of(stuck_tasks(result), state_json)},
          {"taskCount", result.failed.empty() ? result.blocked.size() : result.failed.size()},
          {"cycleLength", result.cycle.size()},
          {"channels", list_of(at_most(most_stuck, result.locked_channels), name)},
          {"channelCount", result.locked_channels.size()}};
}

Json run_json(const Result& result, const Recording& recording) {
  Sources sources;
  const Detail detail(result, recording);
  const Duration recorded = recording.cut_at ? recording.cut_at->since_start : result.time;
  return {
      {"kind", "run"},
      {"outcome", to_string(result.outcome)},
      {"time", result.time.seconds()},
      {"messages", result.traffic.messages},
      {"bytes", result.traffic.bytes},
      {"text", summary(result)},
      {"machine", machine_json(result.platform)},
      {"tasks", tasks_json(result)},
      {"csp", result.processes.empty() ? Json() : csp_json(result)},
      {"sites", list_of(recording.sites, [&](const Site& at) { return sources.json(at.call, at.place); })},
      {"detail", detail.json()},
      {"overview", detail.is_everything() ? Json() : overview_json(recording, recorded)},
      {"matrix", matrix_json(recording)},
      {"channels", channels_json(result.platform, recording.occupancy)},
      {"output", output_json(recording)},
      {"path", path_json(recording.critical_path)},
      {"trouble", result.outcome == Outcome::finished ? Json() : trouble_json(result, sources)}};
}

}  // namespace
}  // namespace hopsim::html

std::string hopsim::to_html(const std::vector<std::string>& command, const Result& result,
                            const Recording& recording) {
  Json data = html::run_json(result, recording);
  data["title"] = html::title_of(command);
  return html::page_with(data);
}
