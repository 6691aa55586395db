// A loop of any shape, from its header to its merge block.
#include "mutators/spirv/generator/loops.h"

#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

static uint32_t counter_constant(wr_gen *gen, const wr_gen_loop_state *self, int64_t number) {
  return wr_gen_constant_of_bits(gen, self->plan.type, (uint64_t)number);
}

uint32_t wr_gen_loop_bound(wr_gen *gen, const wr_gen_loop_plan *plan) {
  return plan->dynamic_bound
             ? wr_gen_masked_value(gen, plan->type, (uint64_t)plan->bound, 0)
             : wr_builder_constant(&gen->builder, plan->type, (uint64_t)plan->bound);
}

wr_gen_loop_state wr_gen_prepare_loop(wr_gen *gen, wr_gen_loop_plan plan, uint32_t bound,
                                      wr_words carried, wr_words merged) {
  wr_gen_loop_state self = {.plan = plan, .bound = bound, .carried_count = carried.count};
  self.counter = (wr_gen_counter){.outer = gen->site.counter,
                                  .type = plan.type,
                                  .lowest = plan.lowest,
                                  .highest = plan.highest};
  if (plan.in_variable) {
    self.counter.variable = wr_gen_local_variable(gen, plan.type);
    WR_EMIT(gen, Store, 0, self.counter.variable, counter_constant(gen, &self, plan.start));
  } else {
    WR_PUSH(gen->arena, &carried, plan.type);
  }
  self.header = wr_gen_join_create(gen, carried);
  self.merge = wr_gen_join_create(gen, merged);
  self.latch = wr_gen_join_create(gen, WR_NO_WORDS);
  return self;
}

uint32_t wr_gen_loop_entry(wr_gen *gen, wr_gen_loop_state *self) {
  wr_words values = {0};
  gen->mode.depth += 2;
  for (size_t i = 0; i < self->carried_count; i++) {
    uint32_t type = self->header->types.items[i];
    uint32_t value = !self->has_no_room       ? wr_gen_value(gen, type)
                     : wr_gen_chance(gen, 50) ? wr_gen_find(gen, type, false)
                                              : 0;
    WR_PUSH(gen->arena, &values, value ? value : wr_gen_constant(gen, type));
  }
  gen->mode.depth -= 2;
  if (!self->plan.in_variable)
    WR_PUSH(gen->arena, &values, counter_constant(gen, self, self->plan.start));
  return wr_gen_join_edge(gen, self->header, values);
}

static uint32_t stepped(wr_gen *gen, const wr_gen_loop_state *self, uint32_t counter) {
  const wr_gen_loop_plan *plan = &self->plan;
  uint32_t step = counter_constant(gen, self, plan->subtracts ? -plan->step : plan->step);
  bool step_first = !plan->subtracts && wr_gen_chance(gen, 8);
  return wr_gen_emit(gen, plan->subtracts ? SpvOpISub : SpvOpIAdd, plan->type,
                     step_first ? WR_WORDS(step, counter) : WR_WORDS(counter, step));
}

static void open_header(wr_gen *gen, wr_gen_loop_state *self) {
  wr_gen_join_open(gen, self->header);
  WR_FOREACH(phi, &self->header->phis) wr_gen_set_span(gen, *phi, WR_SPAN_ROUGH);
  if (self->plan.in_variable) return;
  self->counter.value = self->header->phis.items[self->carried_count];
  wr_gen_facts_of(gen, self->counter.value)->used = true;
  if (!self->plan.steps_early) return;
  self->next = wr_gen_offer(gen, stepped(gen, self, self->counter.value));
  wr_gen_facts_of(gen, self->next)->used = wr_gen_chance(gen, 70);
}

static uint32_t test(wr_gen *gen, const wr_gen_loop_state *self, uint32_t counter) {
  return wr_gen_emit(gen, self->plan.comparison, gen->bool_type,
                     self->plan.bound_first ? WR_WORDS(self->bound, counter)
                                            : WR_WORDS(counter, self->bound));
}

static void loop_merge(wr_gen *gen, const wr_gen_loop_state *self) {
  wr_words operands = WR_WORDS(self->merge->label, self->latch->label, self->plan.control);
  // Hints with an operand, which promise nothing.
  if (wr_gen_version_from(gen, 4) && self->plan.control != SpvLoopControlDontUnrollMask &&
      wr_gen_chance(gen, 15)) {
    operands.items[2] |=
        WR_PICK_WORD(gen, SpvLoopControlPeelCountMask, SpvLoopControlPartialCountMask);
    WR_PUSH(gen->arena, &operands, 1 + wr_gen_below(gen, 4));
  }
  // Promises that every loop keeps: the next iteration may depend on this one.
  if (operands.count == 3 && WR_HAS(gen, RARE) && wr_gen_version_from(gen, 1) &&
      wr_gen_chance(gen, 30)) {
    operands.items[2] |= SpvLoopControlDependencyLengthMask;
    WR_PUSH(gen->arena, &operands, 1);
  }
  if (operands.count == 3 && WR_HAS(gen, RARE) && wr_gen_version_from(gen, 4)) {
    operands.items[2] |= SpvLoopControlMinIterationsMask | SpvLoopControlMaxIterationsMask |
                         SpvLoopControlIterationMultipleMask;
    WR_APPEND(gen->arena, &operands, WR_WORDS(0, WR_REPEAT_LIMIT, 1).items, 3);
  }
  wr_gen_emit(gen, SpvOpLoopMerge, 0, operands);
}

static void branch_on_test(wr_gen *gen, const wr_gen_loop_state *self, uint32_t condition,
                           uint32_t onward) {
  uint32_t labels[] = {onward, self->merge->label};
  bool flipped = self->plan.exits_on_true;
  WR_EMIT(gen, BranchConditional, 0, condition, labels[flipped], labels[!flipped]);
}

static uint32_t updated(wr_gen *gen, const wr_gen_loop_state *self, uint32_t phi) {
  uint32_t type = wr_gen_type_of(gen, phi), other = WR_PICK_ITEM(gen, self->header->phis);
  // All phis change at once, so one may take the old value of another.
  if (wr_gen_type_of(gen, other) == type && wr_gen_chance(gen, other == phi ? 5 : 30)) return other;
  if (wr_type_is_composite(gen->module, type) && wr_gen_chance(gen, 40))
    return wr_gen_offer(gen, wr_gen_insert_into(gen, phi));
  bool is_constant = wr_gen_chance(gen, 30);
  uint32_t value = is_constant ? wr_gen_constant(gen, type) : wr_gen_value(gen, type);
  if (wr_gen_chance(gen, is_constant ? 50 : 15)) return value;
  return wr_gen_offer(gen, wr_gen_combine(gen, phi, value));
}

static void update_carried(wr_gen *gen, wr_gen_loop_state *self) {
  for (size_t i = self->updates.count; i < self->carried_count; i++) {
    uint32_t value = updated(gen, self, self->header->phis.items[i]);
    wr_gen_facts_of(gen, value)->used = true;
    WR_PUSH(gen->arena, &self->updates, value);
  }
}

// A continue construct, like a loop of one block, has no way out but its end.
static void body(wr_gen *gen, wr_gen_loop_state *self, bool is_continue_construct) {
  gen->site.counter = &self->counter;
  gen->site.may_return &= !is_continue_construct;
  gen->site.loop_merge = is_continue_construct ? NULL : self->merge;
  gen->site.loop_continue = is_continue_construct ? NULL : self->latch;
  if (self->arrays) {
    wr_gen_array_loop_body(gen, self);
  } else if (self->plan.position == WR_TEST_IN_ONLY_BLOCK) {
    wr_gen_simple_statement(gen);
  } else if (wr_gen_chance(gen, WR_HAS(gen, UNUSED) ? 75 : 95)) {
    // A pass that copies this code must copy its decorations too.
    if (WR_HAS(gen, PRECISE) && wr_gen_chance(gen, 60)) wr_gen_rounding_chain(gen);
    if (WR_HAS(gen, ODD_LOOPS) && wr_gen_has_room(gen) && wr_gen_chance(gen, 15)) wr_gen_loop(gen);
    if (WR_HAS(gen, SELECTIONS) && wr_gen_chance(gen, WR_IS_FOR(gen, SELECTIONS) ? 85 : 35))
      wr_gen_if(gen);
    if (WR_IS_FOR(gen, DEAD_CODE) && wr_gen_chance(gen, 70)) wr_gen_dead_branch(gen);
    wr_gen_statements(gen, 2);
  }
}

// Steps the counter and ends the loop's last block.
static void back_edge(wr_gen *gen, wr_gen_loop_state *self, const wr_gen_scope *mark) {
  const wr_gen_loop_plan *plan = &self->plan;
  update_carried(gen, self);
  wr_gen_flush(gen, mark);
  uint32_t counter = wr_gen_counter_value(gen, &self->counter);
  uint32_t next = self->next ? self->next : stepped(gen, self, counter);
  // From here on the counter may be out of its range.
  gen->site.counter = self->counter.outer;
  if (plan->in_variable)
    WR_EMIT(gen, Store, 0, self->counter.variable, next);
  else
    WR_PUSH(gen->arena, &self->updates, next);
  uint32_t header = wr_gen_join_edge(gen, self->header, self->updates);
  if (plan->position < WR_TEST_IN_LATCH) {
    WR_EMIT(gen, Branch, 0, header);
    return;
  }
  uint32_t condition = test(gen, self, plan->tests_next ? next : counter);
  wr_gen_arrive(gen, self->merge);
  if (plan->position == WR_TEST_IN_ONLY_BLOCK) loop_merge(gen, self);
  branch_on_test(gen, self, condition, header);
}

// Unless a continue leads to the latch, a body that ends with a break leaves it unreachable.
static void end_body(wr_gen *gen, wr_gen_loop_state *self, const wr_gen_scope *mark) {
  bool has_continue = self->latch->edges.count;
  if (self->arrays || wr_gen_chance(gen, WR_HAS(gen, EXITS) ? 92 : 98)) {
    // Without a continue, the body's end dominates the latch.
    if (!has_continue && wr_gen_chance(gen, 85)) update_carried(gen, self);
    wr_gen_leave_for(gen, mark, self->latch);
    return;
  }
  wr_gen_leave_for(gen, mark, self->merge);
  if (!has_continue) *self->latch = (wr_gen_join){.label = self->latch->label, .scope = mark};
}

static void body_and_latch(wr_gen *gen, wr_gen_loop_state *self, wr_gen_join *start) {
  const wr_gen_scope *mark = start->scope;
  wr_gen_join_open(gen, start);
  size_t budget = wr_gen_share_budget(gen, 70);
  body(gen, self, start == self->latch);
  gen->budget = budget;
  if (start != self->latch) {
    end_body(gen, self, mark);
    wr_gen_join_open(gen, self->latch);
    mark = gen->scope;
    if (!self->arrays && wr_gen_chance(gen, WR_HAS(gen, ODD_LOOPS) ? 15 : 4))
      body(gen, self, true);
    else if (WR_HAS(gen, CALLS) && wr_gen_chance(gen, WR_HAS(gen, FRAGMENT) ? 70 : 10))
      wr_gen_call(gen);
  }
  back_edge(gen, self, mark);
}

// Statements, and then perhaps a selection that takes odd counters straight to `start`.
static void approach_test_in_body(wr_gen *gen, wr_gen_loop_state *self, wr_gen_join *start) {
  const wr_gen_scope *mark = gen->scope;
  gen->site.loop_merge = self->merge;
  // A continue would skip the test.
  gen->site.loop_continue = NULL;
  size_t budget = wr_gen_share_budget(gen, 35);
  if (wr_gen_chance(gen, 50)) wr_gen_statement(gen);
  gen->budget = budget;
  wr_gen_flush(gen, mark);
  if (!self->plan.skips_odd) return;
  uint32_t counter = wr_gen_counter_value(gen, &self->counter),
           one = counter_constant(gen, self, 1);
  uint32_t is_odd = WR_EMIT(gen, IEqual, gen->bool_type,
                            WR_EMIT(gen, BitwiseAnd, self->plan.type, counter, one), one);
  wr_gen_join *block = wr_gen_join_create(gen, WR_NO_WORDS);
  wr_gen_arrive(gen, start);
  wr_gen_arrive(gen, block);
  WR_EMIT(gen, SelectionMerge, 0, start->label, SpvSelectionControlMaskNone);
  WR_EMIT(gen, BranchConditional, 0, is_odd, start->label, block->label);
  wr_gen_join_open(gen, block);
}

// As front ends have `if (done) { ...; break; }`. What it does there belongs to the last iteration.
static void break_through_block(wr_gen *gen, wr_gen_loop_state *self, uint32_t condition,
                                wr_gen_join *start) {
  wr_gen_join *exit = wr_gen_join_create(gen, WR_NO_WORDS);
  wr_gen_facts_of(gen, condition)->used = true;
  uint32_t labels[] = {wr_gen_arrive(gen, start), wr_gen_arrive(gen, exit)};
  bool flipped = self->plan.exits_on_true;
  WR_EMIT(gen, SelectionMerge, 0, start->label, SpvSelectionControlMaskNone);
  WR_EMIT(gen, BranchConditional, 0, condition, labels[flipped], labels[!flipped]);
  wr_gen_join_open(gen, exit);
  uint32_t together = WR_HAS(gen, SUBGROUPS) ? wr_gen_subgroup_value(gen, gen->uint_type) : 0;
  if (together) wr_gen_offer(gen, together);
  if (wr_gen_chance(gen, 50)) wr_gen_simple_statement(gen);
  wr_gen_leave_for(gen, exit->scope, self->merge);
}

// Ends the header, and the test's own block if it has one.
static void test_first(wr_gen *gen, wr_gen_loop_state *self, wr_gen_join *start) {
  bool is_in_body = self->plan.position == WR_TEST_IN_BODY;
  if (self->plan.position != WR_TEST_IN_HEADER) {
    wr_gen_join *block = wr_gen_join_create(gen, WR_NO_WORDS);
    loop_merge(gen, self);
    WR_EMIT(gen, Branch, 0, wr_gen_arrive(gen, block));
    wr_gen_join_open(gen, block);
  }
  if (is_in_body) {
    approach_test_in_body(gen, self, start);
  } else if (WR_HAS(gen, ODD_LOOPS) && !self->arrays && wr_gen_chance(gen, 30)) {
    const wr_gen_scope *mark = gen->scope;
    if (!WR_HAS(gen, CALLS) || wr_gen_chance(gen, 50) || !wr_gen_call(gen))
      wr_gen_simple_statement(gen);
    if (wr_gen_chance(gen, 50)) wr_gen_flush(gen, mark);
  }
  uint32_t condition = test(
      gen, self, self->plan.tests_next ? self->next : wr_gen_counter_value(gen, &self->counter));
  if (is_in_body && !self->plan.skips_odd && !self->arrays && wr_gen_chance(gen, 65)) {
    break_through_block(gen, self, condition, start);
    return;
  }
  wr_gen_arrive(gen, self->merge);
  wr_gen_arrive(gen, start);
  if (self->plan.position == WR_TEST_IN_HEADER) loop_merge(gen, self);
  if (is_in_body && !self->plan.skips_odd && wr_gen_chance(gen, 50))
    WR_EMIT(gen, SelectionMerge, 0, start->label, SpvSelectionControlMaskNone);
  branch_on_test(gen, self, condition, start->label);
}

static wr_gen_join *body_start(wr_gen *gen, const wr_gen_loop_state *self) {
  bool is_odd = WR_HAS(gen, ODD_LOOPS);
  if (self->plan.position != WR_TEST_IN_BODY && wr_gen_chance(gen, is_odd ? 15 : 3))
    return self->latch;
  return wr_gen_join_create(gen, wr_gen_phi_types(gen, is_odd && !self->arrays ? 15 : 0));
}

void wr_gen_emit_loop(wr_gen *gen, wr_gen_loop_state *self) {
  wr_gen_site outer = gen->site;
  gen->site.nesting++;
  gen->site.repeats *= self->plan.trips + 1;
  gen->site.switch_merge = NULL;
  gen->site.function->repeats = WR_MAX(gen->site.function->repeats, gen->site.repeats);
  open_header(gen, self);
  if (self->plan.position == WR_TEST_IN_ONLY_BLOCK) {
    const wr_gen_scope *mark = gen->scope;
    self->latch = self->header;
    body(gen, self, true);
    back_edge(gen, self, mark);
  } else {
    wr_gen_join *start = body_start(gen, self);
    if (self->plan.position == WR_TEST_IN_LATCH) {
      wr_gen_arrive(gen, start);
      loop_merge(gen, self);
      WR_EMIT(gen, Branch, 0, start->label);
    } else {
      test_first(gen, self, start);
    }
    body_and_latch(gen, self, start);
  }
  gen->site = outer;
  wr_gen_join_open(gen, self->merge);
  // What the loop computed is yet to be used.
  for (size_t i = 0; i < self->header->phis.count; i++) {
    if (i < self->carried_count || wr_gen_chance(gen, 10))
      wr_gen_facts_of(gen, self->header->phis.items[i])->used = false;
  }
}

bool wr_gen_has_time_for_loop(const wr_gen *gen) {
  return gen->site.repeats * 10 <= WR_REPEAT_LIMIT;
}
