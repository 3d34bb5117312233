#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

#include "platform/file_claims.hpp"

namespace hopsim {

// Claims the file for an output. Throws a Refusal if it is an executable, source, platform or scenario, which
// is surely an argument in the wrong place, and FileClash if the command has another use for it.
void claim_output(const std::filesystem::path& path, FileUse use);

// False for a device, a pipe or an open file, which is written through. Anything else is replaced.
bool is_replaceable(const std::filesystem::path& path);

// A file that a command writes when its work is done. "-" is standard output.
class OutputFile {
 public:
  // Throws a Refusal now, before the work, if the file cannot be written. Claims the file.
  explicit OutputFile(const std::string& name, FileUse use = FileUse::result);

  bool is_standard_output() const { return path_.empty(); }

  // A write that fails throws a Refusal and leaves an older file as it was.
  void write(std::string_view text) const;

 private:
  friend class OutputStream;

  std::string name_;
  std::filesystem::path path_;
};

// Writes an OutputFile piece by piece. An older file stays as it was until commit() succeeds.
class OutputStream {
 public:
  explicit OutputStream(OutputFile file);
  OutputStream(const OutputStream&) = delete;
  ~OutputStream();

  // Never throws: a failure is kept for commit().
  void write(std::string_view text);
  // Throws Refusal.
  void commit();

 private:
  bool close();

  OutputFile file_;
  std::filesystem::path draft_;  // empty if the file is written through
  std::FILE* stream_ = nullptr;
  int error_ = 0;
};

}  // namespace hopsim
