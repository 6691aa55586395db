// Numbers the ids in order. Before that, its first alternative sorts the declarations by first use.
#include <stdlib.h>

#include "reducer/spirv/liveness.h"
#include "reducer/spirv/passes.h"

enum { DEEPEST_DECLARATION = 64 };

// Moves a global, after those that it needs, to just before `place`.
static void settle(const wr_editor *editor, uint32_t id, wr_instruction *place, wr_id_set settled,
                   unsigned depth) {
  wr_instruction *global = wr_module_definition(editor->module, id);
  if (!global || !depth || settled.flags[id] || wr_cfg_function(&editor->cfg, id) ||
      wr_section_of(global->opcode) != WR_SECTION_GLOBALS)
    return;
  settled.flags[id] = true;
  settle(editor, global->type, place, settled, depth - 1);
  WR_FOREACH_ID_OPERAND(operand, editor->module, global)
    settle(editor, *operand->words, place, settled, depth - 1);
  wr_instruction_remove(global);
  wr_module_insert(editor->module, place, global);
}

static void sort_globals(const wr_editor *editor) {
  wr_module *module = editor->module;
  wr_instruction *code = wr_module_find(module, SpvOpFunction);
  wr_id_set settled = wr_id_set_create(editor->arena, module);
  for (wr_instruction *each = code; each; each = each->next) {
    settle(editor, each->type, code, settled, DEEPEST_DECLARATION);
    WR_FOREACH_ID_OPERAND(operand, module, each)
      settle(editor, *operand->words, code, settled, DEEPEST_DECLARATION);
  }
  for (uint32_t id = 1; code && id < settled.limit; id++)
    settle(editor, id, code, settled, DEEPEST_DECLARATION);
}

// The result is a new module, because the old one's index by id must hold during the walk.
static wr_module *renumber(wr_arena *arena, const wr_module *module) {
  wr_module *result = wr_module_create(arena, module->version);
  uint32_t *numbers = WR_NEW_ARRAY(arena, uint32_t, module->definitions.count + 1);
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->result) numbers[each->result] = wr_module_fresh_id(result);
  }
  WR_FOREACH_INSTRUCTION(each, module) {
    wr_instruction *copy = wr_instruction_copy(result, each);
    copy->result = numbers[each->result];
    if (wr_module_definition(module, each->type)) copy->type = numbers[each->type];
    WR_FOREACH_ID_OPERAND(operand, module, each) {
      if (wr_module_definition(module, *operand->words))
        copy->operands[operand->index] = numbers[*operand->words];
    }
    wr_module_insert(result, NULL, copy);
  }
  return result;
}

static int compare_words(const void *first, const void *second) {
  const wr_instruction *a = *(wr_instruction *const *)first, *b = *(wr_instruction *const *)second;
  for (uint32_t i = 0; i < WR_MAX(a->operand_count, b->operand_count); i++) {
    uint32_t left = wr_instruction_operand(a, i), right = wr_instruction_operand(b, i);
    if (left != right) return left < right ? -1 : 1;
  }
  return (a->opcode > b->opcode) - (a->opcode < b->opcode);
}

static void sort_section(wr_module *module, wr_section section) {
  wr_instructions members = {0};
  WR_FOREACH_INSTRUCTION(each, module) {
    if (wr_section_of(each->opcode) != section) continue;
    WR_PUSH(module->arena, &members, each);
    wr_instruction_remove(each);
  }
  if (members.count) qsort(members.items, members.count, sizeof(wr_instruction *), compare_words);
  WR_FOREACH(member, &members) wr_module_add_global(module, *member);
}

void wr_pass_canonicalize(wr_editor *editor) {
  bool sorts = wr_chooser_take(editor->chooser);
  if (!wr_chooser_take(editor->chooser) && !sorts) return;
  if (sorts) sort_globals(editor);
  editor->module = renumber(editor->arena, editor->module);
  if (!sorts) return;
  sort_section(editor->module, WR_SECTION_CAPABILITIES);
  sort_section(editor->module, WR_SECTION_ANNOTATIONS);
}
