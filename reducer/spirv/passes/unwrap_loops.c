// Runs a loop's body once: its exits go on into the body, and its back edge leaves.
#include "reducer/spirv/passes.h"

static void leave_out_exit(wr_editor *editor, const wr_block *block, const wr_block *merge) {
  if (block->successors.count != 2 || (block->merge && !wr_block_is_loop_header(block))) return;
  const wr_block *other = block->successors.items[block->successors.items[0] == merge];
  wr_editor_branch(editor, block, other->label->result);
}

void wr_pass_unwrap_loops(wr_editor *editor) {
  WR_FOREACH_BLOCK(header, &editor->cfg) {
    const wr_block *merge = wr_cfg_block(&editor->cfg, wr_instruction_operand(header->merge, 0));
    if (!wr_block_is_loop_header(header) || !merge || !wr_editor_take(editor, header->label, 0))
      continue;
    WR_FOREACH(source, &merge->predecessors) leave_out_exit(editor, *source, merge);
    WR_FOREACH(source, &header->predecessors) {
      if (wr_block_dominates(header, *source))
        wr_editor_branch(editor, *source, merge->label->result);
    }
    wr_instruction_remove(header->merge);
  }
}
