#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "study/digest.hpp"

namespace hopsim {

// How much of the standard input a process was given.
struct InputPart {
  std::size_t size = 0;
  bool is_all = false;
  Digest digest = digest_of("");
};

// Our standard input, kept so that every point can be given the same. It is read only a little ahead of what
// some point reads, so a pipe that never closes holds up no sweep that does not need it. A terminal counts as
// empty.
class SharedInput {
 public:
  SharedInput();

  const std::string& so_far() const { return text_; }
  bool has_ended() const { return ended_; }

  // Waits if nothing has come. Throws a Refusal past 1 GiB.
  void read_more();

  // Says `why` if it has to wait long.
  void read_up_to(std::size_t size, std::string_view why);

  InputPart first(std::size_t size, bool is_all) const;

  // Whether a process could be given just that again.
  bool begins_with(const InputPart& part);

 private:
  std::string text_;
  bool ended_;
};

// Each run opens a regular file for itself. A pipe can be read only once, so it becomes our standard input.
// Throws Refusal.
void share_input(const std::optional<std::string>& file_name);

}  // namespace hopsim
