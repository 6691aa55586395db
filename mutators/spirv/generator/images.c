// Two-dimensional images: sampled ones, with a sampler of their own or combined with one, and
// storage images of floats or of counters. Each may be one of an array of descriptors.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

typedef enum { COMBINED, SEPARATE, STORAGE, COUNTERS } image_kind;

typedef struct wr_gen_image {
  image_kind kind;
  uint32_t image_type, descriptor_type;
  uint32_t variable, sampler;
  wr_words lengths; // Of the arrays around it, the outermost first.
  bool in_struct;   // The outermost is no array, but a struct of as many equal members.
} image;

static uint32_t float_type(wr_gen *gen, uint32_t count) {
  return wr_gen_float_type(gen, 32, count);
}

static uint32_t sampler_type(wr_gen *gen) {
  return wr_builder_declare(&gen->builder, SpvOpTypeSampler, 0, WR_NO_WORDS);
}

static uint32_t combined_type(wr_gen *gen, const image *self) {
  return wr_builder_declare(&gen->builder, SpvOpTypeSampledImage, 0, WR_WORDS(self->image_type));
}

static void declare_variables(wr_gen *gen, image *self) {
  uint32_t type = self->descriptor_type, count = 1;
  for (size_t i = self->lengths.count; i--; count *= self->lengths.items[i])
    type = !i && self->in_struct
               ? wr_builder_add_global(&gen->builder, SpvOpTypeStruct, 0, WR_WORDS(type, type))
               : wr_builder_declare(&gen->builder, SpvOpTypeArray, 0,
                                    WR_WORDS(type, wr_gen_u32(gen, self->lengths.items[i])));
  uint32_t texel = self->kind == COUNTERS ? gen->uint_type : float_type(gen, 4);
  self->variable = wr_gen_global_variable(gen, SpvStorageClassUniformConstant, type);
  if (self->kind >= STORAGE) wr_gen_qualify(gen, self->variable);
  // --convert-to-sampled-image is given the first binding, which must be one that can be sampled.
  if (self->kind >= STORAGE && !gen->binding_count) gen->binding_count++;
  uint32_t binding = wr_gen_bind(gen, self->variable, count);
  for (uint32_t i = 0; i < count; i++)
    WR_PUSH(gen->arena, &gen->ports,
            (wr_gen_port){WR_RESOURCE(IMAGE), 0, binding, i, texel, .axis_count = 2});
  if (self->kind != SEPARATE) return;
  self->sampler = wr_gen_global_variable(gen, SpvStorageClassUniformConstant, sampler_type(gen));
  // On the image's binding, the two are one combined descriptor.
  if (self->lengths.count || wr_gen_chance(gen, 50))
    wr_gen_bind(gen, self->sampler, 1);
  else
    wr_gen_decorate_binding(gen, self->sampler, binding);
}

static uint32_t image_type(wr_gen *gen, image_kind kind) {
  uint32_t format = kind == COUNTERS ? SpvImageFormatR32ui : SpvImageFormatUnknown;
  if (kind == STORAGE && wr_gen_chance(gen, 65)) {
    format = SpvImageFormatRgba32f;
  } else if (kind == STORAGE) {
    wr_gen_require(gen, SpvCapabilityStorageImageReadWithoutFormat);
    wr_gen_require(gen, SpvCapabilityStorageImageWriteWithoutFormat);
  }
  uint32_t component = kind == COUNTERS ? gen->uint_type : float_type(gen, 1);
  return wr_builder_declare(
      &gen->builder, SpvOpTypeImage, 0,
      WR_WORDS(component, SpvDim2D, 0, 0, 0, kind >= STORAGE ? 2 : 1, format));
}

static const image *image_of_kind(wr_gen *gen, image_kind kind) {
  WR_FOREACH(known, &gen->images) {
    if ((*known)->kind == kind) return *known;
  }
  image *self = WR_NEW(gen->arena, image);
  self->kind = kind;
  // Vulkan has no arrays of arrays of descriptors.
  while (WR_HAS(gen, DESCRIPTOR_ARRAYS) && self->lengths.count <= WR_HAS(gen, UNIVERSAL) &&
         wr_gen_chance(gen, self->lengths.count ? 50 : 80))
    WR_PUSH(gen->arena, &self->lengths, 2 + (uint32_t)self->lengths.count);
  self->in_struct = self->lengths.count && WR_HAS(gen, UNIVERSAL) && wr_gen_chance(gen, 35);
  self->image_type = image_type(gen, kind);
  self->descriptor_type = kind == COMBINED ? combined_type(gen, self) : self->image_type;
  declare_variables(gen, self);
  WR_PUSH(gen->arena, &gen->images, self);
  return self;
}

// As DXC has a local resource or array of them, which legalisation must trace to the real one.
static uint32_t local_copy(wr_gen *gen, uint32_t variable) {
  uint32_t type = wr_type_pointee(gen->module, wr_gen_type_of(gen, variable));
  uint32_t copy = wr_gen_local_variable(gen, type);
  WR_EMIT(gen, Store, 0, copy, WR_EMIT(gen, Load, type, variable));
  return copy;
}

static uint32_t descriptor_pointer(wr_gen *gen, const image *self, bool may_copy) {
  bool is_copied = may_copy && WR_HAS(gen, RESOURCE_COPIES) && wr_gen_chance(gen, 40);
  wr_words operands = WR_WORDS(is_copied ? local_copy(gen, self->variable) : self->variable);
  if (!self->lengths.count) return operands.items[0];
  wr_gen_require(gen, self->kind >= STORAGE ? SpvCapabilityStorageImageArrayDynamicIndexing
                                            : SpvCapabilitySampledImageArrayDynamicIndexing);
  WR_FOREACH(length, &self->lengths) {
    bool is_member = self->in_struct && length == self->lengths.items;
    WR_PUSH(gen->arena, &operands,
            is_member ? wr_gen_u32(gen, wr_gen_below(gen, *length))
                      : wr_gen_descriptor_index(gen, *length));
  }
  uint32_t storage = is_copied ? SpvStorageClassFunction : SpvStorageClassUniformConstant;
  return wr_gen_emit(gen, SpvOpAccessChain,
                     wr_builder_type_pointer(&gen->builder, storage, self->descriptor_type),
                     operands);
}

static uint32_t load_descriptor(wr_gen *gen, const image *self) {
  if (self->lengths.count != 1 || !WR_HAS(gen, UNIVERSAL) || wr_gen_chance(gen, 35))
    return wr_gen_detoured_resource(
        gen, WR_EMIT(gen, Load, self->descriptor_type, descriptor_pointer(gen, self, true)));
  uint32_t array = wr_type_pointee(gen->module, wr_gen_type_of(gen, self->variable));
  uint32_t all = WR_EMIT(gen, Load, array, self->variable);
  return WR_EMIT(gen, CompositeExtract, self->descriptor_type, all,
                 wr_gen_below(gen, self->lengths.items[0]));
}

uint32_t wr_gen_texture_type(wr_gen *gen) { return image_of_kind(gen, COMBINED)->descriptor_type; }

uint32_t wr_gen_texture_pointer_type(wr_gen *gen) {
  return wr_builder_type_pointer(&gen->builder, SpvStorageClassUniformConstant,
                                 wr_gen_texture_type(gen));
}

uint32_t wr_gen_texture_pointer(wr_gen *gen) {
  uint32_t parameter = wr_gen_find(gen, wr_gen_texture_pointer_type(gen), false);
  return parameter ? parameter : descriptor_pointer(gen, image_of_kind(gen, COMBINED), false);
}

uint32_t wr_gen_texture(wr_gen *gen) {
  uint32_t type = wr_gen_texture_type(gen), parameter = wr_gen_find(gen, type, false);
  if (parameter) return parameter;
  uint32_t pointer = wr_gen_find(gen, wr_gen_texture_pointer_type(gen), false);
  return pointer ? WR_EMIT(gen, Load, type, pointer)
                 : load_descriptor(gen, image_of_kind(gen, COMBINED));
}

static uint32_t load_sampled_image(wr_gen *gen) {
  if (wr_gen_chance(gen, 45)) return wr_gen_texture(gen);
  const image *self = image_of_kind(gen, SEPARATE);
  uint32_t descriptor = load_descriptor(gen, self);
  uint32_t sampler =
      wr_gen_detoured_resource(gen, WR_EMIT(gen, Load, sampler_type(gen), self->sampler));
  return WR_EMIT(gen, SampledImage, combined_type(gen, self), descriptor, sampler);
}

static uint32_t load_image(wr_gen *gen, image_kind kind) {
  const image *self = image_of_kind(gen, kind);
  uint32_t descriptor = load_descriptor(gen, self);
  return kind == COMBINED ? WR_EMIT(gen, Image, self->image_type, descriptor) : descriptor;
}

static uint32_t texel_coordinate(wr_gen *gen) {
  return wr_gen_masked_value(gen, wr_gen_integer_type(gen, 32, true, 2), WR_IMAGE_EXTENT - 1, 0);
}

static void append_offset(wr_gen *gen, uint32_t *mask, wr_words *parameters) {
  if (wr_gen_chance(gen, 60)) return;
  uint32_t type = wr_gen_integer_type(gen, 32, true, 2);
  // Vulkan takes the other operand only for gathers. DXC leaves it to folding to change it.
  bool is_loose = (WR_HAS(gen, ILLEGAL_HLSL) || WR_HAS(gen, UNIVERSAL)) && wr_gen_chance(gen, 60);
  if (is_loose) wr_gen_require(gen, SpvCapabilityImageGatherExtended);
  *mask |= is_loose ? SpvImageOperandsOffsetMask : SpvImageOperandsConstOffsetMask;
  WR_PUSH(gen->arena, parameters, wr_gen_masked_constant(gen, type, 3, 0));
}

static wr_words image_operands(wr_gen *gen, uint32_t opcode) {
  bool is_gather = opcode >= SpvOpImageGather;
  bool is_explicit = !is_gather && (opcode - SpvOpImageSampleImplicitLod) % 2;
  uint32_t mask = 0;
  wr_words parameters = {0};
  if (is_explicit && wr_gen_chance(gen, 30)) {
    mask = SpvImageOperandsGradMask;
    parameters = wr_gen_values(gen, WR_WORDS(float_type(gen, 2), float_type(gen, 2)));
  } else if (is_explicit || (!is_gather && wr_gen_chance(gen, 30))) {
    mask = is_explicit ? SpvImageOperandsLodMask : SpvImageOperandsBiasMask;
    parameters = wr_gen_values(gen, WR_WORDS(float_type(gen, 1)));
  }
  if (is_gather && wr_gen_chance(gen, 50)) {
    wr_gen_require(gen, SpvCapabilityImageGatherExtended);
    mask |= SpvImageOperandsOffsetMask;
    WR_PUSH(gen->arena, &parameters,
            wr_gen_masked_constant(gen, wr_gen_integer_type(gen, 32, true, 2), 3, 0));
  } else {
    append_offset(gen, &mask, &parameters);
  }
  if (mask) WR_INSERT_AT(gen->arena, &parameters, 0, mask);
  return parameters;
}

// Emits a read of an image, or sometimes its sparse form, which also gives a residency code.
static uint32_t perhaps_sparse(wr_gen *gen, uint32_t opcode, uint32_t type, wr_words operands) {
  bool is_projective = opcode >= SpvOpImageSampleProjImplicitLod && opcode < SpvOpImageFetch;
  if (is_projective || wr_gen_chance(gen, 75)) return wr_gen_emit(gen, opcode, type, operands);
  wr_gen_require(gen, SpvCapabilitySparseResidency);
  opcode = opcode == SpvOpImageRead
               ? SpvOpImageSparseRead
               : opcode + SpvOpImageSparseSampleImplicitLod - SpvOpImageSampleImplicitLod;
  uint32_t pair =
      wr_builder_add_global(&gen->builder, SpvOpTypeStruct, 0, WR_WORDS(gen->uint_type, type));
  uint32_t both = wr_gen_emit(gen, opcode, pair, operands);
  uint32_t code = WR_EMIT(gen, CompositeExtract, gen->uint_type, both, 0);
  wr_gen_offer(gen, WR_EMIT(gen, ImageSparseTexelsResident, gen->bool_type, code));
  return WR_EMIT(gen, CompositeExtract, type, both, 1);
}

// Front ends mostly swizzle or assemble it on the spot.
static uint32_t coordinate_of(wr_gen *gen, uint32_t type) {
  if (wr_gen_chance(gen, 50)) return wr_gen_values(gen, WR_WORDS(type)).items[0];
  return wr_gen_chance(gen, 50) ? wr_gen_shuffle(gen, type) : wr_gen_construct(gen, type);
}

static uint32_t sample(wr_gen *gen) {
  // In the order of their opcodes, the bits of `form` mean explicit, depth and projective.
  uint32_t form = wr_gen_below(gen, 8) | !WR_HAS(gen, FRAGMENT);
  uint32_t opcode = SpvOpImageSampleImplicitLod + form;
  bool compares = form & 2, is_gather = wr_gen_chance(gen, 25);
  if (is_gather) opcode = compares ? SpvOpImageDrefGather : SpvOpImageGather;
  // An image must be used in the block where it is made, even if a call lies between.
  uint32_t early = wr_gen_chance(gen, 40) ? load_sampled_image(gen) : 0;
  if (early && WR_HAS(gen, CALLS) && wr_gen_chance(gen, 60)) wr_gen_call(gen);
  wr_words operands = WR_WORDS(coordinate_of(gen, float_type(gen, form & 4 && !is_gather ? 3 : 2)));
  if (compares) WR_PUSH(gen->arena, &operands, wr_gen_exact_value(gen, float_type(gen, 1)));
  if (opcode == SpvOpImageGather)
    WR_PUSH(gen->arena, &operands, wr_gen_u32(gen, wr_gen_below(gen, 4)));
  wr_words rest = image_operands(gen, opcode);
  WR_APPEND(gen->arena, &operands, rest.items, rest.count);
  WR_INSERT_AT(gen->arena, &operands, 0, early ? early : load_sampled_image(gen));
  return perhaps_sparse(gen, opcode, float_type(gen, compares && !is_gather ? 1 : 4), operands);
}

static uint32_t texel(wr_gen *gen) {
  if (wr_gen_chance(gen, 60)) return sample(gen);
  uint32_t coordinate = texel_coordinate(gen), type = float_type(gen, 4);
  image_kind kind = wr_gen_below(gen, STORAGE + 1);
  uint32_t source = load_image(gen, kind);
  if (WR_HAS(gen, CALLS) && wr_gen_chance(gen, 25)) wr_gen_call(gen);
  if (kind == STORAGE)
    return perhaps_sparse(gen, SpvOpImageRead, type, WR_WORDS(source, coordinate));
  return perhaps_sparse(gen, SpvOpImageFetch, type,
                        WR_WORDS(source, coordinate, SpvImageOperandsLodMask, wr_gen_u32(gen, 0)));
}

static uint32_t query(wr_gen *gen) {
  wr_gen_require(gen, SpvCapabilityImageQuery);
  image_kind kind = wr_gen_below(gen, STORAGE + 1);
  uint32_t source = load_image(gen, kind), type = wr_gen_integer_type(gen, 32, false, 2);
  if (kind == SEPARATE) return WR_EMIT(gen, ImageQueryLevels, gen->uint_type, source);
  uint32_t size = kind == STORAGE
                      ? WR_EMIT(gen, ImageQuerySize, type, source)
                      : WR_EMIT(gen, ImageQuerySizeLod, type, source, wr_gen_u32(gen, 0));
  return WR_EMIT(gen, CompositeExtract, gen->uint_type, size, wr_gen_below(gen, 2));
}

static uint32_t count_texel(wr_gen *gen) {
  uint32_t coordinate = texel_coordinate(gen), zero = wr_gen_u32(gen, 0);
  uint32_t value = wr_gen_value(gen, gen->uint_type);
  uint32_t counters = descriptor_pointer(gen, image_of_kind(gen, COUNTERS), true);
  uint32_t type = wr_builder_type_pointer(&gen->builder, SpvStorageClassImage, gen->uint_type);
  uint32_t pointer = WR_EMIT(gen, ImageTexelPointer, type, counters, coordinate, zero);
  return WR_EMIT(gen, AtomicIAdd, gen->uint_type, pointer, wr_gen_u32(gen, SpvScopeDevice), zero,
                 value);
}

uint32_t wr_gen_image_value(wr_gen *gen, uint32_t type) {
  if (type == gen->uint_type && wr_gen_chance(gen, 75)) return 0;
  if (type == gen->uint_type) return wr_gen_chance(gen, 25) ? count_texel(gen) : query(gen);
  uint32_t count = wr_type_component_count(gen->module, type);
  if (!count || wr_type_scalar(gen->module, type) != float_type(gen, 1) || gen->mode.exact)
    return 0;
  gen->mode.depth++;
  uint32_t value = wr_gen_set_span(gen, texel(gen), WR_SPAN_ROUGH),
           source = wr_gen_type_of(gen, value);
  gen->mode.depth--;
  if (source == type) return value;
  if (count == 1) return WR_EMIT(gen, CompositeExtract, type, value, wr_gen_below(gen, 4));
  bool is_vector = wr_gen_is_vector(gen, source);
  wr_words operands = is_vector ? WR_WORDS(value, value) : WR_NO_WORDS;
  for (uint32_t i = 0; i < count; i++) WR_PUSH(gen->arena, &operands, is_vector ? i : value);
  return wr_gen_emit(gen, is_vector ? SpvOpVectorShuffle : SpvOpCompositeConstruct, type, operands);
}

bool wr_gen_image_read(wr_gen *gen) {
  gen->mode.depth += 2;
  wr_gen_offer(gen, wr_gen_set_span(gen, texel(gen), WR_SPAN_ROUGH));
  gen->mode.depth -= 2;
  return true;
}

static void offer_texel(wr_gen *gen, uint32_t source, uint32_t coordinate) {
  uint32_t value =
      perhaps_sparse(gen, SpvOpImageRead, float_type(gen, 4), WR_WORDS(source, coordinate));
  wr_gen_offer(gen, wr_gen_set_span(gen, value, WR_SPAN_ROUGH));
}

bool wr_gen_image_write(wr_gen *gen) {
  uint32_t value = wr_gen_value(gen, float_type(gen, 4)), coordinate = texel_coordinate(gen);
  uint32_t target = load_image(gen, STORAGE);
  bool is_watched = wr_gen_chance(gen, 50);
  if (is_watched) offer_texel(gen, target, coordinate);
  WR_EMIT(gen, ImageWrite, 0, target, coordinate, value);
  if (is_watched) offer_texel(gen, target, coordinate);
  return true;
}
