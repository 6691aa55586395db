// Mutations that put a new construct around a run of instructions.
#include "mutators/spirv/mutations/mutator.h"

enum { LONGEST_RUN = 8 };

// The block is cut into `head`, which is left open at the cursor, the run in `body`, and `exit`.
typedef struct {
  wr_instruction *first, *last;
  uint32_t head, body, exit;
  wr_instruction *exit_label;
} region;

static bool may_be_in_run(const wr_mutator *mutator, const wr_site *site) {
  const wr_instruction *instruction = site->instruction;
  switch (instruction->opcode) {
  case SpvOpStore: return wr_mutator_may_change_operand(mutator, site, 1);
  case SpvOpAccessChain: return true;
  case SpvOpLoad:
    return wr_is_data(mutator->module, instruction->type) &&
           wr_mutator_may_change_result(mutator, instruction->result);
  default:
    return wr_is_pure(mutator->module, instruction) &&
           wr_mutator_may_change_result(mutator, instruction->result);
  }
}

static bool holds(const region *run, const wr_instruction *instruction) {
  for (const wr_instruction *each = run->first; each != run->last->next; each = each->next) {
    if (each == instruction) return true;
  }
  return false;
}

static bool is_outside_use(const region *run, const wr_use *use) {
  return !holds(run, use->user) && wr_section_of(use->user->opcode) == WR_SECTION_GLOBALS;
}

static bool escapes(const wr_mutator *mutator, const region *run, uint32_t id) {
  WR_FOREACH_USE(use, &mutator->uses, id) {
    if (is_outside_use(run, use)) return true;
  }
  return false;
}

static bool pick_run(wr_mutator *mutator, const wr_site *site, region *run) {
  *run = (region){.first = site->instruction};
  wr_site next = *site;
  for (int left = wr_random_between(mutator->random, 1, LONGEST_RUN);
       left && may_be_in_run(mutator, &next); left--) {
    run->last = next.instruction;
    next.instruction = run->last->next;
  }
  if (!run->last || !wr_can_split_before(site->block, run->first) ||
      !wr_can_split_before(site->block, run->last->next))
    return false;
  // A pointer cannot go through a phi.
  for (const wr_instruction *each = run->first; each != run->last->next; each = each->next) {
    if (each->opcode == SpvOpAccessChain && escapes(mutator, run, each->result)) return false;
  }
  return true;
}

static void cut(wr_mutator *mutator, const wr_site *site, region *run) {
  run->head = site->block->label->result;
  run->exit = wr_mutator_split(mutator, site->block, run->last->next);
  run->exit_label = mutator->builder.cursor;
  run->body = wr_module_fresh_id(mutator->module);
  mutator->builder.cursor = run->first;
  wr_mutator_label(mutator, run->body);
  mutator->builder.cursor = run->first->previous;
}

// Ends the body, and merges what it computed with constants for the edge that goes past it.
static void close_selection(wr_mutator *mutator, const region *run) {
  mutator->builder.cursor = run->exit_label;
  WR_EMIT(mutator, SpvOpBranch, 0, run->exit);
  mutator->builder.cursor = run->exit_label->next;
  for (const wr_instruction *each = run->first; each != run->last->next; each = each->next) {
    if (!escapes(mutator, run, each->result)) continue;
    uint32_t phi = WR_EMIT(mutator, SpvOpPhi, each->type, each->result, run->body,
                           wr_mutator_constant(mutator, each->type), run->head);
    WR_FOREACH_USE(use, &mutator->uses, each->result) {
      if (is_outside_use(run, use)) *use->word = phi;
    }
  }
}

static bool wrap_in_branch(wr_mutator *mutator, const wr_site *site, bool always_runs) {
  region run;
  if (!pick_run(mutator, site, &run)) return false;
  bool on_true = wr_random_percent(mutator->random, 60);
  mutator->builder.cursor = run.first;
  uint32_t condition = always_runs ? wr_mutator_known_condition(mutator, on_true)
                                   : wr_mutator_condition(mutator, site);
  cut(mutator, site, &run);
  WR_EMIT(mutator, SpvOpSelectionMerge, 0, run.exit, wr_random_below(mutator->random, 3));
  WR_EMIT(mutator, SpvOpBranchConditional, 0, condition, on_true ? run.body : run.exit,
          on_true ? run.exit : run.body);
  close_selection(mutator, &run);
  return true;
}

bool wr_wrap_in_selection(wr_mutator *mutator, const wr_site *site) {
  return wrap_in_branch(mutator, site, true);
}

bool wr_guard_with_condition(wr_mutator *mutator, const wr_site *site) {
  return wrap_in_branch(mutator, site, false);
}

bool wr_wrap_in_switch(wr_mutator *mutator, const wr_site *site) {
  region run;
  if (!pick_run(mutator, site, &run)) return false;
  cut(mutator, site, &run);
  uint32_t number = wr_random_below(mutator->random, 4);
  uint32_t selector = wr_builder_constant_u32(&mutator->builder, number);
  WR_EMIT(mutator, SpvOpSelectionMerge, 0, run.exit, SpvSelectionControlMaskNone);
  if (wr_random_percent(mutator->random, 50))
    WR_EMIT(mutator, SpvOpSwitch, 0, selector, run.exit, number, run.body);
  else
    WR_EMIT(mutator, SpvOpSwitch, 0, selector, run.body, number + 1, run.exit);
  close_selection(mutator, &run);
  return true;
}

// Makes one operand in the run take, from the second trip on, a later result of the trip before.
static void carry_value(wr_mutator *mutator, const region *run, uint32_t latch) {
  const wr_instruction *last = run->last;
  if (!wr_is_pure(mutator->module, last)) return;
  WR_FOREACH_ID_OPERAND(operand, mutator->module, last) {
    const wr_instruction *source = wr_module_definition(mutator->module, *operand->words);
    if (!source || source->type != last->type || holds(run, source)) continue;
    *operand->words =
        WR_EMIT(mutator, SpvOpPhi, last->type, source->result, run->head, last->result, latch);
    return;
  }
}

// The test comes after the body, so that the body's results still dominate their users.
static bool wrap_in_loop(wr_mutator *mutator, const wr_site *site, int32_t trips) {
  wr_builder *builder = &mutator->builder;
  region run;
  if (!pick_run(mutator, site, &run)) return false;
  cut(mutator, site, &run);
  uint32_t type = wr_builder_type_integer(builder, 32, mutator->is_shader);
  int32_t start = wr_random_between(mutator->random, -2, 3);
  int32_t step =
      wr_random_percent(mutator->random, 30) ? -1 : wr_random_between(mutator->random, 1, 2);
  uint32_t header = wr_module_fresh_id(mutator->module),
           latch = wr_module_fresh_id(mutator->module);
  uint32_t next = wr_module_fresh_id(mutator->module);
  WR_EMIT(mutator, SpvOpBranch, 0, header);
  wr_mutator_label(mutator, header);
  uint32_t counter = WR_EMIT(mutator, SpvOpPhi, type, wr_mutator_number(mutator, type, start),
                             run.head, next, latch);
  if (trips > 1) carry_value(mutator, &run, latch);
  WR_EMIT(mutator, SpvOpLoopMerge, 0, run.exit, latch, wr_random_below(mutator->random, 2));
  WR_EMIT(mutator, SpvOpBranch, 0, run.body);

  builder->cursor = run.exit_label;
  uint32_t limit = wr_mutator_number(mutator, type, start + (trips - 1) * step);
  uint32_t more = WR_EMIT(mutator, step > 0 ? SpvOpSLessThan : SpvOpSGreaterThan,
                          wr_builder_type_bool(builder), counter, limit);
  WR_EMIT(mutator, SpvOpBranchConditional, 0, more, latch, run.exit);
  wr_mutator_label(mutator, latch);
  wr_builder_emit_as(builder, SpvOpIAdd, type, next,
                     WR_WORDS(counter, wr_mutator_number(mutator, type, step)));
  WR_EMIT(mutator, SpvOpBranch, 0, header);
  return true;
}

bool wr_wrap_in_single_trip(wr_mutator *mutator, const wr_site *site) {
  return wrap_in_loop(mutator, site, 1);
}

bool wr_wrap_in_loop(wr_mutator *mutator, const wr_site *site) {
  return wrap_in_loop(mutator, site, wr_random_between(mutator->random, 2, 5));
}
