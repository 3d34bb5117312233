#include "compiler/counter/gates.hpp"

#include "compiler/counter/budget.hpp"
#include "compiler/counter/calls.hpp"
#include "compiler/gate.h"

namespace hopsim::counter {
namespace {

bool tied_to_thread = false;

bool is_called(const_tree declaration, std::initializer_list<std::string_view> names) {
  return declaration && DECL_P(declaration) && DECL_NAME(declaration) && DECL_EXTERNAL(declaration) &&
         std::ranges::count(names, IDENTIFIER_POINTER(DECL_NAME(declaration))) > 0;
}

// These belong to whichever task the simulator's thread is running.
bool is_variable_of_c_library(const_tree operand) {
  return is_called(operand, {"stdin", "stdout", "stderr"});
}

gasm* new_gate(const gimple* beside, bool holds_memory_back) {
  vec<tree, va_gc>* clobbers = nullptr;
  if (holds_memory_back) vec_safe_push(clobbers, build_tree_list(NULL_TREE, build_string(7, "memory")));
  gasm* gate = gimple_build_asm_vec(HOPSIM_GATE, nullptr, nullptr, clobbers, nullptr);
  gimple_asm_set_volatile(gate, true);
  gimple_set_location(gate, gimple_location(beside));
  return gate;
}

void insert_before(gimple* statement, gimple* added) {
  auto at = gsi_for_stmt(statement);
  gsi_insert_before(&at, added, GSI_SAME_STMT);
}

// GCC may move a load or store either way.
void put_between_gates(gimple* access) {
  insert_before(access, new_gate(access, true));
  auto at = gsi_for_stmt(access);
  if (stmt_ends_bb_p(access))
    tied_to_thread = true;
  else
    gsi_insert_after(&at, new_gate(access, true), GSI_SAME_STMT);
}

bool only_goes_through(gimple* statement, tree pointer) {
  const auto goes_through = [&](tree side) {
    return TREE_CODE(side) == MEM_REF && TREE_OPERAND(side, 0) == pointer;
  };
  return gimple_assign_single_p(statement) &&
         (goes_through(gimple_assign_lhs(statement)) || goes_through(gimple_assign_rhs1(statement)));
}

// GCC takes the address of errno for a constant, so each access must ask for it afresh.
void protect_errno(tree address) {
  if (TREE_CODE(address) != SSA_NAME) {
    tied_to_thread = true;
    return;
  }
  imm_use_iterator uses;
  gimple* user = nullptr;
  FOR_EACH_IMM_USE_STMT(user, uses, address) {
    if (is_gimple_debug(user)) continue;
    if (!only_goes_through(user, address)) {
      tied_to_thread = true;
      continue;
    }
    put_between_gates(user);
    gcall* question = gimple_build_call(errno_function(), 0);
    gimple_call_set_lhs(question, make_ssa_name(TREE_TYPE(address), question));
    insert_before(user, question);
    use_operand_p use = nullptr;
    FOR_EACH_IMM_USE_ON_STMT(use, uses) SET_USE(use, gimple_call_lhs(question));
    update_stmt(user);
  }
}

// Such as std::uncaught_exceptions. With no arguments, a pure function has nothing else to go by.
bool reads_hidden_state(const gcall* call) {
  const_tree callee = gimple_call_fndecl(call);
  return callee && DECL_EXTERNAL(callee) && DECL_IN_SYSTEM_HEADER(callee) && DECL_PURE_P(callee) &&
         gimple_call_num_args(call) == 0;
}

void protect_call(gcall* call) {
  tree callee = gimple_call_fndecl(call);
  if (callee == budget_spent_function()) return;  // it has a gate inside
  if (is_called(callee, {"__errno_location"}) && gimple_call_lhs(call))
    protect_errno(gimple_call_lhs(call));
  else if (is_called(callee,
                     {"pthread_self", "__h_errno_location", "__cxa_get_globals", "__cxa_get_globals_fast"}))
    tied_to_thread = true;
  else if (gimple_call_flags(call) &
           ECF_RETURNS_TWICE)  // nothing may precede it, and most save the signal mask
    tied_to_thread |= !is_called(callee, {"_setjmp"});
  else if (reads_hidden_state(call))
    put_between_gates(call);
  else if (may_affect_others(call))
    insert_before(call, new_gate(call, false));
}

bool is_users_instruction(const gasm* assembly) {
  const bool pays = gimple_asm_noutputs(assembly) == 1 &&
                    TREE_VALUE(gimple_asm_output_op(assembly, 0)) == budget_variable();
  return !pays && *gimple_asm_string(assembly) != '\0';
}

void protect(gimple* statement) {
  if (auto* call = dyn_cast<gcall*>(statement)) protect_call(call);
  const auto* assembly = dyn_cast<gasm*>(statement);
  if (is_a<gresx*>(statement) || (assembly && is_users_instruction(assembly)))
    insert_before(statement, new_gate(statement, false));
  if (is_variable_of_c_library(gimple_get_lhs(statement)) ||
      (gimple_assign_single_p(statement) && is_variable_of_c_library(gimple_assign_rhs1(statement))))
    put_between_gates(statement);
}

}  // namespace

void add_gates() {
  std::vector<gimple*> statements;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) statements.push_back(gsi_stmt(at));
  }
  for (gimple* statement : statements) protect(statement);
  mark_virtual_operands_for_renaming(cfun);
}

void look_for_variables_of_the_thread() {
  varpool_node* node = nullptr;
  FOR_EACH_VARIABLE(node) {
    tied_to_thread |= DECL_THREAD_LOCAL_P(node->decl) ||
                      (is_variable_of_c_library(node->decl) && TREE_ADDRESSABLE(node->decl));
  }
}

bool is_tied_to_thread() { return tied_to_thread; }

}  // namespace hopsim::counter
