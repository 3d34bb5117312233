// What `hopsim compare` prints and writes for any number of platforms.
#pragma once

#include <string>
#include <vector>

#include "hopsim/collective_comparison.hpp"
#include "output/table.hpp"

namespace hopsim::collectives {

struct Comparisons {
  struct Variant {
    Comparison comparison;
    std::vector<std::string> values;  // one for each of the columns
  };

  std::vector<std::string> columns;  // what tells the platforms apart, besides their hosts
  std::vector<Variant> variants;
};

std::string to_text(const Comparisons& comparisons);
std::string to_csv(const Comparisons& comparisons);
std::string to_json(const Comparisons& comparisons);

// Who sends what to whom, for the algorithms that have steps.
std::string steps_text(const Comparison& comparison);

// A point with all that it belongs to.
struct Row {
  const Comparisons::Variant& variant;
  const Series& series;
  const Point& point;
};

// By operation, then by platform, then by size.
std::vector<std::vector<Row>> rows_by_operation(const Comparisons& comparisons);

}  // namespace hopsim::collectives
