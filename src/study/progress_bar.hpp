#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace hopsim {

// Shows on standard error how far long work has come, if that is a terminal, and wipes itself at the end.
class ProgressBar {
 public:
  explicit ProgressBar(std::size_t points);
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(std::size_t done, std::size_t unfinished, const std::string& more = "");
  // For work of unknown length.
  void show(const std::string& text);

  bool is_visible() const { return on_terminal_; }
  // Makes room for a message.
  void wipe();

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t points_;
  bool on_terminal_, shown_ = false;
  Clock::time_point began_ = Clock::now(), drawn_ = began_;
};

}  // namespace hopsim
