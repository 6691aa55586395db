// Image formats, and the conversion between a texel in memory and its channels in a shader.
#include "core/interpreter/machine.h"

typedef enum { FLOAT, UNORM, SNORM, SINT, UINT } encoding;

typedef struct {
  encoding encoding;
  uint8_t widths[4];
} texel_format;

#define FORMAT(name, encoding, ...) [SpvImageFormat##name] = {encoding, {__VA_ARGS__}}
#define FORMATS(width, suffix, encoding) \
  FORMAT(R##width##suffix, encoding, width), FORMAT(Rg##width##suffix, encoding, width, width), \
      FORMAT(Rgba##width##suffix, encoding, width, width, width, width)

static const texel_format formats[] = {
    FORMATS(32, f, FLOAT),
    FORMATS(16, f, FLOAT),
    FORMATS(16, , UNORM),
    FORMATS(8, , UNORM),
    FORMATS(16, Snorm, SNORM),
    FORMATS(8, Snorm, SNORM),
    FORMATS(32, i, SINT),
    FORMATS(16, i, SINT),
    FORMATS(8, i, SINT),
    FORMATS(32, ui, UINT),
    FORMATS(16, ui, UINT),
    FORMATS(8, ui, UINT),
    FORMAT(R11fG11fB10f, FLOAT, 11, 11, 10),
    FORMAT(Rgb10A2, UNORM, 10, 10, 10, 2),
    FORMAT(Rgb10a2ui, UINT, 10, 10, 10, 2),
    FORMAT(R64i, SINT, 64),
    FORMAT(R64ui, UINT, 64),
};

static const texel_format *format_of(uint32_t format) {
  return &formats[format < WR_COUNT_OF(formats) ? format : SpvImageFormatUnknown];
}

uint32_t wr_image_format_size(uint32_t format) {
  const uint8_t *widths = format_of(format)->widths;
  return (widths[0] + widths[1] + widths[2] + widths[3]) / 8U;
}

static uint32_t default_format(const wr_type *channel) {
  bool is_signed = channel->kind == WR_FIELD_SIGNED;
  if (channel->kind == WR_FIELD_FLOAT) return SpvImageFormatRgba32f;
  if (channel->width == 64) return is_signed ? SpvImageFormatR64i : SpvImageFormatR64ui;
  return is_signed ? SpvImageFormatRgba32i : SpvImageFormatRgba32ui;
}

wr_image_traits wr_image_traits_of(const wr_type *type) {
  bool is_combined = type->opcode == SpvOpTypeSampledImage;
  const wr_type *image = is_combined ? type->element : type;
  uint32_t dimension = wr_instruction_operand(image->instruction, 1);
  uint32_t format = wr_instruction_operand(image->instruction, 6);
  bool is_arrayed = wr_instruction_operand(image->instruction, 3);
  uint32_t axes = dimension == SpvDim1D || dimension == SpvDimBuffer ? 1 : 2;
  return (wr_image_traits){
      .dimension = dimension,
      .format = wr_image_format_size(format) ? format : default_format(image->element),
      .has_declared_format = format != SpvImageFormatUnknown,
      .is_arrayed = is_arrayed,
      .is_multisampled = wr_instruction_operand(image->instruction, 4),
      .is_storage =
          wr_instruction_operand(image->instruction, 5) == 2 && dimension != SpvDimSubpassData,
      .is_combined = is_combined,
      .axis_count = axes + (is_arrayed || dimension == SpvDim3D || dimension == SpvDimCube),
  };
}

// Whether the channels share one word.
static bool is_packed(const texel_format *format) { return format->widths[0] % 8; }

static wr_field_kind kind_of(const texel_format *format) {
  if (is_packed(format) || format->encoding == UNORM || format->encoding == UINT)
    return WR_FIELD_UNSIGNED;
  return format->encoding == FLOAT ? WR_FIELD_FLOAT : WR_FIELD_SIGNED;
}

wr_fields wr_texel_fields(wr_arena *arena, uint32_t format) {
  const texel_format *texel = format_of(format);
  uint32_t width = is_packed(texel) ? 32 : texel->widths[0];
  wr_fields fields = {0};
  for (uint32_t offset = 0; offset < wr_image_format_size(format); offset += width / 8)
    WR_PUSH(arena, &fields, (wr_field){offset, kind_of(texel), width});
  return fields;
}

static wr_scalar resize(wr_machine *machine, wr_operation conversion, wr_scalar value,
                        uint32_t from, uint32_t to) {
  wr_arithmetic arithmetic = {.width = (uint8_t)from,
                              .result_width = (uint8_t)to,
                              .mode = machine->op->mode & WR_MODE_FILL,
                              .fill = machine->arithmetic.fill};
  return from == to ? value : wr_operate1(&arithmetic, conversion, value);
}

static wr_scalar decode(wr_machine *machine, encoding encoded, wr_scalar stored, uint32_t width,
                        uint32_t to) {
  // The 10- and 11-bit floats are halves without a sign and the end of the fraction.
  if (encoded == FLOAT && width < 16)
    return decode(machine, FLOAT, wr_scalar_insert((wr_scalar){0}, stored, 15 - width, width), 16,
                  to);
  if (encoded == FLOAT) return resize(machine, WR_OP_FConvert, stored, width, to);
  if (encoded == UNORM || encoded == SNORM)
    return resize(machine, WR_OP_FConvert, wr_normalized_decode(stored, width, encoded == SNORM),
                  32, to);
  return resize(machine, encoded == SINT ? WR_OP_SConvert : WR_OP_UConvert, stored,
                width % 8 ? 16 : width, to);
}

// An integer that does not fit its channel leaves that undefined.
static wr_scalar encode_integer(wr_machine *machine, bool is_signed, wr_scalar value, uint32_t from,
                                uint32_t width) {
  if (from <= width)
    return resize(machine, is_signed ? WR_OP_SConvert : WR_OP_UConvert, value, from, width);
  bool fits = is_signed ? wr_sign_extend(value.bits, from) == wr_sign_extend(value.bits, width)
                        : !(value.bits >> width);
  if (!fits && !value.unknown) return wr_program_undefined(machine->program, width);
  return wr_scalar_derive(value.bits & wr_width_mask(width), width, &value, 1);
}

// A negative value becomes zero. One that needs rounding is uncertain.
static wr_scalar encode_short_float(wr_scalar single, uint32_t width) {
  double value = wr_float_decode(single.bits, 32), error = wr_scalar_error(single, 32);
  if (value + error <= 0) return (wr_scalar){0};
  uint64_t bits = wr_half_encode(value > 0 ? value : 0) >> (15 - width);
  if (!error && value >= 0x1p-14 && wr_half_decode(bits << (15 - width)) == value)
    return wr_scalar_of_bits(bits, width);
  return wr_scalar_is_undefined(single) ? wr_scalar_undefined(width)
                                        : wr_scalar_uncertain(bits, width);
}

static wr_scalar encode(wr_machine *machine, encoding encoded, wr_scalar value, uint32_t from,
                        uint32_t width) {
  if (encoded == FLOAT && width < 16)
    return encode_short_float(resize(machine, WR_OP_FConvert, value, from, 32), width);
  if (encoded == FLOAT) return resize(machine, WR_OP_FConvert, value, from, width);
  if (encoded == UNORM || encoded == SNORM)
    return wr_normalized_encode(resize(machine, WR_OP_FConvert, value, from, 32), width,
                                encoded == SNORM);
  return encode_integer(machine, encoded == SINT, value, from, width);
}

static const texel_format *matching_format(wr_machine *machine, const wr_region *image,
                                           const wr_type *channel) {
  const texel_format *format = format_of(image->memory.format);
  bool holds_integers = format->encoding == SINT || format->encoding == UINT;
  if (holds_integers == (channel->kind == WR_FIELD_FLOAT) || channel->width < 8)
    wr_stop(machine, WR_RUN_UNSUPPORTED, "the image's format does not suit its texel type");
  return format;
}

// The scalar that holds the channel which starts `position` bits into the texel at `offset`.
static wr_field field_of(const texel_format *format, size_t offset, uint32_t position,
                         uint32_t width) {
  return is_packed(format) ? (wr_field){(uint32_t)offset, WR_FIELD_UNSIGNED, 32}
                           : (wr_field){(uint32_t)offset + position / 8, kind_of(format), width};
}

void wr_texel_read(wr_machine *machine, wr_region *image, size_t offset, const wr_type *channel,
                   wr_scalar *texel) {
  const texel_format *format = matching_format(machine, image, channel);
  wr_check_race(machine, image, offset, wr_image_format_size(image->memory.format), WR_ACCESS_READ,
                false);
  for (uint32_t i = 0, position = 0; i < 4; position += format->widths[i++]) {
    uint32_t width = format->widths[i];
    if (!width) {
      texel[i] = channel->kind == WR_FIELD_FLOAT ? wr_scalar_of_float(i == 3, channel->width)
                                                 : (wr_scalar){.bits = i == 3};
      continue;
    }
    if (machine->options->measure_branches)
      wr_note_read(machine, image, field_of(format, offset, position, width));
    wr_scalar stored =
        is_packed(format)
            ? wr_scalar_extract(wr_memory_read(&image->memory, offset, WR_FIELD_UNSIGNED, 32),
                                position, width)
            : wr_memory_read(&image->memory, offset + position / 8, kind_of(format), width);
    texel[i] = decode(machine, format->encoding, stored, width, channel->width);
  }
}

void wr_texel_write(wr_machine *machine, wr_region *image, size_t offset, const wr_type *channel,
                    const wr_scalar *texel) {
  const texel_format *format = matching_format(machine, image, channel);
  uint32_t size = wr_image_format_size(image->memory.format);
  uint8_t before[16];
  memcpy(before, image->memory.data + offset, size);
  wr_scalar word = {0};
  for (uint32_t i = 0, position = 0; i < 4 && format->widths[i]; position += format->widths[i++]) {
    uint32_t width = format->widths[i];
    wr_scalar stored = encode(machine, format->encoding, texel[i], channel->width, width);
    if (is_packed(format))
      word = wr_scalar_insert(word, stored, position, width);
    else
      wr_memory_write(machine, &image->memory, offset + position / 8, kind_of(format), width,
                      stored);
    if (machine->options->track_writers)
      wr_note_written(machine, image, field_of(format, offset, position, width),
                      is_packed(format) ? 0 : i);
  }
  if (is_packed(format))
    wr_memory_write(machine, &image->memory, offset, WR_FIELD_UNSIGNED, 32, word);
  wr_check_race(machine, image, offset, size, WR_ACCESS_WRITE,
                memcmp(before, image->memory.data + offset, size) != 0);
}
