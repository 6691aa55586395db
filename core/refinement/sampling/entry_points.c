#include "core/refinement/sampling/entry_points.h"

static const char *name_of(const wr_instruction *entry) { return wr_instruction_string(entry, 2); }
static uint32_t stage_of(const wr_instruction *entry) { return wr_instruction_operand(entry, 0); }

wr_entry_points wr_entry_points_named(wr_arena *arena, const wr_module *module, const char *name) {
  wr_entry_points entries = {0};
  for (const wr_instruction *each = wr_module_find(module, SpvOpEntryPoint);
       each && each->opcode == SpvOpEntryPoint; each = each->next) {
    if (!*name || !strcmp(name, name_of(each))) WR_PUSH(arena, &entries, each);
  }
  return entries;
}

const wr_instruction *wr_entry_point_counterpart(const wr_instruction *entry,
                                                 const wr_module *other) {
  WR_SCOPED_ARENA(arena);
  wr_entry_points others = wr_entry_points_named(&arena, other, "");
  bool are_alone = others.count == 1 && wr_entry_points_named(&arena, entry->module, "").count == 1;
  WR_FOREACH(each, &others) {
    if (stage_of(*each) == stage_of(entry) &&
        (are_alone || !strcmp(name_of(*each), name_of(entry))))
      return *each;
  }
  return NULL;
}

wr_runner *wr_entry_point_runner(wr_arena *arena, const wr_instruction *entry) {
  const char *name = name_of(entry);
  if (wr_module_entry_point(entry->module, name) == entry)
    return wr_module_runner(arena, entry->module, name);
  // The interpreter takes the first of a name. Instructions keep their positions in the copy.
  wr_module *copy = wr_module_clone(arena, entry->module);
  const wr_instruction *original = entry->module->first;
  wr_instruction *moved = copy->first;
  for (; original != entry; original = original->next) moved = moved->next;
  wr_instruction_remove(moved);
  wr_module_insert(copy, wr_module_find(copy, SpvOpEntryPoint), moved);
  return wr_module_runner(arena, copy, name);
}
