#include "output/output_file.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <utility>

#include "compiler/source_cache.hpp"
#include "hopsim/refusal.hpp"
#include "platform/file_errors.hpp"
#include "platform/text.hpp"

namespace hopsim {

namespace fs = std::filesystem;

namespace {

// Where links lead. Those of /proc, such as the one behind /dev/stdout, stand for open files, and are kept.
fs::path target_of(fs::path path) {
  constexpr int most_links = 40;
  std::error_code unreadable;
  for (int links = 0; links < most_links && fs::is_symlink(path, unreadable); ++links) {
    const fs::path folder = fs::canonical(path.parent_path(), unreadable);
    if (folder.native().starts_with("/proc/")) break;
    path = folder / fs::read_symlink(path, unreadable);
  }
  return path;
}

// An open file, such as a log behind /dev/stdout, is added to. A draft gets the permissions of what it
// replaces.
std::FILE* open_unbuffered(const fs::path& path, const fs::path& draft) {
  std::FILE* stream = draft.empty() ? std::fopen(path.c_str(), "ae") : std::fopen(draft.c_str(), "we");
  if (stream == nullptr) return nullptr;
  std::setvbuf(stream, nullptr, _IONBF, 0);
  if (struct stat old{}; !draft.empty() && stat(path.c_str(), &old) == 0)
    fchmod(fileno(stream), old.st_mode & 0777);
  return stream;
}

std::string first_bytes(const fs::path& path) {
  std::error_code unreadable;
  if (!fs::is_regular_file(path, unreadable)) return "";
  std::string bytes(16 << 10, 0);
  bytes.resize(std::ifstream(path).read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

// What kind of input the file is, or "". Permissions say nothing: on some file systems all is executable.
std::string_view kind_of_input(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string()), start = first_bytes(path);
  if (is_source(path) || extension == ".h" || extension == ".hpp") return "a source file";
  if (extension == ".occ") return "a CSP model";
  if (extension == ".yaml" || extension == ".yml") return "a YAML file";
  if (extension == ".xml" && start.find("<platform") != std::string::npos) return "a platform";
  return start.starts_with("\177ELF") || start.starts_with("#!/") ? "an executable" : "";
}

}  // namespace

bool is_replaceable(const fs::path& path) {
  std::error_code unreadable;
  const fs::file_status status = fs::symlink_status(target_of(fs::absolute(path)), unreadable);
  return fs::is_regular_file(status) || !fs::exists(status);
}

void claim_output(const fs::path& path, FileUse use) {
  std::error_code unreadable;
  for (const fs::path& name : {path, fs::canonical(path, unreadable)})
    if (const std::string_view kind = kind_of_input(name); !kind.empty())
      throw Refusal(fmt::format("{}: output is not written to {}; is a file name missing before it?",
                                path.string(), kind));
  claim_file(path, use);
}

OutputFile::OutputFile(const std::string& name, FileUse use) : name_(name) {
  if (name == "-") return;
  if (name.empty()) throw Refusal("the name of an output file is empty");
  claim_output(name, use);
  path_ = target_of(fs::absolute(name));
  std::error_code unreadable;
  if (fs::is_directory(path_, unreadable)) throw cannot_write(name, EISDIR);
  if (fs::exists(path_, unreadable) && access(path_.c_str(), W_OK) != 0) throw cannot_write(name, errno);
  if (is_replaceable(path_) && access(path_.parent_path().c_str(), W_OK) != 0)
    throw cannot_write(name, errno);
}

void OutputFile::write(std::string_view text) const {
  OutputStream stream(*this);
  stream.write(text);
  stream.commit();
}

OutputStream::OutputStream(OutputFile file) : file_(std::move(file)) {
  if (file_.is_standard_output())
    stream_ = stdout;
  else if (is_replaceable(file_.path_))
    draft_ = fmt::format("{}.{}.part", file_.path_.string(), getpid());
}

OutputStream::~OutputStream() {
  close();
  if (!draft_.empty()) std::remove(draft_.c_str());
}

bool OutputStream::close() {
  std::FILE* stream = std::exchange(stream_, nullptr);
  return stream == nullptr || file_.is_standard_output() || std::fclose(stream) == 0;
}

void OutputStream::write(std::string_view text) {
  if (error_ != 0) return;
  if (stream_ == nullptr) stream_ = open_unbuffered(file_.path_, draft_);
  if (stream_ == nullptr || std::fwrite(text.data(), 1, text.size(), stream_) != text.size() ||
      std::fflush(stream_) != 0)
    error_ = errno;
}

void OutputStream::commit() {
  if (error_ != 0) throw cannot_write(file_.name_, error_);
  if (!close() || (!draft_.empty() && std::rename(draft_.c_str(), file_.path_.c_str()) != 0))
    throw cannot_write(file_.name_, errno);
}

}  // namespace hopsim
