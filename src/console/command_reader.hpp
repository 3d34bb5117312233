#pragma once

#include <optional>
#include <string>
#include <vector>

#include "program/terminal.hpp"

namespace hopsim::console {

// The lines of a script, or those that are typed and edited at a terminal.
class CommandReader {
 public:
  // "-" is standard input. Throws Refusal.
  explicit CommandReader(const std::string& script);

  bool interactive() const { return interactive_; }

  // None at the end. Throws a Refusal for what is no text.
  std::optional<std::string> next(const std::string& prompt);

  const std::string& name() const { return name_; }
  // Of the latest line, such as "start.pvm:3".
  std::string place() const { return name_ + ':' + std::to_string(line_number_); }

 private:
  std::optional<std::string> read_plainly();

  std::string name_;
  File file_;
  bool interactive_;
  std::size_t line_number_ = 0;
  bool after_return_ = false;  // which ends a line, with or without a line feed
};

// Splits at blanks outside of quotes, and leaves out a comment. Throws Refusal.
std::vector<std::string> words_of(std::string_view line);

}  // namespace hopsim::console
