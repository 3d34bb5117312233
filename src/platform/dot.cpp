// Reads a DOT file with Graphviz's own parser.
#include <fmt/core.h>
#include <graphviz/cgraph.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <mutex>

#include "platform/dot_limits.hpp"
#include "platform/draft.hpp"

namespace hopsim {
namespace {

using Kind = Entry::Kind;
using Dot = std::unique_ptr<Agraph_t, int (*)(Agraph_t*)>;

std::mutex parser_turn;  // its state is global
std::string complaints;

// From "Error: syntax error in line 3 near 'x'".
[[noreturn]] void refuse_syntax(const std::string& path) {
  constexpr std::string_view marker = " in line ";
  std::string said = complaints.substr(0, complaints.find('\n'));
  const std::size_t at = said.find(marker);
  if (at == said.npos) throw Refusal(path + ":1: expected a DOT graph, such as 'graph { a -- b }'");
  std::size_t digits = 0;
  const int line = std::stoi(said.substr(at + marker.size()), &digits);
  said.erase(at, marker.size() + digits).erase(0, said.find(' ') + 1);
  throw Refusal(fmt::format("{}:{}: not valid DOT ({}); a value with a unit needs quotes", path, line,
                            is_printable(said) ? said : "a strange character"));
}

Dot parse(const std::string& path) {
  const std::string text = plain_text(read_file(path), path);
  refuse_huge_dot(text, path);
  complaints.clear();
  agseterrf([](char* words) { return complaints += words, 0; });
  agreadline(1);
  Dot dot(agmemread(text.c_str()), agclose);
  if (!dot || !complaints.empty()) refuse_syntax(path);
  if (agisdirected(dot.get())) throw Refusal(path + ": a link goes both ways; write 'graph' and '--'");
  return dot;
}

// The attributes with these names, in any letter case.
Entry attributes(Agraph_t* dot, void* object, const std::string& place, const Names& names) {
  Entry map{Kind::map, place};
  for (Agsym_t* key = nullptr; (key = agnxtattr(dot, agobjkind(object), key)) != nullptr;)
    if (const std::string_view value = trimmed(agxget(object, key));
        !value.empty() && std::ranges::any_of(names, [&](auto name) { return same_name(key->name, name); }))
      map.insert({Kind::text, place, key->name, std::string(value)});
  return map;
}

std::string name_of(Agraph_t* dot, Agnode_t* node) {
  const Entry drawing = attributes(dot, node, "", {"label"});
  if (drawing.items.empty() || drawing.items[0].text == "\\N") return agnameof(node);
  std::string name = drawing.items[0].text;
  boost::replace_all(name, "\\\\", "\\");
  boost::replace_all(name, "&amp;", "&");
  return name;
}

bool is_switch(const Entry& traits) {
  const Entry *flag = traits.find("switch"), *shape = traits.find("shape");
  return flag ? flag->boolean() : shape && same_name(shape->text, "box");
}

}  // namespace

Entry read_dot(const std::string& path) {
  const std::scoped_lock turn(parser_turn);
  const Dot dot = parse(path);
  Entry hosts{Kind::list, path, "hosts"}, switches{Kind::list, path, "switches"}, links{Kind::list, path};
  std::map<Agnode_t*, std::string> names;
  for (Agnode_t* node = agfstnode(dot.get()); node != nullptr; node = agnxtnode(dot.get(), node)) {
    const std::string &name = names[node] = name_of(dot.get(), node), place = path + ": " + in_quotes(name);
    if (is_switch(attributes(dot.get(), node, place, {"switch", "shape"})))
      switches.items.push_back({Kind::text, place, "", name});
    else
      hosts.items.emplace_back(attributes(dot.get(), node, place, {"speed", "cores", "arch"}))
          .insert({Kind::text, place, "name", name});
  }
  for (Agnode_t* node = agfstnode(dot.get()); node != nullptr; node = agnxtnode(dot.get(), node))
    for (Agedge_t* edge = agfstout(dot.get(), node); edge != nullptr; edge = agnxtout(dot.get(), edge)) {
      const std::string &from = names[node], &to = names[aghead(edge)];
      const std::string place = fmt::format("{}: {} -- {}", path, in_quotes(from), in_quotes(to));
      Entry& link = links.items.emplace_back(attributes(dot.get(), edge, place, {"tw", "bandwidth", "th"}));
      link.insert({Kind::text, place, "from", from});
      link.insert({Kind::text, place, "to", to});
    }
  links.key = "links";
  Entry all{Kind::map};
  for (Entry* list : {&hosts, &switches, &links}) all.items.push_back(std::move(*list));
  return all;
}

}  // namespace hopsim
