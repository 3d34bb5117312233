#include "compiler/counter/weights.hpp"

#include "compiler/counter/calls.hpp"
#include "compiler/operation_costs.hpp"

namespace hopsim::counter {
namespace {

constexpr int division_cost = 8;
// Quadruple precision is done in software.
constexpr int quad_arithmetic_cost = 280, quad_conversion_cost = 150, quad_comparison_cost = 100;
constexpr int longest_address_computation = 6;

int64_t lanes(tree value) {
  if (!value) return 1;
  tree type = TREE_TYPE(value);
  if (VECTOR_TYPE_P(type)) return TYPE_VECTOR_SUBPARTS(type).to_constant();
  return TREE_CODE(type) == COMPLEX_TYPE ? 2 : 1;
}

bool is_linear_integer_step(const gimple* statement) {
  if (!is_gimple_assign(statement)) return false;
  tree type = TREE_TYPE(gimple_assign_lhs(statement));
  const tree_code code = gimple_assign_rhs_code(statement);
  return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) &&
         (code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR || code == POINTER_PLUS_EXPR ||
          CONVERT_EXPR_CODE_P(code));
}

// Addresses are part of their load or store, so that a[i][j] and a[i * n + j] count the same.
bool only_computes_address(const gimple* statement, int steps = longest_address_computation) {
  if (steps == 0 || !is_linear_integer_step(statement)) return false;
  tree value = gimple_assign_lhs(statement);
  if (TREE_CODE(value) != SSA_NAME) return false;
  imm_use_iterator uses;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_FAST(use, uses, value) {
    const gimple* user = USE_STMT(use);
    const bool in_reference = gimple_assign_single_p(user) && gimple_assign_rhs1(user) != value;
    if (!is_gimple_debug(user) && !in_reference && !only_computes_address(user, steps - 1)) return false;
  }
  return true;
}

int64_t move_weight(const gassign* move) {
  if (gimple_clobber_p(move)) return 0;
  tree target = gimple_assign_lhs(move);
  if (!is_gimple_reg_type(TREE_TYPE(target))) {
    return std::max<int64_t>(1, int_size_in_bytes(TREE_TYPE(target)) * operations_per_packed_byte);
  }
  return gimple_vuse(move) ? lanes(target) : 0;
}

bool changes_only_type(const gassign* assignment) {
  return CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(assignment)) &&
         !FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(assignment)));
}

bool is_quad(tree value) {
  tree type = TREE_TYPE(value);
  return FLOAT_TYPE_P(type) && TYPE_PRECISION(SCALAR_FLOAT_TYPE_P(type) ? type : TREE_TYPE(type)) == 128;
}

int64_t quad_operator_weight(tree_code code) {
  if (TREE_CODE_CLASS(code) == tcc_comparison || code == MIN_EXPR || code == MAX_EXPR)
    return quad_comparison_cost;
  if (CONVERT_EXPR_CODE_P(code) || code == FLOAT_EXPR || code == FIX_TRUNC_EXPR) return quad_conversion_cost;
  const bool is_arithmetic =
      code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR || code == RDIV_EXPR;
  return is_arithmetic ? quad_arithmetic_cost : 0;
}

int64_t operator_weight(const gassign* assignment) {
  if (is_quad(gimple_assign_lhs(assignment)) || is_quad(gimple_assign_rhs1(assignment)))
    if (const int64_t cost = quad_operator_weight(gimple_assign_rhs_code(assignment))) return cost;
  switch (gimple_assign_rhs_code(assignment)) {
    case PAREN_EXPR:
    case COMPLEX_EXPR: return 0;
    case RDIV_EXPR: return division_cost;
    case TRUNC_DIV_EXPR:
    case TRUNC_MOD_EXPR:
    case FLOOR_DIV_EXPR:
    case FLOOR_MOD_EXPR: return CONSTANT_CLASS_P(gimple_assign_rhs2(assignment)) ? 2 : division_cost;
    default: return 1;
  }
}

int64_t assignment_weight(const gassign* assignment) {
  if (gimple_assign_single_p(assignment)) return move_weight(assignment);
  if (changes_only_type(assignment) || only_computes_address(assignment)) return 0;
  return operator_weight(assignment) * lanes(gimple_assign_lhs(assignment));
}

int64_t call_weight(const gcall* call) {
  tree result = gimple_call_lhs(call);
  const bool is_vector_instruction = !needs_budget(call) && result && VECTOR_TYPE_P(TREE_TYPE(result));
  return fixed_cost(call) * (is_vector_instruction ? lanes(result) : 1);
}

}  // namespace

int64_t weight(const gimple* statement) {
  switch (gimple_code(statement)) {
    case GIMPLE_ASSIGN: return assignment_weight(as_a<const gassign*>(statement));
    case GIMPLE_CALL: return call_weight(as_a<const gcall*>(statement));
    case GIMPLE_SWITCH: return 3;
    case GIMPLE_COND: return is_quad(gimple_cond_lhs(statement)) ? quad_comparison_cost : 1;
    case GIMPLE_ASM:
    case GIMPLE_GOTO: return 1;
    default: return 0;
  }
}

}  // namespace hopsim::counter
