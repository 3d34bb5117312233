// Numbers of operations that are known only when the program runs, as expressions of type int64_t.
#pragma once

#include "compiler/counter/gcc.hpp"

namespace hopsim::counter {

// Far more than can be executed, and far from overflowing the budget.
inline constexpr int64_t largest_amount = int64_t{1} << 50;

inline tree amount_type() { return long_long_integer_type_node; }
inline tree amount(int64_t value) { return build_int_cst(amount_type(), value); }
inline tree sum(tree left, tree right) { return fold_build2(PLUS_EXPR, amount_type(), left, right); }

// Any integer, brought into the range from 0 to largest_amount.
inline tree clamped(tree value) {
  tree type = TREE_TYPE(value);
  if (!TYPE_UNSIGNED(type)) value = fold_build2(MAX_EXPR, type, value, build_zero_cst(type));
  if (int_fits_type_p(amount(largest_amount), type)) {
    value = fold_build2(MIN_EXPR, type, value, build_int_cst(type, largest_amount));
  }
  return fold_convert(amount_type(), value);
}

// Saturates at largest_amount.
inline tree product(tree left, tree right) {
  if (TREE_CODE(right) == INTEGER_CST && compare_tree_int(right, INT64_MAX / largest_amount / 2) < 0) {
    return fold_build2(MIN_EXPR, amount_type(), fold_build2(MULT_EXPR, amount_type(), left, right),
                       amount(largest_amount));
  }
  tree wide = unsigned_intTI_type_node;
  return clamped(fold_build2(MULT_EXPR, wide, fold_convert(wide, left), fold_convert(wide, right)));
}

// To the nearest 64th of the rate, and rounded down.
inline tree scaled(tree units, double rate) {
  constexpr int fraction_bits = 6;
  tree fine = product(units, amount(std::lround(std::ldexp(rate, fraction_bits))));
  return fold_build2(RSHIFT_EXPR, amount_type(), fine, amount(fraction_bits));
}

// n * log2(n). The bits of a double are its logarithm, to within 0.09.
inline tree times_its_log(tree n) {
  constexpr int mantissa_bits = 52, fraction_bits = 6, exponent_bias = 1023;
  tree real = fold_build1(FLOAT_EXPR, double_type_node, fold_build2(MAX_EXPR, amount_type(), n, amount(1)));
  tree biased = fold_build2(RSHIFT_EXPR, amount_type(), fold_build1(VIEW_CONVERT_EXPR, amount_type(), real),
                            amount(mantissa_bits - fraction_bits));
  tree log = sum(biased, amount(-(exponent_bias << fraction_bits)));
  return fold_build2(RSHIFT_EXPR, amount_type(), product(n, log), amount(fraction_bits));
}

// `value` if the boolean `condition` holds, and otherwise 0.
inline tree only_if(tree condition, tree value) {
  return fold_build2(MULT_EXPR, amount_type(), fold_convert(amount_type(), condition), value);
}

}  // namespace hopsim::counter
