// What a run has printed and written, and whether that of another run really differs.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "hopsim/result.hpp"

namespace hopsim::check {

struct Printout {
  static constexpr std::size_t most_bytes = 16 << 20;
  static constexpr TaskId nobody = UINT32_MAX;

  struct Line {
    std::string text;
    TaskId task = nobody;        // that has printed it
    TaskId informant = nobody;   // the sender of that task's latest message
    std::uint64_t received = 0;  // messages, by then

    bool operator==(const Line& other) const { return text == other.text; }
  };

  void add(Line line);
  bool is_whole() const { return bytes <= most_bytes; }

  std::vector<Line> lines;
  std::size_t bytes = 0;
  std::set<std::string> names;   // words that stand for a task or host, such as t40001
  std::uint64_t highest_id = 0;  // of a task or host, counting from 1
};

// A line of output, fit for a report.
std::string shown(const std::string& line);

// The lines that only one of two runs has.
struct Difference {
  bool empty() const { return missing.empty() && extra.empty(); }

  std::vector<std::string> missing, extra;
};

// It looks past the order of lines, which task did which job, the last digits of fractions, how work is
// shared among workers, running totals and timings.
class Baseline {
 public:
  explicit Baseline(Printout first) : first_(std::move(first)) {}

  // `again` is from the same schedule with other clocks. So whatever differs in it is a timing.
  void learn_timings(const Printout& again);

  Difference compare(const Printout& other) const;

 private:
  Printout first_;
  // By the form of a line.
  std::map<std::string, std::set<std::size_t>> timed_numbers_;
  std::set<std::string> timed_lines_;
};

}  // namespace hopsim::check
