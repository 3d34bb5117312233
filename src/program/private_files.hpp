#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "compiler/abi.h"

namespace hopsim {

// While it exists, a program that changes a file gets a copy of its own, and reads that from then on.
class PrivateFiles {
 public:
  using Start = std::function<void()>;
  // Has the kernel keep the commands that `start` starts, which do not see the copies, from changing the
  // originals. Returns false, without calling it, if it cannot.
  using Confine = bool (*)(const Start& start);

  // Nothing else may use the folder, whose path has no links in it. Without `confine`, no command may start.
  PrivateFiles(const std::filesystem::path& folder, Confine confine);
  PrivateFiles(const PrivateFiles&) = delete;
  ~PrivateFiles();

  // The path itself, if there are no private files.
  static const char* stand_in_for(const char* path, hopsim_file_use use);

  // Calls `start`, and says so, if the program may start a command now.
  static bool start_command(const Start& start);
  bool has_allowed_a_command() const { return has_allowed_a_command_; }

  // The copies that the program has not removed.
  std::vector<std::filesystem::path> written() const;

 private:
  std::filesystem::path find(const char* name, hopsim_file_use use);
  std::filesystem::path copy_of(const std::filesystem::path& original) const;
  void make_copy(const std::filesystem::path& original, hopsim_file_use use);

  static inline PrivateFiles* in_use_ = nullptr;

  std::filesystem::path root_;
  Confine confine_;
  bool has_allowed_a_command_ = false;
  std::set<std::filesystem::path> originals_;  // that are out of sight
  std::set<std::string> answers_;
};

}  // namespace hopsim
