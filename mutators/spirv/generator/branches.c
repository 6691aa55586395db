// Selections, switches and early exits.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

void wr_gen_return(wr_gen *gen, const wr_gen_scope *mark) {
  uint32_t type = gen->site.function->return_type;
  uint32_t value = type ? wr_gen_values(gen, WR_WORDS(type)).items[0] : 0;
  wr_gen_flush(gen, mark);
  if (type)
    WR_EMIT(gen, ReturnValue, 0, value);
  else
    wr_gen_end_function(gen);
}

// A break's or continue's target, or NULL.
static wr_gen_join *any_exit_target(wr_gen *gen) {
  wr_gen_join *targets[] = {gen->site.switch_merge, gen->site.loop_merge, gen->site.loop_continue};
  size_t first = wr_gen_below(gen, WR_COUNT_OF(targets));
  for (size_t i = 0; i < WR_COUNT_OF(targets); i++) {
    if (targets[(first + i) % WR_COUNT_OF(targets)])
      return targets[(first + i) % WR_COUNT_OF(targets)];
  }
  return NULL;
}

static bool may_exit(const wr_gen *gen) {
  return gen->site.may_return || gen->site.switch_merge || gen->site.loop_merge;
}

static void exit_from(wr_gen *gen, const wr_gen_scope *mark);

// A loop whose merge block is unreachable. It is left only by a return, or if it is dead, never.
static void exit_through_loop(wr_gen *gen, const wr_gen_scope *mark) {
  uint32_t header = wr_module_fresh_id(gen->module), body = wr_module_fresh_id(gen->module);
  uint32_t latch = wr_module_fresh_id(gen->module), merge = wr_module_fresh_id(gen->module);
  wr_gen_flush(gen, mark);
  WR_EMIT(gen, Branch, 0, header);
  wr_gen_start_block(gen, header);
  bool is_independent = WR_HAS(gen, RARE) && wr_gen_version_from(gen, 1);
  WR_EMIT(gen, LoopMerge, 0, merge, latch,
          is_independent ? SpvLoopControlDependencyInfiniteMask : SpvLoopControlMaskNone);
  WR_EMIT(gen, Branch, 0, body);
  wr_gen_start_block(gen, body);
  wr_gen_site outer = gen->site;
  gen->site.switch_merge = gen->site.loop_merge = gen->site.loop_continue = NULL;
  gen->site.nesting++;
  mark = gen->scope;
  if (wr_gen_chance(gen, 60)) wr_gen_statement(gen);
  if (gen->site.dead && wr_gen_chance(gen, 70)) {
    wr_gen_flush(gen, mark);
    WR_EMIT(gen, Branch, 0, latch);
  } else {
    exit_from(gen, mark);
  }
  gen->site = outer;
  wr_gen_start_block(gen, latch);
  WR_EMIT(gen, Branch, 0, header);
  wr_gen_start_block(gen, merge);
  wr_gen_emit(gen, SpvOpUnreachable, 0, WR_NO_WORDS);
}

static void exit_from(wr_gen *gen, const wr_gen_scope *mark) {
  wr_gen_join *target = any_exit_target(gen);
  if (gen->site.may_return && !gen->is_portable && wr_gen_has_room(gen) &&
      wr_gen_chance(gen, gen->site.dead ? 20 : 5)) {
    exit_through_loop(gen, mark);
  } else if (gen->site.dead && gen->site.may_return && wr_gen_chance(gen, 45)) {
    wr_gen_flush(gen, mark);
    wr_gen_emit(gen, SpvOpUnreachable, 0, WR_NO_WORDS);
  } else if (gen->site.may_return && wr_gen_has_room(gen) && wr_gen_chance(gen, 10)) {
    wr_gen_exit_both_ways(gen, mark);
  } else if (target && (!gen->site.may_return || wr_gen_chance(gen, 65))) {
    wr_gen_leave_for(gen, mark, target);
  } else if (wr_gen_can_abort(gen) && wr_gen_chance(gen, 60)) {
    wr_gen_flush(gen, mark);
    wr_gen_abort(gen);
  } else {
    // Or a run that ends here might have nothing to show.
    if (gen->site.function == gen->main) wr_gen_output(gen, wr_gen_value(gen, gen->uint_type));
    wr_gen_return(gen, mark);
  }
}

static void selection_merge(wr_gen *gen, const wr_gen_join *merge) {
  uint32_t control = wr_gen_chance(gen, 85) ? SpvSelectionControlMaskNone
                                            : WR_PICK_WORD(gen, SpvSelectionControlFlattenMask,
                                                           SpvSelectionControlDontFlattenMask);
  WR_EMIT(gen, SelectionMerge, 0, merge->label, control);
}

// An edge to a merge block or continue target needs no merge instruction of its own.
static void leave_if(wr_gen *gen, wr_gen_join *target, bool has_merge) {
  uint32_t condition = wr_gen_condition(gen);
  bool on_true = wr_gen_chance(gen, 70);
  wr_gen_join *rest = wr_gen_join_create(gen, WR_NO_WORDS);
  wr_gen_facts_of(gen, condition)->used = true;
  uint32_t labels[2] = {wr_gen_arrive(gen, target)};
  labels[1] = wr_gen_arrive(gen, rest);
  if (has_merge) selection_merge(gen, rest);
  WR_EMIT(gen, BranchConditional, 0, condition, labels[!on_true], labels[on_true]);
  wr_gen_join_open(gen, rest);
}

typedef struct {
  int most_statements; // 0 for none.
  bool exits, dead;
  wr_gen_join *shortcut; // The selection's merge block, where the arm may go before its end.
} arm_plan;

static void arm(wr_gen *gen, wr_gen_join *start, wr_gen_join *next, arm_plan plan) {
  wr_gen_site outer = gen->site;
  gen->site.nesting++;
  gen->site.dead |= plan.dead;
  const wr_gen_scope *mark = start->scope;
  wr_gen_join_open(gen, start);
  size_t budget = wr_gen_share_budget(gen, plan.dead || plan.exits ? 35 : 60);
  // Only there can constants meet for which an operation is undefined.
  if (plan.dead && wr_gen_chance(gen, 40)) wr_gen_constant_operations(gen);
  if (plan.dead && WR_HAS(gen, UNIVERSAL) && wr_gen_chance(gen, 50)) wr_gen_call_import(gen);
  // What legalisation must move out of branches.
  if (WR_HAS(gen, ILLEGAL_HLSL) && wr_gen_chance(gen, 40)) wr_gen_stage_statement(gen);
  if (plan.most_statements) wr_gen_statements(gen, plan.most_statements);
  if (plan.shortcut) leave_if(gen, plan.shortcut, false);
  if (plan.shortcut && plan.most_statements) wr_gen_statement(gen);
  gen->budget = budget;
  if (plan.exits)
    exit_from(gen, mark);
  else
    wr_gen_leave_for(gen, mark, next);
  gen->site = outer;
}

void wr_gen_exit_both_ways(wr_gen *gen, const wr_gen_scope *mark) {
  uint32_t condition = wr_gen_condition(gen);
  wr_gen_facts_of(gen, condition)->used = true;
  wr_gen_flush(gen, mark);
  wr_gen_join *merge = wr_gen_join_create(gen, WR_NO_WORDS), *starts[2];
  for (size_t i = 0; i < 2; i++)
    wr_gen_arrive(gen, starts[i] = wr_gen_join_create(gen, WR_NO_WORDS));
  selection_merge(gen, merge);
  WR_EMIT(gen, BranchConditional, 0, condition, starts[0]->label, starts[1]->label);
  for (size_t i = 0; i < 2; i++) arm(gen, starts[i], NULL, (arm_plan){.exits = true});
  wr_gen_start_block(gen, merge->label);
  wr_gen_emit(gen, SpvOpUnreachable, 0, WR_NO_WORDS);
}

// A block that nothing branches to, or two in a row. They may have code of their own.
static void orphan(wr_gen *gen, wr_gen_join *merge) {
  wr_words values = {0};
  wr_gen_site outer = gen->site;
  gen->site.dead = true;
  gen->scope = merge->scope;
  wr_gen_start_block(gen, wr_module_fresh_id(gen->module));
  bool has_code = !gen->is_portable && wr_gen_chance(gen, 60);
  if (has_code) wr_gen_simple_statement(gen);
  if (has_code && wr_gen_chance(gen, 30)) {
    wr_gen_join *next = wr_gen_join_create(gen, wr_gen_phi_types(gen, 50));
    wr_gen_leave_for(gen, merge->scope, next);
    wr_gen_join_open(gen, next);
  }
  WR_FOREACH(type, &merge->types)
    WR_PUSH(gen->arena, &values, has_code ? wr_gen_value(gen, *type) : wr_gen_filler(gen, *type));
  wr_gen_flush(gen, merge->scope);
  WR_EMIT(gen, Branch, 0, wr_gen_join_edge(gen, merge, values));
  gen->site = outer;
}

static void close_selection(wr_gen *gen, wr_gen_join *merge) {
  if (WR_HAS(gen, UNREACHABLE_BLOCKS) && wr_gen_chance(gen, 50)) orphan(gen, merge);
  wr_gen_join_open(gen, merge);
  WR_FOREACH(phi, &merge->phis) {
    if (WR_HAS(gen, COMPOSITE_CHAINS) &&
        wr_type_is_composite(gen->module, wr_gen_type_of(gen, *phi)) && wr_gen_chance(gen, 50))
      wr_gen_offer(gen, wr_gen_insert_into(gen, *phi));
  }
}

static wr_gen_join *arm_start(wr_gen *gen) {
  return wr_gen_join_create(gen, wr_gen_phi_types(gen, WR_HAS(gen, ODD_LOOPS) ? 6 : 0));
}

// `second` is NULL where that edge goes straight to the merge block.
static void branch(wr_gen *gen, uint32_t condition, bool first_on_true, arm_plan first,
                   const arm_plan *second) {
  wr_gen_facts_of(gen, condition)->used = true;
  wr_gen_join *merge = wr_gen_join_create(gen, wr_gen_phi_types(gen, first.exits ? 15 : 65));
  wr_gen_join *starts[2] = {arm_start(gen), merge};
  if (second) starts[1] = arm_start(gen);
  wr_gen_arrive(gen, starts[0]);
  wr_gen_arrive(gen, starts[1]);
  // What the second edge's values brought into scope belongs to the header too.
  starts[0]->scope = gen->scope;
  selection_merge(gen, merge);
  wr_words operands =
      WR_WORDS(condition, starts[!first_on_true]->label, starts[first_on_true]->label);
  if (wr_gen_chance(gen, 5)) WR_APPEND(gen->arena, &operands, WR_WORDS(1, 7).items, 2);
  wr_gen_emit(gen, SpvOpBranchConditional, 0, operands);
  // As after a short-circuit condition, the arms need not be apart.
  bool is_tangled =
      !gen->is_portable && wr_gen_chance(gen, WR_HAS(gen, EXITS) || first.dead ? 15 : 5);
  if (is_tangled && wr_gen_chance(gen, 85)) first.shortcut = merge;
  arm(gen, starts[0], is_tangled && wr_gen_chance(gen, 50) ? starts[1] : merge, first);
  if (second) {
    arm_plan plan = *second;
    if (is_tangled && wr_gen_chance(gen, 50)) plan.shortcut = merge;
    arm(gen, starts[1], merge, plan);
  }
  close_selection(gen, merge);
}

bool wr_gen_if(wr_gen *gen) {
  // Arms with only the values of phis are what if-conversion takes.
  int most = !gen->site.busy_variables.count && wr_gen_chance(gen, 30) ? 0 : 2;
  arm_plan first = {most}, second = {most};
  first.exits = WR_HAS(gen, EXITS) && may_exit(gen) && wr_gen_chance(gen, 20);
  uint32_t condition = wr_gen_condition(gen);
  bool on_true = wr_gen_chance(gen, 80), has_else = wr_gen_chance(gen, 55);
  branch(gen, condition, on_true, first, has_else ? &second : NULL);
  return true;
}

bool wr_gen_conditional_exit(wr_gen *gen) {
  if (!may_exit(gen)) return false;
  wr_gen_join *target = any_exit_target(gen);
  if (target && wr_gen_chance(gen, 40)) {
    leave_if(gen, target, wr_gen_chance(gen, 30));
    return true;
  }
  uint32_t condition = wr_gen_condition(gen);
  bool on_true = wr_gen_chance(gen, 70);
  branch(gen, condition, on_true, (arm_plan){(int)wr_gen_below(gen, 2), .exits = true}, NULL);
  return true;
}

// The product of two neighbours is even, which no pass knows.
static uint32_t opaque_false(wr_gen *gen) {
  uint32_t type = gen->uint_type, one = wr_gen_u32(gen, 1), value = wr_gen_value(gen, type);
  uint32_t product = WR_EMIT(gen, IMul, type, value, WR_EMIT(gen, IAdd, type, value, one));
  return WR_EMIT(gen, IEqual, gen->bool_type, product, one);
}

bool wr_gen_dead_branch(wr_gen *gen) {
  bool is_obvious = wr_gen_chance(gen, 35), on_true = !is_obvious || wr_gen_chance(gen, 50);
  uint32_t condition =
      is_obvious ? wr_builder_constant(&gen->builder, gen->bool_type, !on_true) : opaque_false(gen);
  arm_plan dead = {4, may_exit(gen) && wr_gen_chance(gen, 40), true}, live = {1};
  branch(gen, condition, on_true, dead, wr_gen_chance(gen, 25) ? &live : NULL);
  return true;
}

void wr_gen_dead_constants(wr_gen *gen) {
  uint32_t condition = opaque_false(gen);
  wr_gen_join *start = wr_gen_join_create(gen, WR_NO_WORDS),
              *merge = wr_gen_join_create(gen, WR_NO_WORDS);
  selection_merge(gen, merge);
  WR_EMIT(gen, BranchConditional, 0, condition, wr_gen_arrive(gen, start),
          wr_gen_arrive(gen, merge));
  wr_gen_join_open(gen, start);
  bool was_dead = gen->site.dead;
  // Those on floats are tried where they run.
  wr_words float_types = gen->float_types;
  gen->float_types = WR_NO_WORDS;
  gen->site.dead = true;
  for (int count = 0; count < 5; count++) wr_gen_constant_operations(gen);
  gen->float_types = float_types;
  gen->site.dead = was_dead;
  wr_gen_leave_for(gen, start->scope, merge);
  wr_gen_join_open(gen, merge);
}

bool wr_gen_split_block(wr_gen *gen) {
  wr_gen_join *next = wr_gen_join_create(gen, wr_gen_phi_types(gen, 25));
  // Before SPIR-V 1.6, both ways of a branch may be the same.
  bool has_twin_edges = !gen->is_portable && !wr_gen_version_from(gen, 6) && wr_gen_chance(gen, 30);
  uint32_t condition = has_twin_edges ? wr_gen_condition(gen) : 0;
  uint32_t label = wr_gen_arrive(gen, next);
  if (condition && wr_gen_chance(gen, 50)) selection_merge(gen, next);
  if (condition)
    WR_EMIT(gen, BranchConditional, 0, condition, label, label);
  else
    WR_EMIT(gen, Branch, 0, label);
  wr_gen_join_open(gen, next);
  return true;
}

static uint32_t selector(wr_gen *gen) {
  const wr_gen_counter *loop = gen->site.counter;
  if (loop && loop->uniform && wr_gen_chance(gen, 60)) return loop->uniform;
  if (loop && wr_gen_chance(gen, 40)) return wr_gen_counter_value(gen, loop);
  uint32_t type = WR_PICK_ITEM(gen, gen->integer_types);
  // A small constant is likely to be among the cases.
  if (wr_gen_chance(gen, WR_HAS(gen, DEAD_CODE) || WR_HAS(gen, CONSTANT_OPERANDS) ? 35 : 5))
    return wr_gen_chance(gen, 60) ? wr_gen_masked_constant(gen, type, 1, 0)
                                  : wr_gen_constant(gen, type);
  return wr_gen_chance(gen, 70) ? wr_gen_masked_value(gen, type, 3, 0) : wr_gen_value(gen, type);
}

static void append_case(wr_gen *gen, uint32_t type, int64_t number, uint32_t label,
                        wr_words *operands) {
  // One that only its high bits tell from a small number.
  uint32_t width = wr_type_width(gen->module, type);
  uint64_t high_bit = wr_gen_chance(gen, width == 64 ? 35 : 8) ? UINT64_C(1) << (width - 1) : 0;
  wr_words literal = wr_builder_literal(&gen->builder, type, (uint64_t)number ^ high_bit);
  WR_APPEND(gen->arena, operands, literal.items, literal.count);
  WR_PUSH(gen->arena, operands, label);
}

// Emits the header. The last of the targets may be the merge block.
static void switch_header(wr_gen *gen, wr_gen_join *merge, wr_gen_join **targets, size_t count) {
  uint32_t value = selector(gen), type = wr_gen_type_of(gen, value);
  wr_gen_facts_of(gen, value)->used = true;
  size_t fallback = wr_gen_chance(gen, 75) ? count - 1 : wr_gen_below(gen, count);
  wr_words operands = WR_WORDS(value, targets[fallback]->label);
  int64_t number = wr_gen_between(gen, -1, 1);
  for (size_t i = 0; i < count; i++) {
    wr_gen_arrive(gen, targets[i]);
    for (int labels = (i != fallback) + wr_gen_chance(gen, 20); labels; labels--)
      append_case(gen, type, number++, targets[i]->label, &operands);
  }
  for (size_t i = 0; i < count; i++) targets[i]->scope = gen->scope;
  selection_merge(gen, merge);
  wr_gen_emit(gen, SpvOpSwitch, 0, operands);
}

bool wr_gen_switch(wr_gen *gen) {
  wr_gen_join *merge = wr_gen_join_create(gen, wr_gen_phi_types(gen, 60)), *targets[4];
  size_t count = 1 + wr_gen_below(gen, WR_COUNT_OF(targets));
  bool has_default = count == 1 || wr_gen_chance(gen, 65);
  for (size_t i = 0; i < count; i++)
    targets[i] =
        i + 1 < count || has_default ? wr_gen_join_create(gen, wr_gen_phi_types(gen, 10)) : merge;
  switch_header(gen, merge, targets, count);
  wr_gen_join *outer = gen->site.switch_merge;
  gen->site.switch_merge = merge;
  for (size_t i = 0; i < count && targets[i] != merge; i++) {
    bool is_last = i + 1 == count, falls_through = !is_last && wr_gen_chance(gen, 35);
    arm_plan plan = {count == 1 ? 3 : (int)wr_gen_below(gen, 2)};
    plan.exits = !is_last && WR_HAS(gen, EXITS) && wr_gen_chance(gen, 20);
    arm(gen, targets[i], falls_through ? targets[i + 1] : merge, plan);
  }
  gen->site.switch_merge = outer;
  wr_gen_join_open(gen, merge);
  return true;
}
