// Mutations of blocks and the branches between them.
#include "mutators/spirv/mutations/mutator.h"

// Moves a loop's test out of its header, which keeps the phis and the OpLoopMerge.
static bool split_loop_header(wr_mutator *mutator, const wr_site *site) {
  wr_instruction *merge = site->instruction, *branch = site->block->terminator;
  uint32_t exit = merge->operands[0], continuation = merge->operands[1];
  if (continuation == site->block->label->result ||
      (branch->opcode == SpvOpBranchConditional && branch->operands[1] != exit &&
       branch->operands[2] != exit))
    return false;
  wr_instruction_remove(merge);
  uint32_t label = wr_mutator_split(mutator, site->block, wr_block_body_start(site->block));
  wr_module_insert(mutator->module, mutator->builder.cursor, merge);
  WR_EMIT(mutator, SpvOpBranch, 0, label);
  return true;
}

bool wr_split_block(wr_mutator *mutator, const wr_site *site) {
  if (site->instruction->opcode == SpvOpLoopMerge) return split_loop_header(mutator, site);
  if (!wr_can_split_before(site->block, site->instruction)) return false;
  WR_EMIT(mutator, SpvOpBranch, 0, wr_mutator_split(mutator, site->block, site->instruction));
  return true;
}

bool wr_swap_arms(wr_mutator *mutator, const wr_site *site) {
  wr_instruction *branch = site->instruction;
  if (branch->opcode != SpvOpBranchConditional || !wr_mutator_may_change_operand(mutator, site, 0))
    return false;
  wr_instruction_splice(mutator->module, branch, 1, 2,
                        WR_WORDS(branch->operands[2], branch->operands[1]));
  return true;
}

// The comparison that holds when this one does not, or 0.
static uint32_t opposite_of(uint32_t opcode) {
  static const uint32_t OPPOSITES[][2] = {
      {SpvOpIEqual, SpvOpINotEqual},
      {SpvOpULessThan, SpvOpUGreaterThanEqual},
      {SpvOpSLessThan, SpvOpSGreaterThanEqual},
      {SpvOpUGreaterThan, SpvOpULessThanEqual},
      {SpvOpSGreaterThan, SpvOpSLessThanEqual},
  };
  for (size_t i = 0; i < 2 * WR_COUNT_OF(OPPOSITES); i++) {
    if (OPPOSITES[i / 2][i % 2] == opcode) return OPPOSITES[i / 2][1 - i % 2];
  }
  return 0;
}

// This is how a loop comes to exit on true.
bool wr_negate_branch(wr_mutator *mutator, const wr_site *site) {
  wr_instruction *branch = site->instruction;
  const wr_instruction *test =
      wr_module_definition(mutator->module, wr_instruction_operand(branch, 0));
  if (!test || !wr_swap_arms(mutator, site)) return false;
  mutator->builder.cursor = wr_block_body_end(site->block);
  uint32_t opposite = opposite_of(test->opcode);
  branch->operands[0] = opposite ? wr_builder_emit(&mutator->builder, opposite, test->type,
                                                   wr_instruction_operands(test))
                                 : WR_EMIT(mutator, SpvOpLogicalNot, test->type, test->result);
  return true;
}

// Whether a branch to the label is no break, continue or jump into another case.
static bool is_own_arm(const wr_mutator *mutator, const wr_block *header, uint32_t label) {
  if (label == header->merge->operands[0]) return true;
  WR_FOREACH_USE(use, &mutator->uses, label) {
    if (use->user != header->terminator && use->user->opcode != SpvOpPhi &&
        !wr_use_is_description(use))
      return false;
  }
  return true;
}

bool wr_branch_to_switch(wr_mutator *mutator, const wr_site *site) {
  wr_instruction *branch = site->instruction;
  wr_block *block = site->block;
  // Inside another switch, a break from an arm would come to leave two at once.
  if (branch->opcode != SpvOpBranchConditional || !block->merge ||
      block->merge->opcode != SpvOpSelectionMerge ||
      wr_enclosing_construct(&mutator->cfg, block, SpvOpSwitch) ||
      !is_own_arm(mutator, block, branch->operands[1]) ||
      !is_own_arm(mutator, block, branch->operands[2]))
    return false;
  uint32_t literal = 1 + wr_random_below(mutator->random, 5);
  uint32_t taken = wr_builder_constant_u32(&mutator->builder, literal);
  uint32_t other = wr_builder_constant_u32(&mutator->builder, 0);
  mutator->builder.cursor = block->merge;
  uint32_t selector = WR_EMIT(mutator, SpvOpSelect, wr_type_of(mutator->module, taken),
                              branch->operands[0], taken, other);
  wr_instruction_rewrite(mutator->module, branch, SpvOpSwitch,
                         WR_WORDS(selector, branch->operands[2], literal, branch->operands[1]));
  return true;
}

// Whether a new edge from the block leaves all that dominates the target dominating it.
static bool may_jump(const wr_block *block, const wr_block *target) {
  return target && target->dominator && target->dominator != block &&
         wr_block_dominates(target->dominator, block);
}

// A continue construct may be left through its back edge only.
static bool is_in_continue_construct(const wr_cfg *cfg, wr_block *block) {
  for (wr_block *loop = wr_enclosing_construct(cfg, block, SpvOpLoopMerge); loop;
       loop = wr_enclosing_construct(cfg, loop->dominator, SpvOpLoopMerge)) {
    const wr_block *continuation = wr_cfg_block(cfg, loop->merge->operands[1]);
    if (!continuation || wr_block_dominates(continuation, block)) return true;
  }
  return false;
}

static bool is_fragment_module(const wr_module *module) {
  bool found = false;
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode != SpvOpEntryPoint) continue;
    if (each->operands[0] != SpvExecutionModelFragment) return false;
    found = true;
  }
  return found;
}

static void emit_return(wr_mutator *mutator, const wr_function *function, bool is_dead) {
  uint32_t type = function->definition->type;
  bool is_void = wr_module_opcode_of(mutator->module, type) == SpvOpTypeVoid;
  uint32_t opcode = SpvOpReturn;
  if (is_fragment_module(mutator->module) && wr_random_percent(mutator->random, 30))
    opcode = SpvOpKill;
  else if (is_dead && wr_random_percent(mutator->random, 15))
    opcode = SpvOpUnreachable;
  if (opcode == SpvOpReturn && !is_void)
    WR_EMIT(mutator, SpvOpReturnValue, 0, wr_mutator_constant(mutator, type));
  else
    wr_builder_emit(&mutator->builder, opcode, 0, WR_NO_WORDS);
}

// The block for a break or a continue from the site, or NULL. A continue that is taken could skip
// the loop's step.
static const wr_block *pick_jump(wr_mutator *mutator, const wr_site *site, bool is_dead) {
  const wr_block *loop = wr_enclosing_construct(&mutator->cfg, site->block, SpvOpLoopMerge);
  if (!loop || wr_random_percent(mutator->random, 25)) return NULL;
  uint32_t label = loop->merge->operands[is_dead && wr_random_percent(mutator->random, 50)];
  const wr_block *target = wr_cfg_block(&mutator->cfg, label);
  return may_jump(site->block, target) ? target : NULL;
}

static bool add_exit(wr_mutator *mutator, const wr_site *site, bool is_dead) {
  const wr_instruction *function = site->block->function->definition;
  if (!wr_can_split_before(site->block, site->instruction) ||
      is_in_continue_construct(&mutator->cfg, site->block) ||
      !wr_mutator_may_change_result(mutator, function->result) ||
      (wr_module_opcode_of(mutator->module, function->type) != SpvOpTypeVoid &&
       !wr_is_data(mutator->module, function->type)))
    return false;
  const wr_block *target = pick_jump(mutator, site, is_dead);
  mutator->builder.cursor = site->instruction;
  uint32_t condition =
      is_dead ? wr_mutator_known_condition(mutator, false) : wr_mutator_condition(mutator, site);
  uint32_t rest = wr_mutator_split(mutator, site->block, site->instruction);
  uint32_t exit = wr_module_fresh_id(mutator->module);
  WR_EMIT(mutator, SpvOpSelectionMerge, 0, rest, SpvSelectionControlMaskNone);
  WR_EMIT(mutator, SpvOpBranchConditional, 0, condition, exit, rest);
  wr_mutator_label(mutator, exit);
  if (target) {
    WR_EMIT(mutator, SpvOpBranch, 0, target->label->result);
    wr_mutator_add_edge(mutator, exit, target);
  } else {
    emit_return(mutator, site->block->function, is_dead);
  }
  return true;
}

bool wr_add_dead_exit(wr_mutator *mutator, const wr_site *site) {
  return add_exit(mutator, site, true);
}

bool wr_add_live_exit(wr_mutator *mutator, const wr_site *site) {
  return add_exit(mutator, site, false);
}

bool wr_add_unreachable_block(wr_mutator *mutator, const wr_site *site) {
  const wr_function *function = site->block->function;
  if (site->instruction != site->block->terminator ||
      (wr_module_opcode_of(mutator->module, function->definition->type) != SpvOpTypeVoid &&
       !wr_is_data(mutator->module, function->definition->type)))
    return false;
  mutator->builder.cursor = site->instruction->next;
  wr_mutator_label(mutator, wr_module_fresh_id(mutator->module));
  emit_return(mutator, function, true);
  return true;
}
