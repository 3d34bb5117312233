// The GCC plugin's entry point: which of its passes runs where.
#include "compiler/counter/budget.hpp"
#include "compiler/counter/gates.hpp"
#include "compiler/counter/instrument.hpp"
#include "compiler/counter/main_status.hpp"
#include "compiler/counter/prepaid_loops.hpp"
#include "compiler/counter/simd_loops.hpp"

#include <diagnostic-core.h>
#include <output.h>
#include <plugin-version.h>

int plugin_is_GPL_compatible;  // GCC loads no plugin without this symbol

namespace hopsim::counter {
namespace {

bool is_optimised() { return optimize && !optimize_debug; }

void count_operations() {
  if (lookup_attribute("naked", DECL_ATTRIBUTES(current_function_decl))) return;
  loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  Plan plan;
  if (is_optimised()) prepay_loops(plan);
  instrument(plan);
  add_gates();
  loop_optimizer_finalize();
  free_dominance_info(CDI_DOMINATORS);
  update_ssa(TODO_update_ssa);
  cleanup_tree_cfg();
}

void count_if_unoptimised() {
  if (!is_optimised()) count_operations();
}

class Pass : public gimple_opt_pass {
 public:
  using Work = void (*)();

  Pass(const char* title, Work work)
      : gimple_opt_pass({GIMPLE_PASS, title, OPTGROUP_NONE, TV_PLUGIN_RUN}, g), work_(work) {}

  unsigned execute(function* /*unused*/) override {
    work_();
    return 0;
  }

 private:
  Work work_;
};

void add_pass(const char* plugin, const char* title, Pass::Work work, const char* before) {
  register_pass_info position{new Pass(title, work), before, 1, PASS_POS_INSERT_BEFORE};
  register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
}

// The link driver tells counted objects from others by this section. The runtime looks for the symbol.
void mark_object(void* /*event*/, void* /*data*/) {
  if (!asm_out_file) return;
  fputs("\t.pushsection .hopsim.counted,\"\"\n\t.byte 1\n\t.popsection\n", asm_out_file);
  if (is_tied_to_thread()) fputs("\t.comm hopsim_tied_to_thread,1,1\n", asm_out_file);
}

void look_at_variables(void* /*event*/, void* /*data*/) { look_for_variables_of_the_thread(); }

// Counted code may change threads between any two instructions, so the budget's address must stay in none of
// the registers.
void reach_budget_directly() {
#ifdef MASK_TLS_DIRECT_SEG_REFS
  target_flags |= MASK_TLS_DIRECT_SEG_REFS;
#endif
}

// These settings reach the passes that run before counting, and would follow -march, -mtune and
// -ftree-vectorize.
void pin_early_optimisations() {
#ifdef ix86_tune_string
  ix86_tune_string = "generic";
  ix86_move_max = global_options_set.x_ix86_move_max = PVW_AVX128;
  ix86_store_max = global_options_set.x_ix86_store_max = PVW_AVX128;
#endif
  param_max_stores_to_sink = 0;
}

// CMake passes on neither -fPIC nor -g from an MPI compiler. Reports need source lines.
void make_code_loadable() {
  flag_pic = 2;
  flag_pie = 0;
  flag_shlib = 1;
  if (debug_info_level != DINFO_LEVEL_NONE) return;
  debug_info_level = DINFO_LEVEL_TERSE;
  write_symbols = DWARF2_DEBUG;
}

// Counting shifts the code, and an inner loop that lands across two cache lines can take 60% longer.
void start_loops_on_cache_lines() {
  if (!str_align_loops) str_align_loops = "64";
}

}  // namespace
}  // namespace hopsim::counter

int plugin_init(plugin_name_args* plugin, plugin_gcc_version* version) {
  using namespace hopsim::counter;
  if (!plugin_default_version_check(version, &gcc_version)) {
    error("hopsim was built for another GCC (%s): rebuild hopsim", gcc_version.basever);
    return 1;
  }
  const char* name = plugin->base_name;
  make_code_loadable();
  pin_early_optimisations();
  start_loops_on_cache_lines();
  reach_budget_directly();
  add_pass(name, "hopsim_simd", keep_simd_loops_scalar, "omplower");
  add_pass(name, "hopsim_main", give_main_a_status, "*build_cgraph_edges");
  // After inlining and the first clean-ups, but before any pass that prepares for vectors.
  add_pass(name, "hopsim_count", count_operations, "pre");
  add_pass(name, "hopsim_count_unoptimised", count_if_unoptimised, "lower_vaarg");
  register_callback(name, PLUGIN_REGISTER_GGC_ROOTS, nullptr, const_cast<ggc_root_tab*>(budget_roots));
  register_callback(name, PLUGIN_ALL_IPA_PASSES_START, look_at_variables, nullptr);
  register_callback(name, PLUGIN_FINISH_UNIT, mark_object, nullptr);
  return 0;
}
