#pragma once

#include <cstdint>
#include <vector>

namespace hopsim {

// Numbered things in queues, one for each key. Any of them can leave its queue at once.
//
// It keeps no keys. A queue is named by the hash of its key, and by `has_key(number)`, which tells whether a
// thing that is queued has that key.
class Queues {
 public:
  using Number = std::uint32_t;
  static constexpr Number none = ~Number{0};

  void push(Number number, std::size_t hash, const auto& has_key) {
    if (2 * queues_ >= heads_.size()) make_room();
    link(number, heads_[place_of(shortened(hash), has_key)], shortened(hash));
  }
  void remove(Number number);

  Number first(std::size_t hash, const auto& has_key) const {
    return heads_.empty() ? none : heads_[place_of(shortened(hash), has_key)].first;
  }
  Number after(Number number) const {
    return links_[links_[number].next].is_first ? none : links_[number].next;
  }

 private:
  using Hash = std::uint32_t;

  struct Head {
    Hash hash = 0;
    Number first = none;
  };
  // A queue is a ring.
  struct Link {
    Number previous, next;
    Hash hash;
    bool is_first;
  };

  static Hash shortened(std::uint64_t hash) { return (hash ^ hash >> 32) * 0x9E3779B97F4A7C15 >> 32; }
  std::size_t home_of(Hash hash) const { return std::uint64_t{hash} * heads_.size() >> 32; }
  std::size_t behind(std::size_t place) const { return (place + 1) & (heads_.size() - 1); }

  // Of that queue's head, or else the free one where it belongs.
  std::size_t place_of(Hash hash, const auto& has_key) const {
    std::size_t place = home_of(hash);
    while (heads_[place].first != none && !(heads_[place].hash == hash && has_key(heads_[place].first)))
      place = behind(place);
    return place;
  }
  void link(Number number, Head& head, Hash hash);
  void make_room();
  void drop_head(std::size_t place);

  std::vector<Head> heads_;  // a hash table with linear probing, whose size is a power of two
  std::vector<Link> links_;
  std::size_t queues_ = 0;
};

}  // namespace hopsim
