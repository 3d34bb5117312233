// What programs call: hopsim.h, and the simulator's side of compiler/abi.h.
#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <unordered_map>

#include "compiler/abi.h"
#include "compiler/gate.h"
#include "hopsim.h"
#include "machine/machine.hpp"
#include "machine/observer.hpp"
#include "platform/text.hpp"
#include "program/private_files.hpp"
#include "program/process.hpp"

using hopsim::Duration;
using hopsim::Outcome;
using hopsim::Process;
using hopsim::Settings;
using hopsim::Task;

namespace {

Process& caller_of(hopsim::Call call, double amount) {
  Process& process = Process::calling(call);
  if (!(amount >= 0))
    process.abandon(Outcome::failed,
                    {fmt::format("called {}({})", call.name, amount), hopsim::current_call_stack()});
  return process;
}

// Empty if nothing is wrong.
std::string fault_of_record(const hopsim::Records& records, const std::string& name, double value) {
  constexpr std::size_t most_records = 1000, longest_name = 100;
  if (name.empty() || name.size() > longest_name || !hopsim::is_printable(name))
    return fmt::format("a name is 1 to {} bytes of printable UTF-8", longest_name);
  if (!std::isfinite(value)) return "the value is not finite";
  if (records.size() == most_records && !records.contains(name))
    return fmt::format("a run may have {} names", most_records);
  return "";
}

}  // namespace

void hopsim_compute(double operations) {
  caller_of({"hopsim_compute"}, operations).task().declare_work(operations);
}

void hopsim_sleep(double seconds) {
  caller_of({"hopsim_sleep", __builtin_return_address(0)}, seconds).sleep(Duration::from_seconds(seconds));
}

double hopsim_nap(double seconds, const void* site) {
  return caller_of({"sleep", site}, seconds).sleep(Duration::from_seconds(seconds)).seconds();
}

void hopsim_pause() { Process::calling({"pause"}).pause(); }

double hopsim_now() { return hopsim::picoseconds(hopsim_clock()).seconds(); }

void hopsim_phase(const char* name) {
  Task& task = Process::calling({"hopsim_phase", __builtin_return_address(0)}).task();
  task.pay();
  task.phase = name != nullptr ? name : "";
  task.machine().announce(&hopsim::Observer::began_phase, task);
}

void hopsim_record(const char* name, double value) {
  Process& process = Process::calling({"hopsim_record"});
  process.task().pay();
  const std::string key = name != nullptr ? name : "";
  if (const std::string fault = fault_of_record(process.records(), key, value); !fault.empty())
    process.abandon(Outcome::failed, {fmt::format("called hopsim_record({}, {}), but {}",
                                                  hopsim::in_quotes(key), value, fault),
                                      hopsim::current_call_stack()});
  process.records()[key] = value;
}

void hopsim_budget_spent() {
  HOPSIM_PASS_GATE();
  Process::running().let_others_run();
}

void hopsim_catch_up() { Process::running().catch_up(); }

const char* hopsim_path(const char* path, hopsim_file_use use) {
  hopsim_catch_up();
  return hopsim::PrivateFiles::stand_in_for(path, use);
}

void hopsim_start_command(void (*start)(void*), void* command) {
  hopsim_catch_up();
  if (!hopsim::PrivateFiles::start_command([&] { start(command); }))
    hopsim_refuse("system or popen under `hopsim check` on a kernel without Landlock and seccomp");
}

int64_t hopsim_clock() { return Process::calling({"clock"}).task().read_clock().since_start.ps; }

int64_t hopsim_cpu_clock() {
  Task& task = Process::calling({"clock"}).task();
  const hopsim::Instant shown = task.read_clock();
  return (task.cpu_time() - (task.machine().now() - shown)).ps;
}

int hopsim_fork() {
  Process& process = Process::calling({"fork"});
  const std::optional<int> child = process.attachment ? process.attachment->fork() : std::nullopt;
  if (!child) hopsim_refuse("fork");
  return *child;
}

int hopsim_pid() { return Process::running().pid(); }

const char* hopsim_host_name() {
  static thread_local std::string name;
  const Task& task = Process::running().task();
  name = task.machine().platform().host_name(task.host());
  return name.c_str();
}

void hopsim_write(int descriptor, const char* text, size_t size) {
  Process::running().print(descriptor, {text, size}, false);
}

void hopsim_flush(int descriptor) { Process::running().print(descriptor, "", true); }

void hopsim_redirect(int descriptor, FILE* file) { Process::running().redirect(descriptor, file); }

int hopsim_has_input() { return Process::running().has_input() ? 1 : 0; }

void hopsim_prompt() { Process::calling({"read"}).show_prompt(); }

int* hopsim_opener_of(int descriptor) {
  static std::unordered_map<int, int> openers;
  return &openers[descriptor];
}

int hopsim_change_directory(const char* path) {
  if (chdir(path) != 0) return -1;
  Process::running().change_settings([](Settings& own) { own.directory = std::filesystem::current_path(); });
  return 0;
}

unsigned hopsim_change_umask(unsigned mask) {
  Process::running().change_settings([&](Settings& own) { mask = std::exchange(own.umask, mask & 0777); });
  return mask;
}

void hopsim_change_locale(locale_t locale) {
  Process::running().change_settings([&](Settings& own) { own.locale = locale; });
}

__thread void* hopsim_no_io_thread;

void* hopsim_libc(const char* name) { return dlsym(RTLD_DEFAULT, name); }

void hopsim_exit(int status) { Process::running().end(status); }

void hopsim_die(int signal_number) { Process::running().die(signal_number); }

void hopsim_refuse(const char* function) {
  Process::running().abandon(Outcome::refused,
                             {fmt::format("calls {}", function), hopsim::current_call_stack(),
                              fmt::format("{} cannot be simulated", function)});
}
