#include "study/journal.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <fstream>

#include "platform/file_errors.hpp"

namespace hopsim {

namespace fs = std::filesystem;

fs::path Journal::parts_folder() const { return fs::path(path_).replace_extension(".hopsim-parts"); }

fs::path Journal::part(const std::string& name) const { return parts_folder() / (name + ".rows"); }

void Journal::make_parts_folder() const {
  if (mkdir(parts_folder().c_str(), 0777) != 0 && errno != EEXIST) throw cannot_write(parts_folder(), errno);
}

std::vector<fs::path> Journal::files() const {
  std::multimap<std::int64_t, fs::path> by_age;
  const auto add = [&](const fs::path& file) {
    if (const auto time = change_time(file)) by_age.emplace(*time, file);
  };
  add(path_);
  std::error_code missing;
  for (const fs::path& file : fs::directory_iterator(parts_folder(), missing))
    if (file.extension() == ".rows") add(file);
  std::vector<fs::path> files;
  for (const auto& [time, file] : by_age) files.push_back(file);
  return files;
}

void Journal::read_on(const fs::path& path) {
  std::streamoff& read = read_[path];
  std::ifstream file(path);
  file.seekg(read);
  std::streamoff at = read;
  for (std::string line; std::getline(file, line); ++at) {
    at += std::ssize(line);
    if (auto row = line.empty() ? std::nullopt : parse_saved_row(line)) {
      rows_.push_back(std::move(*row));
      read = at;
    }
  }
}

std::span<const SavedRow> Journal::read_more() {
  const std::size_t known = rows_.size();
  for (const fs::path& file : files()) read_on(file);
  return std::span(rows_).subspan(known);
}

bool Journal::add(const SavedRow& row) {
  if (!file_.is_open())
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  const std::string line = '\n' + to_line(row);  // so a line that a kill cut short spoils no other
  return file_.is_open() && write(file_.number(), line.data(), line.size()) == std::ssize(line);
}

void Journal::remove() const {
  for (const fs::path& file : files()) unlink(file.c_str());
  rmdir(parts_folder().c_str());
}

}  // namespace hopsim
