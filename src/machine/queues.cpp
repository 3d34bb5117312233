#include "machine/queues.hpp"

#include <algorithm>
#include <utility>

namespace hopsim {

void Queues::link(Number number, Head& head, Hash hash) {
  if (number >= links_.size()) links_.resize(number + 1);
  if (head.first == none) {
    ++queues_;
    head = {hash, number};
    links_[number] = {number, number, hash, true};
    return;
  }
  const Number last = std::exchange(links_[head.first].previous, number);
  links_[last].next = number;
  links_[number] = {last, head.first, hash, false};
}

void Queues::remove(Number number) {
  const auto [previous, next, hash, is_first] = links_[number];
  links_[previous].next = next;
  links_[next].previous = previous;
  if (!is_first) return;
  const std::size_t place = place_of(hash, [&](Number first) { return first == number; });
  if (next == number) return drop_head(place);
  heads_[place].first = next;
  links_[next].is_first = true;
}

void Queues::make_room() {
  const std::size_t size = std::max<std::size_t>(16, 2 * heads_.size());
  for (const Head& head : std::exchange(heads_, std::vector<Head>(size)))
    if (head.first != none) heads_[place_of(head.hash, [](Number) { return false; })] = head;
}

// The heads that had to pass that place move up.
void Queues::drop_head(std::size_t place) {
  const auto distance = [this](std::size_t from, std::size_t to) {
    return (to - from) & (heads_.size() - 1);
  };
  for (std::size_t next = behind(place); heads_[next].first != none; next = behind(next))
    if (distance(home_of(heads_[next].hash), next) >= distance(place, next))
      heads_[std::exchange(place, next)] = heads_[next];
  heads_[place] = {};
  --queues_;
}

}  // namespace hopsim
