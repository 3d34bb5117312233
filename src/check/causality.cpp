#include "check/causality.hpp"

#include <algorithm>

namespace hopsim::check {

// Clocks.

Causality::Life& Causality::life(TaskId task) {
  if (task >= lives_.size()) lives_.resize(task + 1);
  return lives_[task];
}

std::uint32_t Causality::count_in(const Clock& clock, TaskId task) {
  if (!clock) return 0;
  const auto found = std::ranges::lower_bound(*clock, task, {}, &Counts::value_type::first);
  return found != clock->end() && found->first == task ? found->second : 0;
}

bool Causality::covers(const Clock& clock, const Clock& other) {
  if (!other || clock == other) return true;
  if (!clock) return false;
  auto own = clock->begin();
  return std::ranges::all_of(*other, [&](const auto& count) {
    while (own != clock->end() && own->first < count.first) ++own;
    return own != clock->end() && own->first == count.first && own->second >= count.second;
  });
}

void Causality::merge(Clock& into, const Clock& other) {
  if (covers(other, into)) into = other;
  if (covers(into, other)) return;
  auto highest = std::make_shared<Counts>();
  highest->reserve(std::max(into->size(), other->size()));
  auto one = into->begin(), two = other->begin();
  while (one != into->end() && two != other->end()) {
    if (one->first == two->first)
      highest->push_back(std::max(*one++, *two++));
    else
      highest->push_back(one->first < two->first ? *one++ : *two++);
  }
  highest->insert(highest->end(), one, into->end());
  highest->insert(highest->end(), two, other->end());
  into = std::move(highest);
}

std::uint32_t Causality::tick(TaskId task) {
  Clock& clock = life(task).clock;
  auto counts = clock ? std::make_shared<Counts>(*clock) : std::make_shared<Counts>();
  auto own = std::ranges::lower_bound(*counts, task, {}, &Counts::value_type::first);
  if (own == counts->end() || own->first != task) own = counts->insert(own, {task, 0});
  clock = counts;
  return ++own->second;
}

void Causality::order(const Task& earlier, const Task& later) {
  flush();
  merge(life(later.id()).clock, life(earlier.id()).clock);
}

// Decisions.

void Causality::add_match(const Task& task, Match match, const Message* learnt_with) {
  flush();
  std::vector<Watched>& matches = life(task.id()).matches;
  if (learnt_with != nullptr) learnt_on_receipt_[learnt_with->slot] = matches.size();
  life(task.id()).matches_by_tag[match.tag].push_back(matches.size());
  matches.push_back({std::move(match), learnt_with != nullptr ? unlearnt : tick(task.id())});
}

void Causality::add_access(const Task& task, Step step, std::uint64_t object, Chooser::Access access) {
  flush();
  Object& shared = objects_[object];
  Clock& clock = life(task.id()).clock;
  for (const Chooser::Access earlier : all_accesses) {
    if (!conflict(earlier, access)) continue;
    std::erase_if(shared.touches[static_cast<int>(earlier)], [&](const Touch& touch) {
      if (count_in(clock, touch.task) >= touch.count) return false;
      hasty_.push_back(touch.step);
      return true;
    });
  }
  merge(clock, shared.clock);
  const Touch touch{step, task.id(), tick(task.id())};
  if (access == Chooser::Access::change) shared = {clock};
  shared.touches[static_cast<int>(access)].push_back(touch);
}

// Messages.

void Causality::digest(std::span<const Fact> facts) {
  for (const Fact& fact : facts) {
    if (const auto* sent = std::get_if<facts::Sent>(&fact.what))
      on_sent(*sent);
    else if (const auto* received = std::get_if<facts::Received>(&fact.what))
      on_received(*received);
    else if (const auto* acts = std::get_if<facts::Acts>(&fact.what))
      actor_ = acts->task;
    else if (const auto* created = std::get_if<facts::Created>(&fact.what))
      on_created(*created);
    else if (const auto* printed = std::get_if<facts::Printed>(&fact.what))
      on_printed(*printed);
    if (!std::holds_alternative<facts::Acts>(fact.what)) actor_ = facts::nobody;
  }
}

void Causality::on_created(const facts::Created& created) {
  if (actor_ != facts::nobody) merge(life(created.task).clock, life(actor_).clock);
}

void Causality::on_printed(const facts::Printed& printed) {
  const Life& author = life(printed.task);
  printout_.add({std::string(printed.line), printed.task, author.informant, author.received});
}

void Causality::on_sent(const facts::Sent& sent) {
  if (sent.receiver == facts::nobody) return;
  if (sent.slot >= carried_.size()) carried_.resize(sent.slot + 1);
  const Clock clock = sent.sender == facts::nobody ? nullptr : life(sent.sender).clock;
  carried_[sent.slot] = {clock, sent.sender};
  if (life(sent.receiver).matches.empty() || sent.tag < 0)
    return;  // no wildcard takes a part of a collective
  const std::uint32_t known = count_in(clock, sent.receiver);
  const std::ptrdiff_t before = std::ssize(hasty_);
  examine(sent, Pattern::any, known);
  examine(sent, sent.tag, known);
  std::sort(hasty_.begin() + before, hasty_.end());
}

// A sender's clock only grows, so a decision that its first such message depends on needs no second look.
void Causality::examine(const facts::Sent& sent, int tag, std::uint32_t known) {
  const Life& receiver = life(sent.receiver);
  const auto with_tag = receiver.matches_by_tag.find(tag);
  if (with_tag == receiver.matches_by_tag.end()) return;
  const std::vector<std::size_t>& indices = with_tag->second;
  for (std::size_t& next = examined_[{sent.receiver, sent.sender, tag}]; next < indices.size(); ++next) {
    const Watched& match = receiver.matches[indices[next]];
    if (match.count > known && !std::ranges::binary_search(match.senders, static_cast<int>(sent.sender)))
      hasty_.push_back(match.step);
  }
}

void Causality::on_received(const facts::Received& received) {
  Life& receiver = life(received.task);
  const Cargo cargo = received.slot < carried_.size() ? std::exchange(carried_[received.slot], {}) : Cargo{};
  merge(receiver.clock, cargo.clock);
  receiver.informant = cargo.sender;
  ++receiver.received;
  if (const auto learnt = learnt_on_receipt_.extract(received.slot))
    receiver.matches[learnt.mapped()].count = tick(received.task);
}

}  // namespace hopsim::check
