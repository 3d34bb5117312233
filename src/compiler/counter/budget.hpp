// The symbols that the plugin makes counted code use.
#pragma once

#include "compiler/counter/gcc.hpp"

namespace hopsim::counter {

tree budget_variable();
tree budget_spent_function();

// __errno_location, without the promise that its result never changes.
tree errno_function();

// A function of compiler/fortran_work.cpp.
tree work_function(const char* name, std::size_t arguments);

// Keeps them from GCC's garbage collector.
extern const ggc_root_tab budget_roots[];

}  // namespace hopsim::counter
