// Joins a block to its only predecessor. Variant 1 does that to continue targets.
#include "reducer/spirv/liveness.h"
#include "reducer/spirv/passes.h"

static wr_id_set named_by_merges(const wr_editor *editor, uint32_t operand) {
  wr_id_set labels = wr_id_set_create(editor->arena, editor->module);
  WR_FOREACH_BLOCK(block, &editor->cfg) {
    uint32_t label = wr_instruction_operand(block->merge, operand);
    if (label < labels.limit && (!operand || wr_block_is_loop_header(block)))
      labels.flags[label] = true;
  }
  return labels;
}

static bool can_follow(const wr_block *first, const wr_block *second) {
  if (first == second || first->terminator->opcode != SpvOpBranch) return false;
  // A loop header must end in a branch that needs no merge instruction of its own.
  return !first->merge ||
         (!second->merge && second->successors.count && second->terminator->opcode != SpvOpSwitch);
}

static void join(wr_editor *editor, wr_block *first, const wr_block *second) {
  wr_instruction *end = wr_block_body_end(first);
  WR_FOREACH_IN_BLOCK(each, second) {
    if (each->opcode == SpvOpPhi) wr_editor_replace(editor, each, wr_instruction_operand(each, 0));
  }
  for (wr_instruction *each = NULL; each != second->terminator;) {
    each = second->label->next;
    wr_instruction_remove(each);
    wr_module_insert(editor->module, each == second->terminator ? first->terminator : end, each);
  }
  wr_editor_replace(editor, second->label, first->label->result);
  wr_instruction_remove(first->terminator);
  first->terminator = second->terminator;
  first->successors = second->successors;
  if (second->merge) first->merge = second->merge;
}

void wr_pass_join_blocks(wr_editor *editor) {
  wr_id_set merges = named_by_merges(editor, 0), continues = named_by_merges(editor, 1);
  WR_FOREACH_BLOCK(block, &editor->cfg) {
    uint32_t label = block->label->result;
    if (block->predecessors.count != 1 || wr_id_set_has(merges, label) ||
        wr_id_set_has(continues, label) != editor->variant)
      continue;
    uint32_t source = wr_editor_resolve(editor, block->predecessors.items[0]->label->result);
    wr_block *first = wr_cfg_block(&editor->cfg, source);
    if (first && can_follow(first, block) && wr_editor_take(editor, block->label, 0))
      join(editor, first, block);
  }
}
