#pragma once

#include <sys/types.h>

#include <set>
#include <string>
#include <vector>

#include "machine/task.hpp"
#include "program/program.hpp"
#include "program/terminal.hpp"

namespace hopsim {

// Stops tasks in gdb, which attaches to the simulator when the first of them starts.
//
// A debugged task has an image of the program to itself, and gdb knows the symbols of no other. So
// breakpoints, watchpoints and variables are those of that task alone.
class Debugger {
 public:
  // `tasks` are numbers, tids or names of programs. With any, gdb reads our standard input even if that is no
  // terminal.
  explicit Debugger(const std::vector<std::string>& tasks);
  Debugger(const Debugger&) = delete;
  ~Debugger();

  // Whether the task, which is about to start, is one of those named.
  bool awaits(const Task& task);

  // Makes gdb stop at the original address `function`, or else at the main program, in that image. Does
  // nothing if the user has quit gdb. Throws Refusal.
  void stop_in(const Task& task, const Program& program, const Globals& image, const void* function);

  bool has_attached() const { return gdb_ > 0; }
  void refuse_if_awaiting() const;

 private:
  void attach();
  void tell_gdb(const std::string& commands);

  std::set<std::string> awaited_;
  File input_;
  File script_{nullptr, std::fclose};  // the latest commands for gdb
  std::vector<File> programs_;         // gdb reads them by our descriptors
  pid_t gdb_ = 0;
};

}  // namespace hopsim
