#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "occam/model.hpp"

namespace hopsim::csp {

struct Process;

// The latest use of a variable or of one end of a channel.
struct Claim {
  const Process* by = nullptr;
  const occam::Site* site = nullptr;
  std::uint64_t fork = 0;  // that started the process
};

// Two readers stand for all: those that parted highest in the tree.
struct Claims {
  Claim writer;
  std::array<Claim, 2> readers;
};

// The claims on each of many elements. Those of a page are kept once, until a part of it is used alone.
class Watches {
 public:
  void resize(std::size_t size) {
    size_ = size;
    if (size > 0) pages_.resize((size - 1) / page_size + 1, Page(1));
  }

  // Calls visit(element, claims) for these elements, but only for the first of those that share their claims.
  void for_each(std::size_t first, std::size_t count, const auto& visit) {
    for (std::size_t next = first; next < first + count;) {
      Page& page = pages_[next / page_size];
      const std::size_t begin = next - next % page_size, end = std::min(begin + page_size, size_);
      if (page.size() == 1 && (next > begin || first + count < end))
        page.resize(end - begin, Claims(page.front()));
      visit(next, page[next - begin]);
      next = page.size() == 1 ? end : next + 1;
    }
  }

 private:
  using Page = std::vector<Claims>;
  static constexpr std::size_t page_size = 256;

  std::vector<Page> pages_;
  std::size_t size_ = 0;
};

}  // namespace hopsim::csp
