#include "generate/c_text.hpp"

#include <algorithm>

namespace hopsim::generate {
namespace {

bool is_word_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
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

}  // namespace hopsim::generate
