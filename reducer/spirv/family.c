#include "reducer/families.h"
#include "reducer/spirv/passes.h"
#include "reducer/spirv/repair.h"

typedef struct {
  wr_reduction_pass pass;
  void (*edit)(wr_editor *editor);
  unsigned variant;
  bool keeps_code; // For a bug in code that is there only because the cut part uses it.
} row;

#define PASS(name, tier, ...) \
  { {#name, WR_TIER_##tier, false}, wr_pass_##name, __VA_ARGS__ }
#define SINGLE(name, tier, ...) \
  { {#name, WR_TIER_##tier, true}, wr_pass_##name, __VA_ARGS__ }

static const row rows[] = {
    SINGLE(slice, COARSE, 0),
    PASS(drop_debug, COARSE, 0),
    PASS(flatten_groups, COARSE, 0),
    PASS(drop_dead, COARSE, 0),
    PASS(drop_functions, COARSE, 0),
    PASS(skip_constructs, COARSE, 0),
    PASS(drop_effects, COARSE, 0),
    PASS(drop_effects, COARSE, 0, true),
    PASS(fix_values, COARSE, 0),

    PASS(take_branches, FINE, 0),
    PASS(take_branches, FINE, 1),
    PASS(drop_cases, FINE, 0),
    PASS(drop_cases, FINE, 1),
    PASS(unwrap_loops, FINE, 0),
    SINGLE(promote_functions, FINE, 0),
    SINGLE(inline_calls, FINE, 0),
    PASS(join_blocks, FINE, 0),
    PASS(forward_stores, FINE, 0),
    PASS(forward_values, FINE, 0),
    PASS(forward_values, FINE, 1),
    PASS(fix_values, FINE, 1),
    PASS(drop_parameters, FINE, 0),
    PASS(drop_members, FINE, 0),
    PASS(merge_twins, FINE, 0),

    PASS(drop_declarations, POLISH, 0),
    PASS(flatten_groups, POLISH, 1),
    PASS(fold_values, POLISH, 0),
    PASS(drop_options, POLISH, 0),
    PASS(make_compute, POLISH, 0),
    PASS(bypass_blocks, POLISH, 0),
    PASS(join_blocks, POLISH, 1),
    PASS(skip_constructs, POLISH, 0, true),
    PASS(fix_values, POLISH, 0, true),
    PASS(forward_values, POLISH, 2),
    PASS(forward_stores, POLISH, 1),
    SINGLE(unwrap_types, POLISH, 0),
    SINGLE(unwrap_types, POLISH, 1),
    SINGLE(shorten_types, POLISH, 2),
    SINGLE(simplify_scalars, POLISH, 0),
    SINGLE(simplify_scalars, POLISH, 1),
    SINGLE(simplify_scalars, POLISH, 2),
    PASS(localize_variables, POLISH, 0),
    PASS(fix_values, POLISH, 2),
    PASS(fix_values, POLISH, WR_UNDEFINED_VALUE),
    PASS(reuse_values, POLISH, 0),
    PASS(reuse_values, POLISH, 1),
    PASS(reuse_values, POLISH, 2),
    PASS(fix_operands, POLISH, 0),
    PASS(lower_literals, POLISH, 0),
    PASS(simplify_opcodes, POLISH, 0),
    PASS(simplify_constants, POLISH, 0),
    PASS(simplify_constants, POLISH, 1),
    PASS(simplify_constants, POLISH, 2),
    PASS(simplify_constants, POLISH, 3),
    PASS(simplify_constants, POLISH, WR_HALF_VALUE),

    SINGLE(canonicalize, FINAL, 0),
};

static bool is_module(const wr_case *test_case) {
  return test_case->language == WR_LANGUAGE(SPIRV);
}

static const wr_reduction_pass *pass_at(size_t index) {
  return index < WR_COUNT_OF(rows) ? &rows[index].pass : NULL;
}

static void run(const wr_attempt *attempt, size_t index) {
  wr_arena *arena = attempt->arena;
  const row *pass = &rows[index];
  wr_words words = wr_case_words(attempt->candidate);
  wr_module *module = wr_module_parse(arena, words, NULL);
  bool renumbers = pass->pass.tier == WR_TIER_FINAL;
  if (!module || (renumbers && attempt->target_function)) return;
  wr_editor editor = {.arena = arena,
                      .module = module,
                      .builder = wr_builder_create(module),
                      .cfg = wr_cfg_build(arena, module),
                      .chooser = attempt->chooser,
                      .verdict = attempt->verdict,
                      .variant = pass->variant,
                      .must_run = attempt->verdict && attempt->verdict->witness};
  pass->edit(&editor);
  if (attempt->chooser->offered <= attempt->chooser->first) return;
  const wr_module *before = wr_module_parse(arena, words, NULL);
  if (!renumbers) wr_repair(&editor, before, pass->keeps_code);
  module = attempt->target_function
               ? wr_graft_function(before, editor.module, attempt->target_function)
               : editor.module;
  if (module) wr_case_set_words(attempt->candidate, wr_module_write(arena, module));
}

const wr_pass_family wr_spirv_family = {is_module, pass_at, run};
