// What a shell offers as the value of an option or as an operand.
#pragma once

#include "cli/syntax.hpp"

namespace hopsim {

struct Offer {
  struct Word {
    std::string text, description;
  };
  static constexpr std::string_view none = "none", files = "files", folders = "folders";

  // The same, for a word that begins with `start`.
  Offer after(const std::string& start) const;

  std::vector<Word> words;
  std::string_view paths = none;
};

// It may include words that do not begin with `typed`.
Offer offer_for(const Parameter& parameter, const std::string& typed);

}  // namespace hopsim
