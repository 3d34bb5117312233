#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <vector>

#include "study/descriptor.hpp"
#include "study/saved_row.hpp"

namespace hopsim {

// The file in which a sweep saves its rows as they come. It only ever grows, until it is removed.
// A sweep that is shared out also has a folder of parts, each a journal with one writer, since appends from
// several machines to one file overwrite each other on NFS.
class Journal {
 public:
  explicit Journal(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path parts_folder() const;
  std::filesystem::path part(const std::string& name) const;
  // Throws Refusal.
  void make_parts_folder() const;

  // The file and its parts, if they exist, and the rows that have been read from them. Oldest first.
  std::vector<std::filesystem::path> files() const;
  const std::vector<SavedRow>& rows() const { return rows_; }

  // Reads and returns the rows that have not been read yet.
  std::span<const SavedRow> read_more();

  // False, with errno set, if the row could not be written.
  bool add(const SavedRow& row);

  // With its parts.
  void remove() const;

 private:
  void read_on(const std::filesystem::path& path);

  std::filesystem::path path_;
  std::vector<SavedRow> rows_;
  std::map<std::filesystem::path, std::streamoff> read_;  // to the end of each file's last whole row
  Descriptor file_;
};

}  // namespace hopsim
