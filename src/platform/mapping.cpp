#include "platform/mapping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <sstream>

#include "kernel/random.hpp"
#include "platform/names.hpp"
#include "platform/text.hpp"
#include "platform/topologies.hpp"

namespace hopsim {
namespace {

// Not std::shuffle, whose result differs between standard libraries.
std::vector<HostId> shuffled_hosts(const Platform& platform, std::uint64_t seed) {
  std::vector<HostId> order = platform.pvm.hostfile.started;
  if (order.empty()) {
    order.resize(platform.hosts());
    std::iota(order.begin(), order.end(), 0);
  }
  Random random(seed);
  for (std::size_t left = order.size(); left > 1; --left)
    std::swap(order[left - 1], order[random.below(left)]);
  return order;
}

std::vector<HostId> read_host_file(const std::string& file, const Platform& platform) {
  if (std::error_code error; !std::filesystem::exists(file, error) && !error)
    throw Refusal(fmt::format("--map {}: no such file or mapping; {}", file,
                              suggest(file, {std::begin(map_names), std::end(map_names)})));
  std::istringstream lines(plain_text(read_file(file), file));
  std::vector<HostId> order;
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    line.erase(std::min(line.find('#'), line.size()));
    try {
      for (const std::string_view host : split(line, " \t,;\"")) order.push_back(parse_host(host, platform));
    } catch (const Refusal& refusal) {
      throw Refusal(fmt::format("{}:{}: {}", file, number, refusal.what()));
    }
  }
  if (order.empty()) throw Refusal(file + ":1: the file names no host");
  return order;
}

}  // namespace

std::optional<HostId> number_in(std::string_view name) {
  const std::string lower = lower_case(name);
  const char *start = lower.data() + (lower.starts_with("node") ? 4 : 0), *end = lower.data() + lower.size();
  HostId number = 0;
  const auto [rest, error] = std::from_chars(start, end, number);
  return error == std::errc{} && rest == end && number < most_hosts ? std::optional(number) : std::nullopt;
}

// A host whose name has a number goes by that number, and never by its place in the list.
HostId parse_host(std::string_view text, const Platform& platform) {
  if (const auto named = platform.find_host(text)) return *named;
  const auto has_number = [&](HostId host) { return number_in(platform.host_name(host)).has_value(); };
  if (const auto number = number_in(text); number && std::isdigit(text.front()) != 0) {
    if (const auto named = platform.find_host(fmt::format("node{}", *number))) return *named;
    if (*number < platform.hosts() && !has_number(*number)) return *number;
  }
  const HostId last = platform.hosts() - 1;
  throw Refusal(fmt::format("no host {}; the hosts are {} to {}, or by number {} to {}", in_quotes(text),
                            platform.host_name(0), platform.host_name(last),
                            number_in(platform.host_name(0)).value_or(0),
                            number_in(platform.host_name(last)).value_or(last)));
}

bool Mapping::names_a_file(std::string_view map) {
  return std::ranges::none_of(map_names, [&](std::string_view name) { return same_name(map, name); });
}

Mapping Mapping::read(const std::string& map, const Platform& platform, std::uint64_t seed) {
  Mapping mapping(platform.hosts());
  mapping.is_default_ = same_name(map, "default");
  if (mapping.is_default_) mapping.order_ = platform.pvm.hostfile.started;
  if (same_name(map, "grid")) mapping.grid_.emplace(*platform.topology);
  if (same_name(map, "random")) mapping.order_ = shuffled_hosts(platform, seed);
  if (names_a_file(map)) mapping.order_ = read_host_file(map, platform);
  return mapping;
}

HostId Mapping::host_of(std::uint64_t index, std::uint64_t count) const {
  if (grid_) return grid_->host_of(index, count);
  return order_.empty() ? index % hosts_ : order_[index % order_.size()];
}

}  // namespace hopsim
