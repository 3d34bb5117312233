#include "html/html_detail.hpp"

#include <algorithm>
#include <boost/range/irange.hpp>
#include <map>

#include "platform/simgrid_module.hpp"

namespace hopsim::html {
namespace {

constexpr std::size_t most_spans = 200'000, most_messages = 50'000, most_phase_bytes = 600'000;
constexpr std::size_t most_stops = 6;

template <class Item>
std::span<const Item> begun_before(Instant until, const std::vector<Item>& items) {
  return {items.begin(), std::ranges::lower_bound(items, until, {}, &Item::start)};
}

double seconds_or_infinity(Instant at) {
  return at == MessageRecord::never ? std::numeric_limits<double>::infinity() : at.seconds();
}

// Each route once, and each name on them once.
class Routes {
 public:
  explicit Routes(const Platform& platform)
      : platform_(platform),
        simgrid_(platform.simgrid ? simgrid_module().open(*platform.simgrid) : nullptr) {}

  std::size_t index_of(HostId from, HostId to) {
    const auto [known, is_new] = indices_.try_emplace({from, to}, routes.size());
    if (is_new) routes.push_back(from == to ? Json{0} : simgrid_ ? links_on(from, to) : nodes_on(from, to));
    return known->second;
  }

  Json routes = Json::array(), stops = Json::array();

 private:
  Json nodes_on(HostId from, HostId to) {
    const std::vector<ChannelId> channels = route(*platform_.topology, from, to);
    Json json{channels.size()};
    for (const ChannelId channel : at_most(std::min(channels.size() - 1, most_stops), channels))
      json.push_back(stop(platform_.host_name(platform_.topology->ends(channel).value_or(ChannelEnds{}).to)));
    return json;
  }

  Json links_on(HostId from, HostId to) {
    SimGridRoute way;
    simgrid_->find_route(from, to, 0, way);
    Json json{way.links.size()};
    for (const SimGridRoute::Link& link : at_most(most_stops, way.links))
      json.push_back(stop(platform_.channel_name(link.id)));
    return json;
  }

  std::size_t stop(const std::string& name) {
    const auto [known, is_new] = stop_indices_.try_emplace(name, stops.size());
    if (is_new) stops.push_back(name);
    return known->second;
  }

  const Platform& platform_;
  std::unique_ptr<FlowEngine> simgrid_;
  std::map<std::pair<HostId, HostId>, std::size_t> indices_;
  std::map<std::string, std::size_t> stop_indices_;
};

}  // namespace

Detail::Detail(const Result& result, const Recording& recording)
    : result_(result),
      recording_(recording),
      tasks_(at_most(most_tasks, recording.tasks)),
      until_(recording.cut_at.value_or(MessageRecord::never)) {
  fit_spans();
  fit_messages();
}

void Detail::fit_spans() {
  const auto fits = [&](std::int64_t ps) {
    std::size_t spans = 0, phase_bytes = 0;
    for (const Recording::Timeline& task : tasks_) {
      spans += begun_before({{ps}}, task.spans).size();
      for (const Phase& phase : begun_before({{ps}}, task.phases)) phase_bytes += phase.name.size() + 30;
    }
    return spans <= most_spans && phase_bytes <= most_phase_bytes;
  };
  if (fits(until_.since_start.ps)) return;
  const auto instants = boost::irange(result_.time.ps + 1);
  until_ = {{*std::partition_point(instants.begin(), instants.end(), fits) - 1}};
}

void Detail::fit_messages() {
  for (const MessageRecord& message : recording_.messages) {
    if (message.sender >= most_tasks || message.receiver >= most_tasks) continue;
    if (messages_.size() == most_messages) until_ = std::min(until_, message.sent);
    if (message.sent >= until_) break;
    messages_.push_back(message);
  }
}

Json Detail::spans_json() const {
  std::vector<Span> spans;
  std::vector<std::size_t> firsts{0};
  for (const Recording::Timeline& task : tasks_) {
    std::ranges::copy(begun_before(until_, task.spans), std::back_inserter(spans));
    firsts.push_back(spans.size());
  }
  return {{"first", firsts},
          {"end", column<double>(spans, [](const Span& span) { return span.end.seconds(); })},
          {"site", column<std::uint32_t>(spans, &Span::site)},
          {"activity", column<std::uint8_t>(spans, &Span::activity)}};
}

Json Detail::messages_json() const {
  const auto instants = [&](Instant MessageRecord::*field) {
    return column<double>(messages_, [&](const auto& each) { return seconds_or_infinity(each.*field); });
  };
  const auto durations = [&](Duration MessageRecord::*field) {
    return column<float>(messages_, [&](const auto& each) { return (each.*field).seconds(); });
  };
  Routes routes(result_.platform);
  const auto route_of = [&](const MessageRecord& each) { return routes.index_of(each.from, each.to); };
  Json json{{"sent", instants(&MessageRecord::sent)},
            {"arrived", instants(&MessageRecord::arrived)},
            {"received", instants(&MessageRecord::received)},
            {"startup", durations(&MessageRecord::startup)},
            {"transfer", durations(&MessageRecord::transfer)},
            {"contention", durations(&MessageRecord::contention)},
            {"bytes", column<double>(messages_, &MessageRecord::bytes)},
            {"sender", column<std::uint16_t>(messages_, &MessageRecord::sender)},
            {"receiver", column<std::uint16_t>(messages_, &MessageRecord::receiver)},
            {"tag", column<std::int32_t>(messages_, &MessageRecord::tag)},
            {"site", column<std::uint32_t>(messages_, &MessageRecord::site)},
            {"receiveSite", column<std::uint32_t>(messages_, &MessageRecord::receive_site)},
            {"control", column<std::uint8_t>(messages_, &MessageRecord::control)},
            {"route", column<std::uint32_t>(messages_, route_of)}};
  json["routes"] = std::move(routes.routes);
  json["stops"] = std::move(routes.stops);
  return json;
}

Json Detail::phases_json() const {
  Json tasks = Json::array();
  for (const Recording::Timeline& task : tasks_) {
    Json& phases = tasks.emplace_back(Json::array());
    for (const Phase& phase : begun_before(until_, task.phases))
      phases.push_back({phase.start.seconds(), phase.name});
  }
  return tasks;
}

Json Detail::json() const {
  return {{"until", std::min(until_.since_start, result_.time).seconds()},
          {"spans", spans_json()},
          {"messages", messages_json()},
          {"phases", phases_json()}};
}

}  // namespace hopsim::html
