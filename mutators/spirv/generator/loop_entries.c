// A loop as a statement: what comes before it, and the ways into its header.
#include "core/spirv/operands.h"
#include "mutators/spirv/generator/loops.h"
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

// The header is the target of a conditional branch, so the loop has no preheader.
static void guarded_loop(wr_gen *gen, wr_gen_loop_state *self) {
  uint32_t condition = wr_gen_condition(gen);
  wr_gen_join *after = wr_gen_join_create(gen, wr_gen_phi_types(gen, 50));
  wr_gen_facts_of(gen, condition)->used = true;
  wr_gen_arrive(gen, after);
  const wr_gen_scope *mark = gen->scope;
  uint32_t header = wr_gen_loop_entry(gen, self);
  WR_EMIT(gen, SelectionMerge, 0, after->label, SpvSelectionControlMaskNone);
  WR_EMIT(gen, BranchConditional, 0, condition, header, after->label);
  wr_gen_emit_loop(gen, self);
  wr_gen_leave_for(gen, mark, after);
  wr_gen_join_open(gen, after);
}

// The header is a selection's merge block, so the loop is entered from two places.
static void enter_twice(wr_gen *gen, wr_gen_loop_state *self) {
  uint32_t condition = wr_gen_condition(gen);
  wr_gen_join *other = wr_gen_join_create(gen, WR_NO_WORDS);
  uint32_t header = wr_gen_loop_entry(gen, self);
  wr_gen_arrive(gen, other);
  WR_EMIT(gen, SelectionMerge, 0, header, SpvSelectionControlMaskNone);
  WR_EMIT(gen, BranchConditional, 0, condition, other->label, header);
  wr_gen_join_open(gen, other);
  WR_EMIT(gen, Branch, 0, wr_gen_loop_entry(gen, self));
}

// The blocks of this function that branch to the label, which comes after them.
static wr_words predecessors_of(wr_gen *gen, const wr_instruction *label) {
  wr_words found = {0};
  uint32_t block = 0;
  for (wr_instruction *at = gen->site.function->entry; at != label; at = at->next) {
    if (at->opcode == SpvOpLabel) block = at->result;
    if (!wr_opcode_is_terminator(at->opcode)) continue;
    bool branches_there = false;
    WR_FOREACH_ID_OPERAND(operand, gen->module, at)
      branches_there |= *operand->words == label->result;
    if (branches_there) WR_PUSH(gen->arena, &found, block);
  }
  return found;
}

// Makes the header of the current block, if that is empty. It keeps its other role, such as
// another loop's merge block, continue target or first block.
static bool take_over_block(wr_gen *gen, wr_gen_loop_state *self) {
  wr_instruction *label = wr_module_definition(gen->module, gen->block);
  if (gen->is_guest || gen->is_portable || self->plan.position == WR_TEST_IN_ONLY_BLOCK ||
      label->next != gen->builder.cursor)
    return false;
  wr_words predecessors = predecessors_of(gen, label);
  if (!predecessors.count) return false;
  self->header->label = gen->block;
  self->has_no_room = true;
  wr_instruction_remove(label);
  WR_FOREACH(predecessor, &predecessors) {
    gen->block = *predecessor;
    wr_gen_loop_entry(gen, self);
  }
  return true;
}

// What unswitching takes for the same in all invocations.
static void read_uniform(wr_gen *gen, wr_gen_counter *counter) {
  if (counter->outer && counter->outer->uniform && wr_gen_chance(gen, 60)) {
    counter->uniform = counter->outer->uniform;
    counter->uniform_condition = counter->outer->uniform_condition;
    return;
  }
  uint32_t type = wr_gen_chance(gen, 60) ? gen->uint_type : WR_PICK_ITEM(gen, gen->integer_types);
  wr_gen_place *place = wr_gen_buffer_place(gen, WR_BUFFER_UNIFORM, type);
  if (!place) return;
  uint32_t value = wr_gen_read(gen, wr_gen_pointer(gen, place, type, false));
  uint32_t mask = wr_builder_constant(&gen->builder, type, 3);
  counter->uniform = wr_gen_offer(gen, WR_EMIT(gen, BitwiseAnd, type, value, mask));
  uint32_t half = wr_builder_constant(&gen->builder, type, 2);
  counter->uniform_condition =
      wr_gen_offer(gen, WR_EMIT(gen, ULessThan, gen->bool_type, counter->uniform, half));
  wr_gen_facts_of(gen, counter->uniform_condition)->used = true;
}

bool wr_gen_loop(wr_gen *gen) {
  if (!wr_gen_has_time_for_loop(gen)) return false;
  wr_gen_loop_plan plan = wr_gen_plan_loop(gen, false);
  wr_words carried = wr_gen_phi_types(gen, 70);
  uint32_t bound = wr_gen_loop_bound(gen, &plan);
  wr_gen_loop_state self =
      wr_gen_prepare_loop(gen, plan, bound, carried, wr_gen_phi_types(gen, 15));
  self.latch->types = wr_gen_phi_types(gen, WR_HAS(gen, EXITS) ? 20 : 4);
  if (WR_HAS(gen, UNIFORMS) && wr_gen_chance(gen, 70))
    read_uniform(gen, &self.counter);
  else if (WR_HAS(gen, SPEC_CONSTANTS) || WR_IS_FOR(gen, UNIFORMS))
    self.counter.uniform_condition = wr_builder_add_global(
        &gen->builder, WR_PICK_WORD(gen, SpvOpSpecConstantTrue, SpvOpSpecConstantFalse),
        gen->bool_type, WR_NO_WORDS);
  bool is_odd = WR_HAS(gen, ODD_LOOPS) && wr_gen_chance(gen, 20);
  if (is_odd && wr_gen_chance(gen, 60)) {
    guarded_loop(gen, &self);
    return true;
  }
  if (is_odd)
    enter_twice(gen, &self);
  else if (!WR_HAS(gen, ODD_LOOPS) || wr_gen_chance(gen, 40) || !take_over_block(gen, &self))
    WR_EMIT(gen, Branch, 0, wr_gen_loop_entry(gen, &self));
  wr_gen_emit_loop(gen, &self);
  return true;
}
