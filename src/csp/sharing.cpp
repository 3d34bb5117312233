// The rules on what the branches of a PAR may share. Each use is compared with earlier ones of the same
// element, so a breach is found in whichever order the branches run.
#include <fmt/core.h>

#include "csp/process.hpp"

namespace hopsim::csp {
namespace {

std::string whereabouts(const Claim& claim) {
  return fmt::format("{} at line {}, column {}", claim.by->name(), claim.site->at.line,
                     claim.site->at.column);
}

[[noreturn]] void refuse_sharing(const Variable& variable, Cell offset, const Claim& use, const char* deed,
                                 const Claim& other, const char* other_deed) {
  throw occam::Misuse(
      use.site,
      fmt::format("{} is shared between branches of a PAR: {} here by {}, and {} by {}",
                  variable.element_name(offset), deed, use.by->name(), other_deed, whereabouts(other)));
}

void for_each_claims(Process& home, const Variable& variable, Cell first, Cell count, const auto& visit) {
  const auto base = static_cast<Cell>(variable.first_watch.value_or(0));
  home.watches.for_each(base + first, count, [&](std::size_t watch, Claims& claims) {
    visit(static_cast<Cell>(watch) - base, claims);
  });
}

}  // namespace

// The process whose open PAR has this one and the claim in different branches, if there is one.
const Process* Process::parted_at(const Claim& claim) const {
  if (claim.by == this || claim.by == nullptr) return nullptr;
  const Process *mine = this, *other = claim.by;
  while (mine->depth > other->depth) mine = mine->parent;
  while (other->depth > mine->depth) other = other->parent;
  if (mine == other) return nullptr;
  while (mine->parent != other->parent) std::tie(mine, other) = std::pair(mine->parent, other->parent);
  return claim.fork >= mine->parent->latest_fork ? mine->parent : nullptr;
}

void Process::claim_reading(const Variable& variable, Cell first, Cell count, const Site* site) {
  const Claim use{this, site, started_by};
  for_each_claims(home_of(variable), variable, first, count, [&](Cell offset, Claims& claims) {
    auto& [writer, readers] = claims;
    if (parted_at(writer) != nullptr) refuse_sharing(variable, offset, use, "read", writer, "written");
    const Process *one = parted_at(readers[0]), *other = parted_at(readers[1]);
    if (one == nullptr)
      readers[0] = use;
    else if (other == nullptr || other == one)
      readers[1] = use;
  });
}

void Process::claim_writing(const Variable& variable, Cell first, Cell count, const Site* site) {
  const Claim use{this, site, started_by};
  for_each_claims(home_of(variable), variable, first, count, [&](Cell offset, Claims& claims) {
    auto& [writer, readers] = claims;
    if (parted_at(writer) != nullptr) refuse_sharing(variable, offset, use, "written", writer, "written");
    for (const Claim& reader : readers)
      if (parted_at(reader) != nullptr) refuse_sharing(variable, offset, use, "written", reader, "read");
    writer = use;
  });
}

void Process::check_end(const DeclaredChannel& channel, bool writes, const Site* site) const {
  const Claim& claim = writes ? channel.writing : channel.reading;
  if (parted_at(claim) != nullptr)
    throw occam::Misuse(site, fmt::format("the channel {} has two {}: {} here, and {}", channel.name(),
                                          writes ? "writers" : "readers", name(), whereabouts(claim)));
}

}  // namespace hopsim::csp
