// Replaces a value with one of the same type that it is made from. The variant picks among those,
// nearest first.
#include "reducer/spirv/passes.h"

enum { MOST_ANCESTORS = 24 };

static bool contains(wr_words ids, uint32_t id) {
  WR_FOREACH(each, &ids) {
    if (*each == id) return true;
  }
  return false;
}

// The search stops at each value that fits: what lies behind that is for a later round.
static uint32_t find_ancestor(const wr_editor *editor, const wr_instruction *value) {
  const wr_module *module = editor->module;
  uint32_t room[MOST_ANCESTORS] = {value->result};
  wr_words queue = {room, 1, MOST_ANCESTORS};
  unsigned skipped = 0;
  for (size_t next = 0; next < queue.count; next++) {
    const wr_instruction *each = wr_module_definition(module, queue.items[next]);
    if (!each || !each->type) continue;
    if (each->type == value->type && wr_editor_comes_before(editor, each->result, value)) {
      if (skipped++ == editor->variant) return each->result;
      continue;
    }
    WR_FOREACH_ID_OPERAND(operand, module, each) {
      if (queue.count < MOST_ANCESTORS && !contains(queue, *operand->words))
        queue.items[queue.count++] = *operand->words;
    }
  }
  return 0;
}

void wr_pass_forward_values(wr_editor *editor) {
  WR_FOREACH_BACKWARDS(each, editor->module) {
    uint32_t ancestor = wr_editor_is_computed(editor, each) ? find_ancestor(editor, each) : 0;
    if (ancestor && wr_editor_take(editor, each, ancestor))
      wr_editor_replace(editor, each, ancestor);
  }
}
