// Drops functions, blocks, code and declarations that nothing needs.
#include "reducer/spirv/liveness.h"
#include "reducer/spirv/passes.h"

void wr_pass_drop_dead(wr_editor *editor) {
  wr_id_set dead = wr_find_dead_ids(editor->arena, editor->module, &editor->cfg);
  WR_FOREACH_BACKWARDS(each, editor->module) {
    if (wr_id_set_has(dead, each->result) && wr_editor_take(editor, each, 0))
      wr_editor_remove(each);
  }
}
