#include "study/progress_bar.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <utility>

namespace hopsim {

ProgressBar::ProgressBar(std::size_t points) : points_(points), on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(std::size_t done, std::size_t unfinished, const std::string& more) {
  constexpr std::size_t width = 20;
  if (!on_terminal_) return;
  show(fmt::format("[{:<{}}] {}/{} points{}{}", std::string(width * done / points_, '#'), width, done,
                   points_, unfinished > 0 ? fmt::format(" ({} did not finish)", unfinished) : "", more));
}

void ProgressBar::show(const std::string& text) {
  if (!on_terminal_ || Clock::now() - drawn_ < std::chrono::milliseconds(100)) return;
  drawn_ = Clock::now();
  shown_ = true;
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(drawn_ - began_).count();
  std::string line = fmt::format("{}, {} s", text, seconds);
  if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
    line = line.substr(0, size.ws_col - 1);  // a line that wraps cannot be drawn over
  std::fprintf(stderr, "\r%s\x1b[K", line.c_str());
}

void ProgressBar::wipe() {
  if (std::exchange(shown_, false)) std::fputs("\r\x1b[K", stderr);
}

ProgressBar::~ProgressBar() { wipe(); }

}  // namespace hopsim
