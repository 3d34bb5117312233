// Traces for other tools, written while the run goes on. docs/traces.md describes the formats.
#pragma once

#include <array>
#include <bitset>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "recording/listener.hpp"

namespace hopsim {

class TraceText;
class TraceWriter;

struct TraceFilter {
  enum Kind { states, messages, control, phases, output };
  static constexpr std::array<std::string_view, 5> kind_names{"states", "messages", "control", "phases",
                                                              "output"};

  std::optional<std::bitset<kind_names.size()>> kinds;  // none means all
  std::optional<std::vector<bool>> tasks;               // by id; likewise
};

class Trace {
 public:
  // The name's ending chooses the format. Throws Refusal.
  Trace(const std::string& name, const TraceFilter& filter);
  ~Trace();

  Listener& listener();

  // Puts the file in place of an older one. Throws a Refusal if any of it could not be written.
  void finish();

 private:
  std::unique_ptr<TraceText> text_;
  std::unique_ptr<TraceWriter> writer_;
  std::unique_ptr<Listener> filtered_;
};

}  // namespace hopsim
