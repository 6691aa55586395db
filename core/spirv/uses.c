#include "core/spirv/uses.h"

#include "core/spirv/operands.h"

static void record(wr_uses *uses, wr_instruction *user, uint32_t *word) {
  if (!*word || *word >= uses->id_limit) return;
  wr_use *use = WR_NEW(uses->arena, wr_use);
  *use = (wr_use){user, word, uses->by_id[*word]};
  uses->by_id[*word] = use;
}

wr_uses wr_uses_collect(wr_arena *arena, const wr_module *module) {
  uint32_t limit = (uint32_t)module->definitions.count;
  wr_uses uses = {WR_NEW_ARRAY(arena, wr_use *, limit), limit, arena};
  // Backwards, so that each list runs in module order.
  for (wr_instruction *instruction = module->last; instruction;
       instruction = instruction->previous) {
    record(&uses, instruction, &instruction->type);
    WR_FOREACH_OPERAND(operand, module, instruction) {
      // An unknown word counts, so that what it may refer to is kept.
      if (operand->category == WR_OPERAND_ID || operand->category == WR_OPERAND_UNKNOWN)
        record(&uses, instruction, operand->words);
    }
  }
  return uses;
}

wr_use *wr_uses_skip_stale(wr_use *use, uint32_t id) {
  while (use && (!use->user->module || *use->word != id)) use = use->next;
  return use;
}

wr_use *wr_uses_first(const wr_uses *uses, uint32_t id) {
  return id < uses->id_limit ? wr_uses_skip_stale(uses->by_id[id], id) : NULL;
}

bool wr_use_is_description(const wr_use *use) {
  return use->word == use->user->operands && wr_opcode_describes_target(use->user->opcode);
}

bool wr_uses_any(const wr_uses *uses, uint32_t id) {
  WR_FOREACH_USE(use, uses, id) {
    if (!wr_use_is_description(use)) return true;
  }
  return false;
}

void wr_uses_replace(wr_uses *uses, uint32_t id, uint32_t replacement) {
  if (id == replacement) return;
  WR_FOREACH_USE(use, uses, id) {
    if (wr_use_is_description(use)) continue;
    *use->word = replacement;
    record(uses, use->user, use->word);
  }
}

void wr_uses_remove_definition(const wr_uses *uses, wr_instruction *instruction) {
  WR_FOREACH_USE(use, uses, instruction->result) {
    if (wr_use_is_description(use)) wr_instruction_remove(use->user);
  }
  wr_instruction_remove(instruction);
}
