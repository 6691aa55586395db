#include "core/refinement/sampling/dead_code.h"

#include "core/spirv/cfg.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

typedef struct {
  const wr_module *module;
  wr_cfg cfg;
  bool *is_live; // By label.
} walk;

static void visit(walk *state, const wr_block *block) {
  if (!block || state->is_live[block->label->result]) return;
  state->is_live[block->label->result] = true;
  WR_FOREACH_IN_BLOCK(each, block) {
    const wr_function *callee =
        each->opcode == SpvOpFunctionCall ? wr_cfg_function(&state->cfg, each->operands[0]) : NULL;
    if (callee && callee->blocks.count) visit(state, callee->blocks.items[0]);
  }
  const wr_instruction *end = block->terminator;
  uint64_t bits;
  if (end->opcode == SpvOpBranchConditional &&
      wr_constant_bits(state->module, end->operands[0], &bits))
    visit(state, wr_cfg_block(&state->cfg, end->operands[bits ? 1 : 2]));
  else
    WR_FOREACH(next, &block->successors) visit(state, *next);
}

bool wr_mark_dead_blocks(const wr_runner *runner, wr_block_state *blocks, bool trusts_unreachable) {
  WR_SCOPED_ARENA(arena);
  const wr_interface *interface = wr_program_interface(runner->program);
  if (!interface->block_count) return false;
  walk state = {runner->module, wr_cfg_build(&arena, runner->module)};
  state.is_live = WR_NEW_ARRAY(&arena, bool, state.cfg.id_limit);
  visit(&state, wr_cfg_block(&state.cfg, interface->labels.items[0]->result));
  bool has_unreachable = false;
  for (size_t i = 0; i < interface->block_count; i++) {
    uint32_t label = interface->labels.items[i]->result;
    bool is_unreachable = state.is_live[label] &&
                          wr_cfg_block(&state.cfg, label)->terminator->opcode == SpvOpUnreachable;
    has_unreachable |= is_unreachable;
    blocks[i].is_dead = !state.is_live[label] || (is_unreachable && trusts_unreachable);
  }
  return has_unreachable;
}

static bool is_silent(const wr_module *module, const wr_instruction *instruction) {
  switch (instruction->opcode) {
  case SpvOpStore:
  case SpvOpCopyMemory:
  case SpvOpLoad: {
    uint32_t storage = wr_type_storage_class(module, wr_type_of(module, instruction->operands[0]));
    return instruction->opcode == SpvOpLoad || storage == SpvStorageClassFunction ||
           storage == SpvStorageClassPrivate || storage == SpvStorageClassWorkgroup;
  }
  case SpvOpKill:
  case SpvOpTerminateInvocation:
  case SpvOpDemoteToHelperInvocation: return false;
  default: break;
  }
  switch (wr_opcode_class_of(instruction->opcode)) {
  case WR_CLASS_CONTROL_FLOW:
  case WR_CLASS_DEBUG: return true;
  case WR_CLASS_OTHER:
  case WR_CLASS_ATOMIC: return false;
  default: return instruction->result || instruction->opcode == SpvOpNop;
  }
}

// Volatile loads and initial values of outputs need no store.
static bool declares_results(const wr_module *module) {
  WR_FOREACH_INSTRUCTION(each, module) {
    bool is_decoration = each->opcode == SpvOpDecorate || each->opcode == SpvOpMemberDecorate;
    if ((is_decoration &&
         each->operands[1 + (each->opcode != SpvOpDecorate)] == SpvDecorationVolatile) ||
        wr_instruction_is_volatile_load(each) ||
        (each->opcode == SpvOpVariable && each->operand_count > 1 &&
         each->operands[0] == SpvStorageClassOutput))
      return true;
  }
  return false;
}

bool wr_has_nothing_to_write(const wr_runner *runner) {
  const wr_interface *interface = wr_program_interface(runner->program);
  if (interface->write_sites.count) return false;
  for (size_t i = 0; i < interface->block_count; i++) {
    const wr_block block = {.label = (wr_instruction *)interface->labels.items[i]};
    WR_FOREACH_IN_BLOCK(each, &block) {
      if (!is_silent(runner->module, each)) return false;
    }
  }
  return interface->block_count && !declares_results(runner->module);
}
