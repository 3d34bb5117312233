// The result of a point as one line of JSON, with all that it depends on.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "run/scenario.hpp"
#include "study/measurement.hpp"
#include "study/shared_input.hpp"

namespace hopsim {

// Whether running the point again would give the same row.
enum class Standing {
  lost,     // it was stopped from outside, or for lack of memory
  once,     // good for this sweep, but its cause cannot be checked: a refusal, say
  lasting,  // as long as its ingredients are unchanged
};

struct SavedRow {
  Digest settings = 0;
  Measurement measurement;
  std::map<std::string, Digest> programs, files;  // by absolute path
  InputPart input;
  Standing standing = Standing::lasting;
};

// Of the resolved platform, the program's name and arguments, every option and the current folder.
Digest settings_digest(const Scenario& scenario);

std::string to_line(const SavedRow& row);

// None for a line that was cut short, or is in another format.
std::optional<SavedRow> parse_saved_row(std::string_view line);

}  // namespace hopsim
