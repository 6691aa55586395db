#include "core/interpreter/stage_scalars.h"

#include "core/interpreter/program.h"

static void add_slot(wr_arena *arena, const wr_program *program, const wr_stage_slot *slot,
                     bool is_input, wr_stage_scalars *scalars) {
  const wr_type *const *leaves = wr_type_leaves(program, slot->type);
  for (uint32_t i = 0; i < slot->type->scalar_count; i++) {
    wr_output key = {slot->kind,
                     slot->location,
                     is_input ? slot->component : i,
                     slot->element,
                     {leaves[i]->kind, leaves[i]->width}};
    if (!is_input && slot->kind == WR_OUTPUT_LOCATION) {
      uint32_t component = slot->component + i * (leaves[i]->width == 64 ? 2 : 1);
      key.location += component / 4;
      key.component = component % 4;
    }
    WR_PUSH(arena, scalars,
            {program->variables.items[slot->variable].id, is_input, key,
             is_input ? i * wr_leaf_size(leaves[i]) : 0});
  }
}

wr_stage_scalars wr_program_stage_scalars(wr_arena *arena, wr_program *program) {
  wr_stage_scalars scalars = {0};
  WR_FOREACH(slot, &program->inputs) add_slot(arena, program, slot, true, &scalars);
  WR_FOREACH(slot, &program->outputs) add_slot(arena, program, slot, false, &scalars);
  return scalars;
}
