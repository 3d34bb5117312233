#include "compiler/counter/calls.hpp"

#include "compiler/counter/amount.hpp"
#include "compiler/counter/budget.hpp"
#include "compiler/counter/library_costs.hpp"

namespace hopsim::counter {
namespace {

// The call and the return.
constexpr int call_cost = 2;

// GCC spells sqrt as sqrt, __builtin_sqrt or SQRT.
std::string library_name(const gcall* call) {
  if (gimple_call_internal_p(call)) {
    std::string name = internal_fn_name(gimple_call_internal_fn(call));
    for (char& letter : name) letter = TOLOWER(letter);
    return name;
  }
  tree callee = gimple_call_fndecl(call);
  std::string_view name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(callee));
  if (!name.starts_with("_Z")) name = IDENTIFIER_POINTER(DECL_NAME(callee));
  if (name.starts_with("__builtin_")) name.remove_prefix(strlen("__builtin_"));
  while (name.starts_with('_')) name.remove_prefix(1);
  return std::string(name);
}

bool is_defined_elsewhere(const gcall* call) {
  tree callee = gimple_call_fndecl(call);
  return callee && DECL_EXTERNAL(callee);
}

// Old programs declare library functions themselves, so the name alone decides.
const LibraryCost* table_row(const gcall* call) {
  if (!gimple_call_internal_p(call) && !is_defined_elsewhere(call)) return nullptr;
  return find_library_cost(library_name(call));
}

bool is_library_function(const gcall* call) {
  tree callee = gimple_call_fndecl(call);
  return is_defined_elsewhere(call) && (fndecl_built_in_p(callee) || DECL_IN_SYSTEM_HEADER(callee) ||
                                        library_name(call).starts_with("gfortran_"));
}

// Hints to the compiler, and the places where longjmp arrives, before which no code may be put.
bool is_free(const gcall* call) {
  if (gimple_call_internal_p(call)) return !gimple_call_lhs(call);
  return is_simple_builtin(gimple_call_fndecl(call)) || (gimple_call_flags(call) & ECF_RETURNS_TWICE);
}

bool is_instruction(const gcall* call) {
  return gimple_call_internal_p(call) || is_inexpensive_builtin(gimple_call_fndecl(call));
}

bool is_self_contained(const gcall* call) {
  const int flags = gimple_call_flags(call);
  if (!(flags & ECF_LEAF) || (flags & ECF_NORETURN)) return false;
  if (gimple_call_builtin_p(call, BUILT_IN_NORMAL)) return true;
  const LibraryCost* row = table_row(call);
  return row ? row->self_contained : is_library_function(call) && (flags & ECF_CONST);
}

bool is_counted_here(tree callee) {
  return callee && !DECL_EXTERNAL(callee) && !lookup_attribute("naked", DECL_ATTRIBUTES(callee));
}

// It touches nothing but what it is given, and errno.
bool only_computes(const gcall* call) {
  if (is_instruction(call) || (gimple_call_flags(call) & (ECF_CONST | ECF_PURE))) return true;
  if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL)) return false;
  if (FLOAT_TYPE_P(gimple_call_return_type(call))) return true;
  const std::string name = library_name(call);
  return name == "memcpy" || name == "memmove" || name == "memset" || name == "strcpy";
}

tree integer_or_zero(tree value) {
  return value && INTEGRAL_TYPE_P(TREE_TYPE(value)) && is_gimple_val(value) ? clamped(value) : amount(0);
}

tree argument(const gcall* call, unsigned index) {
  return integer_or_zero(index < gimple_call_num_args(call) ? gimple_call_arg(call, index) : NULL_TREE);
}

tree result(gcall* call) {
  if (!gimple_call_lhs(call) && INTEGRAL_TYPE_P(gimple_call_return_type(call))) {
    gimple_call_set_lhs(call, make_ssa_name(gimple_call_return_type(call), call));
    update_stmt(call);
  }
  return integer_or_zero(gimple_call_lhs(call));
}

tree string_length(const gcall* call, unsigned index) {
  if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL)) return amount(0);  // the argument may be anything
  tree length = build_call_expr(builtin_decl_explicit(BUILT_IN_STRLEN), 1, gimple_call_arg(call, index));
  return fold_convert(amount_type(), length);
}

// A call to a function of compiler/fortran_work.cpp, with some of the arguments of `call`.
tree ask(const char* name, const gcall* call, const std::vector<unsigned>& indexes) {
  std::vector<tree> arguments;
  arguments.reserve(indexes.size());
  for (const unsigned index : indexes) arguments.push_back(gimple_call_arg(call, index));
  return build_call_expr_loc_array(UNKNOWN_LOCATION, work_function(name, arguments.size()), arguments.size(),
                                   arguments.data());
}

bool is_array_descriptor(tree argument) {
  tree type = TREE_TYPE(argument);
  if (!POINTER_TYPE_P(type) || TREE_CODE(TREE_TYPE(type)) != RECORD_TYPE) return false;
  for (tree field = TYPE_FIELDS(TREE_TYPE(type)); field; field = DECL_CHAIN(field))
    if (DECL_NAME(field) && id_equal(DECL_NAME(field), "dtype")) return true;
  return false;
}

tree largest_array(const gcall* call) {
  tree largest = amount(0);
  for (unsigned index = 0; index < gimple_call_num_args(call); ++index)
    if (is_array_descriptor(gimple_call_arg(call, index)))
      largest = fold_build2(MAX_EXPR, amount_type(), largest, ask("hopsim_elements", call, {index}));
  return largest;
}

tree size_of_work(gcall* call, const LibraryCost& row) {
  switch (row.size) {
    case Size::none: return amount(0);
    case Size::argument: return argument(call, row.argument);
    case Size::argument_times_next:
      return product(argument(call, row.argument), argument(call, row.argument + 1));
    case Size::argument_times_its_log: return times_its_log(argument(call, row.argument));
    case Size::length_of_argument: return string_length(call, row.argument);
    case Size::result: return result(call);
    case Size::result_times_argument: return product(result(call), argument(call, row.argument));
    case Size::largest_array: return largest_array(call);
    case Size::packed_array: return ask("hopsim_elements_to_pack", call, {0});
    case Size::matrix_product: return ask("hopsim_product_terms", call, {1, 2});
    case Size::transferred_array: return ask("hopsim_transfer_operations", call, {0, 1});
  }
  gcc_unreachable();
}

}  // namespace

bool needs_budget(const gimple* statement) {
  if (!is_gimple_call(statement) || gimple_call_internal_p(statement)) return false;
  if (gimple_call_builtin_p(statement, BUILT_IN_MD)) return false;
  if (gimple_call_builtin_p(statement, BUILT_IN_UNREACHABLE)) return false;
  return !is_self_contained(as_a<const gcall*>(statement));
}

bool may_affect_others(const gimple* statement) {
  const auto* call = dyn_cast<const gcall*>(statement);
  return call && !is_counted_here(gimple_call_fndecl(call)) && !only_computes(call);
}

int64_t fixed_cost(const gcall* call) {
  if (is_free(call)) return 0;
  const int64_t linkage = needs_budget(call) ? call_cost + gimple_call_num_args(call) : 0;
  if (const LibraryCost* row = table_row(call)) return linkage + row->fixed;
  if (is_instruction(call)) return 1;
  if (!is_library_function(call)) return linkage;
  // Such as the functions behind errno and isalpha.
  const bool is_trivial = gimple_call_flags(call) & ECF_CONST;
  return linkage + (is_trivial ? 1 : default_library_cost);
}

tree variable_cost(gcall* call) {
  const LibraryCost* row = table_row(call);
  return row && row->size != Size::none ? scaled(size_of_work(call, *row), row->per_unit) : NULL_TREE;
}

}  // namespace hopsim::counter
