#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "linda/tuple.hpp"
#include "machine/queues.hpp"

namespace hopsim::linda {

// Tuples or templates in places that are numbered and reused, with the order of their coming.
class Places {
 public:
  using Number = Queues::Number;

  Number add(Tuple tuple);
  Tuple remove(Number number);

  const Tuple& operator[](Number number) const { return places_[number].tuple; }
  bool is_older(Number a, Number b) const { return places_[a].serial < places_[b].serial; }
  std::size_t size() const { return places_.size() - free_.size(); }
  std::vector<Number> oldest_first() const;

  // For queues of these whose key is those fields.
  void queue_up(Number number, Queues& queues, Mask fields) const;
  Number first_like(const Tuple& tuple, const Queues& queues, Mask fields) const;

 private:
  struct Place {
    Tuple tuple;
    std::uint64_t serial = 0;  // none if it is free
  };

  auto is_like(const Tuple& tuple, Mask fields) const;

  std::deque<Place> places_;
  std::vector<Number> free_;
  std::uint64_t added_ = 0;
};

// The tuples of one signature, and the templates that wait for one.
//
// Templates that know the same fields share an index by those fields, which the first of them builds. A
// program has few such forms, so matching takes constant time.
class Shelf {
 public:
  using Number = Queues::Number;

  Number add(Tuple tuple);
  Tuple take(Number tuple);
  const Places& tuples() const { return tuples_; }

  // The oldest that matches.
  std::optional<Number> find(const Tuple& wanted);
  // All that match and are not equal to an older one, the oldest first.
  std::vector<Number> find_different(const Tuple& wanted);

  Number add_waiting(Tuple wanted);
  void remove_waiting(Number waiting);

  // The template that has waited longest for such a tuple.
  std::optional<Number> find_waiting(const Tuple& tuple) const;

 private:
  struct Index {
    Queues tuples, waiting;
  };

  Index& index_by(Mask fields);

  Places tuples_, waiting_;
  std::map<Mask, Index> indexes_;
};

}  // namespace hopsim::linda
