#pragma once

#include <optional>
#include <string>

#include "cli/options.hpp"
#include "trace/trace.hpp"

namespace hopsim {

// --profile, --trace and its filters.
class Observing {
 public:
  void add_options(Options& options);

  // Opens the trace. Throws Refusal.
  void prepare();

  // Prints the profile and puts the trace in place. Throws Refusal.
  void finish();

  Observation observation;

 private:
  bool profile_ = false;
  std::optional<std::string> trace_name_;
  TraceFilter filter_;
  std::optional<Trace> trace_;
};

}  // namespace hopsim
