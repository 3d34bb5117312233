// The options of one run, as the command line, scenarios and saved schedules have them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "run/scenario.hpp"

namespace hopsim {

struct RunOption {
  using Texts = std::vector<std::string>;

  std::string name;  // after "--", and the key in a file
  char letter = 0;
  std::string value, help;  // for --help
  bool is_repeatable = false;

  // Throws a Refusal that has the cause but no place.
  void (*take)(Scenario& scenario, const std::string& text);
  // What take() would need to give another scenario the same. Empty if the option is not given.
  Texts (*texts)(const Scenario& scenario);

  bool names_a_file(const std::string& text) const;
};

std::span<const RunOption> run_options();
const RunOption& run_option(std::string_view name);

// Gives `scenario` every option that `given` has.
void override_options(Scenario& scenario, const Scenario& given);

}  // namespace hopsim
