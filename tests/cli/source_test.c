// Source files as people keep them: with macros, includes, and no bindings.
#include "core/base/file.h"
#include "core/import/export.h"
#include "core/import/import.h"
#include "tests/support/test.h"

#define OUT_BUFFER "buffer Out { uint result; };\n"

static void put(wr_arena *arena, const char *name, const char *text) {
  assert_true(wr_folder_create(wr_path_folder(arena, wr_test_scratch_path(arena, name)), NULL));
  wr_test_write(arena, name, wr_string_as_bytes(text));
}

static void expect_result(wr_process_result run, const char *words) {
  assert_exit(run, 0);
  assert_contains(run.output, words);
}

WR_TEST(macros_reach_glslang_the_evaluator_and_stored_cases) {
  put(arena, "a.comp",
      "// A title\n#version 450\n" OUT_BUFFER "void main() { result = A + F(B); }\n");
  put(arena, "a.hlsl",
      "RWStructuredBuffer<uint> o : register(u0);\n"
      "[numthreads(1, 1, 1)] void main() { o[0] = A + F(B); }\n");
  wr_strings names = WR_STRINGS("a.comp", "a.hlsl");
  WR_FOREACH(name, &names) {
    expect_result(WR_RUN_WRINGER("run", *name, "-DA=7", "-D", "A=40", "-DB", "-DF(x)=2*x"),
                  "0: 42");
    assert_exit(WR_RUN_WRINGER("check", *name, "-DA=4", "-DB", "-DF(x)=x", "--toolchain", "/usr"),
                0);
    wr_import_options options = {.macros = WR_STRINGS("A=4", "B", "F(x)=x")};
    const wr_case *source =
        wr_import_file(arena, wr_test_scratch_path(arena, *name), &options, NULL, NULL);
    wr_test_write(arena, "a.case", wr_case_encode(arena, source));
    expect_result(WR_RUN_WRINGER("run", "a.case"), "0: 5");
    assert_contains(WR_RUN_WRINGER("show", *name, "-DA=4").output, "#define A 4\n");
  }
  assert_contains(WR_RUN_WRINGER("check", "a.comp", "-DA").errors, "line 4: ");
  assert_contains(WR_RUN_WRINGER("run", "a.hlsl", "-DA").errors, "line 2: ");
  assert_contains(WR_RUN_WRINGER("run", "a.hlsl", "-DA=o[99]", "-DB", "-DF(x)=x").output,
                  "line 2: ");
  assert_contains(WR_RUN_WRINGER("check", "a.comp", "-D1=2").errors, "-D: '1=2' is not NAME");
}

static void put_includes(wr_arena *arena) {
  put(arena, "src/lib/a.h", "#include \"util.h\"\n#include <deep/b.h>\n#include \"../util.h\"\n");
  put(arena, "src/lib/util.h", "#define A 100\n");
  put(arena, "src/util.h", "#define B 20\n");
  put(arena, "inc/deep/b.h", "#include \"util.h\"\n");
  put(arena, "inc/deep/util.h", "#define C 3\n");
}

WR_TEST(includes_are_found_beside_their_file_and_by_I) {
  put_includes(arena);
  put(arena, "src/a.comp",
      "#version 450\n#include \"lib/a.h\"\n" OUT_BUFFER "void main() { result = A + B + C; }\n");
  expect_result(WR_RUN_WRINGER("run", "src/a.comp", "-Iinc"), "0: 123");
  expect_result(WR_RUN_WRINGER("run", "src/a.comp", "-I", "inc", "--toolchain", "/usr"), "0: 123");
  assert_contains(WR_RUN_WRINGER("check", "src/a.comp").errors, "deep/b.h");
}

WR_TEST(a_described_compiler_needs_no_flags_for_macros_and_includes) {
  put_includes(arena);
  put(arena, "src/a.hlsl",
      "#include \"lib/a.h\"\nRWStructuredBuffer<uint> o : register(u0);\n"
      "[numthreads(1, 1, 1)] void main() { o[0] = A + B + C + D; }\n");
  put(arena, "mine.compiler",
      "name: mine\ntakes: hlsl\nemits: spirv\n"
      "run: glslangValidator -D -V -S comp -e main {input} -o {output}\n");
  assert_exit(
      WR_RUN_WRINGER("check", "src/a.hlsl", "-Iinc", "-DD=4000", "--compiler", "mine.compiler"), 0);
  expect_result(WR_RUN_WRINGER("run", "src/a.hlsl", "-Iinc", "-DD=4000"), "0: 4123");
}

WR_TEST(locations_avoid_those_that_the_source_gives) {
  put(arena, "a.vert",
      "#version 450\nin vec4 a, b;\nlayout(location = 1) in mat2 m;\n"
      "layout(location = 0) out vec4 first;\nflat out vec4 second;\n"
      "void main() { first = a * m[1].x; second = b; }\n");
  assert_exit(WR_RUN_WRINGER("check", "a.vert"), 0);
  assert_exit(WR_RUN_WRINGER("check", "a.vert", "--toolchain", "/usr"), 0);
  const wr_case *source = wr_import_file(arena, wr_test_scratch_path(arena, "a.vert"),
                                         &(wr_import_options){0}, NULL, NULL);
  wr_words module;
  assert_true(wr_export_module(arena, &(wr_toolchain){0}, source, &module, NULL));
  const char *text = wr_test_disassemble(arena, module);
  assert_contains(text, "%a Location 0");
  assert_contains(text, "%b Location 3");
  assert_contains(text, "%second Location 1");
}

WR_TEST(a_block_whose_members_have_locations_gets_none) {
  const char *source = "#version 450\nout Block { layout(location = 0) vec4 member; };\n"
                       "void main() { member = vec4(1); }\n";
  put(arena, "a.vert", source);
  put(arena, "b.vert",
      wr_test_replace(arena, source, "void main() {",
                      "out vec4 more;\nvoid main() { more = vec4(2);"));
  assert_exit(WR_RUN_WRINGER("check", "--each", "a.vert", "b.vert"), 0);
  assert_contains(WR_RUN_WRINGER("show", "b.vert").output, "layout(location = 1) out vec4 more;");
}

WR_TEST(an_edit_does_not_move_what_has_no_binding) {
  const char *before = "#version 450\nuniform A { float x; } a;\nuniform B { vec4 b; };\n"
                       "in vec4 u;\nin vec4 v;\nout vec4 colour;\n"
                       "void main() { colour = vec4(a.x, b.x, u.x, v.x); }\n";
  const char *after =
      "#version 450\nin vec4 v;\nuniform B { vec4 b; };\nuniform A { float x; } a;\n"
      "in vec4 u;\nout vec4 colour;\n"
      "void main() { float w = v.x, y = b.x; colour = vec4(a.x, y, u.x, w); }\n";
  put(arena, "before.frag", before);
  put(arena, "after.frag", after);
  assert_exit(WR_RUN_WRINGER("check", "before.frag", "after.frag"), 0);
  put(arena, "after.frag", wr_test_replace(arena, before, "a.x, b.x", "b.x, a.x"));
  assert_exit(WR_RUN_WRINGER("check", "before.frag", "after.frag"), 1);
  put(arena, "after.frag", wr_test_replace(arena, before, "u.x, v.x", "v.x, u.x"));
  assert_exit(WR_RUN_WRINGER("check", "before.frag", "after.frag"), 1);
}

WR_TEST(hlsl_resources_without_registers_are_told_apart) {
  const char *before =
      "StructuredBuffer<uint> a;\nStructuredBuffer<uint> b;\nRWStructuredBuffer<uint> o;\n"
      "[numthreads(1, 1, 1)] void main() { o[0] = a[0] - 2 * b[0]; }\n";
  put(arena, "before.hlsl", before);
  put(arena, "after.hlsl", wr_test_replace(arena, before, "a[0] - 2 * b[0]", "b[0] - 2 * a[0]"));
  assert_exit(WR_RUN_WRINGER("check", "before.hlsl", "after.hlsl"), 1);
  put(arena, "after.hlsl",
      wr_test_replace(arena, before, "a;\nStructuredBuffer<uint> b;",
                      "b;\nStructuredBuffer<uint> a;"));
  assert_exit(WR_RUN_WRINGER("check", "before.hlsl", "after.hlsl"), 0);
}

WR_TEST(a_binding_that_a_macro_gives_is_not_moved) {
  const char *before = "#version 450\n#define AT(n) layout(binding = n)\nAT(1) " OUT_BUFFER
                       "void main() { result = 1; }\n";
  put(arena, "before.comp", before);
  put(arena, "after.comp", wr_test_replace(arena, before, "AT(1)", "AT(2)"));
  assert_exit(WR_RUN_WRINGER("check", "before.comp", "after.comp"), 1);
}

WR_TEST(glsl_for_opengl_and_scalar_layouts_need_no_flag) {
  put(arena, "a.vert",
      "#version 330 core\nuniform mat4 mvp;\nin vec3 position;\n"
      "void main() { gl_Position = mvp * vec4(position, SCALE); }\n");
  put(arena, "b.comp",
      "#version 450\n#extension GL_EXT_scalar_block_layout : require\n"
      "layout(scalar) buffer B { vec3 v[]; };\nvoid main() { v[1] = v[0]; }\n");
  assert_exit(WR_RUN_WRINGER("check", "--each", "a.vert", "b.comp", "-DSCALE=1"), 0);
  assert_exit(
      WR_RUN_WRINGER("check", "--each", "a.vert", "b.comp", "-DSCALE=1", "--toolchain", "/usr"), 0);
  assert_contains(WR_RUN_WRINGER("check", "a.vert", "-DOTHER").errors, "line 4: 'SCALE'");
}

WR_TEST(source_gets_the_environment_that_it_needs) {
  put(arena, "a.comp",
      "#version 460\n#extension GL_EXT_shared_memory_block : require\n"
      "shared S { uint word; };\n" OUT_BUFFER "void main() { word = 1; result = word; }\n");
  assert_contains(WR_RUN_WRINGER("show", "a.comp").output, "vulkan1.2");
  assert_exit(WR_RUN_WRINGER("check", "a.comp"), 0);
  assert_exit(WR_RUN_WRINGER("check", "a.comp", "--target-env", "vulkan1.1"), 2);
}

WR_TEST(the_flag_outranks_a_stale_version_comment) {
  put(arena, "a.spvasm",
      "; Version: 1.0\nOpCapability Shader\nOpMemoryModel Logical GLSL450\n"
      "OpEntryPoint GLCompute %main \"main\" %n\nOpExecutionMode %main LocalSize 1 1 1\n"
      "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%u = OpTypeInt 32 0\n"
      "%p = OpTypePointer Private %u\n%n = OpVariable %p Private\n"
      "%main = OpFunction %void None %fn\n%l = OpLabel\nOpReturn\nOpFunctionEnd\n");
  assert_exit(WR_RUN_WRINGER("check", "a.spvasm"), 2);
  assert_exit(WR_RUN_WRINGER("check", "a.spvasm", "--target-env", "spv1.4", "--allow-inconclusive"),
              0);
}

WR_TEST(hlsl_without_main_has_the_only_entry_point_of_its_stage) {
  const char *pixel = "float4 Pixel(float4 c : COLOR) : SV_Target { return c; }\n";
  put(arena, "one.ps.hlsl", pixel);
  put(arena, "two.hlsl",
      wr_arena_format(arena,
                      "struct Out { float4 p : SV_Position; };\n"
                      "Out Vertex(uint i : SV_VertexID) { Out o; o.p = i; return o; }\n%s",
                      pixel));
  assert_exit(WR_RUN_WRINGER("check", "one.ps.hlsl"), 0);
  assert_contains(WR_RUN_WRINGER("check", "two.hlsl").errors, "no function main");
  assert_contains(WR_RUN_WRINGER("show", "two.hlsl", "--entry", "Vertex").output, "stage: vert");
  assert_contains(WR_RUN_WRINGER("show", "two.hlsl", "--stage", "ps").output, "entry point: Pixel");
}
