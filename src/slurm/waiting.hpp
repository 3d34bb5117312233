#pragma once

#include <chrono>
#include <csignal>

namespace hopsim::slurm {

using Seconds = std::chrono::duration<double>;

class Stopwatch {
 public:
  Seconds elapsed() const { return std::chrono::steady_clock::now() - began_; }

 private:
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

// While it exists, Ctrl-C and SIGTERM are only noted. Unlike blocked signals, they still end our commands.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  ~Interruption();

  static bool has_come();

  // Ends early if a signal comes.
  static void pause(Seconds time);

 private:
  sighandler_t on_interrupt_, on_termination_;
};

}  // namespace hopsim::slurm
