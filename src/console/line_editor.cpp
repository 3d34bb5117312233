#include "console/line_editor.hpp"

#include <dlfcn.h>
#include <sys/time.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace hopsim::console {
namespace {

void* libedit() {
  static void* const library = [] {
    void* debians = dlopen("libedit.so.2", RTLD_NOW | RTLD_LOCAL);
    return debians != nullptr ? debians : dlopen("libedit.so.0", RTLD_NOW | RTLD_LOCAL);
  }();
  return library;
}

template <class Symbol>
Symbol& from_libedit(const char* name) {
  return *reinterpret_cast<Symbol*>(dlsym(libedit(), name));
}

volatile std::sig_atomic_t is_editing = 0, line_was_dropped = 0;

void interrupt_reads_every(suseconds_t microseconds) {
  const itimerval timer{.it_interval = {0, microseconds}, .it_value = {0, microseconds}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

// The editor gives up when a read is interrupted, but Ctrl-C may come between two reads.
void drop_line(int /*signal_number*/) {
  if (is_editing == 0) return;
  line_was_dropped = 1;
  interrupt_reads_every(10'000);
}

void handle(int signal_number, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  sigaction(signal_number, &action, nullptr);
}

// The C library's own streams belong to the simulated programs, and so does its locale.
locale_t prepare_editor() {
  from_libedit<std::FILE*>("rl_instream") = fdopen(STDIN_FILENO, "r");
  from_libedit<std::FILE*>("rl_outstream") = fdopen(STDERR_FILENO, "w");
  handle(SIGINT, drop_line);
  handle(SIGALRM, [](int) {});
  return newlocale(LC_CTYPE_MASK, "", nullptr);
}

}  // namespace

bool can_edit_lines() { return libedit() != nullptr; }

std::optional<std::string> edit_line(const std::string& prompt) {
  static locale_t users_locale = prepare_editor();
  locale_t previous = uselocale(users_locale);
  line_was_dropped = 0;
  is_editing = 1;
  const std::unique_ptr<char, void (*)(void*)> line(
      from_libedit<char*(const char*)>("readline")(prompt.c_str()), std::free);
  is_editing = 0;
  interrupt_reads_every(0);
  const bool is_whole = line && line_was_dropped == 0;
  if (is_whole && *line != '\0') from_libedit<int(const char*)>("add_history")(line.get());
  uselocale(previous);
  if (is_whole) return line.get();
  dprintf(STDERR_FILENO, "\n");
  return line_was_dropped != 0 ? std::optional<std::string>("") : std::nullopt;
}

}  // namespace hopsim::console
