// What a pass may not assume of functions and blocks: that they stand in the order of the source,
// or that a kernel's blocks are structured.
#include "core/spirv/cfg.h"
#include "mutators/spirv/generator/statements.h"

static void move(wr_module *module, wr_instruction *first, const wr_instruction *last,
                 wr_instruction *place) {
  for (wr_instruction *at = first, *end = last->next, *next; at != end; at = next) {
    next = at->next;
    wr_instruction_remove(at);
    wr_module_insert(module, place, at);
  }
}

// The only rule is that a block comes after those that dominate it.
static void move_up_to_dominator(wr_module *module, const wr_block *block) {
  wr_instruction *place = block->dominator->terminator->next;
  if (place != block->label) move(module, block->label, block->terminator, place);
}

// A callee is written after its caller, where most front ends have it before.
static void shuffle_functions(wr_gen *gen) {
  wr_cfg cfg = wr_cfg_build(gen->arena, gen->module);
  for (size_t i = cfg.functions.count; i--;) {
    const wr_function *function = cfg.functions.items[i];
    if (function->blocks.count && function->end->next && wr_gen_chance(gen, 70))
      move(gen->module, function->definition, function->end, NULL);
  }
}

void wr_gen_rearrange_blocks(wr_gen *gen) {
  if (gen->functions.count && gen->invocations == 1 && wr_gen_chance(gen, 45))
    shuffle_functions(gen);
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
