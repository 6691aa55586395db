// The rules for expressions. A rule that does not apply to the type gives NULL.
#include "mutators/hlsl/builder.h"

static bool has_arithmetic(const wr_hlsl_builder *builder, const wr_hlsl_type *type) {
  return type->scalar != WR_HLSL_BOOL &&
         (!wr_hlsl_is_matrix(type) || WR_HAS(builder, MATRIX_OPERATORS));
}

static const wr_hlsl_type *with_scalar(const wr_hlsl_builder *builder, const wr_hlsl_type *type,
                                       wr_hlsl_scalar scalar) {
  return wr_hlsl_type_with_scalar(builder->arena, type, scalar);
}

const char *wr_hlsl_fill(wr_hlsl_builder *builder, const char *pattern, const wr_hlsl_type *type,
                         unsigned depth) {
  wr_text text = {.arena = builder->arena};
  for (pattern = wr_hlsl_with_numbers_of(builder, type->scalar, pattern); *pattern; pattern++) {
    if (*pattern == '#')
      wr_text_append(&text, wr_hlsl_expression(builder, type, depth));
    else
      wr_text_append_span(&text, pattern, 1);
  }
  return wr_text_string(&text);
}

// Before HLSL 2021, compilers differ on whether they evaluate it.
static const char *fill_skippable(wr_hlsl_builder *builder, const char *pattern,
                                  const wr_hlsl_type *type, unsigned depth) {
  if (wr_hlsl_is_2021(builder)) return wr_hlsl_fill(builder, pattern, type, depth);
  const wr_hlsl_type *reserved = builder->reserved_type;
  builder->reserved_type = NULL;
  const char *text = wr_hlsl_fill(builder, pattern, type, depth);
  builder->reserved_type = reserved;
  return text;
}

// One that meets the type in an operator without changing it.
static const char *lesser_operand(wr_hlsl_builder *builder, const wr_hlsl_type *type,
                                  unsigned depth) {
  if (WR_HAS(builder, IMPLICIT_SHAPES) && WR_CHANCE(builder, 35))
    type = wr_hlsl_scalar_type(type->scalar);
  wr_hlsl_scalar scalar = wr_hlsl_pick_scalar(builder);
  const wr_hlsl_type *lesser = with_scalar(builder, type, WR_MIN(scalar, type->scalar));
  // A literal of the lesser type would leave the width open.
  bool converts = WR_HAS(builder, IMPLICIT_SCALARS) && wr_hlsl_scalar_width(type->scalar) != 16 &&
                  wr_hlsl_allows(builder, lesser);
  return wr_hlsl_expression(builder, converts && WR_CHANCE(builder, 40) ? lesser : type, depth);
}

const char *wr_hlsl_pick_operation(wr_hlsl_builder *builder, const wr_hlsl_type *type,
                                   unsigned depth, const char **operand) {
  if (!has_arithmetic(builder, type)) return NULL;
  bool is_float = wr_hlsl_scalar_is_float(type->scalar);
  const char *symbol =
      wr_hlsl_pick_word(builder, is_float ? "+ + - - * * /" : "+ - * / & | ^ << >>");
  if (*symbol == '/' && is_float)
    *operand = wr_hlsl_with_numbers_of(builder, type->scalar,
                                       wr_hlsl_pick_word(builder, "2.0 0.5 4.0 (-2.0)"));
  else if (*symbol == '/')
    *operand = wr_hlsl_fill(builder, "((# & 7) + 1)", type, depth);
  else if (symbol[1])
    *operand = wr_hlsl_fill(
        builder, wr_hlsl_scalar_width(type->scalar) == 64 ? "(# & 63)" : "(# & 15)", type, depth);
  else
    *operand = lesser_operand(builder, type, depth);
  return symbol;
}

static const char *arithmetic(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth) {
  const char *right, *symbol = wr_hlsl_pick_operation(builder, type, depth, &right);
  if (!symbol) return NULL;
  const char *left = wr_hlsl_expression(builder, type, depth);
  bool swaps = strchr("+-*&|^", *symbol) && WR_CHANCE(builder, 50);
  return WR_TEXT(builder, "(%s %s %s)", swaps ? right : left, symbol, swaps ? left : right);
}

static const char *remainder_of(wr_hlsl_builder *builder, const wr_hlsl_type *type,
                                unsigned depth) {
  if (!has_arithmetic(builder, type) || type->scalar == WR_HLSL_DOUBLE) return NULL;
  bool is_float = wr_hlsl_scalar_is_float(type->scalar);
  return wr_hlsl_fill(builder, is_float ? "(abs(#) % 4.0)" : "((# & 1023) % ((# & 7) + 1))", type,
                      depth);
}

// Without parentheses, so that precedence decides.
static const char *chain(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth) {
  if (!has_arithmetic(builder, type)) return NULL;
  const char *symbols = wr_hlsl_scalar_is_float(type->scalar) ? "+ - *" : "+ - * & | ^";
  const char *first = wr_hlsl_pick_word(builder, symbols);
  const char *second = wr_hlsl_pick_word(builder, symbols);
  return wr_hlsl_fill(builder, WR_TEXT(builder, "(# %s # %s #)", first, second), type, depth / 2);
}

static const char *unary(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth) {
  if (wr_hlsl_is_matrix(type) &&
      !(WR_HAS(builder, MATRIX_OPERATORS) && WR_HAS(builder, MATRIX_SIGNS)))
    return NULL;
  const char *patterns = type->scalar == WR_HLSL_BOOL            ? "(!#)"
                         : wr_hlsl_scalar_is_float(type->scalar) ? "(-#) (-#) (+#)"
                                                                 : "(-#) (~#)";
  return wr_hlsl_fill(builder, wr_hlsl_pick_word(builder, patterns), type, depth);
}

static const char *comparison(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth) {
  if (type->scalar != WR_HLSL_BOOL) return NULL;
  const wr_hlsl_type *compared = with_scalar(builder, type, wr_hlsl_pick_scalar(builder));
  const char *symbol =
      wr_hlsl_pick_word(builder, compared->scalar == WR_HLSL_BOOL ? "== !=" : "== != < > <= >=");
  const char *left = wr_hlsl_expression(builder, compared, depth);
  return WR_TEXT(builder, "(%s %s %s)", left, symbol, lesser_operand(builder, compared, depth));
}

static const char *logic(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth) {
  if (type->scalar != WR_HLSL_BOOL || (type->slot_count > 1 && !WR_HAS(builder, VECTOR_LOGIC)))
    return NULL;
  const char *left = wr_hlsl_expression(builder, type, depth);
  bool is_and = WR_CHANCE(builder, 50);
  if (wr_hlsl_is_2021(builder) && type->shape != WR_HLSL_SHAPE_SCALAR)
    return WR_TEXT(builder, "%s(%s, %s)", is_and ? "and" : "or", left,
                   wr_hlsl_expression(builder, type, depth));
  const char *pattern = is_and ? "&& #" : "|| #";
  return WR_TEXT(builder, "(%s %s)", left, fill_skippable(builder, pattern, type, depth));
}

static const char *conditional(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth) {
  if (!WR_HAS(builder, CONDITIONALS)) return NULL;
  bool is_per_component = type->shape == WR_HLSL_SHAPE_VECTOR && WR_HAS(builder, VECTOR_LOGIC) &&
                          WR_CHANCE(builder, 50);
  const char *test = wr_hlsl_expression(
      builder,
      wr_hlsl_vector_type(builder->arena, WR_HLSL_BOOL, is_per_component ? type->columns : 1),
      depth);
  if (wr_hlsl_is_2021(builder) && is_per_component)
    return WR_TEXT(builder, "select(%s, %s)", test, wr_hlsl_fill(builder, "#, #", type, depth));
  return WR_TEXT(builder, "(%s ? %s)", test, fill_skippable(builder, "# : #", type, depth));
}

static const char *conversion(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth) {
  wr_hlsl_term term = {.type = with_scalar(builder, type, wr_hlsl_pick_scalar(builder))};
  if (WR_CHANCE(builder, 50) || !wr_hlsl_allows(builder, term.type))
    term.type = wr_hlsl_pick_numeric_type(builder);
  term.text = wr_hlsl_expression(builder, term.type, depth);
  return wr_hlsl_fit(builder, term, type);
}

static const char *constructor(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth) {
  if (type->slot_count == 1) return NULL;
  wr_strings parts = {0};
  bool by_rows = wr_hlsl_is_matrix(type) && WR_CHANCE(builder, 70);
  for (uint32_t left = type->slot_count, count; left; left -= count) {
    count = by_rows                   ? type->columns
            : wr_hlsl_is_matrix(type) ? 1
                                      : 1 + WR_BELOW(builder, WR_MIN(left, 3));
    WR_PUSH(builder->arena, &parts,
            wr_hlsl_expression(builder, wr_hlsl_vector_type(builder->arena, type->scalar, count),
                               wr_hlsl_is_matrix(type) ? 0 : depth));
  }
  return WR_TEXT(builder, "%s(%s)", wr_hlsl_spell(builder, type),
                 wr_strings_join(builder->arena, parts, ", "));
}

static const char *fitted(wr_hlsl_builder *builder, wr_hlsl_term term, const wr_hlsl_type *type) {
  if (!term.text) return NULL;
  if (!wr_hlsl_type_is_numeric(term.type)) term = wr_hlsl_pick_part(builder, term, false, 0);
  return wr_hlsl_fit(builder, term, type);
}

static const char *intrinsic(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth) {
  return fitted(builder, wr_hlsl_call_intrinsic(builder, type, false, depth), type);
}

static const char *call(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth) {
  return fitted(builder, wr_hlsl_call_function(builder, false, depth), type);
}

static const char *resource(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth) {
  return fitted(builder, wr_hlsl_read_resource(builder, depth), type);
}

static const char *side_effect(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth) {
  wr_hlsl_term term = {.type = builder->reserved_type};
  if (!term.type) return NULL;
  builder->reserved_type = NULL;
  static const char *const patterns[] = {"(%s++)",    "(%s--)",   "(++%s)",   "(--%s)",
                                         "(%s += #)", "(%s = #)", "(%s++, #)"};
  const char *pattern = WR_RANDOM_PICK(builder->random, patterns);
  if (term.type->slot_count > 1 && !WR_HAS(builder, VECTOR_STEPS)) pattern = "(%s -= #)";
  pattern = WR_TEXT(builder, pattern, builder->reserved_name);
  term.text = wr_hlsl_fill(builder, pattern, term.type, depth / 2);
  return wr_hlsl_fit(builder, term, type);
}

static const char *aggregate(wr_hlsl_builder *builder, const wr_hlsl_type *type) {
  if (type->shape == WR_HLSL_SHAPE_STRUCT && WR_HAS(builder, STRUCT_CASTS) &&
      WR_CHANCE(builder, 40))
    return WR_TEXT(builder, "((%s)%u)", type->name, WR_BELOW(builder, 3));
  enum { ATTEMPTS = 6 };
  for (unsigned i = 0; i < ATTEMPTS; i++) {
    const wr_hlsl_variable *variable = wr_hlsl_pick_variable(builder, false);
    if (variable && wr_hlsl_types_equal(variable->term.type, type)) return variable->term.text;
  }
  return wr_hlsl_declare(builder, type, wr_hlsl_initializer(builder, type, false));
}

const char *wr_hlsl_expression(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth) {
  static const struct {
    const char *(*write)(wr_hlsl_builder *builder, const wr_hlsl_type *type, unsigned depth);
    uint32_t weight;
  } rules[] = {
      {wr_hlsl_leaf, 10}, {arithmetic, 16},    {remainder_of, 1}, {chain, 2},
      {unary, 3},         {comparison, 24},    {logic, 8},        {conditional, 4},
      {conversion, 5},    {constructor, 5},    {intrinsic, 10},   {call, 8},
      {resource, 8},      {wr_hlsl_idiom, 10},
  };
  if (!wr_hlsl_type_is_numeric(type)) return aggregate(builder, type);
  if (builder->reserved_type && WR_CHANCE(builder, 30)) return side_effect(builder, type, depth);
  if (!depth) return wr_hlsl_leaf(builder, type, 0);
  uint32_t weights[WR_COUNT_OF(rules)];
  for (size_t i = 0; i < WR_COUNT_OF(rules); i++) weights[i] = rules[i].weight;
  for (;;) {
    size_t rule = wr_random_weighted(builder->random, weights, WR_COUNT_OF(rules));
    const char *text = rules[rule].write(builder, type, rule ? depth - 1 : depth);
    if (text) return text;
    weights[rule] = 0;
  }
}

const char *wr_hlsl_convertible(wr_hlsl_builder *builder, const wr_hlsl_type *type,
                                unsigned depth) {
  if (!wr_hlsl_type_is_numeric(type)) return aggregate(builder, type);
  const wr_hlsl_type *given = type;
  if (WR_HAS(builder, IMPLICIT_SHAPES) && WR_CHANCE(builder, 35) &&
      (!wr_hlsl_is_matrix(type) || WR_HAS(builder, MATRIX_CASTS)))
    given = wr_hlsl_vector_type(builder->arena, type->scalar,
                                !wr_hlsl_is_matrix(type) && WR_CHANCE(builder, 50) ? 4 : 1);
  const wr_hlsl_type *other = with_scalar(builder, given, wr_hlsl_pick_scalar(builder));
  bool is_in_range = !wr_hlsl_scalar_is_float(other->scalar) ||
                     wr_hlsl_scalar_is_float(type->scalar) || type->scalar == WR_HLSL_BOOL;
  if (WR_HAS(builder, IMPLICIT_SCALARS) && is_in_range && wr_hlsl_allows(builder, other) &&
      WR_CHANCE(builder, 40))
    given = other;
  return wr_hlsl_expression(builder, given, depth);
}

const char *wr_hlsl_initializer(wr_hlsl_builder *builder, const wr_hlsl_type *type,
                                bool is_constant) {
  wr_strings parts = {0};
  if (type->shape == WR_HLSL_SHAPE_SCALAR ||
      (wr_hlsl_type_is_numeric(type) && WR_CHANCE(builder, 75)))
    return is_constant ? wr_hlsl_constant(builder, type) : wr_hlsl_expression(builder, type, 1);
  WR_FOREACH(member, &type->members)
    WR_PUSH(builder->arena, &parts, wr_hlsl_initializer(builder, (*member)->type, is_constant));
  const wr_hlsl_type *element = type->element ? type->element : wr_hlsl_scalar_type(type->scalar);
  for (uint32_t i = 0; !type->members.count && i < type->slot_count; i += element->slot_count)
    WR_PUSH(builder->arena, &parts, wr_hlsl_initializer(builder, element, is_constant));
  WR_FOREACH(part, &parts)
    if (**part == '{' && !WR_HAS(builder, NESTED_BRACES))
      *part = wr_arena_substring(builder->arena, *part + 1, strlen(*part) - 2);
  return WR_TEXT(builder, "{%s}", wr_strings_join(builder->arena, parts, ", "));
}
