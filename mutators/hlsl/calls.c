// Calls of intrinsics, functions and the methods of resources.
#include "core/hlsl/checker.h"
#include "mutators/hlsl/builder.h"

// What keeps each argument inside the domain where the result is defined.
static const char *guard_for(const wr_hlsl_intrinsic *intrinsic, size_t index) {
  static const struct {
    const char *names, *guards[3];
  } rows[] = {
      {"log log2 log10 sqrt rsqrt rcp normalize frexp", {"(abs(#) + 1.0)"}},
      {"acos asin D3DCOLORtoUBYTE4", {"clamp(#, -0.75, 0.75)"}},
      {"sin cos sincos exp exp2 sinh cosh tanh modf", {"clamp(#, -3.0, 3.0)"}},
      {"tan", {"clamp(#, -1.0, 1.0)"}},
      {"pow", {"clamp(#, 0.5, 4.0)", "clamp(#, -3.0, 3.0)"}},
      {"lit", {"#", "clamp(#, -1.0, 4.0)", "clamp(#, 0.5, 3.0)"}},
      {"ldexp", {"#", "floor(clamp(#, -3.0, 3.0))"}},
      {"fmod atan2", {"#", "(abs(#) + 1.0)"}},
      {"smoothstep", {"min(#, 0.0)", "max(#, 4.0)"}},
      {"clamp", {"#", "min(#, 2)", "max(#, 5)"}},
      {"f16tof32", {"((# & 0x8f00u) | 0x3000u)"}},
      {"asdouble", {"(# & 0u)", "((# & 0x800f0000u) | 0x40000000u)"}},
      {"asfloat", {"((# & 0x00f00000) | 0x40000000)"}},
      {"WaveReadLaneAt QuadReadLaneAt", {"#", "0u"}},
      {"clip", {"(# + 6.0)"}},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++)
    if (wr_hlsl_word_in(intrinsic->name, rows[i].names) && rows[i].guards[index])
      return rows[i].guards[index];
  return "#";
}

static wr_hlsl_scalar scalar_for(wr_hlsl_builder *builder, const wr_hlsl_intrinsic *intrinsic,
                                 wr_hlsl_scalar hint) {
  static const wr_hlsl_scalar usual[] = {WR_HLSL_FLOAT, WR_HLSL_UINT, WR_HLSL_DOUBLE, WR_HLSL_BOOL};
  uint32_t allowed = intrinsic->scalars;
  if (!strcmp(intrinsic->name, "asfloat")) allowed &= ~(1U << WR_HLSL_FLOAT);
  if (!strcmp(intrinsic->name, "reversebits"))
    allowed &= ~(1U << WR_HLSL_INT | 1U << WR_HLSL_INT64);
  // Only some of the intrinsics for all numbers exist for doubles and short integers.
  if (allowed >> WR_HLSL_UINT & 1) allowed &= ~(1U << WR_HLSL_INT16 | 1U << WR_HLSL_UINT16);
  if (*intrinsic->signature == 'u' || *intrinsic->signature == 'w')
    allowed &= ~(1U << WR_HLSL_INT64 | 1U << WR_HLSL_UINT64);
  if (!wr_hlsl_word_in(intrinsic->name, "abs min max clamp mad fma asuint"))
    allowed &= ~(1U << WR_HLSL_DOUBLE);
  if (WR_CHANCE(builder, 30)) hint = wr_hlsl_pick_scalar(builder);
  for (size_t i = 0; !(allowed >> hint & 1); i++) hint = usual[i];
  return hint;
}

static const wr_hlsl_type *type_for(wr_hlsl_builder *builder, const wr_hlsl_intrinsic *intrinsic,
                                    const wr_hlsl_type *hint) {
  wr_hlsl_scalar scalar = scalar_for(builder, intrinsic, hint->scalar);
  if (intrinsic->shapes == 1 << WR_HLSL_SHAPE_MATRIX) {
    const wr_hlsl_type *matrix = wr_hlsl_pick_matrix(builder, scalar);
    bool is_square = *intrinsic->signature == 's';
    return wr_hlsl_matrix_type(builder->arena, matrix->scalar, matrix->rows,
                               is_square ? matrix->rows : matrix->columns);
  }
  const wr_hlsl_type *type = wr_hlsl_type_with_scalar(builder->arena, hint, scalar);
  if (type->shape == WR_HLSL_SHAPE_MATRIX && intrinsic->shapes >> WR_HLSL_SHAPE_MATRIX & 1 &&
      WR_HAS(builder, MATRIX_INTRINSICS) && wr_hlsl_allows(builder, type) &&
      wr_hlsl_allows(builder, wr_hlsl_letter_type(builder->arena, *intrinsic->signature, type)))
    return type;
  uint32_t count = *intrinsic->signature == 'T' ? hint->columns : 1 + WR_BELOW(builder, 4);
  // The reference has the geometric functions for vectors only.
  if (intrinsic->compute && !(intrinsic->shapes >> WR_HLSL_SHAPE_MATRIX & 1))
    count = WR_MAX(count, 2);
  if (intrinsic->columns) count = intrinsic->columns;
  return wr_hlsl_vector_type(builder->arena, scalar,
                             intrinsic->shapes >> WR_HLSL_SHAPE_VECTOR & 1 ? count : 1);
}

static wr_hlsl_term product(wr_hlsl_builder *builder, wr_hlsl_scalar scalar, unsigned depth) {
  const wr_hlsl_type *left = wr_hlsl_pick_matrix(builder, scalar), *result;
  wr_arena *arena = builder->arena;
  uint32_t columns = 2 + WR_BELOW(builder, 3);
  const wr_hlsl_type *right = wr_hlsl_matrix_type(arena, left->scalar, left->columns, columns);
  const wr_hlsl_type *inner = wr_hlsl_vector_type(arena, left->scalar, left->columns);
  switch (left->columns == 1 ? 0 : WR_BELOW(builder, 5)) {
  case 0: result = left, right = wr_hlsl_scalar_type(left->scalar); break;
  case 1: result = wr_hlsl_scalar_type(left->scalar), left = right = inner; break;
  case 2: result = wr_hlsl_vector_type(arena, left->scalar, left->rows), right = inner; break;
  case 3: result = wr_hlsl_vector_type(arena, left->scalar, columns), left = inner; break;
  default: result = wr_hlsl_matrix_type(arena, left->scalar, left->rows, columns); break;
  }
  const char *first = wr_hlsl_expression(builder, left, depth);
  const char *second = wr_hlsl_expression(builder, right, depth);
  return (wr_hlsl_term){WR_TEXT(builder, "mul(%s, %s)", first, second), result};
}

// A fresh variable for a result, perhaps of another type. Only small floats may go into integers.
static const char *result_variable(wr_hlsl_builder *builder, const wr_hlsl_type *type,
                                   bool is_small) {
  if (wr_hlsl_type_is_numeric(type) && WR_HAS(builder, CONVERTED_RESULTS) &&
      WR_CHANCE(builder, 60)) {
    bool is_float = wr_hlsl_scalar_is_float(type->scalar);
    wr_hlsl_scalar scalar = type->scalar == WR_HLSL_INT ? WR_HLSL_UINT
                            : !is_float || is_small     ? WR_HLSL_INT
                                                        : WR_HLSL_FLOAT;
    const wr_hlsl_type *other = wr_hlsl_type_with_scalar(builder->arena, type, scalar);
    if (wr_hlsl_allows(builder, other)) type = other;
  }
  if (type->shape > WR_HLSL_SHAPE_VECTOR || type->slot_count == 4 || WR_CHANCE(builder, 75))
    return wr_hlsl_declare(builder, type, wr_hlsl_initializer(builder, type, false));
  const wr_hlsl_type *wider = wr_hlsl_vector_type(builder->arena, type->scalar, 4);
  const char *name = wr_hlsl_declare(builder, wider, wr_hlsl_constant(builder, wider));
  return WR_TEXT(builder, "%s.%.*s", name, (int)type->slot_count, "wyx");
}

static wr_hlsl_term finish_call(wr_hlsl_builder *builder, const char *name, wr_strings arguments,
                                const wr_hlsl_type *result) {
  return (wr_hlsl_term){
      WR_TEXT(builder, "%s(%s)", name, wr_strings_join(builder->arena, arguments, ", ")), result};
}

static bool may_call(const wr_hlsl_builder *builder, const wr_hlsl_intrinsic *intrinsic,
                     bool is_statement) {
  bool needs_all_neighbours =
      intrinsic->role == WR_HLSL_DERIVATIVE || intrinsic->role == WR_HLSL_CLIP;
  if (intrinsic->role == WR_HLSL_WAVE) {
    // A lane that is read must be active, and a mutation does not know the workgroup.
    bool reads_lane = *intrinsic->name == 'Q' || wr_string_ends_with(intrinsic->name, "At");
    return builder->has_buffers && (is_statement || wr_hlsl_is_2021(builder)) &&
           (!reads_lane || (is_statement && !builder->function && !builder->in_branch));
  }
  if (needs_all_neighbours) return is_statement && !builder->function && !builder->in_branch;
  return is_statement || !strchr(intrinsic->signature, '>');
}

wr_hlsl_term wr_hlsl_call_intrinsic(wr_hlsl_builder *builder, const wr_hlsl_type *hint,
                                    bool is_statement, unsigned depth) {
  if (!builder->intrinsics.count) return (wr_hlsl_term){0};
  const wr_hlsl_intrinsic *intrinsic =
      builder->intrinsics.items[WR_BELOW(builder, builder->intrinsics.count)];
  if (!may_call(builder, intrinsic, is_statement)) return (wr_hlsl_term){0};
  const wr_hlsl_type *type = type_for(builder, intrinsic, hint);
  if (intrinsic->role == WR_HLSL_PRODUCT) return product(builder, type->scalar, depth);
  wr_strings arguments = {0};
  for (size_t i = 0; i < wr_hlsl_intrinsic_parameter_count(intrinsic); i++) {
    char letter = wr_hlsl_intrinsic_letter(intrinsic, i);
    const wr_hlsl_type *own =
        letter == 'b' ? type : wr_hlsl_letter_type(builder->arena, letter, type);
    WR_PUSH(builder->arena, &arguments,
            wr_hlsl_intrinsic_direction(intrinsic, i) & WR_HLSL_IS_OUT
                ? result_variable(builder, own, true)
                : wr_hlsl_fill(builder, guard_for(intrinsic, i), own, depth));
  }
  wr_hlsl_term call = finish_call(builder, intrinsic->name, arguments,
                                  wr_hlsl_letter_type(builder->arena, *intrinsic->signature, type));
  // Compilers differ on whether the position of a bit has a sign.
  if (*intrinsic->signature == 'w' && wr_hlsl_is_2021(builder))
    call.text = WR_TEXT(builder, "((%s)%s)", wr_hlsl_spell(builder, call.type), call.text);
  return call;
}

static const char *argument_for(wr_hlsl_builder *builder, const wr_hlsl_function *function,
                                size_t index, bool *has_old_variable, unsigned depth) {
  const wr_hlsl_type *type = function->types[index];
  if (!(function->directions[index] & WR_HLSL_IS_OUT))
    return (function->is_overloaded ? wr_hlsl_expression : wr_hlsl_convertible)(builder, type,
                                                                                depth);
  // The order in which results are copied back is open, so only one goes to an older variable.
  const wr_hlsl_variable *old = *has_old_variable ? NULL : wr_hlsl_pick_variable(builder, true);
  *has_old_variable = true;
  if (old && wr_hlsl_types_equal(old->term.type, type)) return old->term.text;
  if (function->is_overloaded ||
      (function->directions[index] & WR_HLSL_IS_IN && type->scalar == WR_HLSL_DOUBLE))
    return wr_hlsl_declare(builder, type, wr_hlsl_initializer(builder, type, false));
  return result_variable(builder, type, false);
}

wr_hlsl_term wr_hlsl_call_function(wr_hlsl_builder *builder, bool is_statement, unsigned depth) {
  if (!builder->functions.count) return (wr_hlsl_term){0};
  const wr_hlsl_function *function =
      &builder->functions.items[WR_BELOW(builder, builder->functions.count)];
  if (!function->is_pure && !(is_statement && wr_hlsl_may_have_effects(builder)))
    return (wr_hlsl_term){0};
  size_t count =
      function->required_count + WR_BELOW(builder, function->count - function->required_count + 1);
  wr_strings arguments = {0};
  // A method needs an object that is neither constant nor in a buffer.
  const char *object = function->owner
                           ? wr_hlsl_declare(builder, function->owner,
                                             wr_hlsl_expression(builder, function->owner, depth))
                           : NULL;
  bool has_old_variable = object;
  for (size_t i = 0; i < count; i++)
    WR_PUSH(builder->arena, &arguments,
            argument_for(builder, function, i, &has_old_variable, depth));
  if (object && wr_string_starts_with(function->name, "operator"))
    return (wr_hlsl_term){WR_TEXT(builder, "(%s %s %s)", object,
                                  function->name + strlen("operator"), arguments.items[0]),
                          function->result};
  return finish_call(builder,
                     object ? WR_TEXT(builder, "%s.%s", object, function->name) : function->name,
                     arguments, function->result);
}

// Resources --------------------------------------------------------------------------------------

enum { SMALLEST_EXTENT = 2 };

static const char *coordinates(wr_hlsl_builder *builder, uint32_t axes, bool has_level,
                               unsigned depth) {
  wr_strings parts = {0};
  while (parts.count < axes)
    WR_PUSH(builder->arena, &parts, wr_hlsl_index_below(builder, SMALLEST_EXTENT, depth));
  if (has_level) WR_PUSH(builder->arena, &parts, "0");
  if (parts.count == 1) return parts.items[0];
  return WR_TEXT(builder, "int%zu(%s)", parts.count, wr_strings_join(builder->arena, parts, ", "));
}

static const char *word_count_suffix(wr_hlsl_builder *builder, uint32_t count) {
  return count == 1 ? "" : WR_TEXT(builder, "%u", count);
}

static const char *byte_address(wr_hlsl_builder *builder, unsigned depth) {
  return WR_TEXT(builder, "4 * (%s)",
                 wr_hlsl_index_below(builder, WR_HLSL_SOURCE_WORDS - 4, depth));
}

static wr_hlsl_term pick_resource(wr_hlsl_builder *builder) {
  size_t count = builder->resources.count;
  return count ? builder->resources.items[WR_BELOW(builder, count)] : (wr_hlsl_term){0};
}

wr_hlsl_term wr_hlsl_read_resource(wr_hlsl_builder *builder, unsigned depth) {
  wr_hlsl_term resource = pick_resource(builder);
  if (!resource.text) return resource;
  const wr_hlsl_resource_kind *kind = resource.type->resource;
  if (kind->class == WR_HLSL_BYTE_BUFFER) {
    uint32_t count = 1 + WR_BELOW(builder, 4);
    if (WR_HAS(builder, TYPED_LOADS) && WR_CHANCE(builder, 50)) {
      const wr_hlsl_type *type = wr_hlsl_vector_type(builder->arena, WR_HLSL_INT, count);
      return (wr_hlsl_term){WR_TEXT(builder, "%s.Load<%s>(%s)", resource.text,
                                    wr_hlsl_spell(builder, type), byte_address(builder, depth)),
                            type};
    }
    return (wr_hlsl_term){WR_TEXT(builder, "%s.Load%s(%s)", resource.text,
                                  word_count_suffix(builder, count), byte_address(builder, depth)),
                          wr_hlsl_vector_type(builder->arena, WR_HLSL_UINT, count)};
  }
  bool loads = WR_CHANCE(builder, 50);
  bool has_level = loads && kind->class == WR_HLSL_TEXTURE && !kind->is_writable;
  const char *place = coordinates(builder, kind->axes, has_level, depth);
  return (wr_hlsl_term){WR_TEXT(builder, loads ? "%s.Load(%s)" : "%s[%s]", resource.text, place),
                        resource.type->element};
}

static void emit_dimensions(wr_hlsl_builder *builder, wr_hlsl_term resource) {
  wr_strings sizes = {0};
  while (sizes.count < WR_MAX(resource.type->resource->axes, 1U))
    WR_PUSH(builder->arena, &sizes,
            result_variable(builder, wr_hlsl_scalar_type(WR_HLSL_UINT), false));
  WR_EMIT(builder, "%s.GetDimensions(%s);\n", resource.text,
          wr_strings_join(builder->arena, sizes, ", "));
}

static void emit_sample(wr_hlsl_builder *builder, wr_hlsl_term texture) {
  const char *place = wr_hlsl_expression(
      builder, wr_hlsl_vector_type(builder->arena, WR_HLSL_FLOAT, texture.type->resource->axes), 1);
  bool has_derivatives =
      !strcmp(builder->stage, "frag") && !builder->function && !builder->in_branch;
  const char *call = WR_TEXT(builder,
                             has_derivatives ? "%s.Sample(smooth_sampler, %s)"
                                             : "%s.SampleLevel(smooth_sampler, %s, 0.0)",
                             texture.text, place);
  WR_EMIT(builder, "reals[%s] = %s%s;\n", wr_hlsl_next_result(builder), call,
          texture.type->element->slot_count > 1 ? ".x" : "");
}

bool wr_hlsl_emit_resource_statement(wr_hlsl_builder *builder) {
  wr_hlsl_term resource = pick_resource(builder);
  if (!resource.text || !wr_hlsl_may_have_effects(builder)) return false;
  const wr_hlsl_resource_kind *kind = resource.type->resource;
  if (kind->class == WR_HLSL_TEXTURE && !kind->is_writable &&
      resource.type->element->scalar == WR_HLSL_FLOAT && !wr_hlsl_lacks(builder, "SamplerState") &&
      WR_CHANCE(builder, 50)) {
    emit_sample(builder, resource);
  } else if (!wr_hlsl_lacks(builder, "GetDimensions") &&
             WR_CHANCE(builder, kind->class == WR_HLSL_BYTE_BUFFER ? 5 : 30)) {
    emit_dimensions(builder, resource);
  } else if (!kind->is_writable) {
    return false;
  } else if (kind->class == WR_HLSL_BYTE_BUFFER) {
    uint32_t count = 1 + WR_BELOW(builder, 4);
    const char *value =
        wr_hlsl_expression(builder, wr_hlsl_vector_type(builder->arena, WR_HLSL_UINT, count), 2);
    const char *address = byte_address(builder, 1);
    WR_EMIT(builder, "%s.Store%s(%s, %s);\n", resource.text, word_count_suffix(builder, count),
            address, value);
  } else {
    const char *symbol = wr_hlsl_pick_word(builder, "= = +=");
    const char *value = wr_hlsl_expression(builder, resource.type->element, 2);
    WR_EMIT(builder, "%s[%s] %s %s;\n", resource.text, coordinates(builder, kind->axes, false, 1),
            symbol, value);
  }
  return true;
}

// Each operation has a counter of its own, so that several invocations agree on the outcome.
static const wr_hlsl_intrinsic *pick_atomic(wr_hlsl_builder *builder, bool may_exchange,
                                            size_t *counter) {
  WR_VECTOR(const wr_hlsl_intrinsic *) rows = {0};
  for (size_t i = 0; i < wr_hlsl_intrinsic_count; i++) {
    const wr_hlsl_intrinsic *row = &wr_hlsl_intrinsics[i];
    if (row->role == WR_HLSL_ATOMIC && row->scalars >> WR_HLSL_UINT & 1 &&
        (may_exchange || row->operations[1]) && !wr_hlsl_lacks(builder, row->name) &&
        (!row->resources || wr_hlsl_has_byte_atomics(builder)))
      WR_PUSH(builder->arena, &rows, row);
  }
  *counter = WR_BELOW(builder, rows.count);
  return rows.count ? rows.items[*counter] : NULL;
}

bool wr_hlsl_emit_atomic(wr_hlsl_builder *builder) {
  if (!WR_HAS(builder, ATOMICS) || !builder->has_buffers || !wr_hlsl_may_have_effects(builder))
    return false;
  bool is_alone = builder->invocation_count == 1;
  size_t counter;
  const wr_hlsl_intrinsic *intrinsic = pick_atomic(builder, is_alone, &counter);
  if (!intrinsic) return false;
  const wr_hlsl_type *type = wr_hlsl_scalar_type(intrinsic->resources ? WR_HLSL_UINT : WR_HLSL_INT);
  wr_strings arguments = {0};
  WR_PUSH(builder->arena, &arguments,
          intrinsic->resources ? WR_TEXT(builder, "%zu", counter * 4)
                               : WR_TEXT(builder, "counters[%zu]", counter));
  for (size_t i = 1; i < wr_hlsl_intrinsic_parameter_count(intrinsic); i++) {
    if (wr_hlsl_intrinsic_direction(intrinsic, i) == WR_HLSL_IS_IN)
      WR_PUSH(builder->arena, &arguments, wr_hlsl_expression(builder, type, 1));
    else if (!strchr(intrinsic->signature, '?') || (is_alone && WR_CHANCE(builder, 60)))
      WR_PUSH(builder->arena, &arguments,
              WR_HAS(builder, CONVERTED_ATOMICS) ? result_variable(builder, type, false)
                                                 : wr_hlsl_declare(builder, type, "0"));
  }
  WR_EMIT(builder, "%s%s;\n", intrinsic->resources ? "counter_bytes." : "",
          finish_call(builder, intrinsic->name, arguments, type).text);
  return true;
}
