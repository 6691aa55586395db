// The rules for statements. A rule that does not apply emits nothing and gives false.
#include "mutators/hlsl/builder.h"

enum { EXPRESSION_DEPTH = 2 };

const char *wr_hlsl_declare(wr_hlsl_builder *builder, const wr_hlsl_type *type, const char *value) {
  const char *name = wr_hlsl_fresh_name(builder, 'v');
  WR_EMIT(builder, "%s = %s;\n", wr_hlsl_declarator(builder, type, name), value);
  wr_hlsl_add_variable(builder, (wr_hlsl_term){name, type}, true, true);
  return name;
}

const char *wr_hlsl_next_result(wr_hlsl_builder *builder) {
  return WR_TEXT(builder, "%s%u", builder->invocation_count > 1 ? "base + " : "",
                 builder->first_result + builder->result_count++ % WR_HLSL_RESULT_WORDS);
}

static void observe(wr_hlsl_builder *builder, const char *text, const wr_hlsl_type *type) {
  const wr_hlsl_type *scalar = wr_hlsl_scalar_type(type->scalar);
  switch (type->shape) {
  case WR_HLSL_SHAPE_SCALAR:
    if (type->scalar == WR_HLSL_INT64 || type->scalar == WR_HLSL_UINT64)
      WR_EMIT(builder, "words[%s] = (uint)(%s >> 32);\n", wr_hlsl_next_result(builder), text);
    WR_EMIT(builder, "%s[%s] = %s;\n", wr_hlsl_scalar_is_float(type->scalar) ? "reals" : "words",
            wr_hlsl_next_result(builder), text);
    break;
  case WR_HLSL_SHAPE_VECTOR:
    for (uint32_t i = 0; i < type->columns; i++)
      observe(builder, WR_TEXT(builder, "%s.%c", text, "xyzw"[i]), scalar);
    break;
  case WR_HLSL_SHAPE_MATRIX:
    for (uint32_t i = 0; i < type->slot_count; i++)
      if (type->slot_count <= 4 || WR_CHANCE(builder, 400 / type->slot_count))
        observe(builder, WR_TEXT(builder, "%s[%u][%u]", text, i / type->columns, i % type->columns),
                scalar);
    break;
  default:
    for (uint32_t i = 0; i < type->length; i++)
      observe(builder, WR_TEXT(builder, "%s[%u]", text, i), type->element);
    WR_FOREACH(member, &type->members)
      observe(builder, WR_TEXT(builder, "%s.%s", text, (*member)->text), (*member)->type);
  }
}

void wr_hlsl_observe_from(wr_hlsl_builder *builder, size_t first) {
  if (!builder->has_buffers || !wr_hlsl_may_have_effects(builder)) return;
  for (size_t i = first; i < builder->variables.count; i++) {
    const wr_hlsl_variable *variable = &builder->variables.items[i];
    if (variable->is_writable) observe(builder, variable->term.text, variable->term.type);
  }
}

static bool declaration(wr_hlsl_builder *builder, unsigned depth) {
  (void)depth;
  const wr_hlsl_type *type = wr_hlsl_pick_type(builder);
  wr_hlsl_declare(builder, type,
                  WR_CHANCE(builder, 15) ? wr_hlsl_initializer(builder, type, false)
                                         : wr_hlsl_convertible(builder, type, EXPRESSION_DEPTH));
  return true;
}

static bool special_declaration(wr_hlsl_builder *builder, unsigned depth) {
  (void)depth;
  bool is_static = WR_HAS(builder, STATIC_LOCALS) && wr_hlsl_may_have_effects(builder);
  wr_hlsl_term term = {.type = wr_hlsl_pick_type(builder)};
  const char *value = wr_hlsl_initializer(builder, term.type, is_static || WR_CHANCE(builder, 60));
  term.text = wr_hlsl_fresh_name(builder, is_static ? 's' : 'c');
  WR_EMIT(builder, "%s %s = %s;\n", is_static ? "static" : "const",
          wr_hlsl_declarator(builder, term.type, term.text), value);
  wr_hlsl_add_variable(builder, term, is_static, !is_static);
  return true;
}

static bool assignment(wr_hlsl_builder *builder, unsigned depth) {
  (void)depth;
  const wr_hlsl_variable *variable = wr_hlsl_pick_variable(builder, true);
  if (!variable) return false;
  wr_hlsl_term target = variable->term;
  if (wr_hlsl_type_is_numeric(target.type) || WR_CHANCE(builder, 80))
    target = wr_hlsl_pick_part(builder, target, true, EXPRESSION_DEPTH);
  const char *value = NULL, *symbol = NULL;
  if (wr_hlsl_type_is_numeric(target.type) && WR_CHANCE(builder, 50))
    symbol = wr_hlsl_pick_operation(builder, target.type, EXPRESSION_DEPTH - 1, &value);
  if (!symbol) value = wr_hlsl_convertible(builder, target.type, EXPRESSION_DEPTH);
  if (symbol && WR_CHANCE(builder, 15) &&
      (target.type->slot_count == 1 || WR_HAS(builder, VECTOR_STEPS)))
    WR_EMIT(builder, "%s%s;\n", target.text, *symbol == '-' ? "--" : "++");
  else
    WR_EMIT(builder, "%s %s= %s;\n", target.text, symbol ? symbol : "", value);
  return true;
}

static bool keep_result(wr_hlsl_builder *builder, wr_hlsl_term call) {
  if (!call.text) return false;
  if (call.type->slot_count)
    wr_hlsl_declare(builder, call.type, call.text);
  else
    WR_EMIT(builder, "%s;\n", call.text);
  return true;
}

static bool intrinsic(wr_hlsl_builder *builder, unsigned depth) {
  (void)depth;
  return keep_result(builder,
                     wr_hlsl_call_intrinsic(builder, wr_hlsl_pick_numeric_type(builder), true, 1));
}

static bool call(wr_hlsl_builder *builder, unsigned depth) {
  (void)depth;
  return keep_result(builder, wr_hlsl_call_function(builder, true, 1));
}

static bool resource(wr_hlsl_builder *builder, unsigned depth) {
  (void)depth;
  return WR_CHANCE(builder, 50) ? wr_hlsl_emit_resource_statement(builder)
                                : wr_hlsl_emit_atomic(builder);
}

static const char *condition(wr_hlsl_builder *builder) {
  bool is_number = WR_HAS(builder, IMPLICIT_SCALARS) && WR_CHANCE(builder, 25);
  return wr_hlsl_expression(builder, wr_hlsl_scalar_type(is_number ? WR_HLSL_INT : WR_HLSL_BOOL),
                            1);
}

static const char *attribute(wr_hlsl_builder *builder, const char *names) {
  if (!WR_HAS(builder, ATTRIBUTES) || WR_CHANCE(builder, 30)) return "";
  const char *name = wr_hlsl_pick_word(builder, names);
  return name ? WR_TEXT(builder, "[%s] ", name) : "";
}

// The caller has opened the brace.
static void finish_block(wr_hlsl_builder *builder, unsigned depth, const char *after) {
  size_t outer_count = builder->variables.count;
  bool was_in_branch = builder->in_branch;
  builder->in_branch = true;
  for (uint32_t count = 1 + WR_BELOW(builder, 2); count; count--)
    wr_hlsl_emit_statement(builder, depth - 1);
  wr_hlsl_observe_from(builder, outer_count);
  builder->variables.count = outer_count;
  builder->in_branch = was_in_branch;
  WR_EMIT(builder, "}%s\n", after);
}

static bool branch(wr_hlsl_builder *builder, unsigned depth) {
  if (!depth || !WR_HAS(builder, BRANCHES)) return false;
  const char *test = condition(builder);
  bool has_else = WR_CHANCE(builder, 50);
  WR_EMIT(builder, "%sif (%s) {\n", attribute(builder, "branch flatten"), test);
  finish_block(builder, depth, has_else ? " else {" : "");
  if (has_else) finish_block(builder, depth, "");
  return true;
}

// The counter is read-only to the body, and advances even on `continue`.
static bool loop(wr_hlsl_builder *builder, unsigned depth) {
  if (!depth || !WR_HAS(builder, LOOPS)) return false;
  wr_hlsl_term counter = {wr_hlsl_fresh_name(builder, 'i'), wr_hlsl_scalar_type(WR_HLSL_INT)};
  const char *name = counter.text;
  uint32_t trips = 1 + WR_BELOW(builder, 4), form = WR_BELOW(builder, 5);
  const char *hint = attribute(builder, "loop unroll fastopt");
  const char *limit = *hint && hint[1] == 'u'
                          ? WR_TEXT(builder, "%u", trips)
                          : WR_TEXT(builder, "(int)(%s)", wr_hlsl_index_below(builder, 5, 1));
  if (form >= 3) WR_EMIT(builder, "int %s = 0;\n", name);
  if (form < 2)
    WR_EMIT(builder, "%sfor (int %s = 0; %s < %s; %s++) {\n", hint, name, name, limit, name);
  else if (form == 2)
    WR_EMIT(builder, "%sfor (int %s = %u; %s >= 0; %s -= 2) {\n", hint, name, trips, name, name);
  else if (form == 3)
    WR_EMIT(builder, "%swhile (%s++ < %s) {\n", hint, name, limit);
  else
    WR_EMIT(builder, "%sdo {\n", hint);
  size_t outer_count = builder->variables.count;
  bool was_in_loop = builder->in_loop;
  builder->in_loop = true;
  wr_hlsl_add_variable(builder, counter, false, true);
  finish_block(builder, depth,
               form == 4 ? WR_TEXT(builder, " while (++%s < %s);", name, limit) : "");
  builder->in_loop = was_in_loop;
  builder->variables.count = outer_count;
  return true;
}

static bool choice(wr_hlsl_builder *builder, unsigned depth) {
  if (!depth || !WR_HAS(builder, SWITCHES)) return false;
  // Devices differ on which lanes of a switch run together.
  if (WR_HAS(builder, WAVES)) return false;
  const char *selector =
      wr_hlsl_fill(builder, "# & 3",
                   wr_hlsl_scalar_type(WR_CHANCE(builder, 50) ? WR_HLSL_INT : WR_HLSL_UINT), 1);
  WR_EMIT(builder, "%sswitch (%s) {\n", attribute(builder, "branch flatten forcecase"), selector);
  uint32_t count = 1 + WR_BELOW(builder, 4), first = WR_BELOW(builder, 4);
  uint32_t default_place = WR_BELOW(builder, count + 1);
  for (uint32_t i = 0; i < count; i++) {
    bool is_last = i + 1 == count;
    WR_EMIT(builder, "%s:\n",
            i == default_place ? "default" : WR_TEXT(builder, "case %u", (first + i) % 4));
    if (!is_last && WR_CHANCE(builder, 20)) continue;
    WR_EMIT(builder, "{\n");
    finish_block(builder, 1, is_last || WR_CHANCE(builder, 75) ? " break;" : "");
  }
  WR_EMIT(builder, "}\n");
  return true;
}

static bool jump(wr_hlsl_builder *builder, unsigned depth) {
  (void)depth;
  const wr_hlsl_function *function = builder->function;
  bool may_discard = !function && !strcmp(builder->stage, "frag") && WR_CHANCE(builder, 30) &&
                     !wr_hlsl_lacks(builder, "discard");
  if (!WR_HAS(builder, JUMPS) || !(builder->in_loop || function || may_discard)) return false;
  const char *test = condition(builder), *action = "discard";
  if (builder->in_loop && (!function || WR_CHANCE(builder, 70)))
    action = wr_hlsl_pick_word(builder, "break continue");
  else if (function && function->result->slot_count)
    action = WR_TEXT(builder, "return %s", wr_hlsl_convertible(builder, function->result, 1));
  else if (function)
    action = "return";
  WR_EMIT(builder, "if (%s) %s;\n", test, action);
  return true;
}

static void reserve_variable(wr_hlsl_builder *builder) {
  builder->reserved_name = NULL;
  builder->reserved_type = NULL;
  const wr_hlsl_variable *variable =
      WR_HAS(builder, SIDE_EFFECTS) ? wr_hlsl_pick_variable(builder, true) : NULL;
  if (!variable || !variable->is_local || variable->term.type->shape > WR_HLSL_SHAPE_VECTOR ||
      variable->term.type->scalar == WR_HLSL_BOOL || WR_CHANCE(builder, 25))
    return;
  builder->reserved_name = variable->term.text;
  builder->reserved_type = variable->term.type;
}

void wr_hlsl_emit_statement(wr_hlsl_builder *builder, unsigned depth) {
  static const struct {
    bool (*emit)(wr_hlsl_builder *builder, unsigned depth);
    uint32_t weight;
  } rules[] = {{declaration, 10},
               {special_declaration, 2},
               {assignment, 10},
               {intrinsic, 10},
               {call, 10},
               {resource, 12},
               {branch, 6},
               {loop, 6},
               {choice, 5},
               {jump, 5},
               {wr_hlsl_emit_idiom, 10}};
  uint32_t weights[WR_COUNT_OF(rules)];
  for (size_t i = 0; i < WR_COUNT_OF(rules); i++) weights[i] = rules[i].weight;
  for (bool done = false; !done;) {
    reserve_variable(builder);
    size_t rule = wr_random_weighted(builder->random, weights, WR_COUNT_OF(rules));
    done = rules[rule].emit(builder, depth);
    weights[rule] = 0;
  }
  builder->reserved_name = NULL;
  builder->reserved_type = NULL;
}
