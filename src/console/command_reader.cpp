#include "console/command_reader.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "console/line_editor.hpp"
#include "platform/text.hpp"
#include "run/run_program.hpp"

namespace hopsim::console {

CommandReader::CommandReader(const std::string& script)
    : name_(script != "-" ? script : "standard input"),
      file_(script != "-" ? open_file(script, "re")
                          : File(fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), "r"), std::fclose)),
      interactive_(script == "-" && isatty(STDIN_FILENO) != 0) {
  if (!file_) throw Refusal("standard input cannot be read");
}

std::optional<std::string> CommandReader::next(const std::string& prompt) {
  ++line_number_;
  std::optional<std::string> line;
  if (interactive_ && can_edit_lines()) {
    line = edit_line(prompt);
  } else {
    if (interactive_) dprintf(STDERR_FILENO, "%s", prompt.c_str());
    line = read_plainly();
  }
  return line ? std::optional(plain_text(*line, place())) : std::nullopt;
}

std::optional<std::string> CommandReader::read_plainly() {
  constexpr std::size_t longest_line = 1 << 20;
  std::string line;
  int letter = std::getc(file_.get());
  if (letter == '\n' && after_return_) letter = std::getc(file_.get());
  for (; letter != '\n' && letter != '\r'; letter = std::getc(file_.get())) {
    if (letter == EOF) return line.empty() ? std::nullopt : std::optional(line);
    if (line.size() == longest_line) throw Refusal(place() + ": a line has at most 1 MiB");
    line += static_cast<char>(letter);
  }
  after_return_ = letter == '\r';
  return line;
}

std::vector<std::string> words_of(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false, quoted = false;
  for (const char letter : line) {
    if (!in_word && letter == '#') break;
    if (!quoted && (letter == ' ' || letter == '\t' || letter == '\n')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (letter == '"')
      quoted = !quoted;
    else
      words.back() += letter;
  }
  if (quoted) throw Refusal("a quote is not closed");
  return words;
}

}  // namespace hopsim::console
