// What `check` shows of an input on which two programs differ.
#include "core/base/file.h"
#include "tests/support/test.h"

static wr_process_result check_edit(wr_arena *arena, const char *extension, const char *source,
                                    const char *old, const char *new, const char *flag) {
  const char *before = wr_arena_format(arena, "before.%s", extension);
  const char *after = wr_arena_format(arena, "after.%s", extension);
  wr_test_write(arena, before, wr_string_as_bytes(source));
  wr_test_write(arena, after, wr_string_as_bytes(wr_test_replace(arena, source, old, new)));
  wr_process_result result = WR_RUN_WRINGER("check", before, after, flag);
  assert_exit(result, 1);
  return result;
}

static const char LIGHTS[] =
    "#version 450\n"
    "struct Light { vec3 colour; float range; };\n"
    "layout(binding = 0) uniform Scene { Light lights[4]; layout(row_major) mat4 view; } scene;\n"
    "layout(binding = 1) buffer Out { int count; float sums[]; };\n"
    "void main() {\n"
    "  count = int(scene.view[3].w > 7.0);\n"
    "  sums[2] = scene.lights[2].colour.y;\n"
    "}\n";

WR_TEST(the_values_that_matter_have_their_source_names) {
  const char *text = check_edit(arena, "comp", LIGHTS, "lights[2].colour.y",
                                "lights[2].colour.y * (1.0 + scene.view[1].z)", "--seed=0")
                         .output;
  assert_contains(text, "  place     sums[2] (float)\n"
                        "  line      before.comp:7\n"
                        "            after.comp:7\n"
                        "  expected  1.0\n"
                        "  actual    2.0\n"
                        "  input     scene.lights[2].colour.y = 1.0 (float)\n"
                        "            scene.view[1].z = 1.0 (float)\n"
                        "            every other value is 0\n");
}

WR_TEST(json_keeps_its_fields_and_gains_the_names) {
  const char *json = check_edit(arena, "comp", LIGHTS, "= int(", "= -int(", "--json").output;
  assert_contains(json, "\"place\":\"buffer 0:1, word 0\",\"expected\":\"1 (0x1)\"");
  assert_contains(json, "\"input\":[\"buffer 0:");
  assert_contains(json, "\"line\":\"before.comp:6\"");
  assert_contains(
      json, "\"name\":\"count\",\"type\":\"int\",\"expected_value\":\"1\",\"actual_value\":\"-1\"");
  assert_contains(json, "\"values\":[{\"name\":\"scene.view[3].w\",\"type\":\"float\"");
  assert_contains(json, "}],\"more_values\":0");
}

WR_TEST(inputs_and_outputs_of_a_stage_have_names_too) {
  const char *source =
      "#version 450\nin vec3 normal;\nin mat2 turn;\nout vec4 other;\nout vec4 colour;\n"
      "void main() {\n  other = vec4(normal, 1);\n  colour = vec4(0, turn[1].x, 0, 1);\n}\n";
  const char *text =
      check_edit(arena, "vert", source, "turn[1].x", "-turn[1].x * 2.0", "--toolchain=/usr").output;
  assert_contains(text, "place     colour.y (float)\n  line      before.vert:8\n");
  assert_contains(text, "input     turn[1].x = 1.0 (float)\n            every other value is 0\n");
}

WR_TEST(debug_information_gives_a_module_its_lines) {
  wr_test_write(arena, "a.comp", wr_string_as_bytes(LIGHTS));
  wr_test_write(arena, "b.comp",
                wr_string_as_bytes(wr_test_replace(arena, LIGHTS, "colour.y;", "range;")));
  assert_exit(
      wr_test_run(arena, WR_STRINGS("glslangValidator", "-V", "-g", "a.comp", "-o", "a.spv")), 0);
  assert_exit(
      wr_test_run(arena, WR_STRINGS("glslangValidator", "-V", "-gV", "b.comp", "-o", "b.spv")), 0);
  assert_contains(WR_RUN_WRINGER("check", "a.spv", "b.spv").output,
                  "line      a.comp:7\n            b.comp:7\n");
}

WR_TEST(a_large_buffer_is_not_printed) {
  const char *source =
      "#version 450\nlayout(binding = 0) buffer B { uint result, table[100000]; };\n"
      "void main() { result = table[70001]; }\n";
  wr_process_result result =
      check_edit(arena, "comp", source, "table[70001]", "table[70001] * 2", "--seed=0");
  assert_contains(result.output, "table[70001] = 1 (uint)");
  assert_true(strlen(result.output) < 1000);
  assert_true(strlen(check_edit(arena, "comp", source, "70001", "70002", "--json").output) <
              400000);
}

WR_TEST(without_names_a_value_has_its_binding_and_offset) {
  const char *source = wr_test_read_text(arena, wr_test_shader_path(arena, "double"));
  const char *text =
      check_edit(arena, "spvasm", source, "OpConstant %uint 2", "OpConstant %uint 3", "--trace")
          .output;
  assert_contains(text, "expected  2\n  actual    3\n  input     buffer 0:0, byte 0 = 1 (uint)\n");
  assert_contains(text, "after:\n");
}
