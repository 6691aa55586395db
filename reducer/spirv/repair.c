#include "reducer/spirv/repair.h"

#include "reducer/spirv/liveness.h"

typedef struct {
  wr_editor *editor;
  wr_module *module;
  const wr_module *before;
  wr_cfg cfg;
} repair;

static bool reaches(const repair *work, uint32_t value, const wr_block *block) {
  const wr_instruction *definition = wr_module_definition(work->module, value);
  const wr_block *home = wr_cfg_block(&work->cfg, value);
  return definition && (!home || !block || !block->reachable || definition->opcode == SpvOpLabel ||
                        wr_block_dominates(home, block));
}

static bool names_parent(wr_words pairs, uint32_t label) {
  for (size_t i = 1; i < pairs.count; i += 2) {
    if (pairs.items[i] == label) return true;
  }
  return false;
}

static bool is_predecessor(const wr_block *block, uint32_t label) {
  WR_FOREACH(source, &block->predecessors) {
    if ((*source)->label->result == label) return true;
  }
  return false;
}

// For a new edge: one of the values that the phi already has, where one reaches that far.
static uint32_t value_for_edge(const repair *work, const wr_instruction *phi,
                               const wr_block *source) {
  for (uint32_t i = 0; i < phi->operand_count; i += 2) {
    uint32_t value = wr_editor_resolve(work->editor, phi->operands[i]);
    if (reaches(work, value, source)) return value;
  }
  return wr_editor_zero(work->editor, phi->type);
}

static void fit_phi(const repair *work, const wr_block *block, wr_instruction *phi) {
  wr_arena *arena = work->editor->arena;
  wr_words pairs = {0};
  for (uint32_t i = 0; i + 1 < phi->operand_count; i += 2) {
    uint32_t parent = wr_editor_resolve(work->editor, phi->operands[i + 1]);
    if (is_predecessor(block, parent) && !names_parent(pairs, parent))
      WR_APPEND(arena, &pairs, WR_WORDS(phi->operands[i], parent).items, 2);
  }
  WR_FOREACH(source, &block->predecessors) {
    uint32_t parent = (*source)->label->result;
    if (!names_parent(pairs, parent))
      WR_APPEND(arena, &pairs, WR_WORDS(value_for_edge(work, phi, *source), parent).items, 2);
  }
  if (wr_words_equal(pairs, wr_instruction_operands(phi))) return;
  wr_instruction_rewrite(work->module, phi, SpvOpPhi, pairs);
  if (pairs.count == 2) wr_editor_replace(work->editor, phi, pairs.items[0]);
  if (pairs.count <= 2) wr_instruction_remove(phi);
}

static void mend_control_flow(repair *work, wr_id_set spared) {
  wr_arena *arena = work->editor->arena;
  work->cfg = wr_cfg_build(arena, work->module);
  wr_id_set attached = wr_find_attached_blocks(arena, work->module, &work->cfg, spared);
  size_t count = work->module->instruction_count;
  WR_FOREACH_BLOCK(block, &work->cfg) {
    if (!wr_id_set_has(attached, block->label->result)) wr_editor_remove(block->label);
  }
  if (work->module->instruction_count < count) work->cfg = wr_cfg_build(arena, work->module);
  WR_FOREACH_BLOCK(block, &work->cfg) {
    WR_FOREACH_IN_BLOCK(each, block) {
      if (each->opcode == SpvOpPhi) fit_phi(work, block, each);
    }
  }
}

// An id that the original never defined is no loose end of ours.
static bool is_gone(const repair *work, uint32_t id) {
  return !wr_module_definition(work->module, id) && wr_module_definition(work->before, id);
}

static bool mend_use(const repair *work, uint32_t *word, const wr_block *block) {
  uint32_t id = *word = wr_editor_resolve(work->editor, *word);
  if (reaches(work, id, block) || !wr_module_definition(work->before, id)) return true;
  if (!block || wr_module_opcode_of(work->before, id) == SpvOpFunction) return false;
  uint32_t type = wr_editor_resolve(work->editor, wr_type_of(work->before, id));
  *word = wr_editor_zero(work->editor, type);
  return *word;
}

static void mend_interface(const repair *work, wr_instruction *entry_point) {
  uint32_t first = 2 + (uint32_t)wr_string_word_count(wr_instruction_string(entry_point, 2));
  uint32_t kept = WR_MIN(first, entry_point->operand_count);
  for (uint32_t i = first; i < entry_point->operand_count; i++) {
    if (!is_gone(work, entry_point->operands[i]))
      entry_point->operands[kept++] = entry_point->operands[i];
  }
  entry_point->operand_count = kept;
}

// Returns false when the instruction cannot stay.
static bool mend_instruction(const repair *work, wr_instruction *instruction,
                             const wr_block *block) {
  uint32_t opcode = instruction->opcode;
  if (wr_opcode_describes_target(opcode) && is_gone(work, wr_instruction_operand(instruction, 0)))
    return false;
  if (instruction->type && !mend_use(work, &instruction->type, NULL)) return false;
  if (opcode == SpvOpEntryPoint) mend_interface(work, instruction);
  WR_FOREACH_ID_OPERAND(operand, work->module, instruction) {
    uint32_t parent = wr_instruction_operand(instruction, operand->index | 1);
    if (!mend_use(work, operand->words,
                  opcode == SpvOpPhi ? wr_cfg_block(&work->cfg, parent) : block))
      return false;
  }
  return true;
}

static void mend_uses(const repair *work) {
  for (bool again = true; again;) {
    again = false;
    const wr_block *block = NULL;
    WR_FOREACH_INSTRUCTION(each, work->module) {
      if (each->opcode == SpvOpLabel || each->opcode == SpvOpFunctionEnd)
        block = wr_cfg_block(&work->cfg, each->result);
      if (mend_instruction(work, each, block)) continue;
      wr_editor_remove(each);
      again |= each->result != 0;
    }
  }
}

static void sweep(const repair *work, wr_id_set spared) {
  wr_id_set live = wr_find_live_ids(work->editor->arena, work->module, spared);
  // Backwards, so that a store is judged while its pointer is still there.
  WR_FOREACH_BACKWARDS(each, work->module) {
    uint32_t id = each->result ? each->result : wr_stored_local(work->module, each);
    if (id && !wr_id_set_has(live, id) && each->opcode != SpvOpLabel) wr_editor_remove(each);
  }
}

void wr_repair(wr_editor *editor, const wr_module *before, bool keeps_code) {
  repair work = {editor, editor->module, before};
  wr_cfg cfg = wr_cfg_build(editor->arena, before);
  wr_id_set spared = wr_find_dead_ids(editor->arena, before, &cfg);
  mend_control_flow(&work, spared);
  mend_uses(&work);
  for (uint32_t id = 1; keeps_code && id < spared.limit; id++)
    spared.flags[id] |= wr_cfg_function(&cfg, id) != NULL;
  sweep(&work, spared);
  mend_uses(&work);
}
