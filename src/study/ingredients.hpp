#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "study/saved_row.hpp"

namespace hopsim {

// The programs and files that the rows of a sweep are made from, by their content.
class Ingredients {
 public:
  // Builds the program. Throws Refusal.
  explicit Ingredients(const Scenario& shared);

  // The files that a point's arguments name, with their times of change. Those that it changes are not input.
  using Named = std::map<std::filesystem::path, std::int64_t>;
  static Named named_by(const Scenario& point);

  // Lists in the row what the point used. Throws a Refusal if a program or input is not what it was when the
  // sweep began. False if one of the programs cannot be found, so that the row can never be checked.
  bool list(const Scenario& point, const Named& before, SavedRow& row);

  // One of the row's programs and files that is no longer what it was.
  std::optional<std::string> changed_file(const SavedRow& row);

  // The program, hopsim itself and the input that all points share.
  const std::map<std::filesystem::path, Digest>& constants() const { return first_constants_; }

  // For a sweep whose points run elsewhere. They throw a Refusal if one of the constants, or of the row's
  // programs, has changed here since the sweep began.
  void confirm();
  void confirm(const SavedRow& row);

 private:
  bool list_program(const std::filesystem::path& file, SavedRow& row);
  Digest constant(const std::filesystem::path& file, Digest digest);

  std::int64_t began_;
  std::filesystem::path program_;
  FileDigests digests_;
  std::map<std::filesystem::path, Digest> first_constants_, constants_;  // the latter gains spawned programs
};

}  // namespace hopsim
