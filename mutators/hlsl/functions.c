// Functions, methods, operators and templates.
#include "core/hlsl/checker.h"
#include "mutators/hlsl/builder.h"

// An overload differs from the one before it in the scalar of its first parameter.
static bool overload_last(wr_hlsl_builder *builder, wr_hlsl_function *function) {
  if (!builder->functions.count || !WR_HAS(builder, OVERLOADS)) return false;
  wr_hlsl_function *last = &builder->functions.items[builder->functions.count - 1];
  if (last->is_overloaded || last->owner || !last->count || last->required_count < last->count ||
      last->types[0]->shape > WR_HLSL_SHAPE_VECTOR || last->types[0]->scalar == WR_HLSL_BOOL ||
      wr_hlsl_scalar_width(last->types[0]->scalar) != 32)
    return false;
  last->is_overloaded = true;
  *function = *last;
  function->types[0] =
      wr_hlsl_type_with_scalar(builder->arena, last->types[0],
                               last->types[0]->scalar == WR_HLSL_INT ? WR_HLSL_FLOAT : WR_HLSL_INT);
  return true;
}

static wr_hlsl_function fresh_signature(wr_hlsl_builder *builder) {
  static const uint32_t directions[] = {WR_HLSL_IS_IN, WR_HLSL_IS_OUT,
                                        WR_HLSL_IS_IN | WR_HLSL_IS_OUT};
  wr_hlsl_function function = {0};
  function.name = wr_hlsl_fresh_name(builder, 'f');
  function.is_pure = WR_CHANCE(builder, 45);
  function.result = !function.is_pure && WR_CHANCE(builder, 30)
                        ? wr_hlsl_void_type()
                        : wr_hlsl_type_without_arrays(wr_hlsl_pick_type(builder));
  function.required_count = function.count = WR_BELOW(builder, WR_HLSL_PARAMETER_LIMIT);
  for (size_t i = 0; i < function.count; i++) {
    bool has_results = !function.is_pure && WR_HAS(builder, OUT_PARAMETERS);
    function.types[i] = wr_hlsl_pick_type(builder);
    function.directions[i] = directions[WR_BELOW(builder, has_results ? 3 : 1)];
  }
  if (WR_HAS(builder, DEFAULT_ARGUMENTS)) {
    function.types[function.count] = wr_hlsl_pick_numeric_type(builder);
    function.directions[function.count++] = WR_HLSL_IS_IN;
  }
  return function;
}

static void emit_definition(wr_hlsl_builder *builder, wr_hlsl_function function) {
  wr_hlsl_term own[WR_HLSL_PARAMETER_LIMIT];
  wr_strings parameters = {0};
  size_t outer_count = builder->variables.count;
  for (size_t i = 0; i < function.count; i++) {
    uint32_t direction = function.directions[i];
    own[i] = (wr_hlsl_term){wr_hlsl_fresh_name(builder, 'p'), function.types[i]};
    const char *value = i < function.required_count ? "" : wr_hlsl_constant(builder, own[i].type);
    WR_PUSH(builder->arena, &parameters,
            WR_TEXT(builder, "%s%s%s%s",
                    direction == WR_HLSL_IS_IN    ? ""
                    : direction == WR_HLSL_IS_OUT ? "out "
                                                  : "inout ",
                    wr_hlsl_declarator(builder, own[i].type, own[i].text), *value ? " = " : "",
                    value));
    if (direction & WR_HLSL_IS_IN) wr_hlsl_add_variable(builder, own[i], true, true);
  }
  WR_EMIT(builder, "%s%s %s(%s) {\n",
          WR_HAS(builder, STATIC_FUNCTIONS) && !function.owner ? "static " : "",
          wr_hlsl_spell(builder, function.result), function.name,
          wr_strings_join(builder->arena, parameters, ", "));
  builder->function = &function;
  for (size_t i = 0; i < function.count; i++) {
    if (function.directions[i] & WR_HLSL_IS_IN) continue;
    WR_EMIT(builder, "%s = %s;\n", own[i].text, wr_hlsl_convertible(builder, own[i].type, 1));
    wr_hlsl_add_variable(builder, own[i], true, true);
  }
  for (uint32_t count = WR_BELOW(builder, 4); count; count--) wr_hlsl_emit_statement(builder, 1);
  wr_hlsl_observe_from(builder, outer_count + function.count);
  if (function.result->slot_count)
    WR_EMIT(builder, "return %s;\n", wr_hlsl_convertible(builder, function.result, 2));
  WR_EMIT(builder, "}\n");
  builder->function = NULL;
  builder->variables.count = outer_count;
  WR_PUSH(builder->arena, &builder->functions, function);
}

void wr_hlsl_emit_function(wr_hlsl_builder *builder) {
  wr_hlsl_function overload;
  emit_definition(builder, overload_last(builder, &overload) ? overload : fresh_signature(builder));
}

static wr_hlsl_function choose_operator(wr_hlsl_builder *builder, const wr_hlsl_type *owner) {
  wr_hlsl_function function = {
      WR_TEXT(builder, "operator%s", wr_hlsl_pick_word(builder, "+ - * / % & ^ << == <")),
      .directions = {WR_HLSL_IS_IN},
      .count = 1,
      .required_count = 1,
      .is_pure = true,
      .is_overloaded = true};
  function.result = WR_CHANCE(builder, 50) ? owner : wr_hlsl_pick_numeric_type(builder);
  function.types[0] = WR_CHANCE(builder, 50) ? owner : wr_hlsl_pick_numeric_type(builder);
  return function;
}

void wr_hlsl_emit_methods(wr_hlsl_builder *builder, const wr_hlsl_type *owner) {
  if (!WR_HAS(builder, METHODS)) return;
  bool is_operator = WR_HAS(builder, OPERATOR_OVERLOADS);
  wr_hlsl_function method =
      is_operator ? choose_operator(builder, owner) : fresh_signature(builder);
  method.owner = owner;
  size_t outer_count = builder->variables.count;
  WR_FOREACH(member, &owner->members) {
    const char *name =
        WR_TEXT(builder, "%s%s", WR_CHANCE(builder, 30) ? "this." : "", (*member)->text);
    wr_hlsl_add_variable(builder, (wr_hlsl_term){name, (*member)->type}, !method.is_pure, false);
  }
  emit_definition(builder, method);
  builder->variables.count = outer_count;
}

// Its body suits ints and floats of any shape, and each of two instances is offered as a function.
void wr_hlsl_emit_template(wr_hlsl_builder *builder) {
  static const char *const bodies[] = {
      "return a * (T)N - b;", "T sum = a;\nfor (int i = 0; i < N; i++) sum += b;\nreturn sum;",
      "T items[N];\nfor (int i = 0; i < N; i++) items[i] = a + (T)i;\nreturn items[N - 1] - b;",
      "return max(a, b) / (T)(2 * N / N);"};
  const char *name = wr_hlsl_fresh_name(builder, 'f');
  WR_EMIT(builder, "template <int N, typename T>\nT %s(T a, T b) {\n%s\n}\n", name,
          WR_RANDOM_PICK(builder->random, bodies));
  // The checker follows only a template that is used.
  WR_EMIT(builder, "static int %s = %s<2>(3, 4);\n", wr_hlsl_fresh_name(builder, 'g'), name);
  for (unsigned i = 0; i < 2; i++) {
    const wr_hlsl_type *type =
        wr_hlsl_vector_type(builder->arena, i ? WR_HLSL_FLOAT : WR_HLSL_INT,
                            1 + WR_BELOW(builder, WR_HAS(builder, VECTORS) ? 4 : 1));
    const char *given =
        WR_CHANCE(builder, 50) ? "" : WR_TEXT(builder, ", %s", wr_hlsl_spell(builder, type));
    WR_PUSH(builder->arena, &builder->functions,
            (wr_hlsl_function){WR_TEXT(builder, "%s<%u%s>", name, 1 + WR_BELOW(builder, 3), given),
                               type,
                               {type, type},
                               .count = 2,
                               .required_count = 2,
                               .is_pure = true,
                               .is_overloaded = true});
  }
}
