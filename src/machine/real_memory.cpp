#include "machine/real_memory.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <exception>
#include <limits>
#include <new>
#include <vector>

namespace hopsim {
namespace {

constexpr std::string_view no_memory = "out of memory";
constexpr std::size_t any_amount = std::numeric_limits<std::size_t>::max();

// Those at the start of one of the kernel's files, and `missing` for the rest. It allocates nothing.
template <std::size_t count>
std::array<std::size_t, count> numbers_in(const char* path, std::size_t missing) {
  std::array<char, 128> text{};
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  const char *next = text.data(), *end = next + std::max<ssize_t>(read(file, text.data(), text.size()), 0);
  close(file);
  std::array<std::size_t, count> numbers{};
  numbers.fill(missing);
  for (std::size_t& number : numbers) next = std::min(std::from_chars(next, end, number).ptr + 1, end);
  return numbers;
}

std::size_t allowed(int resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

struct MemoryLimit {
  std::size_t bytes;
  std::string_view source;
};

const std::array<MemoryLimit, 5>& memory_limits() {
  static const std::array<MemoryLimit, 5> limits{
      {{static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * getpagesize()), "in this computer"},
       {numbers_in<1>("/sys/fs/cgroup/memory.max", any_amount)[0], "in this container"},
       {allowed(RLIMIT_RSS), "under `ulimit -m`"},
       {allowed(RLIMIT_DATA), "under `ulimit -d`, which counts whole stacks"},
       {allowed(RLIMIT_AS), "under `ulimit -v`, which counts whole stacks"}}};
  return limits;
}

}  // namespace

std::size_t usable_memory() {
  static const std::size_t usable = std::ranges::min(memory_limits(), {}, &MemoryLimit::bytes).bytes;
  return usable;
}

std::string describe_memory() {
  std::vector<std::string> parts;
  for (const auto& [bytes, source] : memory_limits())
    if (bytes == usable_memory() || (bytes != any_amount && source.starts_with("under")))
      parts.push_back(fmt::format("{} MiB {}", bytes >> 20, source));
  return fmt::format("there are {}", fmt::join(parts, ", and "));
}

std::size_t filled_memory() {
  const auto [mapped, resident, of_files] = numbers_in<3>("/proc/self/statm", 0);
  return (resident - of_files) * getpagesize();
}

std::string out_of_memory() { return fmt::format("{}: {}", no_memory, describe_memory()); }

bool says_out_of_memory(std::string_view text) { return text.starts_with(no_memory); }

bool allocation_has_failed() try {
  if (std::current_exception()) throw;
  return false;
} catch (const std::bad_alloc&) {
  return true;
} catch (...) {
  return false;
}

}  // namespace hopsim
