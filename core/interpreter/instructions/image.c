// Images as arrays of texels: reads, writes, fetches and sizes. Only level 0 has contents.
#include "core/interpreter/instructions/instructions.h"

enum { COORDINATE = 1, CUBE_FACES = 6 };

wr_region *wr_image_operand(wr_machine *machine, const wr_op *op) {
  uint64_t handle = wr_known(machine, wr_value(machine, op, 0), "an image that is");
  return wr_region_at(machine, (uint32_t)handle);
}

uint32_t wr_image_option(const wr_op *op, uint32_t mask_index, uint32_t bit) {
  enum { WITH_OPERAND = 2 * SpvImageOperandsMakeTexelVisibleMask - 1 };
  uint32_t mask = wr_op_word(op, mask_index), earlier = mask & (bit - 1);
  if (!(mask & bit)) return 0;
  return mask_index + 1 + (uint32_t)__builtin_popcount(earlier & WITH_OPERAND) +
         !!(earlier & SpvImageOperandsGradMask);
}

wr_scalar *wr_texel_result(wr_machine *machine, const wr_op *op, const wr_type **type) {
  bool is_sparse = op->type->members && op->type->length == 2;
  *type = is_sparse ? op->type->members[1].type : op->type;
  if ((*type)->scalar_count > 4) wr_run_unsupported(machine, op);
  if (is_sparse) *wr_result(machine, op) = (wr_scalar){0};
  return wr_result(machine, op) + is_sparse;
}

static int64_t signed_component(wr_machine *machine, const wr_op *op, uint32_t operand,
                                uint32_t axis) {
  const wr_type *type = wr_value_type(machine, op, operand);
  if (!operand || axis >= type->scalar_count) return 0;
  uint64_t bits = wr_known(machine, wr_value(machine, op, operand) + axis, "a coordinate that is");
  return WR_MAX(WR_MIN(wr_sign_extend(bits, type->width), INT32_MAX), INT32_MIN);
}

static uint32_t sample_count(const wr_region *image) {
  return image->source ? WR_MAX(image->source->samples, 1) : 1;
}

// The operands that offset a coordinate and that choose a sample; 0 for none.
typedef struct {
  uint32_t shift, sample;
} texel_choice;

static texel_choice choice_after(const wr_op *op, uint32_t mask_index) {
  return (texel_choice){wr_image_option(op, mask_index, SpvImageOperandsConstOffsetMask) |
                            wr_image_option(op, mask_index, SpvImageOperandsOffsetMask),
                        wr_image_option(op, mask_index, SpvImageOperandsSampleMask)};
}

// The position is x, y, z or layer, and the sample.
static void note_outside(wr_machine *machine, const wr_region *image, const int64_t position[4]) {
  bool is_negative = (position[0] | position[1] | position[2] | position[3]) < 0;
  wr_overrun *overrun =
      wr_note_overrun(machine, is_negative ? WR_OVERRUN_NEGATIVE : WR_OVERRUN_END, image);
  for (uint32_t axis = 0; !is_negative && axis < 4; axis++) {
    uint32_t *needed = axis < 3 ? &overrun->needed_extent[axis] : &overrun->needed_samples;
    *needed = (uint32_t)WR_MAX(*needed, position[axis] + 1);
  }
}

// False for a texel outside the image.
static bool locate(wr_machine *machine, const wr_op *op, const wr_type *type,
                   const wr_region *region, texel_choice choice, size_t *offset) {
  const wr_memory *image = &region->memory;
  uint64_t size = wr_image_format_size(image->format), texel = 0;
  if (!size) wr_stop(machine, WR_RUN_UNSUPPORTED, "an image without a format");
  int64_t position[4] = {[3] = signed_component(machine, op, choice.sample, 0)};
  bool is_inside = position[3] >= 0 && position[3] < sample_count(region);
  for (uint32_t axis = wr_image_traits_of(type).axis_count; axis--;) {
    position[axis] = signed_component(machine, op, COORDINATE, axis) +
                     signed_component(machine, op, choice.shift, axis);
    is_inside &= position[axis] >= 0 && position[axis] < image->extent[axis];
    texel = WR_MIN(texel * image->extent[axis] + (uint64_t)position[axis], UINT32_MAX);
  }
  *offset = WR_MIN(texel * sample_count(region) + (uint64_t)position[3], UINT32_MAX) * size;
  if (is_inside && *offset + size <= image->size) return true;
  note_outside(machine, region, position);
  return false;
}

static bool has_contents(wr_machine *machine, const wr_op *op, uint32_t mask_index) {
  wr_image_traits traits = wr_image_traits_of(wr_value_type(machine, op, 0));
  return (traits.is_storage || !traits.is_multisampled) && traits.dimension != SpvDimSubpassData &&
         !signed_component(machine, op, wr_image_option(op, mask_index, SpvImageOperandsLodMask),
                           0);
}

static void note_if_volatile(wr_machine *machine, const wr_op *op, uint32_t mask_index,
                             size_t offset) {
  if (wr_op_word(op, mask_index) & SpvImageOperandsVolatileTexelMask ||
      wr_image_operand(machine, op)->has_volatile_texels)
    wr_effect_begin(machine, op->opcode)->place = offset;
}

// Vulkan gives a read outside the image undefined values, and a write there no effect.
static void run_read(wr_machine *machine, const wr_op *op) {
  if (!has_contents(machine, op, 2)) {
    wr_sample(machine, op);
    return;
  }
  wr_region *image = wr_image_operand(machine, op);
  const wr_type *type = NULL;
  wr_scalar *result = wr_texel_result(machine, op, &type), texel[4];
  size_t offset = 0;
  if (!locate(machine, op, wr_value_type(machine, op, 0), image, choice_after(op, 2), &offset)) {
    for (uint32_t i = 0; i < type->scalar_count; i++)
      result[i] = wr_program_undefined(machine->program, type->width);
    return;
  }
  wr_texel_read(machine, image, offset, type, texel);
  wr_copy_scalars(result, texel, type->scalar_count);
  bool is_raced = machine->is_helper && image->memory.flags[offset] & WR_BYTE_WRITTEN;
  for (uint32_t i = 0; is_raced && i < type->scalar_count; i++)
    result[i] = wr_scalar_uncertain(result[i].bits, type->width);
  note_if_volatile(machine, op, 2, offset);
}

static void run_write(wr_machine *machine, const wr_op *op) {
  if (machine->is_helper) return;
  if (!has_contents(machine, op, 3))
    wr_stop(machine, WR_RUN_UNSUPPORTED, "a write to a level above 0");
  wr_region *image = wr_image_operand(machine, op);
  const wr_type *type = wr_value_type(machine, op, 2);
  size_t offset = 0;
  if (!locate(machine, op, wr_value_type(machine, op, 0), image, choice_after(op, 3), &offset))
    return;
  wr_scalar texel[4];
  for (uint32_t i = 0; i < 4; i++)
    texel[i] = i < type->scalar_count ? wr_value(machine, op, 2)[i]
                                      : wr_program_undefined(machine->program, type->width);
  wr_texel_write(machine, image, offset, type, texel);
  note_if_volatile(machine, op, 3, offset);
}

static void run_texel_pointer(wr_machine *machine, const wr_op *op) {
  const wr_type *type = wr_value_type(machine, op, 0)->element;
  if (type->opcode != SpvOpTypeImage) wr_run_unsupported(machine, op);
  wr_scalar handle;
  wr_load_operand(machine, op, 0, &handle);
  uint32_t region = (uint32_t)wr_known(machine, &handle, "an image that is");
  size_t offset = 0;
  bool is_inside = locate(machine, op, type, wr_region_at(machine, region),
                          (texel_choice){.sample = 2}, &offset);
  *wr_result(machine, op) =
      (wr_scalar){.bits = is_inside ? wr_pointer(region, (uint32_t)offset)
                                    : wr_pointer(region, 0) | WR_POINTER_OUT_OF_BOUNDS};
}

static void run_size(wr_machine *machine, const wr_op *op) {
  wr_image_traits traits = wr_image_traits_of(wr_value_type(machine, op, 0));
  const uint32_t *extent = wr_image_operand(machine, op)->memory.extent;
  uint64_t level = (uint64_t)signed_component(machine, op, wr_op_operand_count(op) > 1, 0);
  machine->run->used_made_up_values |= level != 0;
  for (uint32_t axis = 0; axis < WR_MIN(op->count, 3); axis++) {
    bool is_layers = traits.is_arrayed && axis == op->count - 1;
    uint32_t size = is_layers ? extent[axis] / (traits.dimension == SpvDimCube ? CUBE_FACES : 1)
                              : WR_MAX(extent[axis] >> WR_MIN(level, 31), 1);
    wr_result(machine, op)[axis] = wr_scalar_of_bits(size, op->type->width);
  }
}

static void run_sample_count(wr_machine *machine, const wr_op *op) {
  *wr_result(machine, op) =
      wr_scalar_of_bits(sample_count(wr_image_operand(machine, op)), op->type->width);
}

// The variant is the answer.
static void run_fixed_query(wr_machine *machine, const wr_op *op) {
  machine->run->used_made_up_values = true;
  *wr_result(machine, op) = (wr_scalar){.bits = op->variant};
}

static void run_resident(wr_machine *machine, const wr_op *op) {
  const wr_scalar *code = wr_value(machine, op, 0);
  machine->run->used_made_up_values = true;
  *wr_result(machine, op) = wr_scalar_derive(!code->bits, 1, code, 1);
}

static void run_combine(wr_machine *machine, const wr_op *op) {
  wr_scalar pair[] = {*wr_value(machine, op, 0), *wr_value(machine, op, 1)};
  *wr_result(machine, op) =
      wr_scalar_derive(wr_pointer((uint32_t)pair[1].bits, (uint32_t)pair[0].bits), 64, pair, 2);
}

wr_row wr_image_row(uint32_t opcode) {
  switch (opcode) {
    WR_ROW(SpvOpSampledImage, run_combine);
    WR_ROW(SpvOpImage, wr_run_copy);
    WR_ROW(SpvOpImageRead, run_read);
    WR_ROW(SpvOpImageFetch, run_read);
    WR_ROW(SpvOpImageSparseRead, run_read);
    WR_ROW(SpvOpImageSparseFetch, run_read);
    WR_ROW(SpvOpImageWrite, run_write);
    WR_ROW(SpvOpImageTexelPointer, run_texel_pointer);
    WR_ROW(SpvOpImageQuerySize, run_size);
    WR_ROW(SpvOpImageQuerySizeLod, run_size);
    WR_ROW(SpvOpImageQueryLevels, run_fixed_query, 1);
    WR_ROW(SpvOpImageQuerySamples, run_sample_count);
    WR_ROW(SpvOpImageSparseTexelsResident, run_resident);
  default: return (wr_row){0};
  }
}
