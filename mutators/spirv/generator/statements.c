// Chooses statements.
#include "mutators/spirv/generator/statements.h"

#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"

enum { NESTING_LIMIT = 3 };

// It stays in scope for what follows, and is output if nothing uses it.
static bool computation(wr_gen *gen) {
  wr_gen_fresh_value(gen, wr_gen_any_type(gen));
  return true;
}

static bool output(wr_gen *gen) {
  wr_gen_output(gen, wr_gen_fresh_value(gen, wr_gen_numeric_type(gen)));
  return true;
}

static bool unused_computation(wr_gen *gen) {
  wr_gen_facts_of(gen, wr_gen_fresh_value(gen, wr_gen_any_type(gen)))->used = true;
  return true;
}

// A statement of any size of which little is needed: only what it writes to memory that is read
// later, or to a buffer.
static bool ignored_statement(wr_gen *gen) {
  if (gen->site.is_ignored) return false;
  const wr_gen_scope *outer = gen->scope;
  size_t budget = wr_gen_share_budget(gen, 50);
  gen->site.is_ignored = true;
  wr_gen_statements(gen, 2);
  gen->site.is_ignored = false;
  gen->budget = budget;
  if (wr_gen_chance(gen, 75)) gen->scope = outer;
  return true;
}

// A float from outside may be no number. No branch depends on this, so that spoils nothing else.
static bool comparison_of_any_floats(wr_gen *gen) {
  uint32_t type = wr_gen_shaped_like(gen, wr_gen_any_float_type(gen), wr_gen_numeric_type(gen));
  uint32_t result = wr_gen_shaped_like(gen, gen->bool_type, type), left = wr_gen_value(gen, type);
  uint32_t right = WR_PICK_WORD(gen, left, wr_gen_constant(gen, type), wr_gen_value(gen, type));
  int32_t opcode = wr_gen_between(gen, SpvOpFOrdEqual, SpvOpFUnordGreaterThanEqual);
  uint32_t value = wr_gen_emit(gen, (uint32_t)opcode, result, WR_WORDS(left, right));
  wr_gen_output(gen, wr_gen_chance(gen, 50) ? WR_EMIT(gen, LogicalNot, result, value) : value);
  return true;
}

// Part of this output is undefined, and the rest must survive.
static bool partly_undefined_output(wr_gen *gen) {
  uint32_t type = wr_gen_numeric_type(gen), value = wr_gen_value(gen, type);
  uint32_t undefined = wr_gen_undefined(gen, type);
  if (wr_gen_chance(gen, 30)) {
    uint32_t variable = wr_gen_local_variable(gen, type);
    if (wr_gen_chance(gen, 50)) wr_gen_write(gen, variable, undefined);
    undefined = wr_gen_read(gen, variable);
  }
  // A volatile store must happen whatever it stores.
  if (WR_HAS(gen, VOLATILE)) wr_gen_output(gen, undefined);
  uint32_t condition = wr_gen_value(gen, wr_gen_shaped_like(gen, gen->bool_type, type));
  wr_gen_output(gen, wr_type_is_integer(gen->module, type) && wr_gen_chance(gen, 50)
                         ? WR_EMIT(gen, BitwiseAnd, type, undefined, value)
                         : WR_EMIT(gen, Select, type, condition, value, undefined));
  return true;
}

static const struct {
  bool (*generate)(wr_gen *gen);
  uint32_t weight;
  wr_features needs;
  bool starts_blocks;
} STATEMENTS[] = {
    {computation, 24, 0},
    {output, 10, 0},
    {wr_gen_chain, 45, WR_FEATURE(CHAINS)},
    {wr_gen_chain, 15, WR_FEATURE(PRECISE)},
    {wr_gen_rounding_chain, 20, WR_FEATURE(PRECISE)},
    {wr_gen_tree, 25, WR_FEATURE(CHAINS)},
    {wr_gen_constant_operations, 14, WR_FEATURE(CONSTANT_OPERANDS)},
    {wr_gen_constant_operations, 10, WR_FEATURE(EDGE_FLOATS)},
    {comparison_of_any_floats, 6, WR_FEATURE(EDGE_FLOATS)},
    {wr_gen_unwrapped_arithmetic, 5, WR_FEATURE(CHAINS)},
    {wr_gen_narrow_storage, 3, WR_FEATURE(SMALL_STORAGE)},
    {unused_computation, 5, WR_FEATURE(UNUSED)},
    {partly_undefined_output, 2, WR_FEATURE(UNDEFINED)},
    {wr_gen_store, 25, WR_FEATURE(LOCALS)},
    {wr_gen_update, 15, WR_FEATURE(LOCALS)},
    {wr_gen_store, 12, WR_FEATURE(PRIVATES)},
    {wr_gen_update, 20, WR_FEATURE(PRIVATES)},
    {wr_gen_store, 10, WR_FEATURE(BUFFER_STATE)},
    {wr_gen_update, 16, WR_FEATURE(BUFFER_STATE)},
    {wr_gen_store, 14, WR_FEATURE(WORKGROUP)},
    {wr_gen_copy, 30, WR_FEATURE(COPIES)},
    {wr_gen_call, 18, WR_FEATURE(CALLS)},
    {wr_gen_barrier, 6, WR_FEATURE(ATOMICS)},
    {wr_gen_image_read, 8, WR_FEATURE(IMAGES)},
    {wr_gen_image_write, 4, WR_FEATURE(IMAGES)},
    {wr_gen_other_image, 3, WR_FEATURE(IMAGES)},
    {wr_gen_rare_instruction, 12, WR_FEATURE(RARE)},
    {wr_gen_rare_function, 4, WR_FEATURE(RARE)},
    {wr_gen_rare_function, 40, WR_FEATURE(RARE) | WR_FEATURE(KERNEL)},
    {wr_gen_read_built_in, 2, 0},
    {wr_gen_read_built_in, 8, WR_FEATURE(RARE)},
    {wr_gen_encoded_float, 6, WR_FEATURE(NEWER_FORMS)},
    {wr_gen_cooperative_matrices, 5, WR_FEATURE(UNIVERSAL)},
    {wr_gen_workgroup_blocks, 6, WR_FEATURE(RARE)},
    {wr_gen_stage_aggregate, 25, 0},
    {wr_gen_call, 14, WR_FEATURE(LOOSE_ARGUMENTS)},
    {wr_gen_call_import, 60, WR_FEATURE(UNIVERSAL)},
    {wr_gen_update, 6, WR_FEATURE(RESOURCE_COPIES)},
    {wr_gen_shader_call, 2, WR_FEATURE(RAY_TRACING)},
    {wr_gen_ray_query, 3, WR_FEATURE(RAY_QUERIES), true},
    {wr_gen_update, 25, WR_FEATURE(ADDRESSES)},
    {wr_gen_update, 15, WR_FEATURE(VARIABLE_POINTERS)},
    {wr_gen_update, 1, WR_FEATURE(RAY_TRACING)},
    {wr_gen_stage_statement, 8, 0, true},
    {wr_gen_stage_statement, 30, WR_FEATURE(ILLEGAL_HLSL), true},
    {wr_gen_hazard, 8, WR_FEATURE(LOCALS), true},
    {wr_gen_hazard, 8, WR_FEATURE(PRIVATES), true},
    {wr_gen_hazard, 10, WR_FEATURE(WORKGROUP), true},
    {wr_gen_hazard, 16, WR_FEATURE(BUFFER_STATE), true},
    {wr_gen_hazard, 12, WR_FEATURE(VARIABLE_POINTERS), true},
    {wr_gen_hazard, 12, WR_FEATURE(ADDRESSES), true},
    {wr_gen_if, 26, WR_FEATURE(SELECTIONS), true},
    {wr_gen_variable_traffic, 7, WR_FEATURE(LOCALS) | WR_FEATURE(SELECTIONS), true},
    {wr_gen_equal_arms, 14, WR_FEATURE(SELECTIONS) | WR_FEATURE(REPEATS), true},
    {wr_gen_guarded_definition, 8, WR_FEATURE(SELECTIONS) | WR_FEATURE(UNDEFINED), true},
    {ignored_statement, 30, WR_FEATURE(UNUSED), true},
    {ignored_statement, 2, 0, true},
    {wr_gen_split_block, 3, WR_FEATURE(SELECTIONS), true},
    {wr_gen_switch, 18, WR_FEATURE(SWITCHES), true},
    {wr_gen_loop, 36, WR_FEATURE(LOOPS), true},
    {wr_gen_array_loops, 50, WR_FEATURE(ARRAY_LOOPS), true},
    {wr_gen_conditional_exit, 16, WR_FEATURE(EXITS), true},
    {wr_gen_dead_branch, 16, WR_FEATURE(DEAD_CODE), true},
};

static void statement(wr_gen *gen, bool may_start_blocks) {
  if (gen->site.busy_variables.count) {
    wr_gen_busy_statement(gen, may_start_blocks);
    return;
  }
  uint32_t weights[WR_COUNT_OF(STATEMENTS)];
  for (size_t i = 0; i < WR_COUNT_OF(STATEMENTS); i++) {
    weights[i] = wr_gen_weight(gen, i, STATEMENTS[i].weight, STATEMENTS[i].needs);
    if (STATEMENTS[i].starts_blocks)
      weights[i] = may_start_blocks ? weights[i] / (1 + gen->site.nesting) : 0;
  }
  for (;;) {
    size_t row = wr_random_weighted(gen->random, weights, WR_COUNT_OF(weights));
    if (STATEMENTS[row].generate(gen)) return;
    weights[row] = 0;
  }
}

void wr_gen_statement(wr_gen *gen) {
  statement(gen, gen->site.nesting < NESTING_LIMIT && wr_gen_has_room(gen));
}

void wr_gen_simple_statement(wr_gen *gen) { statement(gen, false); }

void wr_gen_statements(wr_gen *gen, int most) {
  int count = wr_gen_between(gen, 1, most);
  do wr_gen_statement(gen);
  while (--count && wr_gen_has_room(gen));
}

wr_words wr_gen_phi_types(wr_gen *gen, unsigned percent) {
  wr_words types = {0};
  if (gen->site.busy_variables.count) return types;
  while (types.count < 3 && wr_gen_chance(gen, types.count ? 30 : percent)) {
    bool repeats = types.count && wr_gen_chance(gen, 50);
    WR_PUSH(gen->arena, &types, repeats ? types.items[0] : wr_gen_any_type(gen));
  }
  return types;
}

static wr_words values_for(wr_gen *gen, const wr_gen_join *join) {
  wr_words values = {0};
  gen->mode.depth++;
  WR_FOREACH(type, &join->types) {
    bool is_constant = wr_gen_chance(gen, WR_HAS(gen, CONSTANT_OPERANDS) ? 50 : 15);
    uint32_t value = is_constant ? wr_gen_constant(gen, *type) : wr_gen_value(gen, *type);
    wr_gen_facts_of(gen, value)->used = true;
    WR_PUSH(gen->arena, &values, value);
  }
  gen->mode.depth--;
  return values;
}

uint32_t wr_gen_arrive(wr_gen *gen, wr_gen_join *join) {
  return wr_gen_join_edge(gen, join, values_for(gen, join));
}

void wr_gen_leave_for(wr_gen *gen, const wr_gen_scope *mark, wr_gen_join *join) {
  wr_words values = values_for(gen, join);
  wr_gen_flush(gen, mark);
  WR_EMIT(gen, Branch, 0, wr_gen_join_edge(gen, join, values));
}
