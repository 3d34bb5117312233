#include "slurm/commands.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <map>
#include <set>

#include "compiler/subprocess.hpp"
#include "hopsim/refusal.hpp"
#include "platform/text.hpp"

namespace hopsim::slurm {
namespace {

// Without the variables by which users filter squeue and scancel, or make sbatch wait or go elsewhere.
Finished call(const Words& command) {
  Words line{"/usr/bin/env"};
  for (char** variable = environ; *variable != nullptr; ++variable)
    if (const std::string_view text = *variable;
        starts_with_one_of(text, {"SQUEUE_", "SCANCEL_", "SBATCH_WAIT=", "SBATCH_CLUSTERS="}))
      append(line, {"-u", std::string(text.substr(0, text.find('=')))});
  append(line, command);
  Finished done = run_command_captured(line);
  constexpr int not_found = 127;
  if (done.status == not_found) done.errors = command.front() + " is not on the PATH";
  done.errors.erase(done.errors.find_last_not_of(" \n") + 1);
  if (done.status != 0 && done.errors.empty())
    done.errors = fmt::format("{} ended with status {}", command.front(), done.status);
  return done;
}

std::optional<std::size_t> number_at(std::string_view text) {
  std::size_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc{}) return {};
  return number;
}

std::optional<std::size_t> setting_in(std::string_view configuration, std::string_view name) {
  const std::size_t at = configuration.find(name);
  if (at == configuration.npos) return {};
  const std::size_t value = configuration.find_first_not_of(" =", at + name.size());
  return number_at(configuration.substr(std::min(value, configuration.size())));
}

// The last line that is "JOB" or "JOB;CLUSTER". Sites wrap sbatch in scripts that print more.
std::string job_in(std::string_view output) {
  std::string job;
  for (const std::string_view line : split(output, "\n"))
    if (const auto number = line.substr(0, line.find(';'));
        number.find_first_not_of("0123456789") == line.npos)
      job = number;
  return job;
}

std::string_view objection_to(std::string_view word) {
  const std::string_view name = word.substr(0, word.starts_with("--") ? word.find('=') : 2);
  if (is_one_of(name, {"-a", "--array"})) return "hopsim makes the array; use --array-size";
  if (is_one_of(name, {"-M", "--cluster", "--clusters"}))
    return "set SLURM_CLUSTERS instead, which squeue and scancel follow too";
  if (is_one_of(name, {"-W", "--wait", "--wrap", "--test-only", "-Q", "--quiet"}) || word == "--" ||
      word == ":")
    return "hopsim submits a script of its own, and follows the job";
  return "";
}

}  // namespace

bool Task::is_active() const {
  return !is_one_of(state, {"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL",
                            "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"});
}

void Listing::update(Listing newer) {
  std::set<std::size_t> listed;
  for (const Task& task : newer.tasks) listed.insert(task.index);
  for (Task& task : tasks) {
    if (listed.contains(task.index)) continue;
    if (task.state == "PENDING" && failure.empty() && newer.failure.empty()) task.state = "CANCELLED";
    if (!task.is_active()) newer.tasks.push_back(std::move(task));
  }
  *this = std::move(newer);
}

bool Listing::has(std::string_view state) const { return std::ranges::count(tasks, state, &Task::state) > 0; }

bool Listing::has_ended() const { return failure.empty() && std::ranges::none_of(tasks, &Task::is_active); }

std::string Listing::summary() const {
  std::map<std::string, std::size_t> counts;
  for (const Task& task : tasks)
    ++counts[task.state == "PENDING" && task.reason != "None" ? fmt::format("PENDING ({})", task.reason)
                                                              : task.state];
  Words parts;
  for (const auto& [state, count] : counts) parts.push_back(fmt::format("{} {}", count, state));
  return parts.empty() ? "not in squeue" : fmt::to_string(fmt::join(parts, ", "));
}

Listing list_array(const std::string& mark) {
  // Paths may hold any ordinary separator, line ends too.
  const Finished done = call({"squeue", "--noheader", "--all", "--array", "--states=all",
                              fmt::format("--user={}", getuid()), "--format=\x1e%F\x1f%K\x1f%T\x1f%r\x1f%o"});
  if (done.status != 0) return {.failure = done.errors};
  Listing listing;
  for (const std::string_view record : split(done.output, "\x1e")) {
    const Names fields = split(record, "\x1f");
    if (fields.size() < 5 || fields[4].find(mark) == record.npos) continue;
    listing.job = fields[0];
    listing.tasks.push_back(
        {number_at(fields[1]).value_or(0), std::string(fields[2]), std::string(fields[3])});
  }
  return listing;
}

bool Submission::was_too_large() const {
  return words.find("Invalid job array specification") != words.npos ||
         words.find("job submit limit") != words.npos;
}

Submission submit_array(std::size_t tasks, const Words& defaults, const Words& options, const Words& script) {
  Words command{"sbatch", "--parsable", fmt::format("--array=0-{}", tasks - 1)};
  append(command, defaults);
  append(command, options);
  append(command, {"--parsable"});  // for a last option that lacks its value to take in place of the script
  append(command, script);
  const Finished done = call(command);
  const std::string job = done.status == 0 ? job_in(done.output) : "";
  return {job, job.empty() && done.errors.empty() ? "sbatch printed no job number" : done.errors};
}

std::optional<std::string> cancel(const std::string& job) {
  const Finished done = call({"scancel", "--quiet", job});
  return done.status == 0 ? std::nullopt : std::optional(done.errors);
}

std::optional<std::size_t> largest_array() {
  const std::string configuration = call({"scontrol", "show", "config"}).output;
  const auto size = setting_in(configuration, "MaxArraySize"),
             jobs = setting_in(configuration, "MaxJobCount");
  if (!size || !jobs) return {};
  // MaxJobCount is for all users together, and counts the tasks of our last try for some minutes more.
  return std::max<std::size_t>(std::min(*size, *jobs / 4), 1);
}

void add_sbatch_options(const std::string& text, Words& options) {
  const Words words = split_words(text, "'\"");
  if (options.empty() && !words.empty() && !words.front().starts_with('-'))
    throw Refusal(in_quotes(words.front()) + " is not an option; write --sbatch '--time=10 -p short', say");
  for (const std::string& word : words)
    if (const std::string_view objection = objection_to(word); !objection.empty())
      throw Refusal(fmt::format("{} cannot be passed on: {}", in_quotes(word), objection));
  append(options, words);
}

std::optional<std::size_t> cpus_per_task_in(const Words& options) {
  std::optional<std::size_t> cpus;
  for (std::size_t i = 0; i < options.size(); ++i)
    for (const std::string_view name : {"-c", "--cpus-per-task", "--cpus-per-task="})
      if (options[i].starts_with(name))
        cpus = number_at(options[i] == name && i + 1 < options.size() ? options[i + 1]
                                                                      : options[i].substr(name.size()));
  return cpus;
}

}  // namespace hopsim::slurm
