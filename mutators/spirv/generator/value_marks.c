// NonUniform and RelaxedPrecision, which front ends put on values and on all that comes of them.
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

static bool is_relaxed_data(const wr_gen *gen, uint32_t type) {
  return wr_type_is_float(gen->module, type) && wr_type_width(gen->module, type) == 32;
}

// As glslang has `mediump`: on a variable or parameter, and on every load of it.
void wr_gen_relax_variables(wr_gen *gen) {
  wr_map relaxed = {0};
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    uint32_t storage = wr_type_storage_class(gen->module, each->type);
    bool is_own = (each->opcode == SpvOpVariable || each->opcode == SpvOpFunctionParameter) &&
                  (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate);
    bool is_chosen = is_own && is_relaxed_data(gen, wr_type_pointee(gen->module, each->type)) &&
                     wr_gen_chance(gen, 60);
    bool reads_one =
        (each->opcode == SpvOpLoad || each->opcode == SpvOpAccessChain ||
         each->opcode == SpvOpInBoundsAccessChain || each->opcode == SpvOpCopyObject) &&
        wr_map_find(&relaxed, each->operands[0]);
    if (!is_chosen && !reads_one) continue;
    wr_map_insert(gen->arena, &relaxed, each->result);
    if (!wr_gen_is_decorated(gen, each->result, SpvDecorationRelaxedPrecision))
      wr_gen_decorate(gen, each->result, SpvDecorationRelaxedPrecision);
  }
}

// Any value may be called NonUniform, and a pass must not move that to another or leave it behind.
// glslang also gives an image the precision of its texels.
void wr_gen_decorate_values(wr_gen *gen) {
  if (!wr_gen_may_require(gen, SpvCapabilityShaderNonUniform)) return;
  wr_gen_require(gen, SpvCapabilityShaderNonUniform);
  for (const wr_instruction *each = wr_module_find(gen->module, SpvOpLabel); each;
       each = each->next) {
    uint32_t type = wr_module_opcode_of(gen->module, each->type);
    bool is_image = type == SpvOpTypeImage || type == SpvOpTypeSampledImage;
    if (!each->type || type == SpvOpTypeVoid || each->opcode == SpvOpVariable ||
        each->opcode == SpvOpFunction ||
        !wr_gen_chance(gen, is_image || each->opcode == SpvOpPhi ? 60 : 15))
      continue;
    uint32_t decoration = is_image && wr_gen_chance(gen, 50) ? SpvDecorationRelaxedPrecision
                                                             : SpvDecorationNonUniform;
    if (!wr_gen_is_decorated(gen, each->result, decoration) &&
        !wr_gen_is_only_stored(gen, each->type))
      wr_gen_decorate(gen, each->result, decoration);
  }
}

static bool is_array(const wr_gen *gen, uint32_t type) {
  uint32_t opcode = wr_module_opcode_of(gen->module, type);
  return opcode == SpvOpTypeArray || opcode == SpvOpTypeRuntimeArray;
}

// The capability for indexing the variable with what is not uniform; 0 for no array of descriptors.
static uint32_t indexing_capability(const wr_gen *gen, const wr_instruction *variable) {
  uint32_t type = wr_type_pointee(gen->module, variable->type);
  if (!wr_gen_is_decorated(gen, variable->result, SpvDecorationBinding) || !is_array(gen, type))
    return 0;
  while (is_array(gen, type)) type = wr_type_element(gen->module, type, 0);
  const wr_instruction *element = wr_module_definition(gen->module, type);
  if (element->opcode == SpvOpTypeStruct)
    return variable->operands[0] == SpvStorageClassUniform &&
                   wr_gen_is_decorated(gen, type, SpvDecorationBlock)
               ? SpvCapabilityUniformBufferArrayNonUniformIndexing
               : SpvCapabilityStorageBufferArrayNonUniformIndexing;
  return wr_instruction_operand(element, 5) == 2 ? SpvCapabilityStorageImageArrayNonUniformIndexing
                                                 : SpvCapabilitySampledImageArrayNonUniformIndexing;
}

// As front ends do, it marks a copy of the index.
static bool starts_non_uniform(wr_gen *gen, wr_instruction *each) {
  if (each->opcode != SpvOpAccessChain || each->operand_count < 2) return false;
  const wr_instruction *base = wr_module_definition(gen->module, each->operands[0]);
  uint32_t capability = indexing_capability(gen, base), *index = &each->operands[1];
  if (!capability || wr_gen_chance(gen, 20)) return false;
  wr_gen_require(gen, SpvCapabilityShaderNonUniform);
  wr_gen_require(gen, capability);
  gen->builder.cursor = each;
  *index = WR_EMIT(gen, CopyObject, wr_gen_type_of(gen, *index), *index);
  wr_gen_decorate(gen, *index, SpvDecorationNonUniform);
  return true;
}

void wr_gen_mark_non_uniform(wr_gen *gen) {
  wr_map marked = {0};
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    bool passes_on = each->opcode == SpvOpLoad || each->opcode == SpvOpSampledImage ||
                     each->opcode == SpvOpImage || wr_type_pointee(gen->module, each->type);
    if (!passes_on || !each->operand_count || each->opcode == SpvOpVariable) continue;
    if (!wr_map_find(&marked, each->operands[0]) && !starts_non_uniform(gen, each)) continue;
    wr_map_insert(gen->arena, &marked, each->result);
    wr_gen_decorate(gen, each->result, SpvDecorationNonUniform);
  }
}
