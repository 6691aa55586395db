// Types, constants, and the variables and inputs at the ends of an expression.
#include <inttypes.h>

#include "mutators/opencl/writer.h"

const char *wr_cl_name(wr_cl_writer *writer, char initial) {
  return WR_CL_TEXT(writer, "%c%u", initial, ++writer->name_count);
}

const char *wr_cl_spell(wr_cl_writer *writer, wr_cl_type type) {
  static const char *const names[] = {"char", "uchar", "short", "ushort", "int",
                                      "uint", "long",  "ulong", "float"};
  return type.width == 1 ? names[type.scalar]
                         : WR_CL_TEXT(writer, "%s%u", names[type.scalar], type.width);
}

const char *wr_cl_declarator(wr_cl_writer *writer, wr_cl_place place) {
  return WR_CL_TEXT(writer, "%s%s %s%s", place.is_volatile ? "volatile " : "",
                    wr_cl_spell(writer, place.type), place.text,
                    place.length ? WR_CL_TEXT(writer, "[%u]", place.length) : "");
}

wr_cl_type wr_cl_pick_type(wr_cl_writer *writer) {
  wr_cl_scalar scalar = WR_CL_PICK(writer, writer->scalars);
  return (wr_cl_type){scalar, WR_CL_PICK(writer, writer->widths)};
}

wr_cl_scalar wr_cl_pick_integer(wr_cl_writer *writer) {
  wr_cl_scalar scalar = WR_CL_PICK(writer, writer->scalars);
  return scalar == WR_CL_FLOAT ? WR_CL_INT : scalar;
}

const char *wr_cl_number(wr_cl_writer *writer, wr_cl_type type, int64_t number) {
  unsigned bits = wr_cl_bits(type.scalar);
  const char *name = wr_cl_spell(writer, (wr_cl_type){type.scalar, 1}), *text;
  if (type.scalar == WR_CL_FLOAT)
    text = WR_CL_TEXT(writer, number < 0 ? "(%" PRId64 ".0f)" : "%" PRId64 ".0f", number);
  else if (number >= 0 && number <= INT8_MAX)
    text = bits == 32 ? WR_CL_TEXT(writer, "%" PRId64 "%s", number,
                                   wr_cl_is_unsigned(type.scalar) ? "u" : "")
                      : WR_CL_TEXT(writer, "((%s)%" PRId64 ")", name, number);
  else
    text = WR_CL_TEXT(writer, "((%s)0x%" PRIx64 ")", name,
                      (uint64_t)number & UINT64_MAX >> (64 - bits));
  return type.width == 1 ? text : WR_CL_TEXT(writer, "((%s)(%s))", wr_cl_spell(writer, type), text);
}

// Mostly small, or at an edge of the type.
static int64_t pick_number(wr_cl_writer *writer, wr_cl_scalar scalar) {
  if (scalar == WR_CL_FLOAT || WR_CL_CHANCE(writer, 55))
    return wr_random_between(writer->random, -3, 12);
  if (WR_CL_CHANCE(writer, 25)) return (int64_t)wr_random_bits(writer->random);
  unsigned bits = wr_cl_bits(scalar);
  uint64_t power = UINT64_C(1) << (WR_CL_CHANCE(writer, 40) ? bits - 1 : WR_CL_BELOW(writer, bits));
  return (int64_t)(power - WR_CL_BELOW(writer, 2));
}

const char *wr_cl_constant(wr_cl_writer *writer, wr_cl_type type) {
  if (type.width == 1 || WR_CL_CHANCE(writer, 40))
    return wr_cl_number(writer, type, pick_number(writer, type.scalar));
  wr_strings components = {0};
  while (components.count < type.width)
    WR_PUSH(writer->arena, &components, wr_cl_constant(writer, (wr_cl_type){type.scalar, 1}));
  return WR_CL_TEXT(writer, "((%s)(%s))", wr_cl_spell(writer, type),
                    wr_strings_join(writer->arena, components, ", "));
}

const char *wr_cl_element(wr_cl_writer *writer, wr_cl_place place, unsigned depth) {
  if (!place.length) return place.text;
  if (!depth || WR_CL_CHANCE(writer, 40))
    return WR_CL_TEXT(writer, "%s[%u]", place.text, WR_CL_BELOW(writer, place.length));
  return WR_CL_TEXT(writer, "%s[%s %% %u]", place.text,
                    wr_cl_expression(writer, (wr_cl_type){WR_CL_UINT, 1}, depth - 1), place.length);
}

const char *wr_cl_swizzle(wr_cl_writer *writer, const char *vector, unsigned width, unsigned count,
                          bool are_distinct) {
  char digits[] = "0123456789abcdef", picked[sizeof digits] = {0};
  for (unsigned i = 0; i < count; i++) {
    unsigned index = WR_CL_BELOW(writer, width);
    picked[i] = digits[index];
    if (are_distinct) digits[index] = digits[--width];
  }
  return WR_CL_TEXT(writer, "%s.s%s", vector, picked);
}

// A float may be out of the integer type's range, so it saturates.
static const char *convert(wr_cl_writer *writer, const char *text, wr_cl_scalar from,
                           wr_cl_type to) {
  const char *name = wr_cl_spell(writer, to);
  if (from == to.scalar) return text;
  if (from == WR_CL_FLOAT) return WR_CL_TEXT(writer, "convert_%s_sat(%s)", name, text);
  if (to.scalar == WR_CL_FLOAT && wr_cl_bits(from) > 8)
    text = WR_CL_TEXT(writer, "(%s %% %s)", text,
                      wr_cl_number(writer, (wr_cl_type){from, to.width}, 100));
  if (to.width == 1) return WR_CL_TEXT(writer, "((%s)%s)", name, text);
  bool is_twin = to.scalar != WR_CL_FLOAT && wr_cl_bits(from) == wr_cl_bits(to.scalar);
  return WR_CL_TEXT(writer, "%s_%s(%s)", is_twin ? "as" : "convert", name, text);
}

static const char *fit(wr_cl_writer *writer, const char *text, wr_cl_type from, wr_cl_type to) {
  if (from.width == 1 && to.width > 1)
    return WR_CL_TEXT(writer, "((%s)(%s))", wr_cl_spell(writer, to),
                      convert(writer, text, from.scalar, (wr_cl_type){to.scalar, 1}));
  if (from.width != to.width || (to.width > 1 && WR_CL_CHANCE(writer, 20)))
    text = wr_cl_swizzle(writer, text, from.width, to.width, false);
  return convert(writer, text, from.scalar, to);
}

static const char *input(wr_cl_writer *writer, wr_cl_type type) {
  if (type.width > 1) {
    wr_strings components = {0};
    while (components.count < WR_MIN(type.width, 4))
      WR_PUSH(writer->arena, &components, input(writer, (wr_cl_type){type.scalar, 1}));
    wr_cl_type first = {type.scalar, (unsigned)components.count};
    const char *text = WR_CL_TEXT(writer, "((%s)(%s))", wr_cl_spell(writer, first),
                                  wr_strings_join(writer->arena, components, ", "));
    return first.width == type.width ? text : fit(writer, text, first, type);
  }
  const char *word = WR_CL_TEXT(writer, "src[%u]", WR_CL_BELOW(writer, WR_CL_SOURCE_WORDS));
  if (wr_cl_bits(type.scalar) < 64) return convert(writer, word, WR_CL_UINT, type);
  return WR_CL_TEXT(writer, "((%s)((ulong)(int)%s << %u))", wr_cl_spell(writer, type), word,
                    WR_CL_BELOW(writer, 3) * 16);
}

const char *wr_cl_leaf(wr_cl_writer *writer, wr_cl_type type, unsigned depth) {
  enum { ATTEMPTS = 3 };
  if (WR_CL_CHANCE(writer, 12)) return wr_cl_constant(writer, type);
  if (!writer->places.count || WR_CL_CHANCE(writer, 20)) return input(writer, type);
  wr_cl_place place = WR_CL_PICK(writer, writer->places);
  for (int i = 1; i < ATTEMPTS && place.type.scalar != type.scalar; i++)
    place = WR_CL_PICK(writer, writer->places);
  return fit(writer, wr_cl_element(writer, place, depth), place.type, type);
}
