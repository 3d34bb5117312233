#include "platform/hostfile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <sstream>

#include "platform/machine_list.hpp"
#include "platform/quantity.hpp"
#include "platform/text.hpp"

namespace hopsim {
namespace {

struct HostLine {
  std::string place, name;
  bool added_later = false;
  HostOptions options;
  std::optional<HostId> host;

  [[noreturn]] void refuse(std::string_view cause) const {
    throw Refusal(fmt::format("{}: {}", place, cause));
  }
};

// Only a word that begins with '#' begins a comment, since a path may have one.
Names words_of_host_line(std::string_view line) {
  Names words = split(line, " \t");
  words.erase(std::ranges::find(words, '#', [](std::string_view word) { return word.front(); }), words.end());
  return words;
}

// '&' adds the host later, and PVM's '$' lets it share its address with another.
void add_host_line(Names words, HostLine line, std::vector<HostLine>& lines) {
  line.added_later = words.front().starts_with('&');
  words.front().remove_prefix(std::min(words.front().find_first_not_of("&$"), words.front().size()));
  if (words.front().empty()) words.erase(words.begin());
  if (words.empty() || words.front().find('=') != std::string_view::npos)
    throw Refusal("a line begins with the name of a host, or with '*' and a blank");
  line.name = words.front();
  check_machine_name(line.name);
  if (std::ranges::count(line.name, ':') == 1)
    throw Refusal(in_quotes(line.name) +
                  " has a count of slots, as in the machine files of `hopsim mpiexec`");
  line.options = read_host_options(std::span(words).subspan(1), line.options);
  lines.push_back(std::move(line));
}

std::vector<HostLine> read_host_lines(Hostfile& file) {
  std::istringstream text(plain_text(read_file(file.path), file.path));
  std::vector<HostLine> lines;
  std::string line;
  for (int number = 1; std::getline(text, line); ++number) {
    const HostLine here{.place = fmt::format("{}:{}", file.path, number), .options = file.defaults};
    const Names words = words_of_host_line(line);
    try {
      if (!words.empty() && words.front() == "*")
        file.defaults = read_host_options(std::span(words).subspan(1), {});
      else if (!words.empty())
        add_host_line(words, here, lines);
    } catch (const Refusal& refusal) {
      here.refuse(refusal.what());
    }
  }
  return lines;
}

// Where the platform has names of its own and the file uses them, any other is a slip.
void pick_hosts(std::vector<HostLine>& lines, const Platform& platform) {
  std::map<std::string, const HostLine*> seen;
  for (HostLine& line : lines) {
    if (const auto [first, is_new] = seen.emplace(lower_case(line.name), &line); !is_new)
      line.refuse(fmt::format("repeated name {}, first at {}", in_quotes(line.name), first->second->place));
    line.host = platform.find_host(line.name);
  }
  if (platform.listed_hosts.empty() || std::ranges::none_of(lines, [](auto& line) { return !!line.host; }))
    return;
  for (const HostLine& line : lines)
    if (!line.host && !same_name(line.name, "localhost"))
      line.refuse(fmt::format(
          "the platform has no host {}, though it has others of this file; its hosts are {} to {}",
          in_quotes(line.name), platform.host_name(0), platform.host_name(platform.hosts() - 1)));
}

void list_all_hosts(Platform& platform) {
  std::vector<Host> hosts;
  for (HostId id = 0; id < platform.hosts(); ++id) {
    hosts.emplace_back(platform.host(id)).name = platform.host_name(id);
    platform.listed_ids.emplace(lower_case(hosts.back().name), id);
  }
  platform.listed_hosts = std::move(hosts);
}

// Names that are not the platform's go to the hosts that are left, in order.
void name_hosts(std::vector<HostLine>& lines, Platform& platform) {
  std::vector<bool> taken(platform.hosts());
  for (const HostLine& line : lines)
    if (line.host) taken[*line.host] = true;
  HostId next = 0;
  for (HostLine& line : lines) {
    if (line.host) continue;
    while (taken[next]) ++next;
    std::string& name = platform.listed_hosts[next].name;
    platform.listed_ids.erase(lower_case(std::exchange(name, line.name)));
    platform.listed_ids.emplace(lower_case(name), next);
    line.host = next++;
  }
}

}  // namespace

HostOptions read_host_options(std::span<const std::string_view> words, HostOptions options) {
  const Names keys{"sp", "ep", "wd", "lo", "so", "dx", "bx", "ip", "id"};
  for (const std::string_view word : words) {
    const std::size_t equals = word.find('=');
    const std::string key = lower_case(word.substr(0, equals));
    if (equals == std::string_view::npos && std::ranges::find(keys, key) != keys.end())
      throw Refusal(fmt::format("write {}=VALUE, with no blanks", key));
    if (equals == std::string_view::npos || std::ranges::find(keys, key) == keys.end())
      throw Refusal(fmt::format("{} is no option such as sp=2000; {}", in_quotes(word), suggest(key, keys)));
    const std::string value(word.substr(equals + 1));
    if (value.size() > 4096) throw Refusal(key + "= is longer than the limit of 4,096 bytes");
    if (key == "sp") options.relative_speed = static_cast<int>(parse_count(value, 1, 1'000'000));
    if (key == "ep") options.search_path = value;
    if (key == "wd") options.directory = value;
    if (key == "lo") options.login = value;
    if (key == "so") options.start_options = value;
    if (key == "dx") options.daemon_program = value;
  }
  return options;
}

void apply_hostfile(const std::string& path, Platform& platform) {
  Hostfile& file = platform.pvm.hostfile = {.path = path};
  std::vector<HostLine> lines = read_host_lines(file);
  if (lines.size() > platform.hosts())
    throw Refusal(fmt::format("{}: {} hosts are listed, and the platform has {}; --hosts resizes it", path,
                              lines.size(), platform.hosts()));
  // PVM runs on the machine where it was started, even if the file does not list that one.
  const bool lists_master = !std::ranges::all_of(lines, &HostLine::added_later);
  if (!lists_master && lines.size() == platform.hosts())
    throw Refusal(path + ": every host has '&', so none is left to start on");
  pick_hosts(lines, platform);
  if (!lists_master) {
    HostLine master{.options = file.defaults, .host = 0};
    std::set<std::optional<HostId>> listed;
    for (const HostLine& line : lines) listed.insert(line.host);
    while (listed.contains(master.host)) ++*master.host;
    lines.push_back(master);
  }
  list_all_hosts(platform);
  name_hosts(lines, platform);
  for (const HostLine& line : lines) {
    file.options.emplace(line.host.value(), line.options);
    if (!line.added_later) file.started.push_back(line.host.value());
  }
  for (HostId host = 0; host < platform.hosts(); ++host)
    platform.listed_hosts[host].speed *= file.options_of(host).relative_speed / 1000.0;
}

}  // namespace hopsim
