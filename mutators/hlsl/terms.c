// Constants, parts of variables, and explicit conversions.
#include "mutators/hlsl/builder.h"

// Floats are small multiples of a quarter, on which arithmetic is exact.
static const char *scalar_constant(wr_hlsl_builder *builder, wr_hlsl_scalar scalar) {
  int32_t small = wr_random_between(builder->random, -4, 9);
  bool is_plain = WR_CHANCE(builder, 85);
  const char *pattern = small < 0 ? "(%s)" : "%s", *text;
  switch (scalar) {
  case WR_HLSL_BOOL: return small % 2 ? "true" : "false";
  case WR_HLSL_INT:
    if (!is_plain)
      return wr_hlsl_pick_word(builder, "31 255 0x100 017 65537 2147483647 (-2147483647)");
    text = WR_TEXT(builder, "%d", small);
    break;
  case WR_HLSL_UINT:
    if (!is_plain) return wr_hlsl_pick_word(builder, "32u 255U 0xffffu 0x80000000u 4294967295u");
    return WR_TEXT(builder, "%du", small + 4);
  case WR_HLSL_INT64:
    return WR_CHANCE(builder, 50)
               ? WR_TEXT(builder, "(%dll)", small)
               : wr_hlsl_pick_word(builder, "4294967296ll 0x7fffffffffll (-2147483649ll)");
  case WR_HLSL_UINT64:
    return WR_CHANCE(builder, 50)
               ? WR_TEXT(builder, "%dull", small + 4)
               : wr_hlsl_pick_word(builder,
                                   "4294967295ull 0x123456789abcull 0x8000000000000000ull");
  case WR_HLSL_FLOAT: {
    double value = WR_CHANCE(builder, 60) ? small : small / 4.0;
    text =
        WR_TEXT(builder, "%.2f%s", value, is_plain ? "" : wr_hlsl_pick_word(builder, "f F e0 e1f"));
    break;
  }
  default:
    return WR_TEXT(builder, "((%s)%d)", wr_hlsl_spell(builder, wr_hlsl_scalar_type(scalar)),
                   small + 4);
  }
  return WR_TEXT(builder, pattern, text);
}

const char *wr_hlsl_constant(wr_hlsl_builder *builder, const wr_hlsl_type *type) {
  if (type->shape == WR_HLSL_SHAPE_SCALAR) return scalar_constant(builder, type->scalar);
  wr_strings parts = {0};
  while (parts.count < type->slot_count)
    WR_PUSH(builder->arena, &parts, scalar_constant(builder, type->scalar));
  return WR_TEXT(builder, "%s(%s)", wr_hlsl_spell(builder, type),
                 wr_strings_join(builder->arena, parts, ", "));
}

const char *wr_hlsl_index_below(wr_hlsl_builder *builder, uint32_t limit, unsigned depth) {
  if (!depth || !WR_HAS(builder, DYNAMIC_INDICES) || WR_CHANCE(builder, 50))
    return WR_TEXT(builder, "%u", WR_BELOW(builder, limit));
  const char *value = wr_hlsl_expression(builder, wr_hlsl_scalar_type(WR_HLSL_UINT), depth - 1);
  return WR_TEXT(builder, "%s %% %uu", value, limit);
}

// With `distinct`, `count` is at most the number of components.
static wr_hlsl_term swizzle(wr_hlsl_builder *builder, wr_hlsl_term whole, uint32_t count,
                            bool distinct) {
  bool has_other_spelling = WR_CHANCE(builder, 25);
  uint32_t used = 0, columns = whole.type->columns;
  // A dot after a number would continue it.
  bool is_number = *whole.text >= '0' && *whole.text <= '9';
  wr_text text = {.arena = builder->arena};
  wr_text_format(&text, is_number ? "(%s)." : "%s.", whole.text);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t slot = WR_BELOW(builder, whole.type->slot_count);
    while (distinct && used >> slot & 1) slot = (slot + 1) % whole.type->slot_count;
    used |= 1U << slot;
    if (whole.type->shape != WR_HLSL_SHAPE_MATRIX)
      wr_text_append_span(&text, (has_other_spelling ? "rgba" : "xyzw") + slot, 1);
    else if (has_other_spelling)
      wr_text_format(&text, "_%u%u", slot / columns + 1, slot % columns + 1);
    else
      wr_text_format(&text, "_m%u%u", slot / columns, slot % columns);
  }
  return (wr_hlsl_term){wr_text_string(&text),
                        wr_hlsl_vector_type(builder->arena, whole.type->scalar, count)};
}

static wr_hlsl_term element(wr_hlsl_builder *builder, wr_hlsl_term whole, unsigned depth) {
  const wr_hlsl_type *type = whole.type->element;
  if (whole.type->shape == WR_HLSL_SHAPE_STRUCT) {
    const wr_hlsl_node *member =
        whole.type->members.items[WR_BELOW(builder, whole.type->members.count)];
    return (wr_hlsl_term){WR_TEXT(builder, "%s.%s", whole.text, member->text), member->type};
  }
  if (!type)
    type = wr_hlsl_vector_type(builder->arena, whole.type->scalar,
                               whole.type->shape == WR_HLSL_SHAPE_MATRIX ? whole.type->columns : 1);
  const char *index =
      wr_hlsl_index_below(builder, whole.type->slot_count / type->slot_count, depth);
  return (wr_hlsl_term){WR_TEXT(builder, "%s[%s]", whole.text, index), type};
}

static wr_hlsl_term narrow(wr_hlsl_builder *builder, wr_hlsl_term whole, uint32_t count,
                           bool is_written, unsigned depth) {
  bool is_matrix = whole.type->shape == WR_HLSL_SHAPE_MATRIX;
  bool indexes = is_matrix ? !WR_HAS(builder, MATRIX_SWIZZLES) || WR_CHANCE(builder, 40)
                           : count == 1 && WR_CHANCE(builder, 30);
  return indexes ? element(builder, whole, depth) : swizzle(builder, whole, count, is_written);
}

wr_hlsl_term wr_hlsl_pick_part(wr_hlsl_builder *builder, wr_hlsl_term whole, bool is_written,
                               unsigned depth) {
  while (!wr_hlsl_type_is_numeric(whole.type)) whole = element(builder, whole, depth);
  while (whole.type->slot_count > 1 && WR_CHANCE(builder, 35)) {
    uint32_t count = 1 + WR_BELOW(builder, WR_MIN(whole.type->slot_count, 4));
    whole = narrow(builder, whole, count, is_written, depth);
  }
  return whole;
}

// A float is clamped first, because its conversion is undefined beyond the integer's range.
static wr_hlsl_term convert(wr_hlsl_builder *builder, wr_hlsl_term term, const wr_hlsl_type *type) {
  if (wr_hlsl_types_equal(term.type, type)) return term;
  const char *text = term.text;
  if (wr_hlsl_scalar_is_float(term.type->scalar) && !wr_hlsl_scalar_is_float(type->scalar) &&
      type->scalar != WR_HLSL_BOOL)
    text = WR_TEXT(builder,
                   wr_hlsl_with_numbers_of(builder, term.type->scalar,
                                           wr_hlsl_scalar_is_signed(type->scalar)
                                               ? "clamp(%s, -99.0, 99.0)"
                                               : "clamp(%s, 0.0, 99.0)"),
                   text);
  // Large integers would make every later float operation inexact.
  if (!wr_hlsl_scalar_is_float(term.type->scalar) && wr_hlsl_scalar_is_float(type->scalar) &&
      term.type->scalar != WR_HLSL_BOOL && term.type->shape != WR_HLSL_SHAPE_MATRIX &&
      (WR_CHANCE(builder, 70) || type->scalar == WR_HLSL_HALF))
    text =
        WR_TEXT(builder,
                wr_hlsl_with_numbers_of(
                    builder, term.type->scalar,
                    wr_hlsl_scalar_is_signed(term.type->scalar) ? "((%s & 15) - 6)" : "(%s & 15u)"),
                text);
  bool constructs = term.type->slot_count == type->slot_count && WR_CHANCE(builder, 30);
  const char *name = wr_hlsl_spell(builder, type);
  return (wr_hlsl_term){WR_TEXT(builder, constructs ? "%s(%s)" : "((%s)%s)", name, text), type};
}

static bool may_cast(wr_hlsl_builder *builder, const wr_hlsl_type *from, const wr_hlsl_type *to) {
  bool has_matrix = from->shape == WR_HLSL_SHAPE_MATRIX || to->shape == WR_HLSL_SHAPE_MATRIX;
  if (from->shape == to->shape && from->rows == to->rows && from->columns == to->columns)
    return !has_matrix || from->scalar == to->scalar || WR_HAS(builder, MATRIX_CASTS);
  if (wr_hlsl_is_matrix(from) && to->slot_count == 1 && !WR_HAS(builder, MATRICES_AS_SCALARS))
    return false;
  return (has_matrix ? WR_HAS(builder, MATRIX_CASTS) : WR_HAS(builder, SHAPE_CASTS)) &&
         wr_hlsl_type_converts(from, to, true) && WR_CHANCE(builder, 70);
}

// A constructor, with the term somewhere among other values.
static const char *widen(wr_hlsl_builder *builder, wr_hlsl_term term, const wr_hlsl_type *type) {
  wr_strings parts = {0};
  for (uint32_t i = term.type->slot_count; i < type->slot_count; i++)
    WR_PUSH(builder->arena, &parts, wr_hlsl_leaf(builder, wr_hlsl_scalar_type(type->scalar), 0));
  // Compilers differ on a vector that straddles two rows.
  size_t place = type->shape == WR_HLSL_SHAPE_MATRIX ? 0 : WR_BELOW(builder, parts.count + 1);
  WR_INSERT_AT(builder->arena, &parts, place, term.text);
  return WR_TEXT(builder, "%s(%s)", wr_hlsl_spell(builder, type),
                 wr_strings_join(builder->arena, parts, ", "));
}

const char *wr_hlsl_fit(wr_hlsl_builder *builder, wr_hlsl_term term, const wr_hlsl_type *type) {
  if (may_cast(builder, term.type, type)) return convert(builder, term, type).text;
  uint32_t count = type->columns;
  if (term.type->shape == WR_HLSL_SHAPE_MATRIX) term = narrow(builder, term, count, false, 0);
  bool spreads = type->shape == WR_HLSL_SHAPE_VECTOR && term.type->slot_count != count &&
                 (term.type->slot_count > 1 || WR_HAS(builder, SCALAR_SWIZZLES)) &&
                 WR_CHANCE(builder, 60);
  if (spreads) term = swizzle(builder, term, count, false);
  if (term.type->slot_count > count) term = narrow(builder, term, count, false, 0);
  term = convert(builder, term,
                 wr_hlsl_vector_type(builder->arena, type->scalar, term.type->slot_count));
  return wr_hlsl_types_equal(term.type, type) ? term.text : widen(builder, term, type);
}

static wr_hlsl_term input_word(wr_hlsl_builder *builder, wr_hlsl_scalar scalar, unsigned depth) {
  bool is_float = wr_hlsl_scalar_is_float(scalar);
  const char *index = wr_hlsl_index_below(builder, WR_HLSL_SOURCE_WORDS, depth);
  return (wr_hlsl_term){WR_TEXT(builder, "%s[%s]", is_float ? "ratios" : "src", index),
                        wr_hlsl_scalar_type(is_float ? WR_HLSL_FLOAT : WR_HLSL_UINT)};
}

static const wr_hlsl_variable *pick_similar(wr_hlsl_builder *builder, const wr_hlsl_type *type) {
  enum { ATTEMPTS = 4 };
  const wr_hlsl_variable *variable = NULL;
  for (unsigned i = 0; i < ATTEMPTS && (variable = wr_hlsl_pick_variable(builder, false)); i++)
    if (!wr_hlsl_type_is_numeric(variable->term.type) ||
        variable->term.type->scalar == type->scalar)
      return variable;
  return WR_CHANCE(builder, 40) ? variable : NULL;
}

const char *wr_hlsl_leaf(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth) {
  const wr_hlsl_variable *variable = WR_CHANCE(builder, 60) ? pick_similar(builder, type) : NULL;
  if (variable && wr_hlsl_types_equal(variable->term.type, type)) return variable->term.text;
  if (variable)
    return wr_hlsl_fit(builder, wr_hlsl_pick_part(builder, variable->term, false, depth), type);
  if (builder->has_buffers && WR_CHANCE(builder, 55))
    return wr_hlsl_fit(builder, input_word(builder, type->scalar, depth), type);
  if (WR_CHANCE(builder, 80)) return wr_hlsl_constant(builder, type);
  wr_hlsl_term other = {.type = wr_hlsl_scalar_type(wr_hlsl_pick_scalar(builder))};
  other.text = wr_hlsl_constant(builder, other.type);
  // A small number needs no guard in any conversion.
  if (other.type->scalar != WR_HLSL_BOOL && may_cast(builder, other.type, type))
    return WR_TEXT(builder, "((%s)%u%s)", wr_hlsl_spell(builder, type), WR_BELOW(builder, 9),
                   wr_hlsl_scalar_is_float(other.type->scalar) ? ".5" : "");
  return wr_hlsl_fit(builder, other, type);
}
