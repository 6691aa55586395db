// Replaces what is computed from constants alone with its value, by our own interpreter. Of a chain
// of folds, that leaves only the one that the tool gets wrong.
#include "core/interpreter/interpreter.h"
#include "reducer/spirv/passes.h"

typedef struct {
  wr_arena *arena;
  wr_map values; // By id: its wr_typed_scalars.
} recorder;

static void record(void *context, uint32_t invocation, const wr_instruction *instruction,
                   wr_typed_scalars result) {
  (void)invocation;
  recorder *state = context;
  if (!instruction->result || wr_map_find(&state->values, instruction->result)) return;
  wr_typed_scalars *copy = WR_NEW(state->arena, wr_typed_scalars);
  WR_APPEND(state->arena, copy, result.items, result.count);
  wr_map_insert(state->arena, &state->values, instruction->result)->pointer = copy;
}

static uint32_t constant_of(wr_editor *editor, uint32_t type, const wr_typed_scalars *value) {
  wr_words components = {0};
  WR_FOREACH(each, value)
    WR_PUSH(editor->arena, &components,
            wr_builder_constant(&editor->builder, wr_type_scalar(editor->module, type),
                                each->scalar.bits));
  return components.count == 1
             ? components.items[0]
             : wr_builder_declare(&editor->builder, SpvOpConstantComposite, type, components);
}

void wr_pass_fold_values(wr_editor *editor) {
  enum { STEP_LIMIT = 20000 };
  wr_module *module = editor->module;
  if (!editor->must_run) return;
  recorder state = {editor->arena};
  wr_program_run(
      editor->arena, wr_program_load(editor->arena, module, ""), NULL,
      &(wr_run_options){.step_limit = STEP_LIMIT, .trace = record, .trace_context = &state});
  WR_FOREACH_BACKWARDS(each, module) {
    const wr_map_value *known = wr_map_find(&state.values, each->result);
    const wr_typed_scalars *value = known ? known->pointer : NULL;
    if (value && wr_editor_is_computed(editor, each) &&
        wr_instruction_takes_only_constants(module, each) && value->count &&
        value->count == wr_type_component_count(module, each->type) &&
        wr_editor_take(editor, each, 0))
      wr_editor_replace(editor, each, constant_of(editor, each->type, value));
  }
}
