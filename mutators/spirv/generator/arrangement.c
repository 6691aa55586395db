// What a pass may not assume of a function's blocks: that they stand in the order of the source, or
// that a kernel's are structured.
#include "core/spirv/cfg.h"
#include "mutators/spirv/generator/statements.h"

// The only rule is that a block comes after those that dominate it.
static void move_up_to_dominator(wr_module *module, const wr_block *block) {
  wr_instruction *place = block->dominator->terminator->next, *end = block->terminator->next;
  if (place == block->label) return;
  for (wr_instruction *at = block->label, *next; at != end; at = next) {
    next = at->next;
    wr_instruction_remove(at);
    wr_module_insert(module, place, at);
  }
}

void wr_gen_rearrange_blocks(wr_gen *gen) {
  bool moves = !gen->is_portable && wr_gen_chance(gen, 8);
  bool drops_merges = WR_HAS(gen, KERNEL) && wr_gen_chance(gen, 50);
  if (!moves && !drops_merges) return;
  wr_cfg cfg = wr_cfg_build(gen->arena, gen->module);
  WR_FOREACH(function, &cfg.functions) {
    WR_FOREACH(block, &(*function)->blocks) {
      if (drops_merges && (*block)->merge) wr_instruction_remove((*block)->merge);
      if (moves && (*block)->dominator && wr_gen_chance(gen, 35))
        move_up_to_dominator(gen->module, *block);
    }
  }
}
