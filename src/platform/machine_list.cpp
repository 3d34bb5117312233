#include "platform/machine_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "platform/mapping.hpp"
#include "platform/quantity.hpp"
#include "platform/text.hpp"

namespace hopsim {
namespace {

// Other words, such as max_slots=8 or user=me, say nothing about where ranks go.
void add_machine(std::string_view entry, std::vector<std::string>& machines) {
  const Names words = split(entry, " \t:=");
  if (words.empty()) return;
  const auto key = std::ranges::find_if(words.begin() + 1, words.end(),
                                        [](auto word) { return same_name(word, "slots"); });
  std::string_view count = "1";
  if (key != words.end())
    count = key + 1 == words.end() ? "" : key[1];
  else if (words.size() > 1 && !same_name(words[1], "max_slots") && !same_name(words[1], "user"))
    count = words[1];
  const std::uint64_t slots = parse_count(count, 1, most_listed_machines);
  if (machines.size() + slots > most_listed_machines)
    throw Refusal("more than the limit of " + count_of(most_listed_machines, "slot"));
  check_machine_name(words.front());
  machines.insert(machines.end(), slots, std::string(words.front()));
}

}  // namespace

void check_machine_name(std::string_view name) {
  if (name.size() > 255 || !is_printable(name))
    throw Refusal(in_quotes(name) + " is not up to 255 bytes of printable UTF-8");
}

std::vector<std::string> parse_machines(const std::string& text, const std::string& place) {
  std::istringstream lines(plain_text(text, place));
  std::vector<std::string> machines;
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    line.erase(std::min(line.find('#'), line.size()));
    try {
      for (const std::string_view entry : split(line, ",")) add_machine(entry, machines);
    } catch (const Refusal& refusal) {
      throw Refusal(fmt::format("{}:{}: {}", place, number, refusal.what()));
    }
  }
  if (machines.empty()) throw Refusal(place + ": no host is named");
  return machines;
}

std::vector<std::string> read_machine_file(const std::string& file) {
  return parse_machines(read_file(file), file);
}

std::vector<HostId> hosts_for(const std::vector<std::string>& machines, const Platform& platform) {
  const bool is_ours =
      std::ranges::any_of(machines, [&](const auto& name) { return platform.find_host(name).has_value(); });
  std::map<std::string, HostId> strangers;
  std::vector<HostId> hosts;
  hosts.reserve(machines.size());
  for (const std::string& name : machines)
    hosts.push_back(is_ours ? parse_host(name, platform)
                            : strangers.try_emplace(lower_case(name), strangers.size()).first->second);
  if (strangers.size() > platform.hosts())
    throw Refusal(fmt::format("{} machines are listed, and the platform has {} hosts; --hosts resizes it",
                              strangers.size(), platform.hosts()));
  return hosts;
}

}  // namespace hopsim
