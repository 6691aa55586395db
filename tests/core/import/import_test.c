#include "core/import/import.h"

#include "core/base/file.h"
#include "core/import/export.h"
#include "core/spirv/module.h"
#include "tests/support/test.h"

static const char *sample_text(wr_arena *arena) {
  return wr_test_read_text(arena, wr_test_source_path(arena, "tests/core/import/double.spvasm"));
}

static wr_case *import_with(wr_arena *arena, const char *name, wr_bytes contents,
                            wr_import_options options) {
  wr_error error;
  wr_case *test_case =
      wr_import_file(arena, wr_test_write(arena, name, contents), &options, NULL, &error);
  if (!test_case) fail_msg("%s", error.message);
  return test_case;
}

static wr_case *import(wr_arena *arena, const char *name, const char *text) {
  return import_with(arena, name, wr_string_as_bytes(text), (wr_import_options){0});
}

static const char *refusal(wr_arena *arena, const char *name, wr_bytes contents,
                           wr_import_options options) {
  wr_error error;
  assert_null(wr_import_file(arena, wr_test_write(arena, name, contents), &options, NULL, &error));
  return wr_arena_string(arena, error.message);
}

static const char *text_refusal(wr_arena *arena, const char *name, const char *text) {
  return refusal(arena, name, wr_string_as_bytes(text), (wr_import_options){0});
}

static wr_words sample(wr_arena *arena) {
  return wr_case_words(import(arena, "sample.spvasm", sample_text(arena)));
}

WR_TEST(assembly_keeps_numeric_ids_and_the_header) {
  wr_case *plain = import(arena, "no-extension", sample_text(arena));
  assert_string_equal(plain->target_env, "vulkan1.1");
  assert_int_equal(wr_module_opcode_of(wr_module_parse(arena, wr_case_words(plain), NULL), 700),
                   SpvOpIAdd);
  wr_case *old =
      import(arena, "old.spvasm",
             wr_arena_format(arena, "; Version: 1.1\n; Bound: 900\n%s", sample_text(arena)));
  assert_int_equal(wr_case_words(old).items[1], WR_SPIRV_VERSION(1, 1));
  assert_int_equal(wr_case_words(old).items[3], 900);
  wr_case_set_options(old, WR_STRINGS("--raw-id"));
  wr_case *again = import(arena, "again", wr_export_shader_text(arena, &(wr_toolchain){0}, old));
  assert_true(wr_words_equal(wr_case_words(old), wr_case_words(again)));
}

WR_TEST(assembly_that_defines_id_zero_is_numbered_afresh) {
  const char *text =
      wr_test_replace(arena, sample_text(arena), "%void =", "%0 = OpTypeFloat 32\n%void =");
  const wr_module *module =
      wr_module_parse(arena, wr_case_words(import(arena, "zero", text)), NULL);
  assert_non_null(module);
  assert_int_not_equal(wr_module_find(module, SpvOpTypeFloat)->result, 0);
}

WR_TEST(the_environment_fits_the_module) {
  const char *text = sample_text(arena);
  const char *listed = wr_test_replace(arena, text, "\"main\"", "\"main\" %in %out");
  const struct {
    const char *text, *target_env;
  } rows[] = {
      {listed, "vulkan1.1spv1.4"},
      {wr_arena_format(arena, "; Version: 1.6\n%s", listed), "vulkan1.3"},
      {wr_test_replace(arena, text, "OpCapability Shader",
                       "OpCapability Shader\nOpCapability Linkage"),
       "spv1.3"},
      {wr_test_replace(arena, text, "OpDecorate %in Binding 0", ""), "spv1.3"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++)
    assert_string_equal(import(arena, "x.spvasm", rows[i].text)->target_env, rows[i].target_env);
}

WR_TEST(a_binary_may_be_in_either_byte_order) {
  wr_words words = sample(arena), swapped = wr_words_from_bytes(arena, wr_words_as_bytes(words));
  WR_FOREACH(word, &swapped) *word = __builtin_bswap32(*word);
  wr_case *imported =
      import_with(arena, "x.hlsl", wr_words_as_bytes(swapped), (wr_import_options){0});
  assert_true(wr_words_equal(wr_case_words(imported), words));
}

// A long run of one word makes the dumps abbreviate.
static wr_words repetitive_sample(wr_arena *arena) {
  wr_text source = {.arena = arena};
  wr_text_append(&source, "OpSourceExtension \"");
  for (int i = 0; i < 100; i++) wr_text_append(&source, "a|");
  wr_text_append(&source, "\"\nOpDecorate %words");
  return wr_case_words(import(
      arena, "x",
      wr_test_replace(arena, sample_text(arena), "OpDecorate %words", wr_text_string(&source))));
}

WR_TEST(what_the_dump_programs_print_is_read) {
  static const char *const commands[] = {
      "od",     "od -x",  "od -t x4", "od -A x -t x1z", "od -A d -t x2", "od -A n -v -t x4", "xxd",
      "xxd -p", "xxd -i", "xxd -e",   "xxd -u -g 1",    "hexdump",       "hexdump -C"};
  wr_words words = repetitive_sample(arena);
  const char *path = wr_test_write(arena, "module.spv", wr_words_as_bytes(words));
  for (size_t i = 0; i < WR_COUNT_OF(commands); i++) {
    wr_strings command = wr_string_split(arena, commands[i], " ");
    if (!wr_process_find_program(arena, command.items[0])) continue;
    WR_PUSH(arena, &command, path);
    wr_case *imported = import(arena, "dump.txt", wr_test_run(arena, command).output);
    if (!wr_words_equal(wr_case_words(imported), words)) fail_msg("%s", commands[i]);
  }
}

WR_TEST(arrays_in_source_code_are_read) {
  static const struct {
    const char *start, *element, *end;
  } rows[] = {
      {"\t// 1113.0.0\n\t", "0x%08x,", "\n"},
      {"#pragma once\nconst uint32_t code[99] = { /* 1, */\n", "0x%Xu,\n", "};\nint size = 4;\n"},
      {"words = [", "%u, ", "]"},
      {"static final int[] CODE = {", "%d,", "};"},
  };
  wr_words words = sample(arena);
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_text text = {.arena = arena};
    wr_text_append(&text, rows[i].start);
    WR_FOREACH(word, &words) wr_text_format(&text, rows[i].element, *word);
    wr_text_append(&text, rows[i].end);
    assert_true(wr_words_equal(wr_case_words(import(arena, "x.h", wr_text_string(&text))), words));
  }
}

WR_TEST(text_may_be_saved_as_windows_saves_it) {
  const char *text = wr_test_replace(arena, sample_text(arena), "GLSL450\n", "GLSL450\r\n");
  wr_text marked = {.arena = arena}, little = {.arena = arena}, big = {.arena = arena};
  wr_text_format(&marked, "\xef\xbb\xbf%s", text);
  wr_text_append(&little, "\xff\xfe");
  wr_text_append(&big, "\xfe\xff");
  for (const char *place = text; *place; place++) {
    wr_text_append_span(&little, (char[]){*place, 0}, 2);
    wr_text_append_span(&big, (char[]){0, *place}, 2);
  }
  const wr_text forms[] = {marked, little, big};
  for (size_t i = 0; i < WR_COUNT_OF(forms); i++) {
    wr_bytes bytes = {(const uint8_t *)forms[i].items, forms[i].count};
    wr_case *imported = import_with(arena, "x", bytes, (wr_import_options){0});
    assert_true(wr_words_equal(wr_case_words(imported), sample(arena)));
  }
}

WR_TEST(another_encoding_is_refused_under_any_name_and_in_any_file) {
  const char *latin = "#version 450\n// caf\xe9\nvoid main() {}\n";
  static const char *const names[] = {"x.hlsl", "x.frag", "x"};
  for (size_t i = 0; i < WR_COUNT_OF(names); i++)
    assert_contains(text_refusal(arena, names[i], latin), "line 2: bytes that encode no character");
  wr_test_write(arena, "old.h", wr_string_as_bytes(latin));
  assert_contains(text_refusal(arena, "x.hlsl", "#include \"old.h\"\n"), "old.h: line 2: ");
  assert_contains(text_refusal(arena, "x.amber", "SHADER compute s GLSL FILE old.h\n"),
                  "old.h: line 2: ");
}

WR_TEST(language_and_stage_come_from_the_name_or_else_the_content) {
  static const struct {
    const char *name, *text;
    wr_language language;
    const char *stage, *entry_point;
  } rows[] = {
      {"x.frag", "// a\n#version 450\nvoid main() {}", WR_LANGUAGE(GLSL), "frag", ""},
      {"x.frag", "void main() {}", WR_LANGUAGE(HLSL), "frag", ""},
      {"x.vert.hlsl", "float4 main() : SV_Target { return 0; }", WR_LANGUAGE(HLSL), "vert", ""},
      {"x.hlsl", "float4 main(float4 p : SV_POSITION) : SV_TARGET0 { return p; }",
       WR_LANGUAGE(HLSL), "frag", ""},
      {"x", "// SV_Target\n[numthreads(1,1,1)]\nvoid Blur() {}", WR_LANGUAGE(HLSL), "comp", "Blur"},
      {"x.txt", "#version 450\nvoid main() { gl_Position = vec4(0); }", WR_LANGUAGE(GLSL), "vert",
       ""},
      {"x.glsl", "#version 450\n#pragma shader_stage(geometry)\n", WR_LANGUAGE(GLSL), "geom", ""},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_case *imported = import(arena, rows[i].name, rows[i].text);
    assert_int_equal(imported->language, rows[i].language);
    assert_string_equal(imported->stage, rows[i].stage);
    assert_string_equal(imported->entry_point, rows[i].entry_point);
  }
  wr_case *overridden = import_with(arena, "x.frag.hlsl", wr_string_as_bytes("void main() {}"),
                                    (wr_import_options){.language = "glsl", .stage = "compute"});
  assert_int_equal(overridden->language, WR_LANGUAGE(GLSL));
  assert_string_equal(overridden->stage, "comp");
}

WR_TEST(includes_travel_with_the_case) {
  assert_true(wr_folder_create(wr_test_scratch_path(arena, "lib"), NULL));
  wr_test_write(arena, "lib/a.hlsli", wr_string_as_bytes("#include \"b.hlsli\"\r\n"));
  wr_test_write(arena, "lib/b.hlsli",
                wr_string_as_bytes("#if 0\n#include \"b.hlsli\"\n#include \"absent\"\n#endif\n"
                                   "static const uint SEVEN = 7;\n"));
  wr_case *imported = import(arena, "x.hlsl",
                             "#include \"lib/a.hlsli\"\nRWStructuredBuffer<uint> o;\n"
                             "[numthreads(1,1,1)] void main() { o[0] = SEVEN; }\n");
  assert_int_equal(imported->n_attachments, 2);
  wr_folder_remove(wr_test_scratch_path(arena, "lib"));
  wr_words module;
  assert_true(wr_export_module(arena, &(wr_toolchain){0}, imported, &module, NULL));
  assert_contains(wr_test_disassemble(arena, module), "OpConstant %uint 7");
}

WR_TEST(errors_name_the_file_the_place_and_the_cause) {
  assert_contains(text_refusal(arena, "x.spvasm", "OpCapability Shader\n  OpNonsense\n"),
                  "x.spvasm:2:3: Invalid");
  assert_contains(text_refusal(arena, "x.h", "{0x07230203,\n 0x10000, oops}"),
                  "x.h:2:11: 'oops}' is not a number");
  assert_contains(text_refusal(arena, "x.h", "{0x07230203, 0x10000"), "no closing bracket");
  assert_contains(text_refusal(arena, "x.txt", "0000000 0203 0723\n0000040 0000\n"),
                  "x.txt:2:1: '0000040' is not the next offset");
  assert_contains(text_refusal(arena, "x.txt", "0000000 0203 0723\n*\nfffffffffff\n"),
                  "size limit");
  assert_contains(text_refusal(arena, "x.hlsl", " \n"), "x.hlsl: the file is empty");
  assert_contains(text_refusal(arena, "x", "some notes"), "--lang");
  wr_bytes module = wr_words_as_bytes(sample(arena));
  assert_contains(refusal(arena, "x", module, (wr_import_options){.entry_point = "other"}),
                  "the module has main (comp)");
  assert_contains(refusal(arena, "x", module, (wr_import_options){.stage = "paint"}), "--stage");
  assert_contains(refusal(arena, "x", module, (wr_import_options){.language = "c"}), "--lang");
}

WR_TEST(a_malformed_binary_is_taken_only_on_request) {
  wr_bytes cut = {wr_words_as_bytes(sample(arena)).data, 6 * sizeof(uint32_t)};
  assert_contains(refusal(arena, "x.spv", cut, (wr_import_options){0}), "x.spv: word 5: ");
  wr_import_options raw = {.language = "raw"};
  wr_case *imported = import_with(arena, "x.spv", cut, raw);
  assert_true(wr_bytes_equal(wr_case_shader(imported), cut));
  const char *text = wr_export_shader_text(arena, &(wr_toolchain){0}, imported);
  imported = import_with(arena, "x.spvasm", wr_string_as_bytes(text), raw);
  assert_true(wr_bytes_equal(wr_case_shader(imported), cut));
}

WR_TEST(what_is_exported_imports_again) {
  wr_case *original = import(arena, "x", sample_text(arena));
  wr_case_set_passes(original, WR_STRINGS("--ccp"));
  static const char *const names[] = {"out.case", "out.spv", "out.hex"};
  for (size_t i = 0; i < WR_COUNT_OF(names); i++) {
    const char *path = wr_test_scratch_path(arena, names[i]);
    assert_true(wr_export_case(arena, &(wr_toolchain){0}, original, NULL, path, NULL));
    bool was_stored = false;
    wr_case *again = wr_import_file(arena, path, &(wr_import_options){0}, &was_stored, NULL);
    assert_true(wr_words_equal(wr_case_words(again), wr_case_words(original)));
    assert_int_equal(was_stored, i == 0);
    assert_int_equal(again->n_passes, i == 0);
  }
  wr_error error;
  const char *path = wr_test_scratch_path(arena, "out.hlsl");
  assert_false(wr_export_case(arena, &(wr_toolchain){0}, original, NULL, path, &error));
  assert_contains(error.message, "cannot be written as 'hlsl'");
  assert_false(wr_file_exists(path));
}

WR_TEST(buffer_flags_give_words) {
  const char *file = wr_test_write(arena, "data", wr_words_as_bytes(WR_WORDS(5, 6)));
  const struct {
    const char *flag;
    wr_words words;
  } rows[] = {{"2:3=u32:1, 0xffffffff,010", WR_WORDS(1, UINT32_MAX, 10)},
              {"2:3=i32:-2147483648,-1", WR_WORDS(0x80000000, UINT32_MAX)},
              {"2:3=f32:1.5,-inf", WR_WORDS(0x3fc00000, 0xff800000)},
              {"2:3=zero:2", WR_WORDS(0, 0)},
              {wr_arena_format(arena, "2:3=@%s", file), WR_WORDS(5, 6)}};
  wr_input *input = wr_input_create(arena);
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    assert_true(wr_import_buffer_flag(arena, input, rows[i].flag, NULL));
    assert_int_equal(input->n_resources, 1);
    const wr_resource *resource = wr_input_find(input, WR_RESOURCE(BUFFER), 2, 3, 0);
    assert_int_equal(resource->data.len, wr_words_as_bytes(rows[i].words).size);
    assert_memory_equal(resource->data.data, rows[i].words.items, resource->data.len);
  }
  static const char *const bad[] = {"0=u32:1",      "0:1",          "0:1=u32:",
                                    "0:1=u32:-1",   "0:1=u32:1,,2", "0:1=i32:2147483648",
                                    "0:1=f32:1e99", "0:1=zero:0",   "0:1=zero:999999999",
                                    "0:1=1,2",      "0:1=@"};
  for (size_t i = 0; i < WR_COUNT_OF(bad); i++) {
    if (wr_import_buffer_flag(arena, input, bad[i], NULL)) fail_msg("%s", bad[i]);
  }
}
