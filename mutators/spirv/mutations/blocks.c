// Splits blocks and adds edges, within the rules of structured control flow.
#include "mutators/spirv/mutations/mutator.h"

wr_block *wr_enclosing_construct(const wr_cfg *cfg, wr_block *block, uint32_t kind) {
  for (wr_block *header = block; header; header = header->dominator) {
    if (!header->merge || (header->merge->opcode != kind && header->terminator->opcode != kind))
      continue;
    const wr_block *exit = wr_cfg_block(cfg, header->merge->operands[0]);
    if (exit && !wr_block_dominates(exit, block)) return header;
  }
  return NULL;
}

uint32_t wr_mutator_split(wr_mutator *mutator, const wr_block *block, wr_instruction *instruction) {
  uint32_t label = wr_module_fresh_id(mutator->module);
  WR_FOREACH_USE(use, &mutator->uses, block->label->result) {
    if (use->user->opcode == SpvOpPhi) *use->word = label;
  }
  mutator->builder.cursor = instruction;
  wr_mutator_label(mutator, label);
  mutator->builder.cursor = instruction->previous;
  return label;
}

void wr_mutator_label(wr_mutator *mutator, uint32_t label) {
  wr_builder_emit_as(&mutator->builder, SpvOpLabel, 0, label, WR_NO_WORDS);
}

void wr_mutator_add_edge(wr_mutator *mutator, uint32_t source, const wr_block *target) {
  WR_FOREACH_IN_BLOCK(phi, target) {
    if (phi->opcode != SpvOpPhi) continue;
    uint32_t value =
        wr_is_data(mutator->module, phi->type)
            ? wr_mutator_constant(mutator, phi->type)
            : wr_builder_declare(&mutator->builder, SpvOpUndef, phi->type, WR_NO_WORDS);
    wr_instruction_splice(mutator->module, phi, phi->operand_count, 0, WR_WORDS(value, source));
  }
}
