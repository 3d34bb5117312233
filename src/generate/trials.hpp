// Builds and simulates generated programs, each in a process of its own.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "generate/estimator.hpp"
#include "generate/fragments.hpp"
#include "run/scenario.hpp"
#include "study/measurement.hpp"

namespace hopsim::generate {

// The work cannot go on, though nothing is wrong with the input.
struct Trouble : std::runtime_error {
  Trouble(Outcome kind, const std::string& text) : runtime_error(text), outcome(kind) {}

  Outcome outcome;
};

class Trials {
 public:
  struct Program {
    std::filesystem::path source;
    Rank ranks = 1;
  };

  // The scenario has the platform, the input values and the options. The objects are in the folder.
  Trials(Scenario scenario, std::vector<std::string> objects, const TemporaryFolder& scratch,
         std::size_t jobs);

  // Times each operation of the plan in one run. Throws a Refusal for wrong input values, and Trouble.
  Costs measure_costs(const Specification& specification, const Plan& everything) const;

  // Throws Trouble if it is interrupted.
  std::vector<Measurement> run(const std::vector<Program>& programs) const;

  // What it printed when it ran.
  std::string output_of(const Program& program) const;

 private:
  Measurement build_and_run(const Program& program) const;
  std::vector<std::uint64_t> sizes(const Specification& specification) const;

  Scenario scenario_;
  const TemporaryFolder& scratch_;
  std::size_t jobs_;
  std::vector<std::string> objects_;
  std::optional<double> native_speed_;
};

}  // namespace hopsim::generate
