// docs/results.md describes this format.
#include "description/platform_json.hpp"
#include "hopsim/result.hpp"
#include "output/json.hpp"
#include "platform/names.hpp"
#include "report/process_tables.hpp"

namespace hopsim {
namespace {

constexpr int format_version = 1;
constexpr std::size_t most_tasks_listed = 10'000, most_channels_listed = 100'000;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json file_of(const SourceLine& place) { return place.file.empty() ? Json() : Json(place.file); }
Json line_of(const SourceLine& place) { return place.file.empty() ? Json() : Json(place.line); }

double in_seconds(double seconds) { return seconds; }
double in_seconds(Duration time) { return time.seconds(); }

template <class Time>
Json time_json(const TimeSplit<Time>& time) {
  return {{"computing_s", in_seconds(time.computing)},  {"sending_s", in_seconds(time.sending())},
          {"waiting_s", in_seconds(time.waiting)},      {"control_s", in_seconds(time.control)},
          {"ready_s", in_seconds(time.ready)},          {"sleeping_s", in_seconds(time.sleeping)},
          {"ts_s", in_seconds(time.startup)},           {"transfer_s", in_seconds(time.transfer)},
          {"contention_s", in_seconds(time.contention)}};
}

Json task_json(const Result& result, const TaskResult& task) {
  Json json{{"task", task.id},
            {"program", task.name},
            {"host", result.platform.host_name(task.host)},
            {result.address_kind, task.address},
            {"start_s", task.start.seconds()},
            {"end_s", task.end.seconds()},
            {"status", or_null(task.exit_status)},
            {"messages", task.sent.messages},
            {"bytes", task.sent.bytes},
            {"received", task.received}};
  json.update(time_json(task.time));
  return json;
}

Json process_json(const Result& result, const ProcessTimes& times) {
  const TaskResult& task = result.tasks[times.task];
  Json json{{"task", task.id}, {"name", task.name}, {"host", result.platform.host_name(task.host)}};
  for (std::size_t i = 0; i < times.in.size(); ++i)
    json["states_s"][ProcessTimes::names[i]] = times.in[i].seconds();
  return json;
}

Json channel_traffic_json(const ChannelTraffic* channel) {
  return {{"name", channel->name},
          {"from", channel->from},
          {"to", channel->to},
          {"external", channel->external},
          {"messages", channel->traffic.messages},
          {"bytes", channel->traffic.bytes},
          {"busy_s", channel->busy.seconds()}};
}

Json state_json(const Result& result, const TaskState& state) {
  return {{"task", state.task},
          {"host", result.platform.host_name(result.tasks[state.task].host)},
          {"call", state.call.empty() ? Json() : Json(state.call)},
          {"file", file_of(state.place)},
          {"line", line_of(state.place)},
          {"column", state.place.column > 0 ? Json(state.place.column) : Json()},
          {"tag", or_null(state.tag)},
          {"waits_for", state.waits_for},
          {"activity", state.activity}};
}

Json unmatched_json(const UnmatchedMessage& message) {
  return {{"from", or_null(message.from)},
          {"to", message.to},
          {"tag", message.tag},
          {"bytes", message.bytes},
          {"file", file_of(message.sent_at)},
          {"line", line_of(message.sent_at)}};
}

Json trouble_json(const Result& result) {
  const auto state = [&](const TaskState& each) { return state_json(result, each); };
  const auto channel = [&](ChannelId id) { return result.platform.channel_name(id); };
  return {{"blocked", list_of(result.blocked, state)},
          {"failed", list_of(result.failed, state)},
          {"cycle", result.cycle},
          {"locked_channels", list_of(result.locked_channels, channel)},
          {"left_behind", result.left_behind},
          {"unmatched_count", result.unmatched_count},
          {"unmatched", list_of(result.unmatched, unmatched_json)}};
}

Json load_json(const Result& result) {
  const auto host = [&](const HostLoad& load) {
    return Json{{"host", result.platform.host_name(load.host)},
                {"tasks", load.tasks},
                {"computing_s", load.computing_s}};
  };
  const auto link = [&](const ChannelLoad& load) {
    return Json{{"channel", result.platform.channel_name(load.channel)},
                {"messages", load.messages},
                {"held_s", load.held.seconds()},
                {"awaited_s", load.awaited.seconds()}};
  };
  const MessageTime& network = result.message_time;
  return {{"totals", time_json(result.task_time_s)},
          {"network",
           {{"ts_s", network.startup_s},
            {"transfer_s", network.transfer_s},
            {"contention_s", network.contention_s}}},
          {"busiest_hosts", list_of(result.busiest_hosts, host)},
          {"busiest_links", list_of(result.busiest_channels, link)}};
}

}  // namespace

std::string to_json(const Result& result) {
  const bool has_platform = result.platform.topology != nullptr;
  Json json{{"format", format_version},
            {"outcome", to_string(result.outcome)},
            {"reason", result.reason},
            {"time_s", result.time.seconds()},
            {"time_ps", result.time.ps},
            {"hosts", has_platform ? result.platform.hosts() : 0},
            {"tasks", result.tasks.size()},
            {"messages", result.traffic.messages},
            {"bytes", result.traffic.bytes},
            {"control_messages", result.control_traffic.messages},
            {"control_bytes", result.control_traffic.bytes},
            {"compute", name_of(result.compute, compute_mode_names)},
            {"uncounted", result.uncounted.empty() ? Json() : Json(result.uncounted)},
            {"records", result.records},
            {"openmp", result.openmp},
            {"platform", has_platform ? platform_json(result.platform) : Json()}};
  json.update(trouble_json(result));
  json.update(load_json(result));
  if (result.tasks.size() <= most_tasks_listed)
    json["per_task"] = list_of(result.tasks, [&](const TaskResult& task) { return task_json(result, task); });
  if (!result.processes.empty() && result.processes.size() <= most_tasks_listed)
    json["processes"] =
        list_of(result.processes, [&](const ProcessTimes& times) { return process_json(result, times); });
  if (!result.processes.empty())
    json["channels"] = list_of(busiest_traffic(result, most_channels_listed), channel_traffic_json);
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace hopsim
