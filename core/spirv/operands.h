// Tells, by the grammar, what each of an instruction's operand words is.
#pragma once

#include "core/spirv/module.h"

typedef struct {
  // The current operand. Pairs come as their parts; `kind` is NULL for WR_OPERAND_UNKNOWN.
  wr_operand_category category;
  const wr_operand_kind *kind;
  uint32_t index, word_count;
  uint32_t *words; // &instruction->operands[index]

  // The walk's own state.
  const wr_module *module;
  const wr_instruction *instruction;
  const wr_operand_rule *rule, *rules_end;
  const wr_operand_rule *pending[24]; // A stack of parameters and parts that come before `rule`.
  uint32_t pending_count;
} wr_operand;

void wr_operand_start(wr_operand *operand, const wr_module *module,
                      const wr_instruction *instruction);
bool wr_operand_next(wr_operand *operand);
bool wr_operand_next_id(wr_operand *operand);

bool wr_instruction_takes_only_constants(const wr_module *module,
                                         const wr_instruction *instruction);

// By its own memory operands; a decoration can make it volatile too.
static inline bool wr_instruction_is_volatile_load(const wr_instruction *instruction) {
  return instruction->opcode == SpvOpLoad &&
         wr_instruction_operand(instruction, 1) & SpvMemoryAccessVolatileMask;
}

#define WR_WALK_OPERANDS_(operand, module, instruction, step) \
  for (wr_operand operand##_walk_, \
       *operand = (wr_operand_start(&operand##_walk_, (module), (instruction)), &operand##_walk_); \
       step(operand);)

// Binds `operand` to a wr_operand pointer. The body may change ids, but not the operand count.
#define WR_FOREACH_OPERAND(operand, module, instruction) \
  WR_WALK_OPERANDS_(operand, module, instruction, wr_operand_next)
// Only the ids, each at `*operand->words`. The result type is no operand.
#define WR_FOREACH_ID_OPERAND(operand, module, instruction) \
  WR_WALK_OPERANDS_(operand, module, instruction, wr_operand_next_id)
