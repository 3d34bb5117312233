#include "occam/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "platform/text.hpp"

namespace hopsim::occam {
namespace {

// The command line has no dots in its names.
std::string option_name(std::string_view name) {
  std::string plain(name);
  std::ranges::replace(plain, '.', '_');
  return plain;
}

std::optional<Cell> parse_cell(std::string_view text, Type type) {
  if (type == Type::boolean) {
    if (!same_name(text, "true") && !same_name(text, "false")) return {};
    return same_name(text, "true");
  }
  double number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || rest != text.end() || !std::isfinite(number)) return {};
  if (type == Type::real) return cell_of(number);
  const bool fits =
      type == Type::byte ? number >= 0 && number <= 255 : number >= INT32_MIN && number <= INT32_MAX;
  if (!fits || number != std::trunc(number)) return {};
  return static_cast<Cell>(number);
}

}  // namespace

std::unique_ptr<const Model> compile(std::string text, const std::string& file, const Settings& settings) {
  auto model = std::make_unique<Model>();
  model->file = file;
  model->text = plain_text(std::move(text), file);
  const Syntax syntax = parse(model->text, file);
  try {
    Compiler(*model, settings).compile(*syntax.root);
  } catch (const Fault& fault) {
    throw model->refusal(fault);
  }
  return model;
}

void Compiler::compile(const Node& root) {
  fill(model_.branches.emplace_back(), [&] {
    predeclare();
    const Node* main = nullptr;
    for (const Node* node : root.parts) {
      if (node->kind == Node::Kind::map) continue;
      if (main != nullptr)
        fail(*node,
             fmt::format("a model is one process, which began in line {}; put several under a SEQ or a PAR",
                         main->at.line));
      node->declares() ? declare_at_top(*node) : process(*(main = node), true);
    }
    if (main == nullptr)
      fail(root.parts.empty() ? root : *root.parts.back(), "the model has no process after its declarations");
    for (const Node* node : root.parts)
      if (node->kind == Node::Kind::map) add_placements(*node);
  });
  check_settings();
}

void Compiler::predeclare() {
  bind("hosts", {.value = number(settings_.hosts)});
  bind("clock", whole(new_variable({.text = "clock"}, Type::timer, {})));
}

void Compiler::declare_at_top(const Node& node) {
  if (node.kind != Node::Kind::value) return declare(node);
  const std::string name = option_name(node.text);
  settable_.insert(name);
  const auto given = settings_.values.find(name);
  if (given == settings_.values.end() || !settings_used_.insert(name).second) return declare(node);
  Block unused;
  const Meanwhile discarding(block_, &unused);
  const auto type = node.parts[0] != nullptr ? std::optional(declared(node[0])) : std::nullopt;
  bind(node.text, given_value(node, abbreviated(node, type, operand(node[1]), node[1]), given->second));
}

Operand Compiler::given_value(const Node& node, const Operand& usual, const std::string& text) {
  if (usual.is_array()) fail(node, fmt::format("--var cannot set {}, which is an array", node.text));
  const std::optional<Cell> value = parse_cell(trimmed(text), usual.type);
  if (!value)
    fail(node, fmt::format("--var gives {} the value {}, which is not {}", node.text, in_quotes(text),
                           described(usual)));
  return {.type = usual.type, .value = number(*value)};
}

void Compiler::check_settings() const {
  for (const auto& [name, value] : settings_.values)
    if (!settable_.contains(name))
      throw Refusal(fmt::format("--var {}: {} has no such VAL at its top level; it has {}", name, model_.file,
                                settable_.empty() ? "none" : fmt::to_string(fmt::join(settable_, ", "))));
}

void Compiler::add_placements(const Node& map) {
  for (const Node* node : map.parts) {
    Placement placement{.host = map.text, .host_site = site(map), .site = site(*node)};
    for (; node->kind == Node::Kind::subscript; node = node->parts[0])
      placement.indices.push_back(constant((*node)[1], "an index in a MAP"));
    if (node->kind != Node::Kind::name) fail(*node, "expected the label of a process");
    std::ranges::reverse(placement.indices);
    placement.label = node->text;
    model_.placements.push_back(std::move(placement));
  }
}

const Site* Compiler::site(const Node& node) {
  return &model_.sites.emplace_back(Site{node.at, expansion_.procedure, expansion_.caller});
}

void Compiler::fail(const Node& node, const std::string& cause) { throw Fault(site(node), cause); }

Meanwhile<int> Compiler::enter(const Node& node) {
  if (nesting_ == deepest_nesting)
    fail(node,
         fmt::format(
             "this is nested deeper than the limit of {} levels, of which each operator in a row is one",
             deepest_nesting));
  count_syntax(node, 1);
  return {nesting_, nesting_ + 1};
}

void Compiler::count_syntax(const Node& node, std::size_t amount) {
  if ((syntax_ += amount) > most_syntax)
    fail(node, fmt::format("with its PROCs written out, the model is longer than the limit of {} words",
                           fmt::group_digits(most_syntax)));
}

}  // namespace hopsim::occam
