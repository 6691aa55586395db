// Finds the values that decide an index, a divisor or the end of a loop. A mutant that changes one
// would most likely be undefined or endless, and so prove nothing.
#include "mutators/spirv/mutations/mutator.h"

enum { MOST_SWEEPS = 4, LONGEST_POINTER_CHAIN = 16 };

uint32_t wr_pointer_root(const wr_module *module, uint32_t pointer) {
  for (int step = 0; step < LONGEST_POINTER_CHAIN; step++) {
    uint32_t opcode = wr_module_opcode_of(module, pointer);
    if (opcode != SpvOpAccessChain && opcode != SpvOpInBoundsAccessChain &&
        opcode != SpvOpCopyObject)
      break;
    pointer = wr_module_definition(module, pointer)->operands[0];
  }
  return pointer;
}

static bool is_delicate(const wr_mutator *mutator, uint32_t id) {
  return id < mutator->cfg.id_limit && mutator->delicate[id];
}

static bool decides_loop(const wr_mutator *mutator, wr_block *block) {
  const wr_block *header = wr_enclosing_construct(&mutator->cfg, block, SpvOpLoopMerge);
  // Without merge instructions any branch may end a loop.
  if (!header) return !block->merge && !mutator->is_shader;
  uint32_t exit = header->merge->operands[0];
  WR_FOREACH(each, &block->successors) {
    const wr_instruction *end = (*each)->terminator;
    if ((*each)->label->result == exit || (end->opcode == SpvOpBranch && end->operands[0] == exit))
      return true;
  }
  return false;
}

static uint32_t parameter_of(const wr_mutator *mutator, const wr_instruction *call,
                             uint32_t index) {
  const wr_function *callee = wr_cfg_function(&mutator->cfg, call->operands[0]);
  if (!callee || !index || index > callee->parameters.count) return 0;
  return callee->parameters.items[index - 1]->result;
}

// Whether a constant keeps the result in range, whatever this operand is.
static bool is_bounded(const wr_module *module, const wr_instruction *instruction, uint32_t index) {
  uint64_t bits;
  return index == 0 && wr_constant_bits(module, wr_instruction_operand(instruction, 1), &bits) &&
         (instruction->opcode == SpvOpBitwiseAnd || instruction->opcode == SpvOpUMod);
}

static bool is_delicate_operand(const wr_mutator *mutator, const wr_site *site, uint32_t index) {
  const wr_instruction *instruction = site->instruction;
  bool inherited =
      is_delicate(mutator, instruction->result) && !is_bounded(mutator->module, instruction, index);
  switch (instruction->opcode) {
  case SpvOpStore:
  case SpvOpCopyMemory:
    return is_delicate(mutator, wr_pointer_root(mutator->module, instruction->operands[0]));
  case SpvOpReturnValue: return is_delicate(mutator, site->block->function->definition->result);
  case SpvOpFunctionCall:
    return index ? is_delicate(mutator, parameter_of(mutator, instruction, index)) : inherited;
  case SpvOpBranchConditional:
  case SpvOpSwitch: return index == 0 && decides_loop(mutator, site->block);
  case SpvOpConvertFToS:
  case SpvOpConvertFToU: return true;
  case SpvOpAccessChain:
  case SpvOpInBoundsAccessChain:
  case SpvOpPtrAccessChain:
  case SpvOpInBoundsPtrAccessChain:
  case SpvOpVectorExtractDynamic:
  case SpvOpBitFieldSExtract:
  case SpvOpBitFieldUExtract:
  case SpvOpUDiv:
  case SpvOpSDiv:
  case SpvOpUMod:
  case SpvOpSMod:
  case SpvOpSRem:
  case SpvOpShiftLeftLogical:
  case SpvOpShiftRightLogical:
  case SpvOpShiftRightArithmetic: return inherited || index >= 1;
  case SpvOpVectorInsertDynamic:
  case SpvOpBitFieldInsert: return inherited || index >= 2;
  case SpvOpImageRead:
  case SpvOpImageWrite:
  case SpvOpImageFetch:
  case SpvOpImageTexelPointer: return index == 1;
  default: return inherited;
  }
}

static bool mark(wr_mutator *mutator, uint32_t id) {
  if (!id || id >= mutator->cfg.id_limit || mutator->delicate[id]) return false;
  return mutator->delicate[id] = true;
}

static bool spread_from(wr_mutator *mutator, const wr_site *site) {
  const wr_instruction *instruction = site->instruction;
  bool changed = false;
  WR_FOREACH_ID_OPERAND(operand, mutator->module, instruction) {
    uint32_t id = *operand->words;
    if (!is_delicate(mutator, id) && is_delicate_operand(mutator, site, operand->index))
      changed |= mark(mutator, id);
    // A callee may store through its parameter.
    if (instruction->opcode == SpvOpFunctionCall && is_delicate(mutator, id) &&
        wr_type_pointee(mutator->module, wr_type_of(mutator->module, id)))
      changed |= mark(mutator, parameter_of(mutator, instruction, operand->index));
  }
  return changed;
}

void wr_mutator_find_delicate(wr_mutator *mutator) {
  mutator->delicate = WR_NEW_ARRAY(mutator->arena, bool, mutator->cfg.id_limit);
  bool changed = true;
  for (int sweep = 0; changed && sweep < MOST_SWEEPS; sweep++) {
    changed = false;
    for (size_t i = mutator->sites.count; i--;)
      changed |= spread_from(mutator, &mutator->sites.items[i]);
  }
}

bool wr_mutator_may_change_operand(const wr_mutator *mutator, const wr_site *site, uint32_t index) {
  return !mutator->delicate || !is_delicate_operand(mutator, site, index);
}

bool wr_mutator_may_change_result(const wr_mutator *mutator, uint32_t id) {
  return !mutator->delicate || !is_delicate(mutator, id);
}
