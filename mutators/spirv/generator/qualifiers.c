// Decorations that a finished module can gain without becoming undefined.
#include "core/spirv/operands.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

typedef bool target_test(const wr_gen *gen, const wr_instruction *each);

static bool is_decorated(const wr_gen *gen, uint32_t id, uint32_t decoration) {
  for (const wr_instruction *each = gen->module->first; each->opcode != SpvOpFunction;
       each = each->next) {
    if (each->opcode == SpvOpDecorate && each->operands[0] == id && each->operands[1] == decoration)
      return true;
  }
  return false;
}

static bool is_variable(const wr_instruction *each, uint32_t storage) {
  return each->opcode == SpvOpVariable && each->operands[0] == storage;
}

static bool is_interpolated(const wr_gen *gen, const wr_instruction *each) {
  return WR_HAS(gen, FRAGMENT) && is_variable(each, SpvStorageClassInput) &&
         is_decorated(gen, each->result, SpvDecorationLocation) &&
         !is_decorated(gen, each->result, SpvDecorationFlat);
}

static bool is_output(const wr_gen *gen, const wr_instruction *each) {
  uint32_t type = wr_type_pointee(gen->module, each->type);
  return is_variable(each, SpvStorageClassOutput) && wr_type_component_count(gen->module, type) &&
         is_decorated(gen, each->result, SpvDecorationLocation);
}

static bool is_colour(const wr_gen *gen, const wr_instruction *each) {
  return WR_HAS(gen, FRAGMENT) && is_output(gen, each);
}

static bool is_resource(const wr_gen *gen, const wr_instruction *each) {
  return each->opcode == SpvOpVariable && is_decorated(gen, each->result, SpvDecorationBinding);
}

// With one invocation, every value is uniform.
static bool is_uniform(const wr_gen *gen, const wr_instruction *each) {
  return gen->stage == SpvExecutionModelGLCompute && gen->invocations == 1 &&
         wr_opcode_class_of(each->opcode) == WR_CLASS_ARITHMETIC;
}

static bool is_kernel_pointer(const wr_gen *gen, const wr_instruction *each) {
  return WR_HAS(gen, KERNEL) && each->opcode == SpvOpFunctionParameter &&
         wr_type_pointee(gen->module, each->type);
}

// Each has a buffer of its own.
static bool is_kernel_argument(const wr_gen *gen, const wr_instruction *each) {
  if (!is_kernel_pointer(gen, each)) return false;
  while (each->opcode != SpvOpFunction) each = each->previous;
  return each->result == gen->main->id;
}

static bool is_kernel_struct(const wr_gen *gen, const wr_instruction *each) {
  return WR_HAS(gen, KERNEL) && each->opcode == SpvOpTypeStruct;
}

static bool is_kernel_integer(const wr_gen *gen, const wr_instruction *each) {
  return WR_HAS(gen, KERNEL) && each->opcode == SpvOpFunctionParameter &&
         wr_module_opcode_of(gen->module, each->type) == SpvOpTypeInt;
}

// No function has two names for one, unless it has two pointer parameters.
static bool is_own_variable(const wr_gen *gen, const wr_instruction *each) {
  return !WR_HAS(gen, KERNEL) && !gen->functions.count && !WR_HAS(gen, ADDRESSES) &&
         is_variable(each, SpvStorageClassFunction);
}

static bool is_captured(const wr_gen *gen, const wr_instruction *each) {
  return is_output(gen, each) &&
         wr_module_has_capability(gen->module, SpvCapabilityTransformFeedback);
}

static bool is_streamed(const wr_gen *gen, const wr_instruction *each) {
  return is_output(gen, each) && gen->stage == SpvExecutionModelGeometry;
}

static bool is_kernel_conversion(const wr_gen *gen, const wr_instruction *each) {
  return WR_HAS(gen, KERNEL) && each->opcode >= SpvOpConvertFToU &&
         each->opcode <= SpvOpConvertUToF;
}

static bool is_kernel_truncation(const wr_gen *gen, const wr_instruction *each) {
  return is_kernel_conversion(gen, each) && each->opcode <= SpvOpConvertFToS;
}

static bool is_kernel_float(const wr_gen *gen, const wr_instruction *each) {
  return WR_HAS(gen, KERNEL) && each->opcode >= SpvOpFAdd && each->opcode <= SpvOpFMod &&
         wr_type_is_float(gen->module, each->type);
}

// An instruction gets one of the rows that suit it at most.
typedef struct {
  target_test *suits;
  uint32_t decoration;
  uint32_t lowest, highest; // Of its operand, if it has one.
} qualifier;

static const qualifier QUALIFIERS[] = {
    {is_interpolated, SpvDecorationNoPerspective},
    {is_interpolated, SpvDecorationCentroid},
    {is_interpolated, SpvDecorationSample},
    {is_output, SpvDecorationInvariant},
    {is_output, SpvDecorationComponent},
    {is_captured, SpvDecorationXfbBuffer},
    {is_captured, SpvDecorationXfbStride, 256, 256},
    {is_streamed, SpvDecorationStream},
    {is_own_variable, SpvDecorationRestrict},
    {is_kernel_integer, SpvDecorationFuncParamAttr, SpvFunctionParameterAttributeZext,
     SpvFunctionParameterAttributeSext},
    {is_colour, SpvDecorationIndex},
    {is_resource, SpvDecorationUserTypeGOOGLE, 'T', 'T'},
    {is_uniform, SpvDecorationUniform},
    {is_uniform, SpvDecorationUniformId, SpvScopeSubgroup, SpvScopeSubgroup},
    {is_kernel_pointer, SpvDecorationFuncParamAttr, SpvFunctionParameterAttributeNoCapture,
     SpvFunctionParameterAttributeNoCapture},
    {is_kernel_argument, SpvDecorationFuncParamAttr, SpvFunctionParameterAttributeNoAlias,
     SpvFunctionParameterAttributeNoAlias},
    {is_kernel_struct, SpvDecorationCPacked},
    {is_kernel_pointer, SpvDecorationAlignment, 1, 1},
    {is_kernel_pointer, SpvDecorationAlignmentId, 1, 1},
    {is_kernel_pointer, SpvDecorationMaxByteOffset, 4096, 4096},
    {is_kernel_pointer, SpvDecorationMaxByteOffsetId, 4096, 4096},
    {is_kernel_conversion, SpvDecorationFPRoundingMode, SpvFPRoundingModeRTE, SpvFPRoundingModeRTN},
    {is_kernel_truncation, SpvDecorationSaturatedConversion},
    {is_kernel_float, SpvDecorationFPFastMathMode, 0, 2 * SpvFPFastMathModeFastMask - 1},
};

static void qualify(wr_gen *gen, uint32_t target, const qualifier *row) {
  const wr_enumerant *info = wr_enumerant_find(wr_operand_kind_find("Decoration"), row->decoration);
  const wr_requirements *needs = &info->requirements;
  if (gen->module->version < needs->version && !needs->extension_count) return;
  wr_gen_require_extension(gen, needs);
  if (row->decoration == SpvDecorationSample || row->decoration == SpvDecorationStream)
    wr_gen_require(gen, needs->capabilities[0]);
  wr_operand_category category =
      info->parameter_count ? info->parameters->kind->category : WR_OPERAND_UNKNOWN;
  if (category == WR_OPERAND_STRING && !wr_gen_version_from(gen, 4))
    wr_builder_extension(&gen->builder, "SPV_GOOGLE_hlsl_functionality1");
  uint32_t number = row->lowest + wr_gen_below(gen, row->highest - row->lowest + 1);
  wr_words operands = WR_WORDS(target, row->decoration,
                               category == WR_OPERAND_ID ? wr_gen_u32(gen, number) : number);
  operands.count = 2 + info->parameter_count;
  wr_builder_add_global(&gen->builder,
                        category == WR_OPERAND_ID       ? SpvOpDecorateId
                        : category == WR_OPERAND_STRING ? SpvOpDecorateString
                                                        : SpvOpDecorate,
                        0, operands);
}

// As DXC ties an append buffer to the buffer that holds its counter, which must be declared first.
static void name_counter_buffer(wr_gen *gen) {
  uint32_t counted = gen->buffers[WR_BUFFER_INPUT].variable,
           counter = gen->buffers[WR_BUFFER_OUTPUT].variable;
  if (!counted || !counter || !wr_gen_version_from(gen, 2)) return;
  if (!wr_gen_version_from(gen, 4))
    wr_builder_extension(&gen->builder, "SPV_GOOGLE_hlsl_functionality1");
  wr_builder_add_global(&gen->builder, SpvOpDecorateId, 0,
                        WR_WORDS(counted, SpvDecorationCounterBuffer, counter));
}

void wr_gen_add_qualifiers(wr_gen *gen) {
  // Untyped variables are declared in another order.
  if (!WR_HAS(gen, NEWER_FORMS) && wr_gen_chance(gen, 20)) name_counter_buffer(gen);
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    const qualifier *chosen = NULL;
    for (size_t i = 0, seen = 0; each->result && i < WR_COUNT_OF(QUALIFIERS); i++) {
      if (QUALIFIERS[i].suits(gen, each) && !wr_gen_below(gen, ++seen)) chosen = &QUALIFIERS[i];
    }
    if (chosen && wr_gen_chance(gen, is_uniform(gen, each) ? 8 : 40))
      qualify(gen, each->result, chosen);
  }
}

static bool is_relaxed_data(const wr_gen *gen, uint32_t type) {
  return wr_type_is_float(gen->module, type) && wr_type_width(gen->module, type) == 32;
}

// As glslang has `mediump`: on a variable or parameter, and on every load of it.
void wr_gen_relax_variables(wr_gen *gen) {
  wr_map relaxed = {0};
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    bool is_own = is_variable(each, SpvStorageClassFunction) ||
                  is_variable(each, SpvStorageClassPrivate) ||
                  each->opcode == SpvOpFunctionParameter;
    bool is_chosen = is_own && is_relaxed_data(gen, wr_type_pointee(gen->module, each->type)) &&
                     wr_gen_chance(gen, 60);
    bool reads_one =
        (each->opcode == SpvOpLoad || each->opcode == SpvOpAccessChain ||
         each->opcode == SpvOpInBoundsAccessChain || each->opcode == SpvOpCopyObject) &&
        wr_map_find(&relaxed, each->operands[0]);
    if (!is_chosen && !reads_one) continue;
    wr_map_insert(gen->arena, &relaxed, each->result);
    if (!is_decorated(gen, each->result, SpvDecorationRelaxedPrecision))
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
    if (!is_decorated(gen, each->result, decoration) && !wr_gen_is_only_stored(gen, each->type))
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
  if (!is_resource(gen, variable) || !is_array(gen, type)) return 0;
  while (is_array(gen, type)) type = wr_type_element(gen->module, type, 0);
  const wr_instruction *element = wr_module_definition(gen->module, type);
  if (element->opcode == SpvOpTypeStruct)
    return is_variable(variable, SpvStorageClassUniform) &&
                   is_decorated(gen, type, SpvDecorationBlock)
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
