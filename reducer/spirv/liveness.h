// What in a module contributes to no effect. It is only a guess at what can go: the test decides.
#pragma once

#include "core/spirv/cfg.h"

// A flag for each id.
typedef struct {
  bool *flags;
  uint32_t limit;
} wr_id_set;

wr_id_set wr_id_set_create(wr_arena *arena, const wr_module *module);
static inline bool wr_id_set_has(wr_id_set set, uint32_t id) {
  return id < set.limit && set.flags[id];
}

// The labels that branches and merge instructions lead to from a function's entry or from a block
// in `spared`.
wr_id_set wr_find_attached_blocks(wr_arena *arena, const wr_module *module, const wr_cfg *cfg,
                                  wr_id_set spared);
// The ids that an entry point's effects need, or that the ids in `spared` need.
wr_id_set wr_find_live_ids(wr_arena *arena, const wr_module *module, wr_id_set spared);
// The ids that are not live, and the labels that are not attached.
wr_id_set wr_find_dead_ids(wr_arena *arena, const wr_module *module, const wr_cfg *cfg);

// The Function or Private variable that an OpStore writes into; else 0.
uint32_t wr_stored_local(const wr_module *module, const wr_instruction *instruction);
// Whether an instruction in a block does more than give a result or shape the control flow.
bool wr_has_effect(const wr_module *module, const wr_instruction *instruction);
