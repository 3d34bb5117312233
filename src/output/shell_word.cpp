#include "output/shell_word.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "platform/text.hpp"

namespace hopsim {
namespace {

bool needs_no_quotes(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         std::string_view("+,-./:_").find(c) != std::string_view::npos;
}

// U+202A to U+202E and U+2066 to U+2069, about which compilers warn.
bool turns_direction(std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i)
    if (const std::string_view mark = text.substr(i, 3); (mark >= "\xE2\x80\xAA" && mark <= "\xE2\x80\xAE") ||
                                                         (mark >= "\xE2\x81\xA6" && mark <= "\xE2\x81\xA9"))
      return true;
  return false;
}

}  // namespace

// A star is put outside the quotes, where no slash can touch it.
std::string shell_word(std::string_view text) {
  if (!text.empty() && std::ranges::all_of(text, needs_no_quotes)) return std::string(text);
  const bool by_numbers = !is_printable(text) || turns_direction(text);
  std::string word = by_numbers ? "$'" : "'";
  for (const char c : text)
    if (by_numbers && !needs_no_quotes(c))
      word += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    else if (c == '\'' || c == '*')
      word += fmt::format("'\\{}'", c);
    else
      word += c;
  return word + '\'';
}

}  // namespace hopsim
