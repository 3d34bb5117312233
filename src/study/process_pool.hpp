#pragma once

#include <poll.h>

#include <chrono>
#include <csignal>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "program/threads.hpp"
#include "study/descriptor.hpp"
#include "study/shared_input.hpp"

namespace hopsim {

// Does jobs side by side, each in a forked copy of this process. None of them outlives the pool or this
// process.
class ProcessPool {
 public:
  struct Ended {
    std::size_t job = 0;
    std::string answer;  // what the work returned, if it did
    std::string errors;  // the end of its standard error
    int status = 0;      // as from waitpid
    bool overdue = false;
    InputPart input;
  };

  // A job that takes longer than `patience` seconds is killed.
  ProcessPool(SharedInput& input, std::optional<double> patience);
  ProcessPool(const ProcessPool&) = delete;
  ~ProcessPool();

  // Its standard output is discarded.
  void start(std::size_t job, const std::function<std::string()>& work);
  std::size_t running() const { return children_.size(); }

  // Waits at most a tenth of a second.
  std::vector<Ended> wait();

  // By Ctrl-C or SIGTERM.
  bool interrupted() const { return interrupted_; }

 private:
  struct Child {
    pid_t pid = 0;
    std::chrono::steady_clock::time_point began;
    Descriptor answer, errors, input;
    Descriptor unread_input;  // the child's end, kept open so that writing never raises SIGPIPE
    std::size_t fed = 0;
    Ended ended;
  };

  std::vector<pollfd> awaited() const;
  void take_signals();
  void feed(Child& child);
  bool has_ended(Child& child);

  SharedInput& input_;
  std::optional<double> patience_;
  sigset_t former_mask_{};
  Descriptor signals_;
  std::list<Child> children_;
  bool interrupted_ = false;
};

// By a signal such as users, schedulers and a kernel short of memory send.
bool was_killed(const ProcessPool::Ended& ended);

// For one that gave no answer, such as "crashed with SIGSEGV".
std::string fate_of(const ProcessPool::Ended& ended);

}  // namespace hopsim
