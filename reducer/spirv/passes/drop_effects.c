// Drops stores, calls, barriers and the like.
#include "reducer/spirv/liveness.h"
#include "reducer/spirv/passes.h"

void wr_pass_drop_effects(wr_editor *editor) {
  WR_FOREACH_BLOCK(block, &editor->cfg) {
    WR_FOREACH_IN_BLOCK(each, block) {
      if (wr_has_effect(editor->module, each) && wr_editor_take(editor, each, 0))
        wr_instruction_remove(each);
    }
  }
}
