#include "linda/shelf.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace hopsim::linda {
namespace {

std::optional<Queues::Number> if_any(Queues::Number number) {
  return number != Queues::none ? std::optional(number) : std::nullopt;
}

}  // namespace

Places::Number Places::add(Tuple tuple) {
  if (free_.empty()) {
    free_.push_back(places_.size());
    places_.emplace_back();
  }
  const Number number = free_.back();
  free_.pop_back();
  places_[number] = {std::move(tuple), ++added_};
  return number;
}

Tuple Places::remove(Number number) {
  free_.push_back(number);
  return std::exchange(places_[number], {}).tuple;
}

std::vector<Places::Number> Places::oldest_first() const {
  std::vector<Number> numbers;
  for (Number number = 0; number < places_.size(); ++number)
    if (places_[number].serial != 0) numbers.push_back(number);
  const auto by_age = [this](Number a, Number b) { return is_older(a, b); };
  if (!std::ranges::is_sorted(numbers, by_age)) std::ranges::sort(numbers, by_age);
  return numbers;
}

auto Places::is_like(const Tuple& tuple, Mask fields) const {
  return [this, &tuple, fields](Number other) { return tuple.agrees_with(places_[other].tuple, fields); };
}

void Places::queue_up(Number number, Queues& queues, Mask fields) const {
  const Tuple& tuple = places_[number].tuple;
  queues.push(number, tuple.hash(fields), is_like(tuple, fields));
}

Places::Number Places::first_like(const Tuple& tuple, const Queues& queues, Mask fields) const {
  return queues.first(tuple.hash(fields), is_like(tuple, fields));
}

Shelf::Index& Shelf::index_by(Mask fields) {
  const auto [entry, is_new] = indexes_.try_emplace(fields);
  if (is_new)
    for (const Number number : tuples_.oldest_first()) tuples_.queue_up(number, entry->second.tuples, fields);
  return entry->second;
}

Shelf::Number Shelf::add(Tuple tuple) {
  const Number number = tuples_.add(std::move(tuple));
  for (auto& [fields, index] : indexes_) tuples_.queue_up(number, index.tuples, fields);
  return number;
}

Tuple Shelf::take(Number tuple) {
  for (auto& [fields, index] : indexes_) index.tuples.remove(tuple);
  return tuples_.remove(tuple);
}

std::optional<Shelf::Number> Shelf::find(const Tuple& wanted) {
  return if_any(tuples_.first_like(wanted, index_by(wanted.known()).tuples, wanted.known()));
}

std::vector<Shelf::Number> Shelf::find_different(const Tuple& wanted) {
  const Queues& queues = index_by(wanted.known()).tuples;
  std::unordered_set<std::string> seen;
  std::vector<Number> numbers;
  for (Number number = tuples_.first_like(wanted, queues, wanted.known()); number != Queues::none;
       number = queues.after(number))
    if (seen.insert(tuples_[number].key(tuples_[number].known())).second) numbers.push_back(number);
  return numbers;
}

Shelf::Number Shelf::add_waiting(Tuple wanted) {
  const Mask fields = wanted.known();
  const Number number = waiting_.add(std::move(wanted));
  waiting_.queue_up(number, index_by(fields).waiting, fields);
  return number;
}

void Shelf::remove_waiting(Number waiting) {
  index_by(waiting_.remove(waiting).known()).waiting.remove(waiting);
}

std::optional<Shelf::Number> Shelf::find_waiting(const Tuple& tuple) const {
  std::optional<Number> oldest;
  if (waiting_.size() == 0) return oldest;
  for (const auto& [fields, index] : indexes_) {
    const auto first = if_any(waiting_.first_like(tuple, index.waiting, fields));
    if (first && (!oldest || waiting_.is_older(*first, *oldest))) oldest = first;
  }
  return oldest;
}

}  // namespace hopsim::linda
