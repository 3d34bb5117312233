// What calls into the C, C++, Fortran and maths libraries cost, whose own code is not counted.
#pragma once

#include <string>

namespace hopsim::counter {

// What the work of a function grows with.
enum class Size {
  none,
  argument,
  argument_times_next,
  argument_times_its_log,
  length_of_argument,
  result,
  result_times_argument,
  // These look at Fortran's array descriptors, through the functions of compiler/fortran_work.cpp.
  largest_array,
  packed_array,
  matrix_product,
  transferred_array,
};

struct LibraryCost {
  const char* names;  // an extended shell pattern
  int fixed;
  double per_unit = 0;
  Size size = Size::none;
  unsigned argument = 0;
  bool self_contained = false;  // never reaches the simulator, which GCC knows only of its built-in functions
};

inline constexpr int default_library_cost = 50;

// The row for a name without its leading underscores (mangled, for C++), or null.
const LibraryCost* find_library_cost(const std::string& name);

}  // namespace hopsim::counter
