// Gives a vector, matrix or array type as many elements as the variant says.
#include "reducer/spirv/composites.h"
#include "reducer/spirv/passes.h"

static wr_index_fate clamp_index(uint32_t *index, uint32_t count) {
  if (*index != UINT32_MAX && *index >= count) *index = count - 1;
  return WR_INDEX_KEEP;
}

static void shorten_shuffle(wr_editor *editor, wr_instruction *shuffle, uint32_t type) {
  wr_module *module = editor->module;
  uint32_t count = editor->variant;
  uint32_t first = wr_type_of(module, shuffle->operands[0]);
  uint32_t second = wr_type_of(module, shuffle->operands[1]);
  uint32_t boundary = wr_type_element_count(module, first);
  if (shuffle->type == type) shuffle->operand_count = WR_MIN(shuffle->operand_count, 2 + count);
  for (uint32_t i = 2; i < shuffle->operand_count; i++) {
    uint32_t *index = &shuffle->operands[i];
    if (*index == UINT32_MAX) continue;
    bool in_second = *index >= boundary;
    if (in_second) *index -= boundary;
    if ((in_second ? second : first) == type) clamp_index(index, count);
    if (in_second) *index += first == type ? count : boundary;
  }
}

static void shorten(wr_editor *editor, wr_instruction *type) {
  wr_module *module = editor->module;
  uint32_t count = editor->variant;
  wr_rewrite_indices(editor, type->result, clamp_index, count);
  WR_FOREACH_INSTRUCTION(each, module) {
    if (wr_builds_composite(each, type->result))
      each->operand_count = WR_MIN(each->operand_count, count);
    if (each->opcode == SpvOpVectorShuffle && each->operand_count > 2)
      shorten_shuffle(editor, each, type->result);
  }
  if (type->opcode == SpvOpTypeArray) {
    // The length must be declared first, so the array gets a constant of its own.
    editor->builder.cursor = type;
    count = wr_builder_emit(
        &editor->builder, SpvOpConstant, wr_type_of(module, type->operands[1]),
        wr_builder_literal(&editor->builder, wr_type_of(module, type->operands[1]), count));
  }
  type->operands[1] = count;
  wr_merge_equal_globals(editor, false);
}

void wr_pass_shorten_types(wr_editor *editor) {
  WR_FOREACH_INSTRUCTION(type, editor->module) {
    if (type->opcode == SpvOpTypeStruct || type->operand_count < 2 ||
        wr_type_element_count(editor->module, type->result) <= editor->variant ||
        !wr_editor_take(editor, type, 0))
      continue;
    shorten(editor, type);
    return;
  }
}
