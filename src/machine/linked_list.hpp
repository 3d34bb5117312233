#pragma once

#include <boost/intrusive/list.hpp>
#include <boost/range/iterator_range_core.hpp>
#include <optional>

namespace hopsim {

// A base of objects that are in at most one LinkedList at a time.
using LinkHook = boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>>;

template <class T>
using LinkedList = boost::intrusive::list<T, boost::intrusive::constant_time_size<false>>;

// The first item that is wanted, or null. No answer if that would take so long that an index is better.
template <class List, class Predicate>
std::optional<typename List::iterator::pointer> scan(List& items, const Predicate& wanted) {
  int left = 32;
  for (auto& item : items) {
    if (wanted(item)) return &item;
    if (--left == 0) return {};
  }
  return nullptr;
}

// The same for those before `last`, the nearest first.
template <class T, class Predicate>
std::optional<T*> scan_back(LinkedList<T>& items, T& last, const Predicate& wanted) {
  auto before = boost::make_iterator_range(typename LinkedList<T>::reverse_iterator(items.iterator_to(last)),
                                           items.rend());
  return scan(before, wanted);
}

}  // namespace hopsim
