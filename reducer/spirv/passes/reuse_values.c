// Replaces a value, variable or constant with another of its type. The variant picks among those:
// even ones count from the nearest, odd ones from the furthest.
#include "reducer/spirv/passes.h"

enum { MOST_TRIED = 32 };

static bool is_reusable(const wr_editor *editor, const wr_instruction *instruction) {
  return instruction->type && instruction->opcode != SpvOpFunction &&
         wr_module_opcode_of(editor->module, instruction->type) != SpvOpTypeVoid;
}

static uint32_t pick(const wr_editor *editor, wr_instructions peers, const wr_instruction *value) {
  bool is_global = !wr_cfg_function(&editor->cfg, value->result);
  unsigned skipped = 0;
  for (size_t i = 0; i < WR_MIN(peers.count, MOST_TRIED); i++) {
    uint32_t id = peers.items[editor->variant % 2 ? i : peers.count - 1 - i]->result;
    if (is_global && wr_cfg_function(&editor->cfg, id)) continue;
    if (wr_editor_comes_before(editor, id, value) && skipped++ == editor->variant / 2) return id;
  }
  return 0;
}

static wr_instructions *peers_of(wr_editor *editor, wr_map *by_type, const wr_instruction *value) {
  wr_map_value *slot = wr_map_insert(editor->arena, by_type, value->type);
  if (!slot->pointer) slot->pointer = WR_NEW(editor->arena, wr_instructions);
  return slot->pointer;
}

void wr_pass_reuse_values(wr_editor *editor) {
  wr_map by_type = {0};
  WR_FOREACH_INSTRUCTION(each, editor->module) {
    if (!is_reusable(editor, each)) continue;
    wr_instructions *peers = peers_of(editor, &by_type, each);
    WR_PUSH(editor->arena, peers, each);
  }
  WR_FOREACH_BACKWARDS(each, editor->module) {
    if (!is_reusable(editor, each) || each->opcode == SpvOpFunctionParameter) continue;
    wr_instructions *peers = peers_of(editor, &by_type, each);
    // Only a global can give way to a later one.
    while (wr_cfg_function(&editor->cfg, each->result) && peers->count &&
           peers->items[--peers->count] != each)
      continue;
    uint32_t other = pick(editor, *peers, each);
    if (other && wr_editor_take(editor, each, other)) wr_editor_replace(editor, each, other);
  }
}
