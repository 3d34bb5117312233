#pragma once

#include <cstddef>

namespace hopsim {

// With thousands of tasks, page faults and misses of the TLB take a quarter of the time. So this asks for the
// heap to have huge pages. Call it whenever one more task, the `count`th, is about to allocate its state.
void keep_heap_huge(std::size_t count);

}  // namespace hopsim
