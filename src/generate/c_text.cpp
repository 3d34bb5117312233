#include "generate/c_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "platform/text.hpp"

namespace hopsim::generate {
namespace {

bool is_word_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

bool needs_no_quotes(char c) {
  return is_word_letter(c) || std::string_view("+,-./:").find(c) != std::string_view::npos;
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

bool is_identifier(std::string_view name) {
  return !name.empty() && name.find_first_of("0123456789") != 0 && std::ranges::all_of(name, is_word_letter);
}

std::string identifier_part(std::string_view name) {
  std::string result;
  for (const char c : name)
    if (is_word_letter(c) || !result.ends_with('_')) result += is_word_letter(c) ? c : '_';
  return result;
}

std::string harmless(std::string_view name) {
  std::string result;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    const bool is_safe = is_word_letter(c) || static_cast<unsigned char>(c) >= 0x80 ||
                         std::string_view(" +,-./:=").find(c) != std::string_view::npos;
    const bool is_mark = c == '\xE2';  // U+2000 to U+2FFF, with the marks that turn the direction of text
    result += is_safe && !is_mark ? c : '_';
    if (is_mark) i += 2;
  }
  return result;
}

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

}  // namespace hopsim::generate
