// Mutations of decorations, hints and debug information.
#include "mutators/spirv/mutations/mutator.h"
#include "mutators/spirv/newer_capabilities.h"

static wr_instruction *find_decoration(const wr_mutator *mutator, uint32_t id, uint32_t kind) {
  WR_FOREACH_USE(use, &mutator->uses, id) {
    if (use->user->opcode == SpvOpDecorate && use->user->operands[1] == kind) return use->user;
  }
  return NULL;
}

bool wr_toggle_decoration(wr_mutator *mutator, const wr_site *site) {
  const wr_module *module = mutator->module;
  const wr_instruction *instruction = site->instruction;
  if (!mutator->is_shader || wr_opcode_class_of(instruction->opcode) != WR_CLASS_ARITHMETIC ||
      !wr_type_is_float(module, instruction->type) ||
      !wr_mutator_may_change_result(mutator, instruction->result))
    return false;
  bool relax =
      wr_type_width(module, instruction->type) == 32 && wr_random_percent(mutator->random, 40);
  if (!relax && wr_module_has_capability(module, WR_FLOAT_CONTROLS_2)) return false;
  uint32_t kind = relax ? SpvDecorationRelaxedPrecision : SpvDecorationNoContraction;
  wr_instruction *existing = find_decoration(mutator, instruction->result, kind);
  if (existing)
    wr_instruction_remove(existing);
  else
    wr_builder_decorate(&mutator->builder, instruction->result, WR_WORDS(kind));
  return true;
}

// Applies one of the result's decorations through a group.
bool wr_group_decoration(wr_mutator *mutator, const wr_site *site) {
  uint32_t id = site->instruction->result;
  wr_instruction *decoration = find_decoration(mutator, id, SpvDecorationNoContraction);
  if (!decoration) decoration = find_decoration(mutator, id, SpvDecorationRelaxedPrecision);
  if (!decoration) return false;
  uint32_t group = wr_builder_add_global(&mutator->builder, SpvOpDecorationGroup, 0, WR_NO_WORDS);
  decoration->operands[0] = group;
  wr_builder_add_global(&mutator->builder, SpvOpGroupDecorate, 0, WR_WORDS(group, id));
  return true;
}

// Each of the three masks has "do" as 1 and "do not" as 2: inline, flatten and unroll.
bool wr_change_control(wr_mutator *mutator, const wr_site *site) {
  wr_instruction *owner = site->instruction;
  if (owner->opcode == SpvOpFunctionCall)
    owner = wr_module_definition(mutator->module, owner->operands[0]);
  if (!owner || (owner->opcode != SpvOpFunction && owner != site->block->merge)) return false;
  uint32_t index = owner->opcode == SpvOpFunction ? 0 : owner->opcode == SpvOpLoopMerge ? 2 : 1;
  uint32_t *mask = &owner->operands[index];
  if (*mask > 2) return false;
  *mask = (*mask + 1 + wr_random_below(mutator->random, 2)) % 3;
  return true;
}

bool wr_change_memory_access(wr_mutator *mutator, const wr_site *site) {
  wr_instruction *access = site->instruction;
  uint32_t index = access->opcode == SpvOpLoad ? 1 : 2;
  if ((access->opcode != SpvOpLoad && access->opcode != SpvOpStore) ||
      !wr_is_data(
          mutator->module,
          wr_type_pointee(mutator->module, wr_type_of(mutator->module, access->operands[0]))))
    return false;
  uint32_t bit = wr_random_percent(mutator->random, 70) ? SpvMemoryAccessVolatileMask
                                                        : SpvMemoryAccessNontemporalMask;
  wr_instruction_splice(mutator->module, access, index, 1,
                        WR_WORDS(wr_instruction_operand(access, index) ^ bit));
  return true;
}

static bool move_cursor_before(wr_mutator *mutator, const wr_site *site) {
  mutator->builder.cursor = site->instruction;
  return site->instruction != site->block->terminator || !site->block->merge;
}

bool wr_add_line(wr_mutator *mutator, const wr_site *site) {
  if (!move_cursor_before(mutator, site)) return false;
  if (wr_random_percent(mutator->random, 20)) {
    wr_builder_emit(&mutator->builder, SpvOpNoLine, 0, WR_NO_WORDS);
    return true;
  }
  wr_words name = {0};
  wr_words_append_string(mutator->arena, &name, "shader");
  uint32_t file = wr_builder_declare(&mutator->builder, SpvOpString, 0, name);
  WR_EMIT(mutator, SpvOpLine, 0, file, 1 + wr_random_below(mutator->random, 99), 1);
  return true;
}

// A user that passes must update or remove, though it means nothing.
bool wr_add_non_semantic(wr_mutator *mutator, const wr_site *site) {
  wr_builder *builder = &mutator->builder;
  wr_slot slot;
  if (!wr_mutator_take_slot(mutator, site, wr_is_data, &slot)) return false;
  wr_builder_extension(builder, "SPV_KHR_non_semantic_info");
  uint32_t set = wr_builder_import(builder, "NonSemantic.Note");
  WR_EMIT(mutator, SpvOpExtInst, wr_builder_type_void(builder), set, 1, slot.value);
  return true;
}
