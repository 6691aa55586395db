// The judge on the real tools. loop_test.c has its rules.
#include <signal.h>
#include <stdlib.h>

#include "core/judge/worker.h"
#include "core/sandbox/stack.h"
#include "core/spirv/module.h"
#include "core/tools/spirv_tools/optimizer.h"
#include "tests/support/fake.h"

static wr_case *load(wr_arena *arena, const char *name, const char *passes) {
  return wr_test_case(
      arena, wr_test_source_path(arena, wr_arena_format(arena, "tests/shaders/%s.spvasm", name)),
      passes);
}

static wr_verdict *judge(wr_arena *arena, const char *name, const char *passes) {
  return wr_judge_safely(arena, &(wr_worker_settings){0}, load(arena, name, passes));
}

WR_TEST(right_output_is_ok) {
  wr_verdict *verdict = judge(arena, "double", "-O");
  assert_int_equal(verdict->outcome, WR_OUTCOME(OK));
  assert_true(verdict->compared_share > 0);
}

WR_TEST(a_crash_is_blamed_on_its_pass_and_has_frames) {
  wr_verdict *verdict =
      judge(arena, "unroll_no_preheader", "--strip-debug --loop-unroll --compact-ids");
  assert_int_equal(wr_verdict_kind(verdict), WR_KIND(CRASH));
  assert_string_equal(wr_verdict_culprit(verdict), "--loop-unroll");
  assert_int_equal(verdict->n_passes, 2);
  assert_contains(wr_verdict_key(arena, verdict), "Loop");
  assert_null(wr_test_validate(
      arena, wr_words_from_bytes(arena, (wr_bytes){verdict->before.data, verdict->before.len}),
      "vulkan1.1"));
}

WR_TEST(a_miscompile_is_blamed_on_the_first_pass_that_makes_it) {
  wr_verdict *verdict =
      judge(arena, "unroll_header_store", "--compact-ids --loop-unroll --ccp --merge-blocks");
  assert_string_equal(wr_verdict_key(arena, verdict), "miscompile | --loop-unroll");
  assert_string_not_equal(verdict->witness->expected, verdict->witness->actual);
}

WR_TEST(a_recipe_is_expanded_to_name_the_pass) {
  wr_verdict *verdict = judge(arena, "unroll_header_store", "-O");
  assert_string_equal(wr_verdict_key(arena, verdict), "miscompile | --loop-unroll");
  assert_true(verdict->n_passes > 5);
}

WR_TEST(invalid_output_keeps_its_key_when_ids_change) {
  wr_verdict *verdict = judge(arena, "add_zero_signedness", "--simplify-instructions");
  assert_int_equal(wr_verdict_kind(verdict), WR_KIND(INVALID_OUTPUT));
  assert_string_equal(
      wr_verdict_key(arena, judge(arena, "add_zero_signedness",
                                  "--strip-debug --compact-ids --simplify-instructions --ccp")),
      wr_verdict_key(arena, verdict));
}

WR_TEST(stock_binaries_give_the_same_blame) {
  wr_worker_settings stock = {.toolchain_prefix = wr_toolchain_prefix(&(wr_toolchain){0}),
                              .timeout_seconds = 60};
  wr_verdict *crash = wr_judge_safely(
      arena, &stock, load(arena, "unroll_no_preheader", "--strip-debug --loop-unroll --ccp"));
  assert_int_equal(wr_verdict_kind(crash), WR_KIND(CRASH));
  assert_string_equal(wr_verdict_culprit(crash), "--loop-unroll");
  assert_string_equal(
      wr_verdict_key(
          arena, wr_judge_safely(arena, &stock,
                                 load(arena, "add_zero_signedness", "--simplify-instructions"))),
      wr_verdict_key(arena, judge(arena, "add_zero_signedness", "--simplify-instructions")));
  wr_toolchain binaries = wr_worker_toolchain(&stock);
  assert_string_equal(
      wr_strings_join(arena, wr_optimizer.split(arena, &binaries, "-Os"), " "),
      wr_strings_join(arena, wr_optimizer.split(arena, &(wr_toolchain){0}, "-Os"), " "));
}

WR_TEST(bad_input_is_no_finding) {
  assert_contains(judge(arena, "double", "--no-such-pass")->reason,
                  "Unknown flag '--no-such-pass'");
  wr_case *invalid = load(arena, "double", "--ccp");
  invalid->shader.len -= sizeof(uint32_t);
  assert_int_equal(wr_judge_safely(arena, &(wr_worker_settings){0}, invalid)->outcome,
                   WR_OUTCOME(BAD_INPUT));
}

WR_TEST(a_worker_goes_on_after_a_crash) {
  wr_worker_settings settings = wr_fake_worker("--ccp crashes");
  wr_worker *worker = wr_worker_create(&settings);
  for (int round = 0; round < 3; round++) {
    assert_int_equal(
        wr_verdict_kind(wr_worker_judge(arena, worker, load(arena, "double", "--ccp"))),
        WR_KIND(CRASH));
    assert_int_equal(wr_worker_judge(arena, worker, load(arena, "double", "--code-sink"))->outcome,
                     WR_OUTCOME(OK));
  }
  wr_worker_destroy(worker);
}

// Unrolling this loop takes the real optimiser hours and all memory.
static wr_verdict *unroll_without_end(wr_arena *arena, const wr_worker_settings *settings) {
  const wr_case *test_case = load(arena, "long_loop", "--strip-debug --loop-unroll");
  return wr_judge_safely(arena, settings, test_case);
}

WR_TEST(the_time_limit_makes_a_hang) {
  assert_string_equal(
      wr_verdict_key(arena,
                     unroll_without_end(arena, &(wr_worker_settings){.timeout_seconds = 0.3})),
      "hang | --loop-unroll");
}

WR_TEST(the_memory_limit_makes_an_out_of_memory) {
  wr_worker_settings settings = {.timeout_seconds = 600, .memory_limit_mib = 32};
  assert_string_equal(wr_verdict_key(arena, unroll_without_end(arena, &settings)),
                      "out-of-memory | --loop-unroll");
}

WR_TEST(stock_binaries_are_held_to_the_same_limits) {
  wr_worker_settings stock = {wr_toolchain_prefix(&(wr_toolchain){0}), 600, 150};
  assert_string_equal(wr_verdict_key(arena, unroll_without_end(arena, &stock)),
                      "out-of-memory | --loop-unroll");
  stock.timeout_seconds = 0.3;
  stock.memory_limit_mib = 4096;
  assert_string_equal(wr_verdict_key(arena, unroll_without_end(arena, &stock)),
                      "hang | --loop-unroll");
}

static wr_verdict *die(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                       void *context) {
  (void)arena, (void)judge, (void)test_case, (void)context;
  raise(SIGSEGV);
  return NULL;
}

WR_TEST(a_death_outside_the_tool_is_our_own_error) {
  wr_verdict *verdict =
      wr_judge_safely(arena, &(wr_worker_settings){.job = die}, load(arena, "double", "-O"));
  assert_int_equal(wr_verdict_exit_status(verdict), WR_EXIT_INTERNAL);
}

WR_TEST(frames_lose_namespaces_templates_and_parameters) {
  assert_string_equal(
      wr_symbol_shorten(arena, "spvtools::opt::Loop::GetPreHeader(int, std::vector<int>&) const"),
      "Loop::GetPreHeader");
  assert_string_equal(
      wr_symbol_shorten(arena, "std::__1::__function::__func<spvtools::opt::(anonymous namespace)::"
                               "MergeMulMul()::$_0, std::__1::allocator<int>, bool (int)>::"
                               "operator()(int&&)"),
      "MergeMulMul");
  assert_string_equal(
      wr_symbol_shorten(arena, "bool spvtools::opt::(anonymous namespace)::Fold<int>(int)"),
      "Fold");
  assert_string_equal(
      wr_symbol_shorten(arena, "std::_Function_handler<bool (int, int), spvtools::opt::(anonymous "
                               "namespace)::MergeNegate()::{lambda(int, int)#1}>::_M_invoke(int)"),
      "MergeNegate");
}

WR_TEST(a_pass_that_is_given_what_it_is_not_for_is_no_finding) {
  wr_case *kernel = load(arena, "float_kernel", "--relax-float-ops");
  kernel->target_env = "spv1.3";
  wr_verdict *verdict = wr_judge_case(arena, &(wr_judge){0}, kernel);
  assert_int_equal(verdict->outcome, WR_OUTCOME(INCONCLUSIVE));
  assert_contains(verdict->reason, "only for shaders");
  // Whatever later passes make of its output is not their fault.
  wr_case_set_passes(kernel, WR_STRINGS("--relax-float-ops", "--convert-relaxed-to-half"));
  assert_int_equal(wr_judge_case(arena, &(wr_judge){.stepwise = true}, kernel)->doubt,
                   WR_DOUBT(MISUSED));
}

WR_TEST(a_pass_for_shaders_may_break_a_kernel_in_any_way) {
  const char *text = wr_test_read_text(arena, wr_test_shader_path(arena, "float_kernel"));
  text = wr_test_replace(
      arena, text, "%pointer =",
      "%uint = OpTypeInt 32 0\n%one = OpConstant %uint 1\n"
      "%array = OpTypeArray %float %one\n%zeros = OpConstantNull %array\n%pointer =");
  text = wr_test_replace(arena, text, "OpLoad %float %place", "OpCompositeExtract %float %zeros 0");
  wr_case *kernel =
      wr_test_case(arena, wr_test_write(arena, "kernel.spvasm", wr_string_as_bytes(text)),
                   "--convert-relaxed-to-half");
  kernel->target_env = "opencl2.2";
  wr_case_words(kernel).items[1] = WR_SPIRV_VERSION(1, 2);
  assert_contains(wr_judge_case(arena, &(wr_judge){0}, kernel)->reason, "only for shaders");
}
