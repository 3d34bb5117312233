#include "study/process_pool.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdio>

#include "program/signals.hpp"
#include "run/run_program.hpp"

namespace hopsim {
namespace {

constexpr const char* starting = "cannot start a process for a run";
constexpr int answer_descriptor = 3;

struct Pipe {
  Descriptor from, to;
};

Pipe make_pipe() {
  int ends[2];
  checked(pipe2(ends, O_CLOEXEC), starting);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor without_waiting(Descriptor descriptor) {
  fcntl(descriptor.number(), F_SETFL, O_NONBLOCK);
  return descriptor;
}

// As read().
ssize_t read_some(const Descriptor& from, std::string& text) {
  char block[1 << 16];
  const ssize_t size = read(from.number(), block, sizeof block);
  text.append(block, std::max<ssize_t>(size, 0));
  return size;
}

void keep_the_end_of_errors(Descriptor& errors, std::string& text) {
  constexpr std::size_t most = 1000;
  if (errors.is_open() && read_some(errors, text) == 0) errors = Descriptor();  // one read empties a pipe
  if (text.size() > most) text = "..." + text.substr(text.size() - most);
}

// In a group of its own, it is spared the terminal's Ctrl-C, and whatever it starts can be killed with it.
void depend_on(pid_t parent) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
}

// The child has the same few descriptors however many others are running.
void keep_only(const Descriptor& input, const Descriptor& errors, const Descriptor& answer) {
  dup2(input.number(), STDIN_FILENO);
  dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
  dup2(errors.number(), STDERR_FILENO);
  dup2(answer.number(), answer_descriptor);
  closefrom(answer_descriptor + 1);
}

[[noreturn]] void answer_with(const std::function<std::string()>& work) noexcept {
  const std::string answer = work();
  std::fflush(nullptr);
  _exit(write(answer_descriptor, answer.data(), answer.size()) == std::ssize(answer) ? EXIT_SUCCESS
                                                                                     : EXIT_FAILURE);
}

std::size_t bytes_in(const Descriptor& pipe) {
  int count = 0;
  ioctl(pipe.number(), FIONREAD, &count);
  return count;
}

bool has_room(const Descriptor& pipe) {
  pollfd wanted{pipe.number(), POLLOUT};
  return poll(&wanted, 1, 0) > 0;
}

}  // namespace

ProcessPool::ProcessPool(SharedInput& input, std::optional<double> patience)
    : input_(input), patience_(patience) {
  allow_many_open_files();
  std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, children leave no status
  sigset_t handled;
  sigemptyset(&handled);
  for (const int signal_number : {SIGCHLD, SIGINT, SIGTERM}) sigaddset(&handled, signal_number);
  signals_ = Descriptor(checked(signalfd(-1, &handled, SFD_NONBLOCK | SFD_CLOEXEC), starting));
  sigprocmask(SIG_BLOCK, &handled, &former_mask_);
}

ProcessPool::~ProcessPool() {
  for (const Child& child : children_) kill(-child.pid, SIGKILL);
  for (const Child& child : children_) waitpid(child.pid, nullptr, 0);
  take_signals();
  sigprocmask(SIG_SETMASK, &former_mask_, nullptr);
}

void ProcessPool::start(std::size_t job, const std::function<std::string()>& work) {
  Pipe input = make_pipe(), errors = make_pipe();
  Descriptor answer(checked(memfd_create("answer", MFD_CLOEXEC), starting));
  std::fflush(nullptr);
  const pid_t parent = getpid(), pid = checked(fork(), starting);
  if (pid == 0) {
    depend_on(parent);
    keep_to_one_thread();
    keep_only(input.from, errors.to, answer);
    sigprocmask(SIG_SETMASK, &former_mask_, nullptr);
    answer_with(work);
  }
  setpgid(pid, pid);  // whichever of the two runs first
  children_.push_back({.pid = pid,
                       .began = std::chrono::steady_clock::now(),
                       .answer = std::move(answer),
                       .errors = without_waiting(std::move(errors.from)),
                       .input = without_waiting(std::move(input.to)),
                       .unread_input = std::move(input.from),
                       .ended = {.job = job}});
  feed(children_.back());
}

// Our own input is the second. poll() passes over a descriptor of -1.
std::vector<pollfd> ProcessPool::awaited() const {
  std::vector<pollfd> all{{signals_.number(), POLLIN}, {-1, POLLIN}};
  for (const Child& child : children_) {
    all.push_back({child.errors.number(), POLLIN});
    if (!child.input.is_open()) continue;
    if (child.fed < input_.so_far().size() || input_.has_ended() || !has_room(child.input))
      all.push_back({child.input.number(), POLLOUT});
    else
      all[1].fd = STDIN_FILENO;
  }
  return all;
}

void ProcessPool::take_signals() {
  for (signalfd_siginfo info{}; read(signals_.number(), &info, sizeof info) > 0;)
    if (info.ssi_signo != SIGCHLD) interrupted_ = true;
}

void ProcessPool::feed(Child& child) {
  if (!child.input.is_open()) return;
  const std::string_view rest = std::string_view(input_.so_far()).substr(child.fed);
  if (!rest.empty()) child.fed += std::max<ssize_t>(write(child.input.number(), rest.data(), rest.size()), 0);
  if (input_.has_ended() && child.fed == input_.so_far().size()) child.input = Descriptor();
}

bool ProcessPool::has_ended(Child& child) {
  Ended& ended = child.ended;
  const std::chrono::duration<double> age = std::chrono::steady_clock::now() - child.began;
  siginfo_t exited{};
  waitid(P_PID, child.pid, &exited, WEXITED | WNOHANG | WNOWAIT);
  keep_the_end_of_errors(child.errors, ended.errors);
  ended.overdue = exited.si_pid == 0 && patience_ && age.count() > *patience_;
  if (exited.si_pid == 0 && !ended.overdue) return false;

  kill(-child.pid, SIGKILL);
  waitpid(child.pid, &ended.status, 0);
  lseek(child.answer.number(), 0, SEEK_SET);
  while (read_some(child.answer, ended.answer) > 0) continue;
  const bool left_input_alone = child.fed > 0 && bytes_in(child.unread_input) == child.fed;
  if (!left_input_alone) ended.input = input_.first(child.fed, !child.input.is_open());
  return true;
}

std::vector<ProcessPool::Ended> ProcessPool::wait() {
  std::vector<pollfd> all = awaited();
  poll(all.data(), all.size(), 100);
  take_signals();
  if (all[1].revents != 0) input_.read_more();
  for (Child& child : children_) feed(child);
  std::vector<Ended> ended;
  for (auto child = children_.begin(); child != children_.end();) {
    if (!has_ended(*child)) {
      ++child;
      continue;
    }
    ended.push_back(std::move(child->ended));
    child = children_.erase(child);
  }
  return ended;
}

bool was_killed(const ProcessPool::Ended& ended) {
  const int signal_number = WIFSIGNALED(ended.status) ? WTERMSIG(ended.status) : 0;
  return !ended.overdue && (signal_number == SIGKILL || signal_number == SIGTERM);
}

std::string fate_of(const ProcessPool::Ended& ended) {
  if (WIFEXITED(ended.status))
    return fmt::format("ended with status {} and no result", WEXITSTATUS(ended.status));
  const int signal_number = WTERMSIG(ended.status);
  return signal_number == SIGKILL ? "was killed, perhaps for lack of memory" : death_by(signal_number);
}

}  // namespace hopsim
