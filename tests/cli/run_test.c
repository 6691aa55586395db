#include "tests/support/test.h"

static const char *doubler(wr_arena *arena) {
  return wr_test_source_path(arena, "tests/core/import/double.spvasm");
}

static const char *script(wr_arena *arena) {
  return wr_test_source_path(arena, "tests/core/import/amber/features.amber");
}

static const char *changed(wr_arena *arena, const char *path, const char *old, const char *new) {
  const char *text = wr_test_replace(arena, wr_test_read_text(arena, path), old, new);
  return wr_test_write(arena, "changed", wr_string_as_bytes(text));
}

WR_TEST(json_has_null_for_what_is_undefined) {
  wr_process_result result = WR_RUN_WRINGER("run", doubler(arena), "--json", "--buffer",
                                            "0:0=i32:-1", "--buffer", "0:1=u32:7,7,7");
  assert_exit(result, 0);
  assert_string_equal(result.output, "{\"status\":\"ok\",\"buffers\":{\"0:0\":[4294967295],"
                                     "\"0:1\":[4294967294,null,7]},\"outputs\":{}}\n");
}

WR_TEST(an_infinity_is_null_unless_it_was_only_moved) {
  const char *source = "#version 450\nlayout(binding = 0) buffer B { float x, moved, doubled; };\n"
                       "layout(location = 0) out float result;\n"
                       "void main() { moved = x; result = doubled = x * 2; }";
  const char *path = wr_test_write(arena, "x.frag", wr_string_as_bytes(source));
  assert_contains(WR_RUN_WRINGER("run", path, "--json", "--buffer", "0:0=f32:inf,0,0").output,
                  "[2139095040,2139095040,null]},\"outputs\":{\"0\":[null]}");
}

WR_TEST(a_mistake_in_hlsl_is_bad_input) {
  const char *source = "float main() : SV_Target {\n  return nothing;\n}";
  const char *path = wr_test_write(arena, "x.hlsl", wr_string_as_bytes(source));
  wr_strings commands = WR_STRINGS("run", "check");
  WR_FOREACH(command, &commands) {
    wr_process_result result = WR_RUN_WRINGER(*command, path);
    assert_exit(result, 2);
    assert_contains(result.errors, "x.hlsl");
    assert_contains(result.errors, "line 2: 'nothing'");
  }
}

WR_TEST(the_trace_shows_results_and_passes_change_it) {
  wr_process_result result =
      WR_RUN_WRINGER("run", doubler(arena), "--trace", "--buffer", "0:0=u32:21");
  assert_contains(result.output, "%700 = OpIAdd -> 42\n");
  assert_contains(result.output, "0: 42 ? 0");
  result = WR_RUN_WRINGER("run", doubler(arena), "--trace", "--passes", "--compact-ids");
  assert_contains(result.output, "OpIAdd -> 0\n");
  assert_null(strstr(result.output, "%700"));
}

WR_TEST(a_run_that_does_not_end_well_exits_with_3) {
  wr_process_result result =
      WR_RUN_WRINGER("run", doubler(arena), "--json", "--buffer", "0:1=zero:1");
  assert_exit(result, 3);
  assert_contains(result.output, "\"status\":\"undefined-behavior\"");
  assert_contains(result.output, "out of bounds, at OpStore");
  assert_exit(WR_RUN_WRINGER("run", changed(arena, doubler(arena), "OpIAdd", "OpFAdd")), 2);
}

WR_TEST(source_gives_its_outputs) {
  static const char *const sources[] = {
      "#version 450\nlayout(location = 2) out vec2 colour;\nvoid main() { colour = vec2(0.5, -2); "
      "}",
      "[[vk::location(2)]] float2 main() : SV_Target2 { return float2(0.5, -2); }"};
  for (size_t i = 0; i < WR_COUNT_OF(sources); i++) {
    const char *path = wr_test_write(arena, "x.frag", wr_string_as_bytes(sources[i]));
    assert_contains(WR_RUN_WRINGER("run", path, "--json").output, "\"outputs\":{\"2\":[0.5,-2]}");
  }
}

WR_TEST(a_scripts_exit_status_tells_how_its_expectations_fared) {
  assert_exit(WR_RUN_WRINGER("run", script(arena)), 0);
  assert_exit(WR_RUN_WRINGER("check", script(arena), "--passes", "--ccp"), 0);
  wr_process_result result = WR_RUN_WRINGER("run", changed(arena, script(arena), "EQ 19", "EQ 18"));
  assert_exit(result, 1);
  assert_contains(result.output, "changed:72: numbers, byte 0: expected 18, but it is 19");
  const char *graphics = changed(arena, script(arena), "compute adder", "graphics adder");
  result = WR_RUN_WRINGER("run", graphics, "--json");
  assert_exit(result, 3);
  assert_contains(result.output, "\"status\":\"unsupported\"");
  assert_exit(WR_RUN_WRINGER("check", graphics), 3);
}

WR_TEST(a_device_gives_a_second_opinion) {
  wr_process_result result = WR_RUN_WRINGER("run", doubler(arena), "--device=lavapipe");
  if (result.exit_status == 2 && strstr(result.errors, "--device: ")) {
    print_message("skipped: %s", result.errors);
    skip();
  }
  assert_contains(result.output, "agrees: 4 written bytes");
  assert_exit(WR_RUN_WRINGER("run", script(arena), "--device=lavapipe"), 0);
  result =
      WR_RUN_WRINGER("check", doubler(arena), changed(arena, doubler(arena), "OpIAdd", "OpIMul"),
                     "--buffer", "0:0=u32:5", "--device=lavapipe", "--json");
  assert_exit(result, 1);
  assert_contains(result.output, "\"status\":\"confirmed\"");
  assert_contains(result.output, "10 (0x0000000a) before, and 25 (0x00000019) after");
}

WR_TEST(inputs_beyond_the_limits_are_refused_in_little_memory) {
  static const struct {
    const char *start, *repeated;
    size_t count;
    const char *cause;
  } rows[] = {
      {"#!amber\nBUFFER b DATA_TYPE int8 DATA", " 1", 5000000, "more than 4194304 values"},
      {"[compute shader]\n[test]\n", "compute 1 1 1\n", 200000, "more than 131072 commands"},
      {"#!amber\nBUFFER ", "b", 300, "longer than 255 characters"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_text text = {.arena = arena};
    wr_text_append(&text, rows[i].start);
    for (size_t k = 0; k < rows[i].count; k++) wr_text_append(&text, rows[i].repeated);
    const char *path = wr_test_write(arena, "large", wr_string_as_bytes(wr_text_string(&text)));
    // Where the first try fails, a sanitizer needs the address space.
    const char *capped =
        "(ulimit -v 500000; \"$0\" --version) >/dev/null 2>&1 && ulimit -v 500000; "
        "exec \"$0\" run \"$1\"";
    wr_process_result result = wr_test_run(
        arena, WR_STRINGS("sh", "-c", capped, wr_test_build_path(arena, "wringer"), path));
    assert_exit(result, 2);
    assert_contains(result.errors, rows[i].cause);
  }
}

WR_TEST(check_judges_every_shader_of_a_script) {
  const char *text =
      "#!amber\n"
      "SHADER compute one GLSL\n#version 450\nlayout(binding = 0) buffer B { uint w; };\n"
      "void main() { w = 1; }\nEND\n"
      "SHADER compute two GLSL\n#version 450\nlayout(binding = 0) buffer B { uint w; };\n"
      "void main() { w = 2; }\nEND\n"
      "BUFFER b DATA_TYPE uint32 DATA 0 END\n"
      "PIPELINE compute p\nATTACH one\nBIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0\nEND\n"
      "PIPELINE compute q\nATTACH two\nBIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0\nEND\n"
      "RUN p 1 1 1\nRUN q 1 1 1\n";
  const char *before = wr_test_write(arena, "before.amber", wr_string_as_bytes(text));
  const char *after = changed(arena, before, "w = 2", "w = 3");
  wr_process_result result = WR_RUN_WRINGER("check", before, after);
  assert_exit(result, 1);
  assert_contains(result.output, "shader    two");
  assert_exit(WR_RUN_WRINGER("check", before, after, "--entry", "one"), 0);
}
