#pragma once

#include <bitset>
#include <cerrno>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/operation_costs.hpp"
#include "machine/task.hpp"
#include "program/meter.hpp"
#include "program/output.hpp"
#include "program/program.hpp"
#include "program/settings.hpp"

namespace hopsim {

class Crew;
class Debugger;
class Stretch;

// What a process is started with. Processes that start together share one.
struct Command {
  Program* program = nullptr;
  std::vector<std::string> arguments;    // from argv[1] on
  std::vector<std::string> environment;  // NAME=VALUE
  std::filesystem::path directory;       // to work in, if not the simulator's
  void (*in_place_of_main)() = nullptr;
  const void* first_function = nullptr;  // of the program, that in_place_of_main calls; its original address
  bool debug = false;                    // stop it in the debugger, if there is one
};

// What the processes of one run have in common.
struct Surroundings {
  Terminal terminal;
  RealSettings settings;
  int first_pid = 0;
  Records records;
  Debugger* debugger = nullptr;
  std::map<std::shared_ptr<const Command>, std::vector<char*>> shared_environments;
  std::size_t threads = 1;
  std::shared_ptr<Crew> crew;  // none until a task computes for long
};

// A task that runs a compiled program.
class alignas(cache_line) Process final : public Body {
 public:
  // What a front end keeps for each process. It is destroyed when the task has ended.
  struct Attachment {
    virtual ~Attachment() = default;
    // Called by the task when it has run its exit handlers.
    virtual void exiting(int /*status*/) {}
    // Called when the task is killed, while it still has its memory.
    virtual void dying() {}
    // Whether others may touch its memory while it computes.
    virtual bool lends_memory() { return false; }
    // What fork() returns, if the front end has a process for it to start.
    virtual std::optional<int> fork() { return {}; }
  };

  Process(Surroundings& surroundings, std::shared_ptr<const Command> command, Meter meter);
  ~Process() override;

  // For a library call that takes no simulated time and looks at nothing outside the task.
  static Process& running() { return *running_; }

  // The first step of every other library call. What the program has computed since the last one is now
  // owed; call task().pay() before looking at shared state. Must be repeated after calling back into the
  // program.
  static Process& calling(Call call) {
    Process& process = running();
    process.meter_.reset_allowance();
    process.account();
    process.task_->call = call;
    return process;
  }

  Task& task() const { return *task_; }
  const Command& command() const { return *command_; }
  const Globals& globals() const { return *globals_; }
  int pid() const;
  Records& records() const { return surroundings_.records; }

  // Whether its variable or block at that address is still there while other tasks run.
  bool keeps_in_place(const void* address) const;

  // The value of one of its environment variables, with the changes that it has made itself.
  const char* getenv(const char* name) const { return globals_->entries().getenv(name); }

  // The common block of mpif.h, if the program has it.
  void* mpi_markers() const { return globals_->entries().mpi_markers; }

  // The program's pvm_errno, if it has one.
  int* pvm_errno() const { return globals_->entries().pvm_errno; }

  // Charge for a library's work, if computation is counted.
  void charge(double operations) { task_->add_work(meter_.counted_time(operations), 0); }
  void charge_packing(std::size_t bytes) { charge(static_cast<double>(bytes) * operations_per_packed_byte); }

  // Gives each line that it prints, with its newline if it has one, to `sink` instead of the terminal.
  void capture_output(std::function<void(std::string_view line)> sink);

  // Prints at this instant in its name, though it need not be running.
  void relay(int descriptor, std::string_view text);

  // A signal's handler ends both, but being stopped and continued does not. Returns the time that was left.
  Duration sleep(Duration length);
  void pause();

  // Calls the program's exit(): exit handlers, then the end of the task.
  [[noreturn]] void exit(int status);

  // Sends it a signal at this instant. Death by such a signal is no failure. The caller goes on, even if it
  // is this task, until it next waits.
  void signal(int number);

  // These serve the calls in compiler/abi.h.
  void let_others_run();
  void catch_up();
  void print(int descriptor, std::string_view text, bool flush);
  void show_prompt();
  void redirect(int descriptor, std::FILE* file);
  bool has_input() const { return task_->id() == 0 && task_->launched; }
  void change_settings(auto change) {
    if (!settings_) settings_ = std::make_unique<Settings>(surroundings_.settings.initial());
    change(*settings_);
    surroundings_.settings.apply(settings_.get());
  }
  [[noreturn]] void end(int status);
  [[noreturn]] void die(int signal_number);

  // Leaves the program's code for good, from a signal handler if need be. `outcome` is `failed` for a crash,
  // or else what the whole run ends as.
  [[noreturn]] void abandon(Outcome outcome, Mishap mishap);

  // For a signal's handler, which may come at any point of a switch or of the start.
  bool is_switched_in() const { return running_ == this; }
  bool has_begun() const { return globals_.has_value(); }

  bool abandoned() const { return mishap_ != nullptr; }

  // Shows what it has printed ahead of the clock.
  void show_held_output();

  // Leaves the real time since the last call out of measured computation.
  void skip_real_time() { meter_.start(); }

  void run(Task& task) override;
  void switch_in() override;
  void preload() const override;
  std::optional<std::uint64_t> fingerprint() const override;
  std::optional<CallStack> call_stack() const override;
  void killed() override;
  void interrupted() override;

  std::unique_ptr<Attachment> attachment;

 private:
  friend class Launcher;

  [[gnu::always_inline]] void account() {
    errno_ = real_errno_;
    streams_ = {stdin, stdout, stderr};  // programs assign to these
    const Work work = meter_.read();
    if (output_ && output_->holds_text()) [[unlikely]]
      output_->release(*task_);
    task_->add_work(work.time, work.operations);
  }
  void pay_for_turn();
  bool could_compute_early() const;
  [[gnu::noinline]] bool prepare_stretch();
  Output& output();
  void visit_globals(const std::function<void()>& visit);
  hopsim_signal_effect effect_of(int signal_number);
  // These two stay out of run(), whose frame is copied at each switch when tasks share a stack.
  [[gnu::noinline]] void prepare();
  [[gnu::noinline]] void leave_abandoned();
  char** environment();
  void stop_in_debugger(bool by_name);

  static inline thread_local Process* running_ [[gnu::tls_model("initial-exec")]] = nullptr;

  // What every switch touches comes first.
  Task* task_ = nullptr;
  std::unique_ptr<Output> output_;
  Meter meter_;
  int errno_ = 0;
  int& real_errno_ = errno;  // saves a call into the C library
  StandardStreams streams_;
  Surroundings& surroundings_;
  std::optional<Globals> globals_;
  std::unique_ptr<Settings> settings_;  // none until it changes one

  std::shared_ptr<const Command> command_;
  std::vector<std::string> arguments_;  // its own, because programs write to argv
  std::vector<char*> argv_and_environment_;
  sigjmp_buf way_out_{};
  Outcome abandoned_as_ = Outcome::failed;
  std::unique_ptr<Mishap> mishap_;
  std::unique_ptr<Stretch> stretch_;
  std::bitset<NSIG> signals_sent_, signals_to_raise_;
  bool stopped_ = false;  // by SIGSTOP
  bool has_handled_a_signal_ = false;
};

}  // namespace hopsim
