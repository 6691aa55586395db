// Drops a struct's members.
#include "reducer/spirv/composites.h"
#include "reducer/spirv/passes.h"

static wr_index_fate close_gap(uint32_t *index, uint32_t member) {
  if (*index == member) return WR_INDEX_IS_GONE;
  if (*index > member) --*index;
  return WR_INDEX_KEEP;
}

static bool describes_member_of(const wr_instruction *instruction, uint32_t type) {
  uint32_t opcode = instruction->opcode;
  return (opcode == SpvOpMemberName || opcode == SpvOpMemberDecorate ||
          opcode == SpvOpMemberDecorateString) &&
         instruction->operand_count > 1 && instruction->operands[0] == type;
}

static bool measures_member_of(const wr_module *module, const wr_instruction *instruction,
                               uint32_t type) {
  return instruction->opcode == SpvOpArrayLength && instruction->operand_count > 1 &&
         wr_type_pointee(module, wr_type_of(module, instruction->operands[0])) == type;
}

static void drop_member(wr_editor *editor, wr_instruction *type, uint32_t member) {
  wr_module *module = editor->module;
  wr_rewrite_indices(editor, type->result, close_gap, member);
  WR_FOREACH_INSTRUCTION(each, module) {
    if (wr_builds_composite(each, type->result))
      wr_instruction_splice(module, each, member, 1, WR_NO_WORDS);
    if ((describes_member_of(each, type->result) ||
         measures_member_of(module, each, type->result)) &&
        close_gap(&each->operands[1], member) == WR_INDEX_IS_GONE)
      wr_instruction_remove(each);
  }
  wr_instruction_splice(module, type, member, 1, WR_NO_WORDS);
}

void wr_pass_drop_members(wr_editor *editor) {
  WR_FOREACH_BACKWARDS(type, editor->module) {
    if (type->opcode != SpvOpTypeStruct || type->operand_count < 2) continue;
    for (uint32_t member = type->operand_count; member--;) {
      if (wr_editor_take(editor, type, member) && type->operand_count > 1)
        drop_member(editor, type, member);
    }
  }
}
