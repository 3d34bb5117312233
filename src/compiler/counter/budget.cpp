#include "compiler/counter/budget.hpp"

#include "compiler/counter/amount.hpp"

namespace hopsim::counter {
namespace {

tree variable;
tree function;

// Whatever -fvisibility or a pragma says, and without mangling.
tree imported(tree declaration) {
  TREE_PUBLIC(declaration) = DECL_EXTERNAL(declaration) = DECL_ARTIFICIAL(declaration) = 1;
  DECL_IGNORED_P(declaration) = DECL_VISIBILITY_SPECIFIED(declaration) = 1;
  SET_DECL_ASSEMBLER_NAME(declaration, DECL_NAME(declaration));
  return declaration;
}

}  // namespace

// Volatile, because GCC has by now decided that many functions that change it have no side effects.
tree budget_variable() {
  if (variable) return variable;
  tree type = build_qualified_type(amount_type(), TYPE_QUAL_VOLATILE);
  variable = imported(build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier("hopsim_budget"), type));
  TREE_THIS_VOLATILE(variable) = TREE_SIDE_EFFECTS(variable) = 1;
  set_decl_tls_model(variable, TLS_MODEL_INITIAL_EXEC);
  return variable;
}

// The task finds its memory as it left it, so values may stay in registers across the call.
tree budget_spent_function() {
  if (function) return function;
  function =
      imported(build_fn_decl("hopsim_budget_spent", build_function_type_list(void_type_node, NULL_TREE)));
  set_call_expr_flags(function, ECF_NOVOPS | ECF_LEAF | ECF_NOTHROW);
  return function;
}

tree errno_function() {
  tree type = build_function_type_list(integer_ptr_type_node, NULL_TREE);
  tree declaration = imported(build_fn_decl("__errno_location", type));
  set_call_expr_flags(declaration, ECF_LEAF | ECF_NOTHROW);
  return declaration;
}

tree work_function(const char* name, std::size_t arguments) {
  std::vector<tree> types(arguments, const_ptr_type_node);
  tree declaration =
      imported(build_fn_decl(name, build_function_type_array(amount_type(), arguments, types.data())));
  set_call_expr_flags(declaration, ECF_PURE | ECF_LEAF | ECF_NOTHROW);
  return declaration;
}

const ggc_root_tab budget_roots[] = {{&variable, 1, sizeof(tree), gt_ggc_mx_tree_node, gt_pch_nx_tree_node},
                                     {&function, 1, sizeof(tree), gt_ggc_mx_tree_node, gt_pch_nx_tree_node},
                                     LAST_GGC_ROOT_TAB};

}  // namespace hopsim::counter
