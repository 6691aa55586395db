// Each row changes one thing in a shader, and says what the static checker alone makes of that.
#include "core/refinement/checker.h"
#include "tests/support/test.h"

typedef struct {
  const char *old, *new;
  wr_outcome outcome;
  const char *reason;
} change;
#define SAME WR_OUTCOME(OK), ""
#define WRONG WR_OUTCOME(FINDING)
#define SUSPECT WR_OUTCOME(INCONCLUSIVE)

static wr_verdict *compare(wr_arena *arena, const char *old, const char *new,
                           wr_contract contract) {
  wr_case *before = wr_case_create(arena), *after = wr_case_create(arena);
  wr_case_set_words(before, wr_test_assemble(arena, old));
  wr_case_set_words(after, wr_test_assemble(arena, new));
  return wr_interface_checker.check(arena, &(wr_question){before, after, contract},
                                    wr_verdict_create(arena, WR_OUTCOME(OK), "it ran alike"));
}

static const char *shader(wr_arena *arena, const char *name) {
  const char *path = wr_arena_format(arena, "tests/core/refinement/interface/%s.spvasm", name);
  return wr_test_read_text(arena, wr_test_source_path(arena, path));
}

static void check_changes(wr_arena *arena, const char *name, wr_contract contract,
                          const change *rows, size_t count) {
  const char *text = shader(arena, name);
  assert_null(wr_test_validate(arena, wr_test_assemble(arena, text), "vulkan1.2"));
  for (const change *row = rows; row < rows + count; row++) {
    const wr_verdict *verdict =
        compare(arena, text, wr_test_replace(arena, text, row->old, row->new), contract);
    if (verdict->outcome != row->outcome || !strstr(verdict->reason, row->reason))
      fail_msg("'%s' to '%s' is %s: %s", row->old, row->new,
               wr_outcome_name(arena, verdict->outcome), verdict->reason);
    if (row->outcome == WRONG)
      assert_int_equal(verdict->symptom->difference, WR_DIFFERENCE(INTERFACE));
    if (row->outcome == SUSPECT) assert_int_equal(verdict->unchecked[0]->doubt, WR_DOUBT(EXCUSED));
  }
}
#define CHECK_CHANGES(name, clauses, ...) \
  do { \
    static const change rows[] = {__VA_ARGS__}; \
    check_changes(arena, name, (wr_contract){clauses}, rows, WR_COUNT_OF(rows)); \
  } while (0)

#define MODE "OpExecutionMode %main "
#define NOTE "; decorations"

WR_TEST(entry_points_match_by_name_and_stage) {
  CHECK_CHANGES("compute", 0, {"\"main\"", "\"renamed\"", SAME},
                {"GLCompute", "Vertex", WRONG, "entry point \"main\" is lost"},
                {MODE, "OpEntryPoint GLCompute %main \"other\"\n" MODE, SUSPECT, "is new"});
  const char *text = shader(arena, "compute");
  const char *renamed = wr_test_replace(arena, text, "\"main\"", "\"renamed\"");
  assert_true(
      wr_verdict_is_finding(compare(arena, text, renamed, (wr_contract){0, WR_STRINGS("-O")})));
}

WR_TEST(a_relaxed_sum_that_is_narrowed_need_not_keep_the_controls_of_32_bits) {
  const char *wide =
      "OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
      "OpEntryPoint Fragment %main \"main\" %out\n"
      "OpExecutionMode %main SignedZeroInfNanPreserve 32\n"
      "OpDecorate %out Location 0\nOpDecorate %sum RelaxedPrecision\n"
      "%void = OpTypeVoid\n%t = OpTypeFunction %void\n%float = OpTypeFloat 32\n"
      "%half = OpTypeFloat 16\n%p = OpTypePointer Output %float\n%out = OpVariable %p Output\n"
      "%a = OpConstant %float 1\n%b = OpConstant %half 1\n"
      "%main = OpFunction %void None %t\n%first = OpLabel\n"
      "%sum = OpFAdd %float %a %a\nOpStore %out %sum\nOpReturn\nOpFunctionEnd\n";
  const char *exact = wr_test_replace(arena, wide, "OpDecorate %sum RelaxedPrecision", "");
  const char *narrow = wr_test_replace(arena, exact, "%sum = OpFAdd %float %a %a",
                                       "%h = OpFAdd %half %b %b\n%sum = OpFConvert %float %h");
  assert_int_equal(compare(arena, wide, narrow, (wr_contract){0})->outcome, SUSPECT);
  assert_int_equal(compare(arena, exact, narrow, (wr_contract){0})->outcome, WRONG);
}

WR_TEST(what_a_library_exports_must_stay) {
  const char *library = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n"
                        "OpDecorate %group LinkageAttributes \"v\" Export\n"
                        "%group = OpDecorationGroup\nOpGroupDecorate %group %v\n"
                        "%uint = OpTypeInt 32 0\n%pointer = OpTypePointer Private %uint\n"
                        "%v = OpVariable %pointer Private\n";
  const char *direct = wr_test_replace(arena, library, "OpDecorate %group", "OpDecorate %v");
  const char *without = wr_test_replace(arena, library, "OpGroupDecorate %group %v", "");
  assert_int_equal(compare(arena, library, direct, (wr_contract){0})->outcome, WR_OUTCOME(OK));
  assert_string_equal(compare(arena, direct, without, (wr_contract){0})->reason,
                      "the export \"v\" is lost");
  assert_int_equal(compare(arena, without, direct, (wr_contract){0})->outcome, WR_OUTCOME(OK));
}

WR_TEST(execution_modes_count_as_far_as_they_can_be_observed) {
  CHECK_CHANGES("fragment", 0,
                {MODE, MODE "EarlyFragmentTests\n" MODE, WRONG, "EarlyFragmentTests is new"},
                {MODE, MODE "DepthGreater\n" MODE, SAME});
  CHECK_CHANGES("compute", 0, {MODE "DenormPreserve 32", "", WRONG, "DenormPreserve is lost"},
                {MODE "DenormPreserve 64", "", SAME},
                {MODE, MODE "RoundingModeRTE 32\n" MODE, SAME});
}

WR_TEST(the_workgroup_size_may_be_stated_in_any_way) {
  CHECK_CHANGES(
      "compute", 0, {"LocalSize 2 1 1", "LocalSize 2 2 1", WRONG, "its y was 1 and is 2"},
      {MODE "LocalSize 2 1 1", "OpExecutionModeId %main LocalSizeId %2 %1 %1", SAME},
      {MODE "LocalSize 2 1 1", "OpExecutionModeId %main LocalSizeId %1 %1 %1", WRONG, "its x"},
      {MODE "LocalSize 2 1 1", "OpExecutionModeId %main LocalSizeId %spec %1 %1", WRONG, "SpecId"},
      {NOTE, "OpDecorate %ones BuiltIn WorkgroupSize", WRONG, "its x was 2 and is 1"});
}

WR_TEST(stage_variables_count_while_they_are_used) {
  CHECK_CHANGES(
      "fragment", 0, {NOTE, "OpDecorate %uv Flat", WRONG, "location 0 has gained Flat"},
      {"OpDecorate %uv Centroid", "", WRONG, "lost Centroid"},
      {NOTE, "OpDecorate %unused Flat", SAME}, {NOTE, "OpDecorate %index Centroid", SAME},
      {"%int = OpTypeInt 32 1", "%int = OpTypeInt 32 0", WRONG, "held 32-bit signed integers"},
      {"OpReturn", "OpStore %depth %half\nOpReturn", WRONG, "built-in output FragDepth"},
      {"OpReturn", "OpStore %spare %half\nOpReturn", SUSPECT, "newly written"},
      {"OpDecorate %uv Location 0", "OpDecorate %uv Location 7", SUSPECT, "an input is new"});
  CHECK_CHANGES("vertex", 0, {"OpMemberDecorate %block 0 Invariant", "", WRONG, "Position"},
                {"OpMemberDecorate %block 0 Invariant", "OpDecorate %out Invariant", SAME},
                {"OpReturn", "%p = OpAccessChain %to_float %out %1 %0\nOpStore %p %half\nOpReturn",
                 WRONG, "ClipDistance"});
}

WR_TEST(descriptors_keep_their_types_and_promises) {
  CHECK_CHANGES(
      "fragment", 0, {"2D 0 0 0", "2D 0 1 0", WRONG, "is 2D array"}, {"2D 0 0 0", "2D 1 0 0", SAME},
      {"OpDecorate %textures Binding 0", "OpDecorate %textures Binding 5", SUSPECT, "0:5"});
  CHECK_CHANGES("compute", 0, {"OpMemberDecorate %block 0 Coherent", "", WRONG, "Coherent is lost"},
                {"OpMemberDecorate %block 0 Coherent", "OpDecorate %buffer Coherent", SAME},
                {"OpMemberDecorate %block 3 Coherent", "", SAME},
                {NOTE, "OpDecorate %buffer Restrict", SUSPECT, "Restrict is gained"},
                {"%buffer = OpVariable %to_block StorageBuffer",
                 "%buffer = OpVariable %to_block Uniform", WRONG, "is a uniform buffer"});
}

WR_TEST(synchronisation_may_only_grow_stronger) {
  CHECK_CHANGES("compute", 0, {"Barrier %2 %1 %buffers", "Barrier %2 %1 %0", WRONG, "semantics"},
                {"Barrier %2 %1 %buffers", "Barrier %2 %2 %buffers", WRONG, "memory scope"},
                {"Barrier %2 %1 %buffers", "Barrier %2 %1 %everything", SAME},
                {"Barrier %2 %1 %buffers", "Barrier %2 %1 %0\nOpMemoryBarrier %1 %buffers", SUSPECT,
                 "semantics"},
                {"%count %1 %0", "%count %2 %0", WRONG, "an atomic has a narrower memory scope"});
}

WR_TEST(promises_are_kept_and_liberties_not_gained) {
  CHECK_CHANGES("compute", 0,
                {"OpDecorate %product NoContraction\nOpDecorate %sum NoContraction", "", WRONG,
                 "may now be fused"},
                {"OpDecorate %sum NoContraction", "", SUSPECT, "may now be fused"},
                {"OpDecorate %dead NoContraction", "", SAME},
                {NOTE, "OpDecorate %sum RelaxedPrecision", WRONG, "RelaxedPrecision is gained"},
                {NOTE, "OpDecorate %dead RelaxedPrecision", SAME},
                {NOTE, "OpDecorate %next NoSignedWrap", SUSPECT, "NoSignedWrap is gained"});
  CHECK_CHANGES("fragment", 0, {"OpDecorate %texture NonUniform", "", WRONG, "NonUniform is lost"},
                {"OpDecorate %pointer NonUniform", "", SAME},
                {"%where = OpLoad %vec2 %uv",
                 "%whole = OpLoad %vec2 %uv\n%where = OpFConvert %half2 %whole", WRONG,
                 "had 32 bits and has 16"});
}

WR_TEST(a_contract_excuses_what_it_names) {
  CHECK_CHANGES("compute", WR_CLAUSE_RELAXES_FLOATS,
                {NOTE, "OpDecorate %sum RelaxedPrecision", SAME},
                {"OpMemberDecorate %block 0 Coherent", "", WRONG, "Coherent"});
  CHECK_CHANGES("compute", WR_CLAUSE_CHANGES_MEMORY_MODEL,
                {"OpMemberDecorate %block 0 Coherent", "", SAME},
                {"%count %1 %0", "%count %2 %0", SAME});
  CHECK_CHANGES("fragment", WR_CLAUSE_TRANSLATES, {"2D 0 0 0", "2D 0 1 0", SAME},
                {NOTE, "OpDecorate %uv Flat", SUSPECT, "Flat"});
}

// The mode is given by its number, which older assemblers lack a name for.
WR_TEST(a_subgroup_operation_stays_in_its_break_block_under_maximal_reconvergence) {
#define SUM "%sum = OpGroupNonUniformIAdd %int %subgroup Reduce %1\n"
  const char *inside = shader(arena, "loop");
  const char *outside = wr_test_replace(arena, wr_test_replace(arena, inside, SUM, ""),
                                        "%end = OpLabel\n", "%end = OpLabel\n" SUM);
  const char *mode = "!0x30010 %main !6023";
  const wr_verdict *moved = compare(arena, inside, outside, (wr_contract){0});
  assert_int_equal(moved->outcome, SUSPECT);
  assert_contains(moved->reason, "from a loop's break block");
  assert_int_equal(compare(arena, wr_test_replace(arena, inside, mode, ""),
                           wr_test_replace(arena, outside, mode, ""), (wr_contract){0})
                       ->outcome,
                   WR_OUTCOME(OK));
}

WR_TEST(maximal_reconvergence_may_bring_helpers_into_a_subgroup_operation) {
  const char *plain =
      "OpCapability Shader\nOpCapability GroupNonUniformArithmetic\n"
      "OpMemoryModel Logical GLSL450\nOpEntryPoint Fragment %main \"main\" %out\n"
      "OpExecutionMode %main OriginUpperLeft\n; mode\nOpDecorate %out Location 0\n"
      "%void = OpTypeVoid\n%function = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n"
      "%three = OpConstant %uint 3\n%pointer = OpTypePointer Output %uint\n"
      "%out = OpVariable %pointer Output\n%main = OpFunction %void None %function\n"
      "%start = OpLabel\n%sum = OpGroupNonUniformIAdd %uint %three Reduce %three\n"
      "OpStore %out %sum\nOpReturn\nOpFunctionEnd\n";
  const char *maximal = wr_test_replace(arena, plain, "; mode", "!0x30010 %main !6023");
  wr_case *before = wr_case_create(arena), *after = wr_case_create(arena);
  wr_case_set_words(before, wr_test_assemble(arena, plain));
  wr_case_set_words(after, wr_test_assemble(arena, maximal));
  const wr_verdict *verdict = wr_refinement_check(arena, &(wr_question){before, after});
  assert_int_equal(verdict->outcome, SUSPECT);
  assert_contains(verdict->reason, "helper invocations");
}

WR_TEST(a_critical_section_may_move_but_not_go) {
  const char *plain = shader(arena, "fragment"), *store = "OpStore %colour %texel\n";
  const char *around = wr_test_replace(
      arena, plain, store,
      "OpBeginInvocationInterlockEXT\nOpStore %colour %texel\nOpEndInvocationInterlockEXT\n");
  const char *earlier =
      wr_test_replace(arena, wr_test_replace(arena, around, "OpBeginInvocationInterlockEXT\n", ""),
                      "%ignored", "OpBeginInvocationInterlockEXT\n%ignored");
  assert_int_equal(compare(arena, around, earlier, (wr_contract){0})->outcome, WR_OUTCOME(OK));
  assert_contains(compare(arena, around, plain, (wr_contract){0})->reason, "InterlockEXT is lost");
}
