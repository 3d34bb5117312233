// What a command takes, as data for the manual pages and the shells' completion.
#pragma once

#include <span>
#include <string_view>

#include "cli/options.hpp"

namespace hopsim {

// An option, or an operand, which has no names.
struct Parameter {
  Arguments names;  // with their dashes
  std::string value, help;
  int words = 1;  // that the value takes up
};

struct Syntax {
  std::string description;
  std::string usage;  // what follows the command's name
  std::vector<Parameter> options;
  std::optional<Parameter> operand;
};

// Arguments that no command line can hold. Options::parse answers them by throwing its Syntax.
inline const Arguments syntax_request{std::string(1, '\0')};

struct Subcommand {
  std::string_view name, job;
  int (*run)(const Arguments&);
  Syntax (*own_syntax)() = nullptr;  // of a command that reads its arguments without Options

  Syntax syntax() const;
};

using Subcommands = std::span<const Subcommand>;

Syntax compiler_syntax();

}  // namespace hopsim
