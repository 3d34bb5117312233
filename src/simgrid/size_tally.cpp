#include "simgrid/size_tally.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/split.hpp>
#include <cstdlib>

namespace hopsim {
namespace {

std::vector<std::string> pieces_of(const std::string& text, const char* separators) {
  std::vector<std::string> pieces;
  return boost::split(pieces, text, boost::is_any_of(separators));
}

// SimGrid itself objects to what is no number.
std::vector<double> numbers_of(const std::string& text, const char* separators) {
  std::vector<double> numbers;
  for (const std::string& piece : pieces_of(text, separators))
    numbers.push_back(std::strtod(piece.c_str(), nullptr));
  return numbers;
}

// Of a list such as "0-15,20".
double hosts_in(const std::string& radical) {
  double hosts = 0;
  for (const std::string& range : pieces_of(radical, ",")) {
    const std::vector<double> ends = numbers_of(range, "-");
    hosts += std::max(ends.back() - ends.front() + 1, 0.0);
  }
  return hosts;
}

// From "LEVELS;DOWN,...;UP,...;PARALLEL,...", which has a number for each level in each list.
double links_of_fat_tree(const std::string& parameters) {
  const std::vector<double> numbers = numbers_of(parameters, ";,");
  const std::size_t levels = (numbers.size() - 1) / 3;
  double nodes = 1, links = 0;
  for (std::size_t level = 1; level <= levels; ++level) nodes *= numbers[level];
  for (std::size_t level = 1; level <= levels; ++level) {
    nodes *= numbers[levels + level];
    links += nodes * numbers[2 * levels + level];
    nodes /= std::max(numbers[level], 1.0);
  }
  return links;
}

}  // namespace

std::string_view SizeTally::open(std::string_view element, XmlAttributes& attributes) {
  constexpr auto members =
      std::to_array<std::string_view>({"host", "router", "zone", "AS", "cluster", "peer"});
  open_.back().members += std::ranges::count(members, element);
  const Element zone = open_.back();
  const std::string& routing = attributes["routing"];
  open_.push_back({boost::iequals(routing, "Full") || boost::iequals(routing, "Floyd")});
  if (attributes.contains("radical")) hosts_ += hosts_in(attributes["radical"]);
  if (element == "host" || element == "peer") ++hosts_;
  if (attributes["topology"] == "FAT_TREE") tree_links_ += links_of_fat_tree(attributes["topo_parameters"]);

  if (open_.size() > 33) return "nested more than 32 levels deep";
  if (hosts_ > 1 << 20) return "more than the limit of 1,048,576 hosts in a SimGrid platform";
  if (tree_links_ > 1 << 22) return "more than the limit of 4,194,304 links in fat trees";
  if (zone.has_table && zone.members > 4096)
    return "more than the limit of 4,096 members in a zone with Full or Floyd routing";
  return "";
}

}  // namespace hopsim
