#include "program/threads.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>

#include "hopsim/refusal.hpp"
#include "platform/text.hpp"

namespace hopsim {
namespace {

bool keeps_to_one_thread = false;

std::size_t parse_threads(std::string_view text) {
  constexpr std::size_t most = 1024;
  std::size_t count = 0;
  const char* end = std::from_chars(text.begin(), text.end(), count).ptr;
  if (end == text.end() && count >= 1 && count <= most) return count;
  throw Refusal(fmt::format("HOPSIM_THREADS: {} is not a whole number from 1 to {}", in_quotes(text), most));
}

bool is_traced() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;)
    if (word == "TracerPid:") return status >> word && word != "0";
  return false;
}

}  // namespace

std::size_t usable_cores() {
  cpu_set_t cores;
  std::size_t count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                                      : std::thread::hardware_concurrency();
  for (const char* name : {"SLURM_CPUS_ON_NODE", "SLURM_CPUS_PER_TASK"})  // not every cluster binds its jobs
    if (const char* text = std::getenv(name))
      if (const std::size_t given = std::strtoul(text, nullptr, 10); given > 0)
        count = std::min(count, given);
  return count;
}

std::size_t wanted_threads() {
  if (keeps_to_one_thread) return 1;
  const char* given = std::getenv("HOPSIM_THREADS");
  const std::string_view text = trimmed(given != nullptr ? given : "");
  return text.empty() ? usable_cores() : parse_threads(text);
}

void keep_to_one_thread() { keeps_to_one_thread = true; }

bool is_being_examined() {
#ifdef __SANITIZE_ADDRESS__
  return true;
#endif
  const char* preloaded = std::getenv("LD_PRELOAD");
  return is_traced() ||
         (preloaded != nullptr && std::string_view(preloaded).find("vgpreload") != std::string::npos);
}

}  // namespace hopsim
