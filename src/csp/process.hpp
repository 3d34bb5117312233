// The processes of a model and their variables. They form a tree that is built before the run, and a PAR in a
// loop starts the same ones again.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "csp/party.hpp"
#include "csp/watches.hpp"
#include "occam/model.hpp"

namespace hopsim::csp {

using occam::Cell;
using occam::Elements;
using occam::Expression;
using occam::Site;
using occam::Variable;

struct DeclaredChannel : Channel {
  const Process* home = nullptr;
  Claim writing, reading;

  std::string name() const;
};

struct Process {
  // Makes its descendants too.
  void populate(const occam::Branch& code, Process* above);

  // These throw a Fault, such as for an index out of range or for what another branch of a PAR uses.
  [[gnu::always_inline]] Cell value(const Expression& expression) {
    if (expression.is_constant()) return expression.value;
    if (expression.kind == Expression::Kind::cell) return at_depth(expression.depth).cells[expression.value];
    return evaluate(expression);
  }
  Cell load(const Variable& variable, Cell offset, const Site* site);
  std::span<const Cell> read(const Elements& elements);
  std::span<Cell> write(const Elements& elements) {
    const Variable& variable = *elements.variable;
    const Cell offset = value(*elements.offset), count = value(*elements.count);
    if (variable.first_watch) [[unlikely]]
      claim_writing(variable, offset, count, elements.site);
    return std::span(home_of(variable).cells).subspan(variable.first + offset, count);
  }
  DeclaredChannel& use(const Elements& channel, bool writes) {
    DeclaredChannel& used =
        home_of(*channel.variable).channels[channel.variable->first + value(*channel.offset)];
    Claim& claim = writes ? used.writing : used.reading;
    if (claim.by != this) check_end(used, writes, channel.site);
    claim = {this, channel.site, started_by};
    return used;
  }
  // Returns the first value and the count.
  std::pair<Cell, Cell> range(const occam::Replicator& replicator, const Site* site);
  // Returns how many cells it has written.
  std::size_t assign(const occam::Assign& assignment);
  std::size_t clear(const Variable& variable);

  Cell& slot(const Variable& variable) { return cells[variable.first]; }
  std::span<Process> children_in(const occam::Par& started) {
    return std::span(children).subspan(started.first_child, started.children);
  }
  // Readies the children for a start. Each fork has a higher number than the one before.
  void fork(const occam::Par& started, const Site* site, std::uint64_t number);

  std::string name() const;
  std::string_view title() const { return branch->label.empty() ? branch->procedure : branch->label; }
  std::vector<Cell> indices() const;  // of the replicated PARs around it

  const occam::Branch* branch = nullptr;
  Process* parent = nullptr;
  int depth = 0;
  std::uint64_t started_by = 0;  // the number of that fork
  std::vector<Cell> cells;
  std::vector<DeclaredChannel> channels;
  Watches watches;
  std::vector<Process> children;

  const occam::Par* par = nullptr;  // of its parent
  std::uint32_t ordinal = 0;        // in that
  HostId host = 0;
  bool has_high_priority = false;

  Task* task = nullptr;
  std::uint64_t latest_fork = 0;
  std::size_t running_children = 0;

 private:
  Cell evaluate(const Expression& expression);
  Process& at_depth(int wanted) {
    Process* above = this;
    while (above->depth > wanted) above = above->parent;
    return *above;
  }
  Process& home_of(const Variable& variable) { return at_depth(variable.depth); }
  Cell index() const;

  // sharing.cpp
  const Process* parted_at(const Claim& claim) const;
  void claim_reading(const Variable& variable, Cell first, Cell count, const Site* site);
  void claim_writing(const Variable& variable, Cell first, Cell count, const Site* site);
  void check_end(const DeclaredChannel& channel, bool writes, const Site* site) const;
};

}  // namespace hopsim::csp
