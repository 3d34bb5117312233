#include "program/private_files.hpp"

#include <cerrno>
#include <fstream>

namespace hopsim {

namespace fs = std::filesystem;

PrivateFiles::PrivateFiles(const fs::path& folder, Confine confine)
    : root_(folder / "files"), confine_(confine) {
  in_use_ = this;
}

PrivateFiles::~PrivateFiles() { in_use_ = nullptr; }

const char* PrivateFiles::stand_in_for(const char* path, hopsim_file_use use) {
  if (in_use_ == nullptr || path == nullptr || *path == '\0') return path;
  const int error = errno;
  const char* answer = in_use_->answers_.insert(in_use_->find(path, use)).first->c_str();
  errno = error;
  return answer;
}

bool PrivateFiles::start_command(const Start& start) {
  if (in_use_ == nullptr) {
    start();
    return true;
  }
  in_use_->has_allowed_a_command_ = in_use_->confine_ != nullptr && in_use_->confine_(start);
  return in_use_->has_allowed_a_command_;
}

fs::path PrivateFiles::copy_of(const fs::path& original) const { return root_ / original.relative_path(); }

fs::path PrivateFiles::find(const char* name, hopsim_file_use use) {
  std::error_code failure;
  fs::path original = fs::weakly_canonical(fs::absolute(name, failure), failure);
  if (failure || fs::is_other(original, failure)) return name;  // such as a device or pipe
  if (!original.has_filename()) original = original.parent_path();
  if (original.native().starts_with((root_ / "").native()))  // the task is in a folder that it has made
    original = original.native().substr(root_.native().size());

  if (originals_.contains(original)) return copy_of(original);
  if (use == HOPSIM_FILE_READ) return fs::exists(original, failure) ? original : copy_of(original);
  make_copy(original, use);
  return copy_of(original);
}

// The copy is there if the original is, so that a call fails as it would have.
void PrivateFiles::make_copy(const fs::path& original, hopsim_file_use use) {
  std::error_code failure;
  const fs::path copy = copy_of(original);
  if (fs::is_directory(original, failure)) return void(fs::create_directories(copy, failure));
  originals_.insert(original);
  if (fs::is_directory(original.parent_path(), failure)) fs::create_directories(copy.parent_path(), failure);
  if (!fs::exists(original, failure)) return;
  if (use == HOPSIM_FILE_CHANGED)
    fs::copy_file(original, copy, failure);
  else
    std::ofstream(copy).close();
}

std::vector<fs::path> PrivateFiles::written() const {
  std::vector<fs::path> copies;
  std::error_code missing;
  for (const fs::path& original : originals_)
    if (fs::is_regular_file(copy_of(original), missing)) copies.push_back(copy_of(original));
  return copies;
}

}  // namespace hopsim
