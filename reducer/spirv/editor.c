#include "reducer/spirv/editor.h"

#include "core/base/hash.h"
#include "reducer/spirv/plainness.h"

enum { DEEPEST_CONSTANT = 6, WIDEST_CONSTANT = 16 };

bool wr_editor_take(wr_editor *editor, const wr_instruction *instruction, uint32_t detail) {
  uint64_t key = instruction->result
                     ? instruction->result
                     : wr_hash_bytes(wr_words_as_bytes(wr_instruction_operands(instruction)));
  return wr_chooser_take_keyed(editor->chooser,
                               wr_hash_combine(key, (uint64_t)instruction->opcode << 32 | detail));
}

void wr_editor_remove(wr_instruction *instruction) {
  uint32_t opcode = instruction->opcode;
  if (!instruction->module) return;
  for (wr_instruction *each = instruction; each; each = wr_instruction_following(each)) {
    wr_instruction_remove(each);
    if (opcode == SpvOpFunction ? each->opcode == SpvOpFunctionEnd
                                : opcode != SpvOpLabel || wr_opcode_is_terminator(each->opcode))
      return;
  }
}

uint32_t wr_editor_resolve(const wr_editor *editor, uint32_t id) {
  for (const wr_map_value *next; (next = wr_map_find(&editor->replacements, id));)
    id = (uint32_t)next->number;
  return id;
}

void wr_editor_replace(wr_editor *editor, wr_instruction *instruction, uint32_t replacement) {
  replacement = wr_editor_resolve(editor, replacement);
  if (replacement == instruction->result) return;
  wr_map_insert(editor->arena, &editor->replacements, instruction->result)->number = replacement;
  wr_instruction_remove(instruction);
}

void wr_editor_branch(wr_editor *editor, const wr_block *block, uint32_t target) {
  if (block->merge && !wr_block_is_loop_header(block)) wr_instruction_remove(block->merge);
  wr_instruction_rewrite(editor->module, block->terminator, SpvOpBranch, WR_WORDS(target));
}

static bool has_constants(const wr_module *module, uint32_t type, unsigned depth) {
  if (wr_type_is_scalar(module, type)) return true;
  uint32_t opcode = wr_module_opcode_of(module, type);
  if (!depth || !wr_type_is_composite(module, type) || opcode == SpvOpTypeRuntimeArray)
    return false;
  uint32_t count = opcode == SpvOpTypeStruct ? wr_type_element_count(module, type) : 1;
  for (uint32_t i = 0; i < WR_MIN(count, WIDEST_CONSTANT); i++) {
    if (!has_constants(module, wr_type_element(module, type, i), depth - 1)) return false;
  }
  return true;
}

static uint32_t declare_value(wr_editor *editor, uint32_t opcode, uint32_t type) {
  if (!has_constants(editor->module, type, DEEPEST_CONSTANT)) return 0;
  return wr_builder_declare(&editor->builder, opcode, type, WR_NO_WORDS);
}

uint32_t wr_editor_zero(wr_editor *editor, uint32_t type) {
  return wr_type_is_scalar(editor->module, type) ? wr_builder_constant(&editor->builder, type, 0)
                                                 : declare_value(editor, SpvOpConstantNull, type);
}

uint32_t wr_editor_undefined(wr_editor *editor, uint32_t type) {
  return declare_value(editor, SpvOpUndef, type);
}

uint32_t wr_editor_number(wr_editor *editor, uint32_t type, unsigned number) {
  const wr_module *module = editor->module;
  if (wr_type_is_scalar(module, type))
    return wr_builder_constant(&editor->builder, type, wr_small_number(module, type, number));
  uint32_t count = wr_type_element_count(module, type);
  if (!count || count > WIDEST_CONSTANT || !has_constants(module, type, DEEPEST_CONSTANT / 2))
    return 0;
  wr_words elements = {0};
  for (uint32_t i = 0; i < count; i++) {
    uint32_t element = wr_editor_number(editor, wr_type_element(module, type, i), number);
    if (!element) return 0;
    WR_PUSH(editor->arena, &elements, element);
  }
  return wr_builder_declare(&editor->builder, SpvOpConstantComposite, type, elements);
}

bool wr_editor_comes_before(const wr_editor *editor, uint32_t value, const wr_instruction *later) {
  const wr_function *function = wr_cfg_function(&editor->cfg, value);
  const wr_block *home = wr_cfg_block(&editor->cfg, value);
  const wr_block *block = wr_cfg_block(&editor->cfg, later->result);
  if (value == later->result || !wr_module_definition(editor->module, value)) return false;
  if (!function) return true;
  if (!block || function != block->function) return false;
  if (home != block) return !home || wr_block_dominates(home, block);
  for (const wr_instruction *each = later; each && each != block->label; each = each->previous) {
    if (each->result == value) return true;
  }
  return false;
}

bool wr_editor_is_computed(const wr_editor *editor, const wr_instruction *instruction) {
  return instruction->type && instruction->opcode != SpvOpVariable &&
         wr_cfg_block(&editor->cfg, instruction->result) &&
         wr_module_opcode_of(editor->module, instruction->type) != SpvOpTypeVoid;
}

bool wr_block_is_loop_header(const wr_block *block) {
  return block->merge && block->merge->opcode == SpvOpLoopMerge;
}
