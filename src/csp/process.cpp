#include "csp/process.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "occam/operators.hpp"

namespace hopsim::csp {

void Process::populate(const occam::Branch& code, Process* above) {
  branch = &code;
  parent = above;
  depth = code.depth;
  cells.resize(code.cells);
  watches.resize(code.watches);
  channels.resize(code.channels);
  for (DeclaredChannel& channel : channels) channel.home = this;
  if (code.pars.empty()) return;
  children.resize(code.pars.back()->first_child + code.pars.back()->children);
  for (const occam::Par* each : code.pars)
    for (std::uint32_t i = 0; i < each->children; ++i) {
      Process& child = children_in(*each)[i];
      child.par = each;
      child.ordinal = i;
      child.has_high_priority = each->is_prioritised ? i == 0 : has_high_priority;
      child.populate(*each->branches[each->replicator ? 0 : i], this);
    }
}

void Process::fork(const occam::Par& started, const Site* site, std::uint64_t number) {
  const Cell first = started.replicator ? range(*started.replicator, site).first : 0;
  latest_fork = number;
  running_children = started.children;
  for (Process& child : children_in(started)) {
    child.started_by = number;
    if (started.replicator) child.slot(*started.replicator->index) = first + child.ordinal;
  }
}

// Values.

Cell Process::load(const Variable& variable, Cell offset, const Site* site) {
  if (!variable.table.empty()) return variable.table[offset];
  if (variable.first_watch) claim_reading(variable, offset, 1, site);
  return home_of(variable).cells[variable.first + offset];
}

Cell Process::evaluate(const Expression& expression) {
  const Cell left = value(*expression.left);
  switch (expression.kind) {
    case Expression::Kind::load: return load(*expression.variable, left, expression.site);
    case Expression::Kind::both: return left != 0 ? value(*expression.right) : left;
    case Expression::Kind::either: return left != 0 ? left : value(*expression.right);
    default: return expression.apply(left, value(*expression.right), expression);
  }
}

std::span<const Cell> Process::read(const Elements& elements) {
  const Variable& variable = *elements.variable;
  const Cell offset = value(*elements.offset), count = value(*elements.count);
  if (!variable.table.empty()) return std::span(variable.table).subspan(offset, count);
  if (variable.first_watch) claim_reading(variable, offset, count, elements.site);
  return std::span(home_of(variable).cells).subspan(variable.first + offset, count);
}

std::pair<Cell, Cell> Process::range(const occam::Replicator& replicator, const Site* site) {
  const Cell first = value(*replicator.first), count = value(*replicator.count);
  if (count < 0) throw occam::Fault(site, fmt::format("a replicator cannot have the count {}", count));
  if (const Cell last = first + count - 1; count > 0 && last != occam::wrapped(last))
    throw occam::Fault(site, fmt::format("overflow: the last index, {}, does not fit in an INT", last));
  return {first, count};
}

std::size_t Process::assign(const occam::Assign& assignment) {
  if (assignment.source.value != nullptr) {
    const Cell result = value(*assignment.source.value);
    write(assignment.target).front() = result;
    return 1;
  }
  const std::span source = read(assignment.source.array);
  const std::span target = write(assignment.target);
  if (source.size() != target.size())
    throw occam::Fault(assignment.target.site, fmt::format("the two sides of := have {} and {} elements",
                                                           target.size(), source.size()));
  if (!source.empty()) std::memmove(target.data(), source.data(), source.size_bytes());
  return source.size();
}

std::size_t Process::clear(const Variable& variable) {
  std::ranges::fill(std::span(cells).subspan(variable.first, variable.cells), 0);
  return variable.cells;
}

// Names.

Cell Process::index() const {
  const Expression& first = *par->replicator->first;
  return (first.is_constant() ? first.value : 0) + ordinal;
}

std::vector<Cell> Process::indices() const {
  std::vector<Cell> all;
  for (const Process* each = this; each->parent != nullptr; each = each->parent)
    if (each->par->replicator) all.push_back(each->index());
  std::ranges::reverse(all);
  return all;
}

std::string Process::name() const {
  constexpr std::size_t longest = 200;
  std::string text(title().substr(0, longest));
  if (!text.empty())
    for (const Cell each : indices()) text += fmt::format("[{}]", each);
  else if (parent == nullptr)
    text = "main";
  else
    text =
        parent->name() + (par->replicator ? fmt::format("[{}]", index()) : fmt::format(".{}", ordinal + 1));
  return text.substr(0, longest);
}

std::string DeclaredChannel::name() const {
  const std::size_t number = this - home->channels.data();
  const auto& arrays = home->branch->channel_arrays;
  const Variable& array = *std::ranges::upper_bound(arrays, number, {}, &Variable::first)[-1];
  return (home->parent != nullptr ? home->name() + "." : "") + array.element_name(number - array.first);
}

}  // namespace hopsim::csp
