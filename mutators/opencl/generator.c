// Whole kernels: types, tables, functions, and the case around them.
#include "core/hlsl/parser.h"
#include "core/hlsl/printer.h"
#include "mutators/batch.h"
#include "mutators/opencl/opencl.h"
#include "mutators/opencl/writer.h"

#define PARAMETERS "(global const uint *src, global uint *words, global float *reals)"
#define KERNEL "kernel void test" PARAMETERS " {\n"

enum { STATEMENT_DEPTH = 2, INPUT_COUNT = 3 };
enum { SRC, WORDS, REALS };

static void choose_types(wr_cl_writer *writer) {
  static const uint32_t widths[] = {2, 2, 3, 4, 4, 8, 16};
  for (uint32_t count = 1 + WR_CL_BELOW(writer, 3); count; count--)
    WR_PUSH(writer->arena, &writer->scalars, (wr_cl_scalar)WR_CL_BELOW(writer, WR_CL_FLOAT + 1));
  WR_PUSH(writer->arena, &writer->widths, 1);
  for (uint32_t count = WR_CL_BELOW(writer, 3); count; count--)
    WR_PUSH(writer->arena, &writer->widths, WR_RANDOM_PICK(writer->random, widths));
}

// The members of a union are integers without padding, and all of one size.
static wr_cl_place pick_member(wr_cl_writer *writer, bool is_of_union) {
  enum { UNION_BITS = 128 };
  wr_cl_place member = {wr_cl_name(writer, 'm'), wr_cl_pick_type(writer)};
  if (!is_of_union) {
    member.length = WR_CL_CHANCE(writer, 30) ? 1 + WR_CL_BELOW(writer, 4) : 0;
    return member;
  }
  member.type = (wr_cl_type){(wr_cl_scalar)WR_CL_BELOW(writer, WR_CL_FLOAT), 1};
  *(WR_CL_CHANCE(writer, 30) ? &member.type.width : &member.length) =
      UNION_BITS / wr_cl_bits(member.type.scalar);
  return member;
}

static void emit_record(wr_cl_writer *writer) {
  wr_cl_record *record = WR_NEW(writer->arena, wr_cl_record);
  record->name = wr_cl_name(writer, 'S');
  record->is_union = WR_CL_CHANCE(writer, 25);
  WR_CL_EMIT(writer, "typedef %s {\n", record->is_union ? "union" : "struct");
  for (uint32_t count = 2 + WR_CL_BELOW(writer, 2); count; count--) {
    wr_cl_place member = pick_member(writer, record->is_union);
    WR_CL_EMIT(writer, "%s;\n", wr_cl_declarator(writer, member));
    WR_PUSH(writer->arena, &record->members, member);
  }
  WR_CL_EMIT(writer, "} %s;\n", record->name);
  WR_PUSH(writer->arena, &writer->records, record);
}

static void emit_table(wr_cl_writer *writer) {
  wr_cl_place table = {wr_cl_name(writer, 't'), wr_cl_pick_type(writer)};
  table.length = 1 + WR_CL_BELOW(writer, 6);
  WR_CL_EMIT(writer, "constant %s = %s;\n", wr_cl_declarator(writer, table),
             wr_cl_initializer(writer, table, true));
  WR_PUSH(writer->arena, &writer->places, table);
}

static void emit_function(wr_cl_writer *writer) {
  wr_cl_function function = {wr_cl_name(writer, 'f'), wr_cl_pick_type(writer)};
  function.value = wr_cl_pick_type(writer);
  function.target = wr_cl_pick_type(writer);
  if (writer->records.count) function.record = WR_CL_PICK(writer, writer->records);
  WR_CL_EMIT(writer, "%sstatic %s %s(global const uint *src, %s a, %s%s *p) {\n",
             WR_CL_CHANCE(writer, 50) ? "__attribute__((noinline)) " : "",
             wr_cl_spell(writer, function.result), function.name,
             wr_cl_spell(writer, function.value),
             function.record ? WR_CL_TEXT(writer, "%s r, ", function.record->name) : "",
             wr_cl_spell(writer, function.target));
  size_t place_count = writer->places.count;
  WR_PUSH(writer->arena, &writer->places, {"a", function.value, 0, true});
  WR_PUSH(writer->arena, &writer->places, {"(*p)", function.target, 0, true});
  if (function.record) wr_cl_add_members(writer, function.record, "r");
  wr_cl_emit_statements(writer, 1 + WR_CL_BELOW(writer, 3), 1);
  WR_CL_EMIT(writer, "return %s;\n}\n", wr_cl_expression(writer, function.result, 2));
  writer->places.count = place_count;
  WR_PUSH(writer->arena, &writer->functions, function);
}

// A function with all that it needs, which shares only the buffers with those before it. `opening`
// goes up to its first own statement.
static wr_cl_writer write_part(const wr_cl_writer *earlier, const char *opening) {
  wr_cl_writer part = {earlier->arena,      earlier->random,     {.arena = earlier->arena},
                       earlier->name_count, earlier->word_count, earlier->real_count};
  choose_types(&part);
  wr_cl_choose_operations(&part);
  wr_cl_choose_statements(&part);
  if (WR_CL_CHANCE(&part, 30)) emit_record(&part);
  if (WR_CL_CHANCE(&part, 20)) emit_table(&part);
  if (WR_CL_CHANCE(&part, 30)) emit_function(&part);
  size_t first_local = part.places.count;
  part.has_results = true;
  WR_CL_EMIT(&part, "%s", opening);
  wr_cl_emit_statements(&part, 3 + WR_CL_BELOW(&part, 5), STATEMENT_DEPTH);
  wr_cl_observe_from(&part, first_local);
  WR_CL_EMIT(&part, "}\n");
  return part;
}

static wr_input *make_input(wr_cl_writer *writer, unsigned large_percent) {
  uint32_t words[WR_CL_SOURCE_WORDS];
  for (size_t i = 0; i < WR_CL_SOURCE_WORDS; i++)
    words[i] = WR_CL_CHANCE(writer, large_percent)
                   ? (uint32_t)wr_random_bits(writer->random)
                   : (uint32_t)wr_random_between(writer->random, -4, 12);
  wr_input *input = wr_input_create(writer->arena);
  wr_input_add(writer->arena, input, WR_RESOURCE(ARGUMENT), 0, SRC,
               (wr_bytes){(uint8_t *)words, sizeof words});
  for (uint32_t argument = WORDS; argument <= REALS; argument++) {
    size_t size =
        sizeof(uint32_t) * (1 + (argument == WORDS ? writer->word_count : writer->real_count));
    wr_input_add(writer->arena, input, WR_RESOURCE(ARGUMENT), 0, argument,
                 (wr_bytes){WR_NEW_ARRAY(writer->arena, uint8_t, size), size});
  }
  return input;
}

wr_case *wr_generate_opencl_case(wr_arena *arena, wr_random *random,
                                 const wr_mutation_settings *settings) {
  wr_text code = {.arena = arena};
  wr_cl_writer last = {arena, random};
  wr_batch batch = wr_batch_start(random, settings);
  while (batch.size > 1 && batch.taken < batch.size) {
    wr_cl_writer part = write_part(
        &last, WR_CL_TEXT(&last, "static void " WR_BATCH_PART "%u" PARAMETERS " {\n", batch.taken));
    if (!wr_batch_takes(&batch, wr_text_string(&part.code))) continue;
    wr_text_append(&code, wr_text_string(&part.code));
    last = part;
  }
  if (batch.taken) {
    wr_text_format(&code, KERNEL "%s}\n", wr_batch_calls(arena, &batch, "src, words, reals"));
  } else {
    last = write_part(&last, KERNEL);
    code = last.code;
  }

  wr_case *test_case = wr_case_create(arena);
  const wr_hlsl_tree *tree = wr_hlsl_parse_dialect(arena, WR_DIALECT_OPENCL,
                                                   wr_string_as_bytes(wr_text_string(&code)), NULL);
  wr_case_set_shader(test_case, wr_string_as_bytes(wr_hlsl_print(arena, tree, (wr_hlsl_edits){0})));
  test_case->language = WR_LANGUAGE(OPENCL_C);
  test_case->stage = "comp";
  test_case->input_seed = wr_random_below(random, UINT16_MAX);
  for (unsigned i = 0; i < INPUT_COUNT; i++)
    wr_case_add_input(arena, test_case, make_input(&last, i * 50));
  return test_case;
}
