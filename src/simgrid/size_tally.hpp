#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace hopsim {

using XmlAttributes = std::map<std::string_view, std::string>;

// Counts what SimGrid would build from the elements of a platform. A line of XML can ask for any amount.
class SizeTally {
 public:
  // Returns the limit that is now passed, in words, or "".
  std::string_view open(std::string_view element, XmlAttributes& attributes);
  void close() { open_.pop_back(); }

 private:
  struct Element {
    bool has_table = false;  // of the routes between all its members
    std::uint64_t members = 0;
  };

  std::vector<Element> open_{1};
  double hosts_ = 0, tree_links_ = 0;
};

}  // namespace hopsim
