// Decorations that a finished module can gain without becoming undefined.
#include "core/spirv/operands.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

typedef bool target_test(const wr_gen *gen, const wr_instruction *each);

static bool is_variable(const wr_instruction *each, uint32_t storage) {
  return each->opcode == SpvOpVariable && each->operands[0] == storage;
}

static bool is_interpolated(const wr_gen *gen, const wr_instruction *each) {
  return WR_HAS(gen, FRAGMENT) && is_variable(each, SpvStorageClassInput) &&
         wr_gen_is_decorated(gen, each->result, SpvDecorationLocation) &&
         !wr_gen_is_decorated(gen, each->result, SpvDecorationFlat);
}

static bool is_output(const wr_gen *gen, const wr_instruction *each) {
  uint32_t type = wr_type_pointee(gen->module, each->type);
  return is_variable(each, SpvStorageClassOutput) && wr_type_component_count(gen->module, type) &&
         wr_gen_is_decorated(gen, each->result, SpvDecorationLocation);
}

static bool is_colour(const wr_gen *gen, const wr_instruction *each) {
  return WR_HAS(gen, FRAGMENT) && is_output(gen, each);
}

static bool is_resource(const wr_gen *gen, const wr_instruction *each) {
  return each->opcode == SpvOpVariable &&
         wr_gen_is_decorated(gen, each->result, SpvDecorationBinding);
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
