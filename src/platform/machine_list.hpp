// mpiexec's lists of machines. A name comes once for each of its ranks.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hopsim/platform.hpp"

namespace hopsim {

inline constexpr std::uint64_t most_listed_machines = 1 << 22;

// Refuses what cannot be the name of a real computer.
void check_machine_name(std::string_view name);

// Each line, or piece between commas, is NAME, NAME:COUNT or NAME slots=COUNT. All of these throw Refusal.
std::vector<std::string> parse_machines(const std::string& text, const std::string& place);
std::vector<std::string> read_machine_file(const std::string& file);

// A list that was written for another machine takes the platform's hosts in order.
std::vector<HostId> hosts_for(const std::vector<std::string>& machines, const Platform& platform);

}  // namespace hopsim
