// Features, types and scope.
#include "mutators/hlsl/builder.h"

#include <ctype.h>

static bool suits(const wr_hlsl_builder *builder, const wr_hlsl_intrinsic *intrinsic) {
  bool needs_doubles = intrinsic->scalars == 1 << WR_HLSL_DOUBLE || *intrinsic->signature == 'd';
  if (wr_hlsl_lacks(builder, intrinsic->name)) return false;
  if (intrinsic->resources || (needs_doubles && !WR_HAS(builder, DOUBLES))) return false;
  if (intrinsic->role == WR_HLSL_DERIVATIVE || intrinsic->role == WR_HLSL_CLIP)
    return !strcmp(builder->stage, "frag");
  if (intrinsic->role == WR_HLSL_WAVE)
    return WR_HAS(builder, WAVES) && !strcmp(builder->stage, "comp");
  if (wr_string_starts_with(intrinsic->name, "dot4add")) return WR_HAS(builder, PACKED_DOTS);
  return intrinsic->role <= WR_HLSL_PRODUCT &&
         !wr_hlsl_word_in(intrinsic->name,
                          "and or select dst NonUniformResourceIndex asfloat16 asint16 asuint16");
}

// Those with results in their arguments, and those for many types, have more ways to go wrong.
static uint32_t weight_of(const wr_hlsl_intrinsic *intrinsic) {
  bool takes_integers = intrinsic->scalars >> WR_HLSL_INT & 1;
  if (intrinsic->role == WR_HLSL_WAVE) return 12;
  size_t parameters = wr_hlsl_intrinsic_parameter_count(intrinsic);
  return (uint32_t)parameters + takes_integers + (strchr(intrinsic->signature, '>') ? 3 : 0) +
         (intrinsic->role == WR_HLSL_PRODUCT ? 6 : 0);
}

static void choose_intrinsics(wr_hlsl_builder *builder) {
  uint32_t *weights = WR_NEW_ARRAY(builder->arena, uint32_t, wr_hlsl_intrinsic_count);
  for (size_t i = 0; i < wr_hlsl_intrinsic_count; i++)
    if (suits(builder, &wr_hlsl_intrinsics[i])) weights[i] = weight_of(&wr_hlsl_intrinsics[i]);
  for (uint32_t count = WR_HAS(builder, WAVES) ? 3 : WR_BELOW(builder, 4); count; count--) {
    size_t row = wr_random_weighted(builder->random, weights, wr_hlsl_intrinsic_count);
    WR_PUSH(builder->arena, &builder->intrinsics, &wr_hlsl_intrinsics[row]);
  }
}

wr_hlsl_builder wr_hlsl_builder_create(wr_arena *arena, wr_random *random, const char *profile,
                                       const char *stage) {
  wr_hlsl_builder builder = {arena, random, .stage = stage, .invocation_count = 1,
                             .code = {.arena = arena}};
  wr_hlsl_profile_parse(arena, profile, &builder.profile, NULL);
  const uint8_t *percents = builder.profile.percents;
  for (size_t i = 0; i < WR_HLSL_FEATURE_COUNT; i++)
    builder.has[i] = percents[i] && wr_random_percent(random, percents[i]);
  if (wr_hlsl_is_2021(&builder)) builder.has[WR_HLSL_HAS_BOOL_SUMS] = false;
  // The same names would mean other types.
  if (percents[WR_HLSL_HAS_16_BIT_TYPES]) builder.has[WR_HLSL_HAS_SMALL_TYPES] = false;
  choose_intrinsics(&builder);
  return builder;
}

const char *wr_hlsl_pick_word(wr_hlsl_builder *builder, const char *words) {
  wr_strings all = wr_string_split(builder->arena, words, " "), list = {0};
  WR_FOREACH(word, &all)
    if (!wr_hlsl_lacks(builder, *word)) WR_PUSH(builder->arena, &list, *word);
  return list.count ? list.items[WR_BELOW(builder, list.count)] : NULL;
}

const char *wr_hlsl_fresh_name(wr_hlsl_builder *builder, char initial) {
  return WR_TEXT(builder, "%c%u", initial, builder->name_count++);
}

const char *wr_hlsl_spell(wr_hlsl_builder *builder, const wr_hlsl_type *type) {
  const char *name = wr_hlsl_type_name(builder->arena, type);
  if (!builder->profile.percents[WR_HLSL_HAS_16_BIT_TYPES] || !wr_string_starts_with(name, "min16"))
    return name;
  const char *shape = strchr(name, 't') + 1;
  return WR_TEXT(builder, "%sint16_t%s", name[strlen("min16")] == 'u' ? "u" : "", shape);
}

const char *wr_hlsl_with_numbers_of(wr_hlsl_builder *builder, wr_hlsl_scalar scalar,
                                    const char *text) {
  bool is_short =
      wr_hlsl_scalar_width(scalar) == 16 && builder->profile.percents[WR_HLSL_HAS_16_BIT_TYPES];
  if (scalar == WR_HLSL_BOOL || (!is_short && WR_HAS(builder, PLAIN_NUMBERS))) return text;
  wr_text result = {.arena = builder->arena};
  for (size_t length; *text; text += length) {
    for (length = 1; isalnum((unsigned char)*text) &&
                     (isalnum((unsigned char)text[length]) || text[length] == '.');)
      length++;
    if (isdigit((unsigned char)*text))
      wr_text_format(&result, "((%s)%.*s)", wr_hlsl_spell(builder, wr_hlsl_scalar_type(scalar)),
                     (int)length, text);
    else
      wr_text_append_span(&result, text, length);
  }
  return wr_text_string(&result);
}

const char *wr_hlsl_declarator(wr_hlsl_builder *builder, const wr_hlsl_type *type,
                               const char *name) {
  const char *spelling = wr_hlsl_spell(builder, type);
  int length = (int)strcspn(spelling, "[");
  return WR_TEXT(builder, "%.*s %s%s", length, spelling, name, spelling + length);
}

bool wr_hlsl_allows(const wr_hlsl_builder *builder, const wr_hlsl_type *type) {
  return type->shape != WR_HLSL_SHAPE_MATRIX || wr_hlsl_scalar_is_float(type->scalar) ||
         WR_HAS(builder, OTHER_MATRICES);
}

wr_hlsl_scalar wr_hlsl_pick_scalar(wr_hlsl_builder *builder) {
  uint32_t small = WR_HAS(builder, SMALL_TYPES) + 3U * WR_HAS(builder, 16_BIT_TYPES);
  uint32_t weights[WR_HLSL_HANDLE] = {
      [WR_HLSL_BOOL] = 2 * WR_HAS(builder, BOOLS),
      [WR_HLSL_INT16] = small,
      [WR_HLSL_UINT16] = small,
      [WR_HLSL_INT] = 4,
      [WR_HLSL_UINT] = 4,
      [WR_HLSL_INT64] = 4 * WR_HAS(builder, 64_BIT_TYPES),
      [WR_HLSL_UINT64] = 4 * WR_HAS(builder, 64_BIT_TYPES),
      [WR_HLSL_HALF] = 2 * small,
      [WR_HLSL_FLOAT] = 7 * WR_HAS(builder, FLOATS),
      [WR_HLSL_DOUBLE] = 4 * WR_HAS(builder, DOUBLES),
  };
  return (wr_hlsl_scalar)wr_random_weighted(builder->random, weights, WR_COUNT_OF(weights));
}

static uint32_t pick_size(wr_hlsl_builder *builder) {
  static const uint8_t sizes[] = {2, 2, 2, 3, 3, 4};
  return WR_HAS(builder, THIN_SHAPES) && WR_CHANCE(builder, 30)
             ? 1
             : WR_RANDOM_PICK(builder->random, sizes);
}

const wr_hlsl_type *wr_hlsl_pick_matrix(wr_hlsl_builder *builder, wr_hlsl_scalar scalar) {
  uint32_t rows = pick_size(builder);
  uint32_t columns = WR_CHANCE(builder, 50) ? rows : pick_size(builder);
  const wr_hlsl_type *type = wr_hlsl_matrix_type(builder->arena, scalar, rows, columns);
  return wr_hlsl_allows(builder, type)
             ? type
             : wr_hlsl_type_with_scalar(builder->arena, type, WR_HLSL_FLOAT);
}

const wr_hlsl_type *wr_hlsl_pick_numeric_type(wr_hlsl_builder *builder) {
  wr_hlsl_scalar scalar = wr_hlsl_pick_scalar(builder);
  if (WR_HAS(builder, MATRICES) && WR_CHANCE(builder, 35))
    return wr_hlsl_pick_matrix(builder, scalar);
  bool is_vector = WR_HAS(builder, VECTORS) && WR_CHANCE(builder, 50);
  return wr_hlsl_vector_type(builder->arena, scalar, is_vector ? pick_size(builder) : 1);
}

const wr_hlsl_type *wr_hlsl_pick_type(wr_hlsl_builder *builder) {
  enum { MOST_SLOTS = 20 };
  const wr_hlsl_type *type = builder->structs.count && WR_CHANCE(builder, 30)
                                 ? builder->structs.items[WR_BELOW(builder, builder->structs.count)]
                                 : wr_hlsl_pick_numeric_type(builder);
  while (WR_HAS(builder, ARRAYS) && WR_CHANCE(builder, 25)) {
    uint32_t length = 1 + WR_BELOW(builder, 3);
    if (type->slot_count * length > MOST_SLOTS || type->depth > 2) break;
    type = wr_hlsl_array_type(builder->arena, type, length);
  }
  return type;
}

void wr_hlsl_add_variable(wr_hlsl_builder *builder, wr_hlsl_term term, bool is_writable,
                          bool is_local) {
  WR_PUSH(builder->arena, &builder->variables, (wr_hlsl_variable){term, is_writable, is_local});
}

// The later a variable was declared, the likelier it is, so that values flow on.
const wr_hlsl_variable *wr_hlsl_pick_variable(wr_hlsl_builder *builder, bool must_be_writable) {
  size_t count = builder->variables.count;
  size_t start = WR_BELOW(builder, count);
  if (WR_CHANCE(builder, 40)) start = (start + count) / 2;
  for (size_t i = 0; i < count; i++) {
    const wr_hlsl_variable *variable = &builder->variables.items[(start + i) % count];
    bool may_write =
        variable->is_writable && (variable->is_local || wr_hlsl_may_have_effects(builder));
    if (variable->term.text != builder->reserved_name && (may_write || !must_be_writable))
      return variable;
  }
  return NULL;
}
