// Gives a decoration group's decorations to its targets directly, where other passes can drop them.
#include "reducer/spirv/passes.h"

static void apply_group(wr_editor *editor, const wr_instruction *use,
                        const wr_instruction *decoration) {
  wr_words rest = {decoration->operands + 1, decoration->operand_count - 1, 0};
  bool of_members = use->opcode == SpvOpGroupMemberDecorate;
  for (size_t i = 1; i < use->operand_count; i += of_members ? 2 : 1) {
    if (of_members)
      wr_builder_decorate_member(&editor->builder, use->operands[i],
                                 wr_instruction_operand(use, i + 1), rest);
    else
      wr_builder_decorate(&editor->builder, use->operands[i], rest);
  }
}

static bool is_about(const wr_instruction *instruction, uint32_t group) {
  return wr_section_of(instruction->opcode) == WR_SECTION_ANNOTATIONS &&
         wr_instruction_operand(instruction, 0) == group;
}

static void flatten(wr_editor *editor, wr_instruction *group) {
  WR_FOREACH_INSTRUCTION(use, editor->module) {
    if (!is_about(use, group->result) || wr_opcode_describes_target(use->opcode)) continue;
    WR_FOREACH_INSTRUCTION(decoration, editor->module) {
      if (decoration->opcode == SpvOpDecorate && is_about(decoration, group->result))
        apply_group(editor, use, decoration);
    }
    wr_instruction_remove(use);
  }
  WR_FOREACH_INSTRUCTION(decoration, editor->module) {
    if (is_about(decoration, group->result)) wr_instruction_remove(decoration);
  }
  wr_instruction_remove(group);
}

// Variant 0 flattens a group, and variant 1 takes one target from it, for when that would be
// longer.
void wr_pass_flatten_groups(wr_editor *editor) {
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    if (!editor->variant && each->opcode == SpvOpDecorationGroup && wr_editor_take(editor, each, 0))
      flatten(editor, each);
    uint32_t step = each->opcode == SpvOpGroupDecorate         ? 1
                    : each->opcode == SpvOpGroupMemberDecorate ? 2
                                                               : 0;
    for (uint32_t end = each->operand_count; editor->variant && step && end > step; end -= step) {
      if (wr_editor_take(editor, each, end))
        wr_instruction_splice(editor->module, each, end - step, step, WR_NO_WORDS);
    }
  }
}
