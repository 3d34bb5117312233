#include "console/job.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "diagnosis/wording.hpp"
#include "output/output_file.hpp"
#include "pvm/virtual_machine.hpp"

namespace hopsim::console {
namespace {

std::string end_of(const Task& task) {
  if (task.mishap() != nullptr) return task.mishap()->cause;
  return task.exit_status() ? fmt::format("ended with status {}", task.exit_status().value_or(0))
                            : "was killed";
}

}  // namespace

// Whole lines are appended, so that jobs can share a file.
Destination::Destination(const std::string& file, bool appends) : name_(file), appends_(appends) {
  claim_output(file, FileUse::program_output);
  file_ = open_file(file, "ae");
  std::setvbuf(file_.get(), nullptr, _IOLBF, 0);
}

void Destination::begin() const {
  std::error_code no_regular_file;
  if (!appends_) std::filesystem::resize_file(name_, 0, no_regular_file);
}

void Destination::write(std::string_view text) const {
  file_ ? void(std::fwrite(text.data(), 1, text.size(), file_.get())) : terminal_->write(STDOUT_FILENO, text);
}

void Destination::check() const {
  if (file_ && std::ferror(file_.get()) != 0) throw Refusal(name_ + ": could not all be written");
}

std::vector<int> Job::tids() const {
  std::vector<int> tids;
  for (const Task* task : std::span(tasks_).subspan(ended_))
    if (!task->ended() && pvm::Client::of(*task).tid != 0) tids.push_back(task->address);
  std::ranges::sort(tids);
  return tids;
}

// A task that catches its children's output goes on doing so.
void Job::started(pvm::Client& client) {
  if (tasks_.empty() && output) output->begin();
  if (tasks_.empty() && trace) trace->begin();
  tasks_.push_back(&client.task);
  write_event(client, fmt::format("{} is spawned on {}", client.task.name(),
                                  session_.vm.machine.platform().host_name(client.task.host())));
  if (!output || client.caught_by || client.extras().own.output.tid != 0) return;
  client.process.capture_output(
      [to = *output,
       mark = fmt::format("[{}:{}] ", number_, pvm::tid_name(client.tid))](std::string_view line) {
        to.write(fmt::format("{}{}{}", mark, line, line.ends_with('\n') ? "" : "\n"));
      });
}

void Job::called(pvm::Client& client) {
  if (!trace) return;
  write_event(client, client.task.call.name + at_line(session_.locate(client.task.call.site)));
  client.process.skip_real_time();
}

void Job::ended(pvm::Client& client) {
  const Task& task = client.task;
  const Destination console(session_.vm.launcher.terminal());
  client.process.capture_output(nullptr);
  write_event(client, end_of(task));
  if (task.mishap() != nullptr || task.exit_status().value_or(0) != 0)
    console.write(fmt::format("[{}:{}] {}\n", number_, pvm::tid_name(task.address), end_of(task)));
  while (ended_ < tasks_.size() && tasks_[ended_]->ended()) ++ended_;
  if (ended_ == tasks_.size()) console.write(fmt::format("[{}] finished\n", number_));
}

void Job::write_event(const pvm::Client& client, std::string_view event) const {
  if (!trace) return;
  trace->write(fmt::format("[T{}:{}] {}: {}\n", number_, pvm::tid_name(client.task.address),
                           to_string(session_.vm.machine.now().since_start), event));
}

}  // namespace hopsim::console
