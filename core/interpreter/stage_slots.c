// Takes the stage's variables apart by location and built-in, which outlast changes to their types.
#include "core/interpreter/program.h"

typedef struct {
  wr_program *program;
  wr_stage_slots *slots;
  wr_stage_slot next;
} splitter;

static bool is_flat(const wr_decorations *decorations, uint32_t id, uint32_t member) {
  static const uint32_t kinds[] = {SpvDecorationFlat, SpvDecorationPerVertexKHR,
                                   SpvDecorationPerPrimitiveEXT, SpvDecorationExplicitInterpAMD};
  for (size_t i = 0; i < WR_COUNT_OF(kinds); i++)
    if (wr_decorations_has(decorations, id, member, kinds[i])) return true;
  return false;
}

static void add_slot(splitter *split, const wr_type *type) {
  split->next.type = type;
  WR_PUSH(split->program->arena, split->slots, split->next);
  split->next.cell += type->scalar_count;
  split->next.location += type->scalar_count * type->width > 128 ? 2 : 1;
}

static void apply_decorations(splitter *split, uint32_t id, uint32_t member) {
  const wr_decorations *decorations = &split->program->decorations;
  wr_stage_slot *next = &split->next;
  uint32_t built_in =
      wr_decorations_value(decorations, id, member, SpvDecorationBuiltIn, SpvBuiltInMax);
  next->kind = built_in == SpvBuiltInMax ? WR_OUTPUT_LOCATION : WR_OUTPUT_BUILT_IN;
  next->location =
      built_in == SpvBuiltInMax
          ? wr_decorations_value(decorations, id, member, SpvDecorationLocation, next->location)
          : built_in;
  next->is_flat |= is_flat(decorations, id, member);
  next->component = wr_decorations_value(decorations, id, member, SpvDecorationComponent, 0);
}

static void split_type(splitter *split, const wr_type *type) {
  if (!type->scalar_count) return;
  if (split->next.kind == WR_OUTPUT_BUILT_IN || type->opcode == SpvOpTypeVector || !type->length) {
    add_slot(split, type);
    return;
  }
  bool is_all_flat = split->next.is_flat;
  for (uint32_t i = 0; i < type->length; i++) {
    split->next.is_flat = is_all_flat;
    if (type->members) apply_decorations(split, type->id, i);
    split_type(split, type->members ? type->members[i].type : type->element);
    if (type->members) split->next.kind = WR_OUTPUT_LOCATION;
  }
}

static bool is_per_patch(const wr_program *program, const wr_variable *variable) {
  uint32_t built_in =
      wr_program_decoration(program, variable->id, SpvDecorationBuiltIn, SpvBuiltInMax);
  return built_in == SpvBuiltInTessLevelInner || built_in == SpvBuiltInTessLevelOuter ||
         wr_program_decorates(program, variable->id, SpvDecorationPatch) ||
         wr_decorations_has(&program->decorations, wr_type_innermost(variable->type)->id, 0,
                            SpvDecorationPatch);
}

static bool is_per_vertex(const wr_program *program, const wr_variable *variable) {
  bool is_input = variable->storage_class == SpvStorageClassInput;
  if (variable->type->opcode != SpvOpTypeArray) return false;
  switch (program->interface.stage) {
  case SpvExecutionModelTessellationControl: return !is_per_patch(program, variable);
  case SpvExecutionModelTessellationEvaluation: return is_input && !is_per_patch(program, variable);
  case SpvExecutionModelGeometry: return is_input;
  case SpvExecutionModelMeshNV:
  case SpvExecutionModelMeshEXT: return !is_input;
  default: return wr_program_decorates(program, variable->id, SpvDecorationPerVertexKHR);
  }
}

static bool is_listed(const wr_program *program, uint32_t id) {
  const wr_instruction *entry = program->entry;
  for (size_t i = 2 + wr_string_word_count(program->interface.entry_point);
       i < entry->operand_count; i++)
    if (entry->operands[i] == id) return true;
  return false;
}

static void split_variable(splitter *split, const wr_variable *variable) {
  bool per_vertex = is_per_vertex(split->program, variable);
  uint32_t blend_index = wr_program_decoration(split->program, variable->id, SpvDecorationIndex, 0);
  split->next.vertex_count = per_vertex ? variable->type->length : 1;
  for (uint32_t vertex = 0; vertex < split->next.vertex_count; vertex++) {
    split->next.vertex = vertex;
    split->next.element = vertex + blend_index;
    split->next.location = 0;
    apply_decorations(split, variable->id, WR_NO_MEMBER);
    split_type(split, per_vertex ? variable->type->element : variable->type);
  }
}

void wr_decode_stage_slots(wr_program *program, uint32_t index) {
  const wr_variable *variable = &program->variables.items[index];
  bool is_input = variable->storage_class == SpvStorageClassInput;
  splitter split = {program,
                    is_input ? &program->inputs : &program->outputs,
                    {.variable = index, .cell = variable->cell}};
  if (!variable->type->scalar_count) return;
  if (is_input || variable->storage_class == SpvStorageClassOutput) {
    if (is_listed(program, variable->id)) split_variable(&split, variable);
  } else if (variable->home == WR_HOME_OUTPUTS) {
    split.next.kind = WR_OUTPUT_PAYLOAD;
    split.next.location = variable->storage_class;
    add_slot(&split, variable->type);
  }
}
