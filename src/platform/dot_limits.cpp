#include "platform/dot_limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "hopsim/refusal.hpp"
#include "platform/text.hpp"

namespace hopsim {
namespace {

constexpr std::string_view dot_signs = "{}[]=;,:+", dot_word_ends = "{}[]=;,:+ \t\n\"<-/#";

// Of a string in quotes, or of HTML in angle brackets.
std::size_t length_of_string(std::string_view text) {
  std::size_t at = 1;
  for (int open = 1; open > 0 && at < text.size(); ++at) {
    if (text[0] == '<') open += (text[at] == '<') - (text[at] == '>');
    if (text[0] == '"') open -= text[at] == '"';
    if (text[0] == '"' && text[at] == '\\') ++at;
  }
  return at;
}

// Blanks and comments are tokens too.
std::size_t length_of_token(std::string_view text) {
  if (text.starts_with("//") || text[0] == '#') return text.find('\n');
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size()) + 2;
  if (text[0] == '"' || text[0] == '<') return length_of_string(text);
  if (text.starts_with("--") || text.starts_with("->")) return 2;
  if (dot_signs.find(text[0]) != text.npos || trimmed(text.substr(0, 1)).empty()) return 1;
  return text.find_first_of(dot_word_ends, 1);
}

class DotTally {
 public:
  // Throws a Refusal that has the cause but no place.
  void add(std::string_view token) {
    if (token.size() > 1 << 20) throw Refusal("a name or value has at most 1 MiB");
    if (token == "=") attributes_.insert(previous_);
    if (token == "[" || token == "]") in_attributes_ = token == "[";
    if (!in_attributes_ && previous_ != "=") add_to_statement(token);
    previous_ = token;
    if (groups_.size() > 33) throw Refusal("nested more than 32 levels deep");
    if (attributes_.size() > 100) throw Refusal("more than the limit of 100 different attributes");
    if (values_ > 1'000'000) throw Refusal("more than the limit of a million names and links");
  }

 private:
  // What stands in braces. Each node on one side of "--" is linked to each on the other.
  struct Group {
    std::uint64_t nodes = 0, in_last_operand = 0, awaiting_partners = 0;
  };

  void add_to_statement(std::string_view token) {
    if (token == "{") {
      groups_.emplace_back();
    } else if (token == "}" && groups_.size() > 1) {
      const std::uint64_t nodes = groups_.back().nodes;
      groups_.pop_back();
      add_operand(nodes);
    } else if (token == "--" || token == "->") {
      groups_.back().awaiting_partners = groups_.back().in_last_operand;
    } else if (dot_signs.find(token[0]) == token.npos && !same_name(token, "subgraph") &&
               !same_name(previous_, "subgraph")) {
      ++values_;
      add_operand(1);
    }
  }

  void add_operand(std::uint64_t nodes) {
    Group& group = groups_.back();
    values_ += std::exchange(group.awaiting_partners, 0) * nodes;
    group.nodes += nodes;
    group.in_last_operand = nodes;
  }

  std::vector<Group> groups_{1};
  std::set<std::string_view> attributes_;
  std::string_view previous_;
  std::uint64_t values_ = 0;
  bool in_attributes_ = false;
};

}  // namespace

void refuse_huge_dot(std::string_view text, const std::string& path) {
  DotTally tally;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view token = rest.substr(0, length_of_token(rest));
    try {
      if (!trimmed(token).empty() && token[0] != '/' && token[0] != '#') tally.add(token);
    } catch (const Refusal& refusal) {
      const auto line = 1 + std::count(text.begin(), rest.begin(), '\n');
      throw Refusal(fmt::format("{}:{}: {}", path, line, refusal.what()));
    }
    rest.remove_prefix(token.size());
  }
}

}  // namespace hopsim
