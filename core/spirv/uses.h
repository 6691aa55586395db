// A snapshot of where each id is used. It outlives removals and replacements, but knows nothing of
// instructions that were added or given new operands after it was taken.
#pragma once

#include "core/spirv/module.h"

typedef struct wr_use {
  wr_instruction *user;
  uint32_t *word; // The operand, or the user's `type`.
  struct wr_use *next;
} wr_use;

typedef struct {
  wr_use **by_id;
  uint32_t id_limit;
  wr_arena *arena;
} wr_uses;

wr_uses wr_uses_collect(wr_arena *arena, const wr_module *module);
// From `use` on, the first that still refers to the id from an instruction in the module.
wr_use *wr_uses_skip_stale(wr_use *use, uint32_t id);
wr_use *wr_uses_first(const wr_uses *uses, uint32_t id);
// Whether this use only names or decorates the id.
bool wr_use_is_description(const wr_use *use);
// Whether anything but names and decorations refers to the id.
bool wr_uses_any(const wr_uses *uses, uint32_t id);
// Makes those uses refer to `replacement`. Names and decorations stay with the old id.
void wr_uses_replace(wr_uses *uses, uint32_t id, uint32_t replacement);
// Removes an instruction with the names and decorations of its result.
void wr_uses_remove_definition(const wr_uses *uses, wr_instruction *instruction);

#define WR_FOREACH_USE(use, uses, id) \
  for (wr_use *use = wr_uses_first((uses), (id)); use; use = wr_uses_skip_stale(use->next, (id)))
