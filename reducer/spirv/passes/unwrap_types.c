// Replaces a vector, matrix, array or struct type with that of one element: the variant says which
// element its constants and constructions keep.
#include "reducer/spirv/composites.h"
#include "reducer/spirv/passes.h"

static wr_index_fate drop_index(uint32_t *index, uint32_t element) {
  *index = element;
  return WR_INDEX_DROP;
}

// The operand that gives an instruction's result, once the type has only one element; else 0.
static uint32_t sole_source(const wr_editor *editor, const wr_instruction *each, uint32_t type) {
  uint32_t first = wr_instruction_operand(each, 0), second = wr_instruction_operand(each, 1);
  bool from_type = wr_type_of(editor->module, first) == type;
  if (wr_builds_composite(each, type))
    return wr_instruction_operand(each, WR_MIN(editor->variant, each->operand_count - 1));
  switch (each->opcode) {
  case SpvOpVectorShuffle: return from_type && each->type == type ? first : 0;
  case SpvOpVectorInsertDynamic: return from_type ? second : 0;
  case SpvOpVectorExtractDynamic:
  case SpvOpAny:
  case SpvOpAll: return from_type ? first : 0;
  default: return 0;
  }
}

static void unwrap(wr_editor *editor, wr_instruction *type) {
  wr_module *module = editor->module;
  uint32_t id = type->result;
  WR_FOREACH_INSTRUCTION(each, module) {
    bool multiplies = each->opcode == SpvOpDot || each->opcode == SpvOpVectorTimesScalar;
    if (multiplies && wr_type_of(module, wr_instruction_operand(each, 0)) == id)
      each->opcode = SpvOpFMul;
  }
  wr_rewrite_indices(editor, id, drop_index, editor->variant);
  WR_FOREACH_BACKWARDS(each, module) {
    uint32_t source = sole_source(editor, each, id);
    if (source) wr_editor_replace(editor, each, source);
  }
  wr_replace_type(editor, type, wr_type_element(module, id, 0));
}

void wr_pass_unwrap_types(wr_editor *editor) {
  WR_FOREACH_BACKWARDS(type, editor->module) {
    uint32_t count = wr_type_element_count(editor->module, type->result);
    bool fits = type->opcode == SpvOpTypeStruct         ? count == 1 && !editor->variant
                : type->opcode == SpvOpTypeRuntimeArray ? !editor->variant
                                                        : editor->variant < count;
    if (!fits || !wr_editor_take(editor, type, 0)) continue;
    unwrap(editor, type);
    return;
  }
}
