// Images of every dimension and format, each with one use whose result goes to an output. The case
// gives them no data, so they have the interpreter's own.
#include "core/base/text.h"
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"

typedef struct {
  uint32_t dimension;
  bool is_arrayed, is_multisampled;
  uint32_t axis_count;                             // With the layer.
  uint32_t sampled_capability, storage_capability; // 0 for none.
} image_form;

static const image_form FORMS[] = {
    {SpvDim1D, false, false, 1, SpvCapabilitySampled1D, SpvCapabilityImage1D},
    {SpvDim1D, true, false, 2, SpvCapabilitySampled1D, SpvCapabilityImage1D},
    {SpvDim2D, false, false, 2},
    {SpvDim2D, true, false, 3},
    {SpvDim2D, false, true, 2, 0, SpvCapabilityStorageImageMultisample},
    {SpvDim3D, false, false, 3},
    {SpvDimCube, false, false, 3},
    {SpvDimBuffer, false, false, 1, SpvCapabilitySampledBuffer, SpvCapabilityImageBuffer},
};

static uint32_t image_type(wr_gen *gen, const image_form *form, uint32_t scalar, uint32_t format) {
  uint32_t capability = format ? form->storage_capability : form->sampled_capability;
  if (capability) wr_gen_require(gen, capability);
  // Front ends for HLSL do not say whether an image holds depths.
  uint32_t depth = WR_PICK_WORD(gen, 0, 2);
  return wr_builder_declare(&gen->builder, SpvOpTypeImage, 0,
                            WR_WORDS(scalar, form->dimension, depth, form->is_arrayed,
                                     form->is_multisampled, format ? 2 : 1, format));
}

static uint32_t new_descriptor(wr_gen *gen, uint32_t type) {
  uint32_t variable = wr_gen_global_variable(gen, SpvStorageClassUniformConstant, type);
  // --convert-to-sampled-image is given the first binding, which is for a plain texture.
  if (!gen->binding_count) gen->binding_count++;
  wr_gen_bind(gen, variable, 1);
  return variable;
}

static uint32_t load_new_descriptor(wr_gen *gen, uint32_t type) {
  return wr_gen_detoured_resource(gen, WR_EMIT(gen, Load, type, new_descriptor(gen, type)));
}

static uint32_t texel_coordinate(wr_gen *gen, uint32_t axis_count) {
  return wr_gen_masked_value(gen, wr_gen_integer_type(gen, 32, true, axis_count), 3, 0);
}

// The mask and operands of a read, a write or a fetch.
static void append_options(wr_gen *gen, const image_form *form, uint32_t scalar,
                           uint32_t memory_bit, wr_words *operands) {
  uint32_t mask = form->is_multisampled ? SpvImageOperandsSampleMask : 0;
  if (memory_bit && wr_module_has_capability(gen->module, SpvCapabilityVulkanMemoryModel))
    mask |= memory_bit | SpvImageOperandsNonPrivateTexelMask |
            WR_PICK_WORD(gen, 0, SpvImageOperandsVolatileTexelMask);
  if (wr_gen_version_from(gen, 4) && wr_type_is_integer(gen->module, scalar))
    mask |= wr_type_is_signed(gen->module, scalar) ? SpvImageOperandsSignExtendMask
                                                   : SpvImageOperandsZeroExtendMask;
  if (wr_gen_version_from(gen, 6)) mask |= WR_PICK_WORD(gen, 0, SpvImageOperandsNontemporalMask);
  WR_PUSH(gen->arena, operands, mask);
  if (form->is_multisampled) WR_PUSH(gen->arena, operands, wr_gen_u32(gen, 0));
  if (mask & memory_bit) WR_PUSH(gen->arena, operands, wr_gen_u32(gen, SpvScopeQueueFamily));
}

// A format's name ends in i or ui where its channels are integers.
static uint32_t channel_type(wr_gen *gen, const char *format) {
  if (!wr_string_ends_with(format, "i")) return wr_gen_float_type(gen, 32, 1);
  return wr_gen_integer_type(gen, 32, !wr_string_ends_with(format, "ui"), 1);
}

static uint32_t write_and_read(wr_gen *gen, const image_form *form) {
  uint32_t format = (uint32_t)wr_gen_between(gen, SpvImageFormatRgba32f, SpvImageFormatR8ui);
  uint32_t scalar = channel_type(gen, wr_enumerant_name("ImageFormat", format));
  uint32_t type = wr_builder_type_vector(&gen->builder, scalar, 4);
  wr_gen_require(gen, SpvCapabilityStorageImageExtendedFormats);
  // Every format holds a 0 and a 1 exactly.
  uint32_t texel = wr_gen_masked_value(gen, wr_gen_integer_type(gen, 32, false, 4), 1, 0);
  texel = wr_type_is_float(gen->module, type) ? WR_EMIT(gen, ConvertUToF, type, texel)
                                              : wr_gen_convert_integer(gen, texel, type);
  uint32_t coordinate = texel_coordinate(gen, form->axis_count);
  uint32_t image = load_new_descriptor(gen, image_type(gen, form, scalar, format));
  wr_words write = WR_WORDS(image, coordinate, texel), read = WR_WORDS(image, coordinate);
  append_options(gen, form, scalar, SpvImageOperandsMakeTexelAvailableMask, &write);
  append_options(gen, form, scalar, SpvImageOperandsMakeTexelVisibleMask, &read);
  wr_gen_emit(gen, SpvOpImageWrite, 0, write);
  return wr_gen_emit(gen, SpvOpImageRead, type, read);
}

static uint32_t fetch(wr_gen *gen, const image_form *form) {
  uint32_t scalar = wr_gen_type_from_letters(gen, wr_gen_chance(gen, 50) ? "f" : "u");
  uint32_t coordinate = texel_coordinate(gen, form->axis_count);
  uint32_t image = load_new_descriptor(gen, image_type(gen, form, scalar, 0));
  if (form->is_multisampled && wr_gen_chance(gen, 30)) {
    wr_gen_require(gen, SpvCapabilityImageQuery);
    return WR_EMIT(gen, ImageQuerySamples, gen->uint_type, image);
  }
  wr_words operands = WR_WORDS(image, coordinate);
  append_options(gen, form, scalar, 0, &operands);
  return wr_gen_emit(gen, SpvOpImageFetch, wr_builder_type_vector(&gen->builder, scalar, 4),
                     operands);
}

static uint32_t four_offsets(wr_gen *gen) {
  uint32_t type = wr_gen_integer_type(gen, 32, true, 2);
  wr_words parts = {0};
  while (parts.count < 4) WR_PUSH(gen->arena, &parts, wr_gen_masked_constant(gen, type, 3, 0));
  wr_gen_require(gen, SpvCapabilityImageGatherExtended);
  return wr_builder_declare(&gen->builder, SpvOpConstantComposite, wr_gen_array_type(gen, type, 4),
                            parts);
}

static uint32_t sample(wr_gen *gen, const image_form *form) {
  uint32_t scalar = wr_gen_float_type(gen, 32, 1), type = wr_gen_float_type(gen, 32, 4);
  uint32_t coordinate = wr_gen_value(gen, wr_gen_float_type(gen, 32, form->axis_count));
  uint32_t level = wr_gen_value(gen, scalar), image = image_type(gen, form, scalar, 0);
  uint32_t texture = load_new_descriptor(
      gen, wr_builder_declare(&gen->builder, SpvOpTypeSampledImage, 0, WR_WORDS(image)));
  if (form->dimension == SpvDim2D && wr_gen_chance(gen, 40))
    return WR_EMIT(gen, ImageGather, type, texture, coordinate, wr_gen_u32(gen, 1),
                   SpvImageOperandsConstOffsetsMask, four_offsets(gen));
  if (!WR_HAS(gen, FRAGMENT))
    return WR_EMIT(gen, ImageSampleExplicitLod, type, texture, coordinate, SpvImageOperandsLodMask,
                   level);
  bool queries = !form->is_arrayed && wr_gen_chance(gen, 40);
  wr_gen_require(gen, queries ? SpvCapabilityImageQuery : SpvCapabilityMinLod);
  if (queries)
    return WR_EMIT(gen, ImageQueryLod, wr_gen_float_type(gen, 32, 2), texture, coordinate);
  return WR_EMIT(gen, ImageSampleImplicitLod, type, texture, coordinate, SpvImageOperandsMinLodMask,
                 level);
}

static uint32_t read_attachment(wr_gen *gen) {
  wr_gen_require(gen, SpvCapabilityInputAttachment);
  uint32_t type = wr_builder_declare(&gen->builder, SpvOpTypeImage, 0,
                                     WR_WORDS(wr_gen_float_type(gen, 32, 1), SpvDimSubpassData, 0,
                                              0, 0, 2, SpvImageFormatUnknown));
  uint32_t variable = new_descriptor(gen, type);
  wr_builder_decorate(&gen->builder, variable,
                      WR_WORDS(SpvDecorationInputAttachmentIndex, gen->binding_count));
  uint32_t here = wr_builder_constant(&gen->builder, wr_gen_integer_type(gen, 32, true, 2), 0);
  return WR_EMIT(gen, ImageRead, wr_gen_float_type(gen, 32, 4), WR_EMIT(gen, Load, type, variable),
                 here);
}

static uint32_t use_image(wr_gen *gen) {
  const image_form *form = &FORMS[wr_gen_below(gen, WR_COUNT_OF(FORMS))];
  if (WR_HAS(gen, FRAGMENT) && wr_gen_chance(gen, 15)) return read_attachment(gen);
  if (wr_gen_chance(gen, 40)) return write_and_read(gen, form);
  bool must_fetch = form->is_multisampled || form->dimension == SpvDimBuffer;
  bool fetches = must_fetch || (form->dimension != SpvDimCube && wr_gen_chance(gen, 30));
  return fetches ? fetch(gen, form) : sample(gen, form);
}

bool wr_gen_other_image(wr_gen *gen) {
  if (gen->binding_count > 4) return false;
  gen->mode.depth++;
  wr_gen_output(gen, use_image(gen));
  gen->mode.depth--;
  return true;
}
