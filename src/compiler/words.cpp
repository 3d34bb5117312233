#include "compiler/words.hpp"

#include <cctype>
#include <filesystem>
#include <fstream>
#include <hopsim/refusal.hpp>
#include <iterator>

namespace hopsim {
namespace {

bool is_blank(char letter) { return std::isspace(static_cast<unsigned char>(letter)); }

std::string take_word(std::string_view text, std::size_t& at, std::string_view quotes) {
  std::string word;
  for (char open = 0; at < text.size() && (open || !is_blank(text[at])); ++at) {
    if (text[at] == '\\' && at + 1 < text.size())
      word += text[++at];
    else if (text[at] == open)
      open = 0;
    else if (!open && quotes.find(text[at]) != std::string_view::npos)
      open = text[at];
    else
      word += text[at];
  }
  return word;
}

constexpr int most_response_files = 2000;  // as in GCC

void expand(const Words& arguments, Words& expanded, int& files) {
  for (const auto& argument : arguments) {
    if (!argument.starts_with('@') || !std::filesystem::is_regular_file(argument.substr(1))) {
      expanded.push_back(argument);
      continue;
    }
    if (++files > most_response_files)
      throw Refusal(argument + ": over 2,000 files of arguments, or one that includes itself");
    std::ifstream file(argument.substr(1));
    if (!file) throw Refusal(argument + ": cannot read this file of arguments");
    expand(split_words(std::string(std::istreambuf_iterator(file), {}), "'\""), expanded, files);
  }
}

}  // namespace

Words expand_argument_files(const Words& arguments) {
  Words expanded;
  int files = 0;
  expand(arguments, expanded, files);
  return expanded;
}

std::vector<std::string> split_words(std::string_view text, std::string_view quotes) {
  std::vector<std::string> words;
  for (std::size_t at = 0; at < text.size(); ++at)
    if (!is_blank(text[at])) words.push_back(take_word(text, at, quotes));
  return words;
}

}  // namespace hopsim
