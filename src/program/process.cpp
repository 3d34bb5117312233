#include "program/process.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "machine/machine.hpp"
#include "program/crew.hpp"
#include "program/debugger.hpp"
#include "program/fingerprint.hpp"
#include "program/stretch.hpp"

namespace hopsim {
namespace {

// More tasks share the array of their variables until they call setenv, or it could take gigabytes.
constexpr std::size_t most_with_own_environment = 1 << 16;

void add_environment(const Command& command, std::vector<char*>& pointers) {
  pointers.reserve(pointers.size() + command.environment.size() + 1);
  for (const std::string& variable : command.environment)
    pointers.push_back(const_cast<char*>(variable.c_str()));
  pointers.push_back(nullptr);
}

}  // namespace

Process::Process(Surroundings& surroundings, std::shared_ptr<const Command> command, Meter meter)
    : meter_(meter),
      streams_(surroundings.terminal.streams()),
      surroundings_(surroundings),
      command_(std::move(command)) {}

Process::~Process() = default;

int Process::pid() const { return surroundings_.first_pid + static_cast<int>(task_->id()); }

bool Process::keeps_in_place(const void* address) const {
  const Machine& machine = task_->machine();
  const std::byte* top = task_->fiber().stack_top();
  const bool on_stack = address < top && address >= top - machine.stack_size();
  return !on_stack && !globals_->may_be_swapped_out(address, machine.tasks().size());
}

void Process::run(Task& /*task*/) {
  if (sigsetjmp(way_out_, 0) != 0) return running().leave_abandoned();  // `this` may have been overwritten
  prepare();
  while (stopped_) task_->pause();
  globals_->entries().start(static_cast<int>(arguments_.size()), argv_and_environment_.data(), environment(),
                            command_->in_place_of_main);
}

void Process::leave_abandoned() {
  Task& task = *task_;
  if (abandoned_as_ == Outcome::stopped) task.stop_run(Outcome::stopped, std::move(*mishap_));
  account();
  if (abandoned_as_ == Outcome::failed) task.crash(std::move(*mishap_));
  task.pay();
  task.stop_run(abandoned_as_, std::move(*mishap_));
}

void Process::prepare() {
  Program& program = *command_->program;
  if (!program.has_room_for_a_task())
    abandon(Outcome::refused,
            {fmt::format("cannot start: at most {} tasks at a time can run a program with over "
                         "{} MiB of globals",
                         Program::most_images, Program::most_copied >> 20)});
  Debugger* debugger = surroundings_.debugger;
  const bool by_name = debugger != nullptr && debugger->awaits(*task_);
  const bool debugged = by_name || (debugger != nullptr && command_->debug);
  globals_.emplace(program, debugged);
  if (program.runs_code_on_stack()) task_->fiber().allow_code_on_stack();
  if (debugged) stop_in_debugger(by_name);
  if (!command_->directory.empty()) hopsim_change_directory(command_->directory.c_str());
  if (has_input()) stdin = surroundings_.terminal.input();

  arguments_.reserve(1 + command_->arguments.size());
  arguments_.push_back(program.executable());
  arguments_.insert(arguments_.end(), command_->arguments.begin(), command_->arguments.end());
  for (std::string& argument : arguments_) argv_and_environment_.push_back(argument.data());
  argv_and_environment_.push_back(nullptr);
  if (task_->machine().live_tasks() <= most_with_own_environment)
    add_environment(*command_, argv_and_environment_);

  meter_.start();
  errno = 0;
}

char** Process::environment() {
  if (argv_and_environment_.size() > arguments_.size() + 1)
    return &argv_and_environment_[arguments_.size() + 1];
  std::vector<char*>& shared = surroundings_.shared_environments[command_];
  if (shared.empty()) add_environment(*command_, shared);
  return shared.data();
}

// A flag that was left in a program is no reason to refuse it.
void Process::stop_in_debugger(bool by_name) {
  surroundings_.threads = 1;  // gdb would stop at every gate
  if (surroundings_.crew) surroundings_.crew->dismiss();
  surroundings_.terminal.unbuffer();
  std::string failure;
  try {
    return surroundings_.debugger->stop_in(*task_, *command_->program, *globals_, command_->first_function);
  } catch (const Refusal& refusal) {
    failure = refusal.what();
  }
  if (by_name) abandon(Outcome::refused, {"cannot be debugged", {}, failure});
  surroundings_.terminal.write(
      STDERR_FILENO, fmt::format("hopsim: task {} runs without a debugger: {}\n", task_->id(), failure));
}

void Process::switch_in() {
  running_ = this;
  if (globals_) globals_->bring_in();
  if (!surroundings_.settings.are(settings_.get())) [[unlikely]]
    surroundings_.settings.apply(settings_.get());
  stdin = streams_.input;
  stdout = streams_.output;
  stderr = streams_.error;
  meter_.start();
  real_errno_ = errno_;
}

void Process::preload() const {
  prefetch(attachment.get(), 3 * cache_line);
  if (globals_) globals_->preload();
}

void Process::visit_globals(const std::function<void()>& visit) {
  Task* visitor = task_->machine().running_task();
  switch_in();
  visit();
  if (visitor != nullptr) visitor->body()->switch_in();
}

// Its files and large heap blocks are listed in its globals.
void Process::killed() {
  if (attachment) attachment->dying();
  if (globals_) visit_globals(globals_->entries().release);
}

std::optional<std::uint64_t> Process::fingerprint() const {
  return hopsim::fingerprint(*command_->program, globals_->bytes(), task_->fiber().stack_top());
}

// The runtime also closes the files of a task that is killed, and that one cannot wait.
void Process::catch_up() {
  if (task_->machine().running_task() != task_) return;
  account();
  task_->pay();
}

// A long turn foretells another, or has been charged for a long loop that is yet to run.
void Process::let_others_run() {
  constexpr std::int64_t worth_a_thread = 1 << 23;
  const bool is_long = meter_.unread() >= worth_a_thread;
  account();
  meter_.raise_allowance();
  if (is_long && prepare_stretch()) return stretch_->set_aside();  // this may return on a helper thread
  pay_for_turn();
}

void Process::pay_for_turn() {
  task_->pay();
  if (task_->machine().events().halted()) task_->stop_run(Outcome::stopped);
  meter_.start();
}

void Process::exit(int status) {
  globals_->entries().exit(status);
  __builtin_unreachable();
}

void Process::end(int status) {
  account();
  task_->pay();
  if (output_) output_->flush();
  if (attachment) attachment->exiting(status & 0xff);
  task_->exit(status & 0xff);
}

void Process::abandon(Outcome outcome, Mishap mishap) {
  abandoned_as_ = outcome;
  mishap_ = std::make_unique<Mishap>(std::move(mishap));
  task_->fiber().forget_frames();
  siglongjmp(way_out_, 1);
}

Output& Process::output() {
  if (!output_) output_ = std::make_unique<Output>(surroundings_.terminal, *task_);
  return *output_;
}

void Process::print(int descriptor, std::string_view text, bool flush) {
  std::FILE* file = output().files[descriptor - 1];
  if (file == nullptr) return output_->hold(meter_.read(), descriptor, text, flush);
  std::fwrite(text.data(), 1, text.size(), file);
  if (flush) std::fflush(file);
}

void Process::capture_output(std::function<void(std::string_view line)> sink) {
  output().flush();
  output_->sink = std::move(sink);
}

void Process::relay(int descriptor, std::string_view text) {
  if (std::FILE* file = output().files[descriptor - 1])
    std::fwrite(text.data(), 1, text.size(), file);
  else
    output_->show_now(descriptor, text);
}

void Process::show_prompt() {
  task_->pay();
  if (output_) output_->flush();
  surroundings_.terminal.flush();
}

void Process::show_held_output() {
  if (output_) output_->release_at_once();
}

void Process::redirect(int descriptor, std::FILE* file) {
  if (descriptor != STDIN_FILENO)
    output().files[descriptor - 1] = file;
  else
    stdin = file != nullptr ? file : surroundings_.terminal.streams().input;
}

}  // namespace hopsim
