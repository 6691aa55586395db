// Statements. Each kind is a function that may decline, and a row in the table at the end.
#include "mutators/opencl/writer.h"

enum { EXPRESSION_DEPTH = 2, MOST_OBSERVED = 4 };

static const wr_cl_type WORD = {WR_CL_UINT, 1};

static const char *value_of(wr_cl_writer *writer, wr_cl_type type) {
  return wr_cl_expression(writer, type, EXPRESSION_DEPTH);
}

static const char *condition(wr_cl_writer *writer) { return wr_cl_fill(writer, "$c", WORD, 1); }

const char *wr_cl_initializer(wr_cl_writer *writer, wr_cl_place place, bool is_constant) {
  wr_strings values = {0};
  // Elements that are left out are zero.
  unsigned count = WR_MAX(place.length, 1);
  if (WR_CL_CHANCE(writer, is_constant ? 50 : 10)) count = 1 + WR_CL_BELOW(writer, count);
  while (values.count < count)
    WR_PUSH(writer->arena, &values,
            is_constant ? wr_cl_constant(writer, place.type) : wr_cl_leaf(writer, place.type, 0));
  return WR_CL_TEXT(writer, place.length ? "{%s}" : "%s",
                    wr_strings_join(writer->arena, values, ", "));
}

static wr_cl_place emit_variable(wr_cl_writer *writer, wr_cl_place place, const char *value) {
  place.text = wr_cl_name(writer, 'v');
  place.is_writable = true;
  WR_CL_EMIT(writer, "%s = %s;\n", wr_cl_declarator(writer, place), value);
  WR_PUSH(writer->arena, &writer->places, place);
  return place;
}

static wr_cl_place declare(wr_cl_writer *writer, wr_cl_type type, const char *value) {
  return emit_variable(writer, (wr_cl_place){.type = type}, value);
}

void wr_cl_add_members(wr_cl_writer *writer, const wr_cl_record *record, const char *owner) {
  WR_FOREACH(member, &record->members)
    WR_PUSH(writer->arena, &writer->places,
            {WR_CL_TEXT(writer, "%s.%s", owner, member->text), member->type, member->length, true});
}

// The first member of a union fills all of it.
static const char *declare_record(wr_cl_writer *writer, const wr_cl_record *record) {
  bool is_constant = WR_CL_CHANCE(writer, 30);
  wr_strings values = {0};
  for (size_t i = 0; i < (record->is_union ? 1 : record->members.count); i++)
    WR_PUSH(writer->arena, &values,
            wr_cl_initializer(writer, record->members.items[i], is_constant));
  const char *name = wr_cl_name(writer, 'v');
  WR_CL_EMIT(writer, "%s %s = {%s};\n", record->name, name,
             wr_strings_join(writer->arena, values, ", "));
  wr_cl_add_members(writer, record, name);
  return name;
}

static void store(wr_cl_writer *writer, const char *scalar, wr_cl_scalar type) {
  if (type == WR_CL_FLOAT)
    WR_CL_EMIT(writer, "reals[%u] = %s;\n", writer->real_count++, scalar);
  else
    WR_CL_EMIT(writer, "words[%u] = %s;\n", writer->word_count++, scalar);
  if (wr_cl_bits(type) == 64)
    WR_CL_EMIT(writer, "words[%u] = %s >> 32;\n", writer->word_count++, scalar);
}

static void observe(wr_cl_writer *writer, wr_cl_place place) {
  unsigned width = place.type.width, count = WR_MAX(place.length, 1) * width;
  unsigned first = WR_CL_BELOW(writer, count);
  for (unsigned i = 0; i < WR_MIN(count, MOST_OBSERVED); i++) {
    unsigned index = (first + i * WR_MAX(count / MOST_OBSERVED, 1)) % count;
    const char *text =
        place.length ? WR_CL_TEXT(writer, "%s[%u]", place.text, index / width) : place.text;
    store(writer, width > 1 ? WR_CL_TEXT(writer, "%s.s%x", text, index % width) : text,
          place.type.scalar);
  }
}

void wr_cl_observe_from(wr_cl_writer *writer, size_t first) {
  for (size_t i = first; writer->has_results && i < writer->places.count; i++)
    observe(writer, writer->places.items[i]);
}

static void emit_scope(wr_cl_writer *writer, unsigned depth) {
  size_t place_count = writer->places.count;
  WR_CL_EMIT(writer, "{\n");
  wr_cl_emit_statements(writer, 1 + WR_CL_BELOW(writer, 2), depth - 1);
  wr_cl_observe_from(writer, place_count);
  WR_CL_EMIT(writer, "}\n");
  writer->places.count = place_count;
}

static bool pick_writable(wr_cl_writer *writer, wr_cl_place *place) {
  if (!writer->places.count) return false;
  *place = WR_CL_PICK(writer, writer->places);
  return place->is_writable;
}

static bool variable(wr_cl_writer *writer, unsigned depth) {
  (void)depth;
  wr_cl_type type = wr_cl_pick_type(writer);
  declare(writer, type, value_of(writer, type));
  return true;
}

static bool volatile_variable(wr_cl_writer *writer, unsigned depth) {
  wr_cl_place place = {.type = wr_cl_pick_type(writer), .is_volatile = true};
  emit_variable(writer, place, wr_cl_expression(writer, place.type, depth));
  return true;
}

static bool array(wr_cl_writer *writer, unsigned depth) {
  (void)depth;
  wr_cl_place place = {.type = wr_cl_pick_type(writer)};
  place.length = 1 + WR_CL_BELOW(writer, 8);
  emit_variable(writer, place, wr_cl_initializer(writer, place, WR_CL_CHANCE(writer, 30)));
  return true;
}

static bool records(wr_cl_writer *writer, unsigned depth) {
  (void)depth;
  if (!writer->records.count) return false;
  const wr_cl_record *record = WR_CL_PICK(writer, writer->records);
  const char *first = declare_record(writer, record);
  if (WR_CL_CHANCE(writer, 60)) return true;
  const char *second = declare_record(writer, record);
  WR_CL_EMIT(writer, "if (%s) %s = %s;\n", condition(writer), first, second);
  return true;
}

static bool pointer(wr_cl_writer *writer, unsigned depth) {
  wr_cl_place first;
  if (!pick_writable(writer, &first) || first.is_volatile) return false;
  wr_cl_place second = declare(writer, first.type, wr_cl_leaf(writer, first.type, 0));
  const char *name = wr_cl_name(writer, 'p'), *test = condition(writer);
  WR_CL_EMIT(writer, "%s *%s = %s ? &%s : &%s;\n", wr_cl_spell(writer, first.type), name, test,
             wr_cl_element(writer, first, depth), second.text);
  WR_PUSH(writer->arena, &writer->places, {WR_CL_TEXT(writer, "(*%s)", name), first.type, 0, true});
  return true;
}

static bool assignment(wr_cl_writer *writer, unsigned depth) {
  static const char *const of_signed[] = {"=", "^=", "|=", ">>="};
  static const char *const of_others[] = {"=", "=", "+=", "-="};
  wr_cl_place place;
  if (!pick_writable(writer, &place)) return false;
  const char *target = wr_cl_element(writer, place, depth);
  wr_cl_type type = place.type;
  if (type.width > 1 && WR_CL_CHANCE(writer, 40)) {
    type.width = 1 + WR_CL_BELOW(writer, WR_MIN(type.width, 4));
    target = wr_cl_swizzle(writer, target, place.type.width, type.width, true);
  }
  bool is_signed = type.scalar != WR_CL_FLOAT && !wr_cl_is_unsigned(type.scalar);
  const char *sign = (is_signed ? of_signed : of_others)[WR_CL_BELOW(writer, 4)];
  WR_CL_EMIT(writer, "%s %s %s;\n", target, sign, value_of(writer, type));
  return true;
}

// Optimisers make a memset or a memcpy of these.
static bool sweep(wr_cl_writer *writer, unsigned depth) {
  static const char *const bodies[] = {"A[i] = #0", "A[i] = #-1", "A[i] = $1", "A[i] = A[i + 1]",
                                       "A[i + 1] = A[i]"};
  wr_cl_place place;
  if (!pick_writable(writer, &place) || place.length < 2) return false;
  const char *limit = declare(writer, WORD, wr_cl_expression(writer, WORD, depth)).text;
  WR_CL_EMIT(writer, "for (uint i = 0; i < %s %% %u; i++) ", limit, place.length);
  wr_text body = {.arena = writer->arena};
  for (const char *c = WR_RANDOM_PICK(writer->random, bodies); *c; c++)
    wr_text_append(&body, *c == 'A' ? place.text : wr_arena_substring(writer->arena, c, 1));
  WR_CL_EMIT(writer, "%s;\n", wr_cl_fill(writer, wr_text_string(&body), place.type, 0));
  return true;
}

static bool call(wr_cl_writer *writer, unsigned depth) {
  if (!writer->functions.count) return false;
  wr_cl_function function = WR_CL_PICK(writer, writer->functions);
  const char *record =
      function.record ? WR_CL_TEXT(writer, "%s, ", declare_record(writer, function.record)) : "";
  const char *target =
      declare(writer, function.target, wr_cl_leaf(writer, function.target, 0)).text;
  declare(writer, function.result,
          WR_CL_TEXT(writer, "%s(src, %s, %s&%s)", function.name,
                     wr_cl_expression(writer, function.value, depth), record, target));
  return true;
}

static bool atomic(wr_cl_writer *writer, unsigned depth) {
  // clang leaves xchg, min and max as calls for a driver to link, which nothing here can run.
  static const char *const names[] = {"add", "sub", "and", "or", "xor"};
  if (!writer->has_results) return false;
  wr_cl_type type = {WR_CL_CHANCE(writer, 50) ? WR_CL_INT : WR_CL_UINT, 1};
  // Only unsigned sums may wrap.
  const char *name = WR_RANDOM_PICK(writer->random, names);
  if (name == names[0] || name == names[1]) type.scalar = WR_CL_UINT;
  store(writer, wr_cl_leaf(writer, WORD, 0), WR_CL_UINT);
  declare(writer, type,
          WR_CL_TEXT(writer, "atomic_%s((global %s *)&words[%u], %s)", name,
                     wr_cl_spell(writer, type), writer->word_count - 1,
                     wr_cl_expression(writer, type, depth)));
  return true;
}

static bool branch(wr_cl_writer *writer, unsigned depth) {
  if (!depth) return false;
  WR_CL_EMIT(writer, "if (%s) ", condition(writer));
  emit_scope(writer, depth);
  if (WR_CL_CHANCE(writer, 50)) return true;
  WR_CL_EMIT(writer, "else ");
  emit_scope(writer, depth);
  return true;
}

static bool loop(wr_cl_writer *writer, unsigned depth) {
  if (!depth) return false;
  const char *counter = wr_cl_name(writer, 'i');
  const char *limit =
      WR_CL_CHANCE(writer, 30) ? "3" : WR_CL_TEXT(writer, "(src[%u] & 7)", WR_CL_BELOW(writer, 16));
  bool tests_last = WR_CL_CHANCE(writer, 30), was_in_loop = writer->in_loop;
  wr_cl_type type = {wr_cl_pick_integer(writer), 1};
  WR_CL_EMIT(writer, "%s %s = 0;\n", wr_cl_spell(writer, type), counter);
  WR_PUSH(writer->arena, &writer->places, {counter, type});
  if (tests_last)
    WR_CL_EMIT(writer, "do ");
  else
    WR_CL_EMIT(writer, "for (; %s < %s; %s++) ", counter, limit, counter);
  writer->in_loop = true;
  emit_scope(writer, depth);
  writer->in_loop = was_in_loop;
  if (tests_last) WR_CL_EMIT(writer, "while (++%s < %s);\n", counter, limit);
  return true;
}

static bool jump(wr_cl_writer *writer, unsigned depth) {
  (void)depth;
  if (!writer->in_loop) return false;
  const char *test = condition(writer);
  WR_CL_EMIT(writer, "if (%s) %s;\n", test, WR_CL_CHANCE(writer, 50) ? "break" : "continue");
  return true;
}

static bool selection(wr_cl_writer *writer, unsigned depth) {
  if (!depth) return false;
  // Compilers cut a selector down to the bits that matter, and make tables of constants.
  wr_cl_type type = {wr_cl_pick_integer(writer), 1}, chosen = wr_cl_pick_type(writer);
  const char *table =
      WR_CL_CHANCE(writer, 40) ? declare(writer, chosen, value_of(writer, chosen)).text : NULL;
  int first = wr_random_between(writer->random, -2, 1);
  const char *selector = wr_cl_expression(writer, type, 1);
  WR_CL_EMIT(writer, "switch ((%s)((%s ^ src[%u]) & 7) + %d) {\n", wr_cl_spell(writer, type),
             selector, WR_CL_BELOW(writer, WR_CL_SOURCE_WORDS), first);
  for (int i = 0, count = wr_random_between(writer->random, 2, table ? 6 : 3); i < count; i++) {
    bool is_default = i == count - 1 && WR_CL_CHANCE(writer, 50);
    WR_CL_EMIT(writer, is_default ? "default: " : "case %d: ", first + i);
    if (table)
      WR_CL_EMIT(writer, "%s = %s;\n", table, wr_cl_constant(writer, chosen));
    else
      emit_scope(writer, depth);
    if (WR_CL_CHANCE(writer, 75)) WR_CL_EMIT(writer, "break;\n");
  }
  WR_CL_EMIT(writer, "}\n");
  return true;
}

// A cycle with two entries, which no structured statement gives.
static bool tangle(wr_cl_writer *writer, unsigned depth) {
  if (!depth) return false;
  const char *counter = wr_cl_name(writer, 'i'), *top = wr_cl_name(writer, 'L'),
             *middle = wr_cl_name(writer, 'L');
  WR_CL_EMIT(writer, "uint %s = 0;\nif (%s) goto %s;\n%s: ", counter, condition(writer), middle,
             top);
  emit_scope(writer, depth);
  WR_CL_EMIT(writer, "%s: ", middle);
  emit_scope(writer, depth);
  WR_CL_EMIT(writer, "if (%s++ < (src[%u] & 3)) goto %s;\n", counter,
             WR_CL_BELOW(writer, WR_CL_SOURCE_WORDS), top);
  return true;
}

// `percent` is the share of parts that have the kind.
static const struct {
  bool (*emit)(wr_cl_writer *writer, unsigned depth);
  unsigned percent;
} KINDS[] = {
    {variable, 100}, {assignment, 100}, {assignment, 70}, {volatile_variable, 8},
    {array, 35},     {records, 100},    {pointer, 20},    {sweep, 50},
    {call, 100},     {atomic, 8},       {branch, 40},     {loop, 40},
    {jump, 60},      {selection, 20},   {tangle, 8},
};

void wr_cl_choose_statements(wr_cl_writer *writer) {
  for (uint32_t row = 0; row < WR_COUNT_OF(KINDS); row++) {
    if (WR_CL_CHANCE(writer, KINDS[row].percent)) WR_PUSH(writer->arena, &writer->statements, row);
  }
}

void wr_cl_emit_statements(wr_cl_writer *writer, unsigned count, unsigned depth) {
  while (count) count -= KINDS[WR_CL_PICK(writer, writer->statements)].emit(writer, depth);
}
