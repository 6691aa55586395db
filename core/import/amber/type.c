#include "core/import/amber/type.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/text.h"

static const struct {
  const char *name, *glsl_name, *glsl_prefix;
  wr_field_kind kind;
  uint32_t width;
} SCALARS[] = {
    {"int8", "int8_t", "i8", WR_FIELD_SIGNED, 8},
    {"int16", "int16_t", "i16", WR_FIELD_SIGNED, 16},
    {"int32", "int", "i", WR_FIELD_SIGNED, 32},
    {"int64", "int64_t", "i64", WR_FIELD_SIGNED, 64},
    {"uint8", "uint8_t", "u8", WR_FIELD_UNSIGNED, 8},
    {"uint16", "uint16_t", "u16", WR_FIELD_UNSIGNED, 16},
    {"uint32", "uint", "u", WR_FIELD_UNSIGNED, 32},
    {"uint64", "uint64_t", "u64", WR_FIELD_UNSIGNED, 64},
    {"float16", "float16_t", "f16", WR_FIELD_FLOAT, 16},
    {"float", "float", "", WR_FIELD_FLOAT, 32},
    {"double", "double", "d", WR_FIELD_FLOAT, 64},
};

static const struct {
  const char *name;
  wr_field_kind kind;
  bool is_normalized, has_image_format;
} CHANNEL_MODES[] = {
    {"_UNORM", WR_FIELD_UNSIGNED, true, true}, {"_SNORM", WR_FIELD_SIGNED, true, true},
    {"_UINT", WR_FIELD_UNSIGNED, false, true}, {"_SINT", WR_FIELD_SIGNED, false, true},
    {"_SFLOAT", WR_FIELD_FLOAT, false, true},  {"_SRGB", WR_FIELD_UNSIGNED, true, false},
    {"_USCALED", WR_FIELD_UNSIGNED},           {"_SSCALED", WR_FIELD_SIGNED},
};

static const struct {
  const char *name;
  uint32_t format;
} PACKED_FORMATS[] = {
    {"A2B10G10R10_UNORM_PACK32", SpvImageFormatRgb10A2},
    {"A2B10G10R10_UINT_PACK32", SpvImageFormatRgb10a2ui},
    {"B10G11R11_UFLOAT_PACK32", SpvImageFormatR11fG11fB10f},
    {"A8B8G8R8_UNORM_PACK32", SpvImageFormatRgba8},
    {"A8B8G8R8_SNORM_PACK32", SpvImageFormatRgba8Snorm},
    {"A8B8G8R8_UINT_PACK32", SpvImageFormatRgba8ui},
    {"A8B8G8R8_SINT_PACK32", SpvImageFormatRgba8i},
};

static bool skip(const char **text, const char *prefix) {
  if (!wr_string_starts_with(*text, prefix)) return false;
  *text += strlen(prefix);
  return true;
}

static bool take_size(const char **text, uint32_t *size) {
  if (**text < '2' || **text > '4') return false;
  *size = (uint32_t)(*(*text)++ - '0');
  return true;
}

// vecN, matN or matCxR.
static bool take_shape(const char **text, wr_amber_type *type) {
  if (skip(text, "vec")) return take_size(text, &type->rows);
  if (!skip(text, "mat") || !take_size(text, &type->columns)) return false;
  type->rows = type->columns;
  return !skip(text, "x") || take_size(text, &type->rows);
}

static bool is_width(unsigned long width) {
  return width == 8 || width == 16 || width == 32 || width == 64;
}

static bool parse_packed_format(const char *name, wr_amber_type *type) {
  unsigned long width = strtoul(strstr(name, "_PACK") + strlen("_PACK"), NULL, 10);
  *type = (wr_amber_type){WR_FIELD_UNSIGNED, (uint32_t)width, 1, 1, .is_swizzled = true};
  for (size_t i = 0; i < WR_COUNT_OF(PACKED_FORMATS); i++) {
    if (!strcmp(name, PACKED_FORMATS[i].name)) type->packed_format = PACKED_FORMATS[i].format;
  }
  return is_width(width);
}

static bool parse_format(const char *name, wr_amber_type *type) {
  if (strstr(name, "_PACK")) return parse_packed_format(name, type);
  *type = (wr_amber_type){.columns = 1};
  while (*name && strchr("RGBADS", *name) && type->rows < 4) {
    char *end = NULL;
    unsigned long width = strtoul(name + 1, &end, 10);
    if (!is_width(width) || (type->rows && width != type->width)) return false;
    type->is_swizzled |= *name != "RGBA"[type->rows++];
    type->width = (uint32_t)width;
    name = end;
  }
  for (size_t i = 0; type->rows && i < WR_COUNT_OF(CHANNEL_MODES); i++) {
    if (strcmp(name, CHANNEL_MODES[i].name)) continue;
    type->kind = CHANNEL_MODES[i].kind;
    type->is_normalized = CHANNEL_MODES[i].is_normalized;
    type->is_swizzled |= !CHANNEL_MODES[i].has_image_format;
    return type->kind != WR_FIELD_FLOAT || type->width > 8;
  }
  return false;
}

bool wr_amber_type_parse(const char *name, wr_amber_type *type) {
  if (isupper((unsigned char)*name)) return parse_format(name, type);
  *type = (wr_amber_type){.rows = 1, .columns = 1};
  bool is_composite = take_shape(&name, type);
  if (is_composite && !skip(&name, "<")) return false;
  for (size_t i = 0; i < WR_COUNT_OF(SCALARS); i++) {
    const char *rest = name;
    if (!skip(&rest, SCALARS[i].name) || (is_composite && !skip(&rest, ">"))) continue;
    type->kind = SCALARS[i].kind;
    type->width = SCALARS[i].width;
    type->is_array = skip(&rest, "[]");
    if (!*rest) return true;
  }
  return false;
}

bool wr_amber_type_parse_glsl(const char *name, wr_amber_type *type) {
  for (size_t i = 0; i < WR_COUNT_OF(SCALARS); i++) {
    *type = (wr_amber_type){SCALARS[i].kind, SCALARS[i].width, 1, 1};
    const char *rest = name;
    if (!strcmp(name, SCALARS[i].glsl_name) ||
        (skip(&rest, SCALARS[i].glsl_prefix) && take_shape(&rest, type) && !*rest))
      return true;
  }
  return false;
}

// Amber pads to four scalars, even where std140 would pad to 16 bytes.
static size_t column_stride(const wr_amber_type *type) {
  bool is_padded = type->rows == 3 || (type->is_std140 && (type->is_array || type->columns > 1));
  return (size_t)(is_padded ? 4 : type->rows) * type->width / 8;
}

size_t wr_amber_type_offset(const wr_amber_type *type, size_t index) {
  return index / type->rows * column_stride(type) + index % type->rows * type->width / 8;
}

size_t wr_amber_type_stride(const wr_amber_type *type) {
  return type->columns * column_stride(type);
}

uint32_t wr_amber_type_image_format(const wr_amber_type *type) {
  if (type->is_swizzled || type->columns > 1) return type->packed_format;
  const char *suffix = type->kind == WR_FIELD_FLOAT    ? "f"
                       : type->kind == WR_FIELD_SIGNED ? (type->is_normalized ? "Snorm" : "i")
                                                       : (type->is_normalized ? "" : "ui");
  char name[32];
  snprintf(name, sizeof name, "%.*s%u%s", (int)type->rows, "Rgba", type->width, suffix);
  const wr_operand_kind *formats = wr_operand_kind_find("ImageFormat");
  for (size_t i = 0; i < formats->enumerant_count; i++) {
    if (!strcmp(formats->enumerants[i].name, name)) return formats->enumerants[i].value;
  }
  return SpvImageFormatUnknown;
}

wr_amber_value wr_amber_value_of_bits(const wr_amber_type *type, uint64_t bits) {
  bits &= wr_width_mask(type->width);
  if (type->kind == WR_FIELD_FLOAT)
    return (wr_amber_value){bits, wr_float_decode(bits, type->width)};
  return (wr_amber_value){bits, type->kind == WR_FIELD_SIGNED
                                    ? (double)wr_sign_extend(bits, type->width)
                                    : (double)bits};
}

wr_amber_value wr_amber_value_of_float(const wr_amber_type *type, double number) {
  wr_amber_value value = wr_amber_value_of_bits(type, wr_float_encode(number, type->width));
  if (type->width != 16) return value;
  // Amber goes through a float, cuts its extra bits off, and expects the float itself.
  double single = wr_float_decode(wr_float_encode(number, 32), 32);
  return (wr_amber_value){value.bits - (fabs(value.number) > fabs(single)), single};
}

static bool parse_integer(const char *text, uint64_t *bits) {
  char *end = NULL;
  errno = 0;
  *bits = strtoull(text, &end, strpbrk(text, "xX") ? 16 : 10);
  // A whole number may be written as a float.
  if (end != text && *end == '.') end += 1 + strspn(end + 1, "0");
  return end != text && !*end && !errno;
}

bool wr_amber_value_parse(const wr_amber_type *type, const char *text, wr_amber_value *value) {
  if (type->kind != WR_FIELD_FLOAT) {
    uint64_t bits = 0;
    bool parsed = parse_integer(text, &bits);
    *value = wr_amber_value_of_bits(type, bits);
    return parsed;
  }
  char *end = NULL;
  *value = wr_amber_value_of_float(type, strtod(text, &end));
  return end != text && !*end;
}

const char *wr_amber_value_text(wr_arena *arena, const wr_amber_type *type, wr_amber_value value) {
  if (type->kind == WR_FIELD_FLOAT)
    return wr_arena_format(arena, "%.*g", type->width == 64 ? 17 : 9, value.number);
  if (type->kind == WR_FIELD_SIGNED)
    return wr_arena_format(arena, "%" PRId64, wr_sign_extend(value.bits, type->width));
  return wr_arena_format(arena, "%" PRIu64, value.bits);
}
