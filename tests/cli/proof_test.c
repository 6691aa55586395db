// The prover as users meet it, in `wringer check`.
#include "tests/support/test.h"

static const char *shader(wr_arena *arena, const char *name, const char *body) {
  const char *text = wr_arena_format(arena,
                                     "#version 450\n"
                                     "layout(binding = 0) buffer I { uint a[]; };\n"
                                     "layout(binding = 1) buffer O { uint o[]; };\n"
                                     "uint mix32(uint h) {\n"
                                     "  h *= 2654435761u; h ^= h >> 15; return h * 0x85ebca6bu;\n"
                                     "}\n"
                                     "void main() { %s }\n",
                                     body);
  return wr_test_write(arena, name, wr_string_as_bytes(text));
}

#define CHECK_PAIR(before, after, ...) \
  WR_RUN_WRINGER("check", shader(arena, "before.comp", before), \
                 shader(arena, "after.comp", after), __VA_ARGS__)

static const char *const PLAIN = "o[0] = a[0];";
static const char *const HIDDEN = "o[0] = a[0] + uint(mix32(a[0]) == 0x12345679u);";

WR_TEST(a_right_optimisation_is_proved) {
  const char *path =
      shader(arena, "sum.comp", "for (uint i = 0; i < a[0]; i++) o[i] = mix32(a[i]);");
  wr_process_result result = WR_RUN_WRINGER("check", path, "--passes", "-O", "--json");
  assert_exit(result, WR_EXIT_OK);
  assert_contains(result.output, "\"proved\"");
  assert_contains(result.output, "on all inputs");
}

WR_TEST(a_difference_at_one_input_is_found_the_same_way_each_time) {
  wr_process_result result = CHECK_PAIR(PLAIN, HIDDEN, "--json");
  assert_exit(result, WR_EXIT_FINDING);
  assert_contains(result.output, "buffer 0:1, word 0");
  assert_string_equal(result.output, CHECK_PAIR(PLAIN, HIDDEN, "--json").output);
}

WR_TEST(a_rare_operand_of_a_float_operation_is_found) {
  assert_exit(
      CHECK_PAIR("o[0] = floatBitsToUint(float(a[1] & 7u) * 2.0 + float(a[0] & 0u));",
                 "uint d = mix32(a[0]) ^ 0x12345679u;"
                 "o[0] = floatBitsToUint(float(a[1] & 7u) * 2.0 + float(((d - 1u) & ~d) >> 31));",
                 "--json"),
      WR_EXIT_FINDING);
}

WR_TEST(without_effort_it_is_only_tested) {
  wr_process_result result = CHECK_PAIR(PLAIN, HIDDEN, "--prove-effort", "0", "--json");
  assert_exit(result, WR_EXIT_OK);
  assert_contains(result.output, "\"tested\"");
}

WR_TEST(running_out_of_effort_is_a_reason_and_no_error) {
  wr_process_result result = CHECK_PAIR(PLAIN, HIDDEN, "--prove-effort", "3000", "--json");
  assert_exit(result, WR_EXIT_OK);
  assert_contains(result.output, "\"tested\"");
  assert_contains(result.output, "not proved, because the solver ran out of effort");
}

WR_TEST(a_small_memory_limit_is_no_error) {
  wr_process_result result = CHECK_PAIR(
      "o[1] = a[2]; o[0] = a[0] * a[1];",
      "o[1] = a[2]; o[0] = a[0] * (a[1] | a[2]) - a[0] * (~a[1] & a[2]);", "--memory-limit", "32");
  assert_exit(result, WR_EXIT_OK);
}

WR_TEST(a_given_input_is_the_only_one) {
  wr_process_result result = CHECK_PAIR(PLAIN, HIDDEN, "--buffer", "0:0=u32:1", "--json");
  assert_exit(result, WR_EXIT_OK);
  assert_contains(result.output, "\"tested\"");
}

WR_TEST(loops_that_differ_in_form_are_bounded) {
  wr_process_result result =
      CHECK_PAIR("uint s = 0, n = a[0] & 63u; for (uint i = 0; i < n; i++) s += 3u; o[0] = s;",
                 "o[0] = 3u * (a[0] & 63u);", "--json");
  assert_exit(result, WR_EXIT_OK);
  assert_contains(result.output, "\"bounded\"");
  assert_contains(result.output, "no loop round more than 4 times");
}

// The square root keeps the whole from being proved.
WR_TEST(a_block_that_sampling_missed_gets_an_input_or_is_shown_dead) {
  const char *rare = "if (mix32(a[0]) == 7u) o[1] = 5u; if ((a[0] * a[0] & 2u) != 0u) o[2] = 1u;";
  const char *before = wr_arena_format(arena, "%s o[0] = uint(sqrt(float(a[1] & 1u)));", rare);
  const char *after = wr_arena_format(arena, "%s o[0] = a[1] & 1u;", rare);
  assert_exit(CHECK_PAIR(before, after, "--prove-effort", "0"), WR_EXIT_INCONCLUSIVE);
  wr_process_result result = CHECK_PAIR(before, after, "--json");
  assert_exit(result, WR_EXIT_OK);
  assert_contains(result.output, "\"tested\"");
}

WR_TEST(an_original_that_is_always_undefined_is_not_ok) {
  const char *path = shader(arena, "zero.comp", "o[0] = 1u / (a[0] * a[0] & 2u);");
  assert_exit(WR_RUN_WRINGER("check", path, "--passes", "-O"), WR_EXIT_INCONCLUSIVE);
}

WR_TEST(fuzz_targets_and_the_library_do_not_link_z3) {
  wr_strings files = WR_STRINGS("wringer", "wringer-fuzz", "wringer-afl", "libwringer.so");
  WR_FOREACH(file, &files) {
    wr_process_result result =
        wr_test_run(arena, WR_STRINGS("readelf", "--dynamic", wr_test_build_path(arena, *file)));
    assert_exit(result, 0);
    assert_int_equal(strstr(result.output, "libz3") != NULL, file == files.items);
  }
}
