#include "compiler/subprocess.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <hopsim/refusal.hpp>

namespace hopsim {
namespace {

// A file in memory, which unlike a pipe never makes its writer wait.
class Capture {
 public:
  Capture() = default;
  Capture(const Capture&) = delete;
  ~Capture() { close(descriptor_); }

  int descriptor() const { return descriptor_; }

  std::string text() const {
    std::string text(lseek(descriptor_, 0, SEEK_END), '\0');
    text.resize(pread(descriptor_, text.data(), text.size(), 0));
    return text;
  }

 private:
  int descriptor_ = memfd_create("capture", MFD_CLOEXEC);
};

pid_t spawn(const std::vector<std::string>& command, int output, int errors,
            const std::string& folder = ".") {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (const auto& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  pid_t child = 0;
  int error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (!error) error = posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  if (!error) error = posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  if (!error) error = posix_spawn(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error) throw Refusal(fmt::format("cannot run {}: {}", command[0], std::strerror(error)));
  return child;
}

int wait_for(pid_t child) {
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
    throw Refusal(fmt::format("cannot wait for a command: {}", std::strerror(errno)));
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

int run_command(const std::vector<std::string>& command) {
  return wait_for(spawn(command, STDOUT_FILENO, STDERR_FILENO));
}

Finished run_command_captured(const std::vector<std::string>& command, const std::string& folder) {
  const Capture output;
  const Capture errors;
  const int status = wait_for(spawn(command, output.descriptor(), errors.descriptor(), folder));
  return {status, output.text(), errors.text()};
}

}  // namespace hopsim
