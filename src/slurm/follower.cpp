#include "slurm/follower.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "machine/real_memory.hpp"
#include "platform/text.hpp"
#include "study/say.hpp"

namespace hopsim::slurm {
namespace {

// NFS may show a folder as it was a minute ago.
constexpr Seconds longest_file_delay{75};

// The longer a job has taken, the less often we look: the controller and the file server are shared by all.
Seconds between_questions(Seconds age) { return std::clamp(age / 5, Seconds(0.5), Seconds(30)); }
Seconds between_readings(Seconds age) { return std::clamp(age / 50, Seconds(0.1), Seconds(3)); }

bool any_lacked_memory(std::span<const SavedRow> rows) {
  return std::ranges::any_of(rows,
                             [](const SavedRow& row) { return says_out_of_memory(row.measurement.reason); });
}

void pause_or_stop(Seconds time) {
  if (!Interruption::has_come()) Interruption::pause(time);
  if (Interruption::has_come()) throw Refusal("interrupted");
}

std::string end_of(const std::filesystem::path& log) {
  constexpr std::size_t most = 1000;
  std::ifstream file(log);
  std::string text(std::istreambuf_iterator<char>{file}, {});
  text.erase(text.find_last_not_of('\n') + 1);
  return text.substr(text.size() - std::min(text.size(), most));
}

}  // namespace

Follower::Follower(ArrayFolder folder, std::string job, SweepRunner& runner, Journal& journal)
    : folder_(std::move(folder)),
      job_(std::move(job)),
      runner_(runner),
      journal_(journal),
      progress_(runner.plan().points.size()) {
  if (job_.empty())
    for (const SavedRow& row : journal.rows()) settled_.insert(row.settings);
}

void Follower::tell(const std::string& text) {
  progress_.wipe();
  say(text);
  since_told_ = {};
}

void Follower::look_at_queue() {
  const bool had_answered = listing_.failure.empty();
  listing_.update(list_array(folder_.mark()));
  if (!listing_.job.empty()) job_ = listing_.job;
  if (had_answered && !listing_.failure.empty() && !Interruption::has_come())
    tell("no answer from squeue, which will be asked again: " + listing_.failure);
}

const Listing& Follower::ask() {
  for (look_at_queue(); !listing_.failure.empty(); look_at_queue())
    pause_or_stop(between_questions(since_start_.elapsed()));
  return listing_;
}

void Follower::collect() {
  runner_.ingredients().confirm();
  for (const SavedRow& row : journal_.read_more()) {
    if (!runner_.is_missing(row.settings)) continue;
    runner_.ingredients().confirm(row);
    unused_.push_back(row);
    if (row.standing == Standing::lost) settled_.insert(row.settings);
  }
  runner_.take(unused_, Standing::once);
  std::erase_if(unused_, [&](const SavedRow& row) { return !runner_.is_missing(row.settings); });
}

// A log gets a line now and then in place of the bar.
void Follower::show_progress() {
  const std::string state = listing_.failure.empty() ? listing_.summary() : "no answer from squeue";
  progress_.show(runner_.done(), runner_.unfinished(), ", " + state);
  if (!progress_.is_visible() && since_told_.elapsed() > std::max(Seconds(10), since_start_.elapsed() / 4))
    tell(fmt::format("{}/{} points; {}: {}", runner_.done(), runner_.plan().points.size(), name(), state));
}

// A task completes only if it has saved a row for each of its points.
bool Follower::owes_rows() const {
  const auto is_owed = [&](const auto& point) {
    return runner_.is_missing(point.second) && !settled_.contains(point.second);
  };
  return !runner_.is_complete() && std::ranges::any_of(listing_.tasks, [&](const Task& task) {
    return task.state == "COMPLETED" && std::ranges::any_of(folder_.order_of(task.index).points, is_owed);
  });
}

void Follower::await_late_rows() {
  if (owes_rows()) tell(name() + " has ended; waiting for its last rows to come through the file system");
  for (const Stopwatch waiting; owes_rows() && waiting.elapsed() < longest_file_delay; collect())
    pause_or_stop(between_questions(waiting.elapsed() / 2));
}

void Follower::follow() {
  look_at_queue();
  Stopwatch since_asked;
  for (collect(); !runner_.is_complete() && !listing_.has_ended(); collect()) {
    show_progress();
    pause_or_stop(between_readings(since_start_.elapsed()));
    if (since_asked.elapsed() < between_questions(since_start_.elapsed())) continue;
    look_at_queue();
    since_asked = {};
  }
  await_late_rows();
  progress_.wipe();
}

bool Follower::cancel_rest() {
  if (job_.empty()) look_at_queue();
  if (listing_.has_ended() && (!listing_.tasks.empty() || job_.empty())) return true;
  const std::optional<std::string> failure = job_.empty() ? listing_.failure : cancel(job_);
  tell(failure ? fmt::format("{} may still be running, so cancel it with scancel or repeat this command: {}",
                             name(), *failure)
               : "cancelled " + name());
  return !failure;
}

bool Follower::finish() {
  for (Seconds pause(0.1); !listing_.has_ended() && pause < Seconds(5) && !Interruption::has_come();
       pause *= 2) {
    Interruption::pause(pause);
    look_at_queue();
  }
  return listing_.has_ended() || cancel_rest();
}

// Where Slurm did the killing or set the limit, a local sweep would have a better row.
void Follower::accept_losses() {
  if (any_lacked_memory(unused_)) return;
  if (std::ranges::all_of(listing_.tasks, [](const Task& task) { return task.state == "COMPLETED"; }))
    runner_.take(unused_, Standing::lost);
}

std::string Follower::evidence() const {
  for (const SavedRow& row : unused_)
    if (const auto file = runner_.ingredients().changed_file(row))
      return fmt::format("{} is not the same here as it was on the node", *file);
  if (listing_.has("TIMEOUT")) return "ask for more time, as with --sbatch=--time=MINUTES";
  if (listing_.has("OUT_OF_MEMORY") || any_lacked_memory(unused_))
    return "ask for more memory, as with --sbatch=--mem=SIZE";
  for (const Task& task : listing_.tasks) {
    if (task.state != "FAILED") continue;
    const std::filesystem::path log = folder_.log_of(task.index);
    if (!change_time(log))
      return fmt::format("task {} could not write {}; the nodes must share that folder", task.index,
                         log.string());
    if (const std::string end = end_of(log); !end.empty())
      return fmt::format("the log of task {} ends:\n{}", task.index, end);
  }
  return "";
}

}  // namespace hopsim::slurm
