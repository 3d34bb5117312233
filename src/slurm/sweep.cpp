#include "slurm/sweep.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>

#include "platform/file_errors.hpp"
#include "platform/text.hpp"
#include "slurm/follower.hpp"
#include "study/say.hpp"

namespace hopsim::slurm {
namespace {

constexpr std::size_t default_array_size = 100, default_retries = 2;

// Keeps a second command from submitting the same points. Some file systems have no locks, and do without.
class PartsLock {
 public:
  explicit PartsLock(const Journal& journal) : path_(journal.parts_folder() / "lock") {
    journal.make_parts_folder();
    file_ = Descriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!file_.is_open()) throw cannot_write(path_, errno);
    if (flock(file_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      throw Refusal(
          fmt::format("another `hopsim sweep --slurm` is using {}; wait for it, or give this sweep "
                      "a --csv file of its own",
                      journal.parts_folder().string()));
  }
  PartsLock(const PartsLock&) = delete;
  ~PartsLock() {
    unlink(path_.c_str());
    file_ = Descriptor();
    rmdir(path_.parent_path().c_str());  // if nothing was saved
  }

 private:
  std::filesystem::path path_;
  Descriptor file_;
};

// The nodes cannot ask for input as they need it.
void read_all_input(SweepRunner& runner) {
  const std::optional<std::string>& file = runner.plan().points.front().shared->stdin_file;
  if (file && *file != "-" && *file != "/dev/null" && (!change_time(*file) || file->starts_with("/dev/")))
    throw Refusal(
        fmt::format("--stdin: the nodes cannot open {}; give it as hopsim's standard input", *file));
  runner.input().read_up_to(SIZE_MAX, "all of which every point gets");
}

// Only the reply may have been lost. Throws a Refusal if there is no job, or if that cannot be told.
std::string job_despite(const Submission& failed, const ArrayFolder& folder) {
  const Listing listing = list_array(folder.mark());
  if (!listing.job.empty()) return listing.job;
  const std::string why =
      Interruption::has_come() ? "interrupted" : "cannot submit to Slurm: " + failed.words;
  if (!listing.failure.empty() && (Interruption::has_come() || failed.has_timed_out()))
    throw Refusal(why + "; the job may have been submitted, and the same command will look for it");
  folder.remove();  // a job that turns up after all finds no order, and ends
  throw Refusal(why);
}

class Campaign {
 public:
  Campaign(const Request& request, SweepRunner& runner, Journal& journal)
      : request_(request), runner_(runner), journal_(journal) {}

  std::string run() try {
    if (const auto folder = ArrayFolder::find_in(journal_.parts_folder())) rejoin(*folder);
    std::string stop = runner_.is_complete() ? "" : submit_until_done();
    if (stop.empty() && array_ && array_->finish()) array_->folder().remove();
    return stop;
  } catch (const std::runtime_error& error) {
    if (array_) array_->cancel_rest();
    if (!has_begun_ && !Interruption::has_come()) throw;
    return error.what();
  }

 private:
  void rejoin(const ArrayFolder& folder) {
    if (!folder.is_for(runner_)) return refuse_if_running(folder);
    has_begun_ = true;
    array_.emplace(folder, "", runner_, journal_);
    if (!array_->ask().has_ended())
      say(fmt::format("following {}, which was submitted before", array_->name()));
    array_->follow();
  }

  void refuse_if_running(const ArrayFolder& folder) {
    Follower other(folder, "", runner_, journal_);
    const Listing& listing = other.ask();
    if (listing.has_ended()) return folder.remove();
    throw Refusal(
        fmt::format("{} ({}) is using {} for another program, input or settings; wait for it, or "
                    "end it with `scancel {}`",
                    other.name(), listing.summary(), journal_.parts_folder().string(), listing.job));
  }

  // A try that brings new rows is free, so a sweep that needs many time limits gets them.
  std::string submit_until_done() {
    const std::size_t retries = request_.retries.value_or(default_retries);
    for (std::size_t tries = 0, cancellations = 0;;) {
      const std::size_t done_before = runner_.done();
      submit();
      array_->follow();
      tries = runner_.done() > done_before ? 1 : tries + 1;
      if (tries > retries) array_->accept_losses();
      if (runner_.is_complete()) return "";
      if (array_->listing().has("CANCELLED") && ++cancellations > 1)
        return fmt::format("{} was cancelled too", array_->name());
      if (tries > retries) return last_words();
      say(fmt::format("{}; trying again", losses()));
    }
  }

  std::string losses() const {
    return fmt::format("{} ({}) lost {}", array_->name(), array_->listing().summary(),
                       count_of(runner_.missing().size(), "point"));
  }

  std::string last_words() const {
    const std::string evidence = array_->evidence();
    return fmt::format("{}, and no retry is left. The first is {}{}{}", losses(),
                       runner_.plan().describe(runner_.missing().front()), evidence.empty() ? "" : "; ",
                       evidence);
  }

  std::size_t array_size() const {
    const std::size_t at_once =
        std::max<std::size_t>(request_.jobs.value_or(cpus_per_task_in(request_.options).value_or(1)), 1);
    const std::size_t size = std::min((runner_.missing().size() + at_once - 1) / at_once,
                                      request_.array_size.value_or(default_array_size));
    return std::min(size, largest_array().value_or(size));
  }

  // Limits of accounts and partitions show only in a refusal.
  Submission submit_what_fits(const ArrayFolder& folder, std::size_t& tasks) {
    Words defaults{"--job-name=hopsim", "--output=/dev/null"};
    if (request_.jobs) defaults.push_back(fmt::format("--cpus-per-task={}", *request_.jobs));
    for (;; tasks /= 2) {
      folder.write_orders(tasks, request_.arguments, journal_, runner_);
      if (Interruption::has_come()) throw Refusal("interrupted");
      Submission submission = submit_array(tasks, defaults, request_.options, folder.script());
      if (!submission.job.empty() || !submission.was_too_large() || tasks == 1) return submission;
    }
  }

  void submit() {
    if (array_) array_->folder().remove();
    array_.reset();
    const ArrayFolder folder = ArrayFolder::create(journal_, runner_);
    std::size_t tasks = array_size();
    Submission submission = submit_what_fits(folder, tasks);
    if (submission.job.empty()) submission.job = job_despite(submission, folder);
    array_.emplace(folder, submission.job, runner_, journal_);
    if (!submission.words.empty()) say(submission.words);
    say(fmt::format("submitted {} as job {}, an array of {}", count_of(runner_.missing().size(), "point"),
                    submission.job, count_of(tasks, "task")));
    if (!std::exchange(has_begun_, true))
      say("Ctrl-C cancels it. If this command is cut off, the job goes on: repeat the command to collect it");
  }

  const Request& request_;
  SweepRunner& runner_;
  Journal& journal_;
  std::optional<Follower> array_;  // the latest
  bool has_begun_ = false;
};

}  // namespace

std::string run_sweep(const Request& request, SweepRunner& runner, Journal& journal) {
  read_all_input(runner);
  const PartsLock lock(journal);
  const Interruption interruption;
  return Campaign(request, runner, journal).run();
}

}  // namespace hopsim::slurm
