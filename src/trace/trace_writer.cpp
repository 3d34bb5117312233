#include "trace/trace_writer.hpp"

#include <fmt/core.h>

#include <array>

#include "diagnosis/wording.hpp"
#include "machine/machine.hpp"

namespace hopsim {

void TraceWriter::run_began(const Machine& machine, const std::vector<Site>& sites) {
  machine_ = &machine;
  sites_ = &sites;
  write_header();
}

Instant TraceWriter::now() const { return machine_->now(); }

HostId TraceWriter::hosts() const { return machine_->platform().hosts(); }

HostId TraceWriter::host_of(TaskId task) const { return machine_->tasks()[task].host(); }

std::string TraceWriter::host_name(HostId host) const { return machine_->platform().host_name(host); }

std::string TraceWriter::task_name(TaskId task) const {
  return fmt::format("task {} ({})", task, machine_->tasks()[task].name());
}

std::string TraceWriter::state_name(Activity activity, SiteId id) const {
  constexpr std::array names{"computing", "ready", "sending", "waiting", "control", "sleeping"};
  const char* name = names.at(static_cast<std::size_t>(activity));
  if (id == 0) return name;
  const auto& [call, place] = site(id);
  return fmt::format("{} {} {}{}", name, activity <= Activity::ready ? "before" : "in", call,
                     at_line({std::filesystem::path(place.file).filename(), place.line}));
}

}  // namespace hopsim
