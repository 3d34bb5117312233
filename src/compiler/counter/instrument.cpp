#include "compiler/counter/instrument.hpp"

#include "compiler/counter/amount.hpp"
#include "compiler/counter/budget.hpp"
#include "compiler/counter/calls.hpp"

namespace hopsim::counter {
namespace {

// No variable can be carried along the edge of an exception, a longjmp or a computed goto. So nothing is owed
// on any way out of a block with such an edge, nor on any other way into the same blocks.
bool starts_paid(basic_block block) {
  return std::any_of(begin(block->preds), end(block->preds), [](edge way) {
    return way->src == ENTRY_BLOCK_PTR_FOR_FN(cfun) || any_edge(way->src->succs, EDGE_COMPLEX);
  });
}

bool must_end_paid(basic_block block) {
  const gimple* last = last_stmt(block);
  if (last && (is_a<const greturn*>(last) || is_a<const gresx*>(last))) return true;
  return std::any_of(begin(block->succs), end(block->succs), [](edge way) { return starts_paid(way->dest); });
}

bool passes_debt_on(basic_block block) {
  return std::any_of(begin(block->succs), end(block->succs), [](edge way) {
    return way->dest != EXIT_BLOCK_PTR_FOR_FN(cfun) && !starts_paid(way->dest);
  });
}

[[maybe_unused]] vec<tree, va_gc>* asm_operands(
    std::initializer_list<std::pair<const char*, tree>> operands) {
  vec<tree, va_gc>* list = nullptr;
  for (const auto& [constraint, value] : operands) {
    tree text = build_string(strlen(constraint) + 1, constraint);
    vec_safe_push(list, build_tree_list(build_tree_list(NULL_TREE, text), value));
  }
  return list;
}

// Statements in the making.
class Code {
 public:
  gimple* assign(tree target, tree value) {
    gimple_seq steps = nullptr;
    tree operand = force_gimple_operand(unshare_expr(value), &steps, true, NULL_TREE);
    gimple_seq_add_seq(&statements_, steps);
    return add(gimple_build_assign(target, operand));
  }

  gimple* read_budget() { return add(gimple_build_assign(make_ssa_name(amount_type()), budget_variable())); }

  void pay(tree debt) {
    assign(budget_variable(), fold_build2(MINUS_EXPR, amount_type(), gimple_assign_lhs(read_budget()), debt));
  }

  // One instruction in place of three, which makes up for the gate before such a call. GCC takes it to change
  // all memory, as the call does.
  void pay_before_outside_call(tree debt) {
#ifdef __x86_64__
    tree value = make_ssa_name(amount_type());
    assign(value, debt);
    gasm* subtraction = gimple_build_asm_vec("{subq %1, %0|sub %0, %1}",
                                             asm_operands({{"er", value}, {"m", budget_variable()}}),
                                             asm_operands({{"=m", budget_variable()}}), nullptr, nullptr);
    gimple_asm_set_volatile(subtraction, true);
    add(subtraction);
#else
    pay(debt);
#endif
  }

  gimple* add(gimple* statement) {
    gimple_seq_add_stmt(&statements_, statement);
    return statement;
  }

  void put_before(gimple* statement) {
    auto at = gsi_for_stmt(statement);
    gsi_insert_seq_before(&at, take(gimple_location(statement)), GSI_SAME_STMT);
  }

  void put_at_end(basic_block block, location_t place = UNKNOWN_LOCATION) {
    if (gimple* last = final_transfer(block)) return put_before(last);
    auto at = gsi_last_bb(block);
    gsi_insert_seq_after(&at, take(place), GSI_NEW_STMT);
  }

  void put_after(gimple* statement) {
    auto at = gsi_for_stmt(statement);
    gsi_insert_seq_after(&at, take(gimple_location(statement)), GSI_NEW_STMT);
  }

  void put_on(edge way) { gsi_insert_seq_on_edge_immediate(way, take(UNKNOWN_LOCATION)); }

 private:
  // The user is not to be warned about code that is ours.
  gimple_seq take(location_t place) {
    for (auto at = gsi_start(statements_); !gsi_end_p(at); gsi_next(&at)) {
      gimple_set_location(gsi_stmt(at), place);
      gimple_set_no_warning(gsi_stmt(at), true);
    }
    return std::exchange(statements_, nullptr);
  }

  gimple_seq statements_ = nullptr;
};

class Instrumenter {
 public:
  void charge(basic_block block, const BlockPlan& plan) {
    const bool pays = must_end_paid(block);
    debt_ = starts_paid(block) ? amount(0) : owed_;
    for (const Stop& stop : plan.stops) charge(stop);
    debt_ = sum(debt_, plan.cost);
    if (plan.check) check(*plan.check);
    if (pays) pay();
    if (passes_debt_on(block)) store_debt();
    code_.put_at_end(block);
  }

  // This and charge_by_size() add blocks, so they wait until all planned blocks are charged.
  void branch_at_checks() {
    for (const Check& pending : checks_) branch(pending);
  }

  // Straight out of the budget, since the call may be anywhere among the charges to `owed`.
  void charge_by_size(gcall* call) {
    tree cost = variable_cost(call);
    if (!cost || integer_zerop(cost)) return;
    edge onward = find_fallthru_edge(gimple_bb(call)->succs);
    if (stmt_ends_bb_p(call) && !onward) return;
    tree value = make_ssa_name(amount_type());
    code_.assign(value, cost);
    code_.pay(value);
    stmt_ends_bb_p(call) ? code_.put_on(onward) : code_.put_after(call);
  }

 private:
  struct Check {
    gimple* budget_read;
    location_t place;
  };

  void charge(const Stop& stop) {
    debt_ = sum(debt_, amount(stop.cost));
    if (stop.checks) check(gimple_location(stop.call));
    if (may_affect_others(stop.call) && !integer_zerop(debt_))
      code_.pay_before_outside_call(std::exchange(debt_, amount(0)));
    pay();
    code_.put_before(stop.call);
  }

  void store_debt() {
    if (debt_ != owed_) code_.assign(owed_, debt_);
    debt_ = owed_;
  }

  void pay() {
    if (!integer_zerop(debt_)) code_.pay(debt_);
    debt_ = amount(0);
  }

  void check(location_t place) {
    store_debt();
    checks_.push_back({code_.read_budget(), place});
  }

  // if (hopsim_budget < owed) { hopsim_budget -= owed; owed = 0; hopsim_budget_spent(); }
  void branch(const Check& pending) {
    gimple* read = pending.budget_read;
    gcond* test = gimple_build_cond(LT_EXPR, gimple_assign_lhs(read), owed_, NULL_TREE, NULL_TREE);
    basic_block spent = insert_cond_bb(gimple_bb(read), read, test, profile_probability::very_unlikely());
    code_.pay(owed_);
    code_.add(gimple_build_call(budget_spent_function(), 0));
    code_.assign(owed_, amount(0));
    code_.put_at_end(spent, pending.place);
  }

  tree owed_ = create_tmp_reg(amount_type(), "owed");
  tree debt_ = NULL_TREE;  // what is owed at this point of the block, which `owed` may not hold yet
  Code code_;
  std::vector<Check> checks_;
};

std::vector<gcall*> all_calls() {
  std::vector<gcall*> calls;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      if (auto* call = dyn_cast<gcall*>(gsi_stmt(at))) calls.push_back(call);
    }
  }
  return calls;
}

}  // namespace

void instrument(Plan& plan) {
  const std::vector<gcall*> calls = all_calls();
  Instrumenter instrumenter;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) instrumenter.charge(block, plan[block]);
  instrumenter.branch_at_checks();
  for (gcall* call : calls) instrumenter.charge_by_size(call);
  mark_virtual_operands_for_renaming(cfun);
}

}  // namespace hopsim::counter
