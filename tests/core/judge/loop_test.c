// The rules of the judge's loop, on the fake optimiser: as a linked tool, and as a stock program.
#include "core/case/message.h"
#include "core/spirv/module.h"
#include "tests/support/fake.h"

static wr_case *doubling(wr_arena *arena, const char *passes) {
  return wr_test_case(arena, wr_test_shader_path(arena, "double"), passes);
}

static wr_verdict *judge(wr_arena *arena, const char *bugs, const char *passes) {
  wr_worker_settings settings = wr_fake_worker(bugs);
  return wr_judge_safely(arena, &settings, doubling(arena, passes));
}

#define THREE "--merge-blocks --ccp --code-sink"

static const struct {
  const char *bugs, *passes;
  wr_kind kind;
  const char *culprit;
} FINDINGS[] = {
    {"--ccp crashes", THREE, WR_KIND(CRASH), "--ccp"},
    {"--ccp hangs", THREE, WR_KIND(HANG), "--ccp"},
    {"--ccp hogs", THREE, WR_KIND(OUT_OF_MEMORY), "--ccp"},
    {"--ccp breaks", THREE, WR_KIND(INVALID_OUTPUT), "--ccp"},
    {"--ccp miscompiles", THREE, WR_KIND(MISCOMPILE), "--ccp"},
    {"--ccp speculates", THREE, WR_KIND(INTRODUCED_UB), "--ccp"},
    {"--ccp declines", THREE, WR_KIND(REJECTS_VALID), "--ccp"},
    // A recipe is split to name the pass, and answers for what no pass of it shows.
    {"--ccp miscompiles", "-O", WR_KIND(MISCOMPILE), "--ccp"},
    {"-Os miscompiles", "--ccp -Os", WR_KIND(MISCOMPILE), "-Os"},
    // The first fault is the finding, and not what follows from it.
    {"--merge-blocks breaks; --ccp crashes", THREE, WR_KIND(INVALID_OUTPUT), "--merge-blocks"},
    {"--ccp breaks; --merge-return declines", "--ccp --merge-return", WR_KIND(INVALID_OUTPUT),
     "--ccp"},
    {"--merge-blocks speculates; --code-sink miscompiles", THREE, WR_KIND(MISCOMPILE),
     "--code-sink"},
    {"--code-sink crashes after --ccp", THREE, WR_KIND(CRASH), "--code-sink"},
    // A lenient contract excuses no other step, before it or after it.
    {"--ccp miscompiles", "--ccp --resolve-binding-conflicts", WR_KIND(MISCOMPILE), "--ccp"},
    {"--ccp miscompiles", "--resolve-binding-conflicts --ccp --code-sink", WR_KIND(MISCOMPILE),
     "--ccp"},
    {"--ccp miscompiles", "--struct-packing=Block:scalar -O --freeze-spec-const",
     WR_KIND(MISCOMPILE), "--ccp"},
    {"--resolve-binding-conflicts miscompiles OpIMul; --ccp repairs OpISub",
     "--resolve-binding-conflicts --ccp", WR_KIND(MISCOMPILE), "--ccp"},
    {"--ccp declines", "--merge-return --ccp --merge-return", WR_KIND(REJECTS_VALID), "--ccp"},
};

static void check_findings(wr_arena *arena, bool as_program) {
  for (size_t i = 0; i < WR_COUNT_OF(FINDINGS); i++) {
    wr_worker_settings settings = wr_fake_worker(FINDINGS[i].bugs);
    if (as_program)
      settings = (wr_worker_settings){
          wr_fake_toolchain(arena, wr_arena_format(arena, "fake%zu", i), FINDINGS[i].bugs)};
    if (FINDINGS[i].kind == WR_KIND(HANG)) settings.timeout_seconds = 1;
    if (FINDINGS[i].kind == WR_KIND(OUT_OF_MEMORY)) settings.memory_limit_mib = 400;
    const wr_verdict *verdict =
        wr_judge_safely(arena, &settings, doubling(arena, FINDINGS[i].passes));
    if (wr_verdict_kind(verdict) != FINDINGS[i].kind ||
        strcmp(wr_verdict_culprit(verdict), FINDINGS[i].culprit))
      fail_msg("%s under %s: %s: %s", FINDINGS[i].bugs, FINDINGS[i].passes,
               wr_verdict_key(arena, verdict), verdict->reason);
    assert_string_equal(verdict->passes[verdict->n_passes - 1], FINDINGS[i].culprit);
  }
}

WR_TEST(a_linked_tools_bug_has_its_kind_and_its_pass) { check_findings(arena, false); }
WR_TEST(a_programs_bug_has_its_kind_and_its_pass) { check_findings(arena, true); }

WR_TEST(what_a_contract_allows_is_inconclusive_and_says_why) {
  assert_int_equal(judge(arena, "", THREE " -O")->outcome, WR_OUTCOME(OK));
  assert_int_equal(judge(arena, "--merge-return declines", "--ccp --merge-return --ccp")->doubt,
                   WR_DOUBT(DECLINED));
  assert_int_equal(judge(arena, "--resolve-binding-conflicts miscompiles",
                         "--ccp --resolve-binding-conflicts --ccp")
                       ->doubt,
                   WR_DOUBT(EXCUSED));
}

WR_TEST(the_users_input_follows_its_buffer_to_another_set) {
  wr_case *test_case = doubling(arena, "--switch-descriptorset=0:3 --ccp");
  wr_case_add_input(arena, test_case, wr_input_create(arena));
  wr_input_add(arena, test_case->inputs[0], WR_RESOURCE(BUFFER), 0, 0,
               wr_words_as_bytes(WR_WORDS(1000)));
  wr_worker_settings settings = wr_fake_worker("--switch-descriptorset moves; --ccp miscompiles");
  const wr_verdict *verdict = wr_judge_safely(arena, &settings, test_case);
  assert_string_equal(wr_verdict_culprit(verdict), "--ccp");
  assert_int_equal(verdict->witness->set, 3);
  assert_int_equal(verdict->witness->expected_bits, 2000);
}

WR_TEST(output_that_differs_between_runs_is_a_finding_only_on_request) {
  assert_int_equal(judge(arena, "--ccp wavers", THREE)->outcome, WR_OUTCOME(OK));
  wr_case *test_case = doubling(arena, THREE);
  test_case->run_twice = true;
  wr_worker_settings settings = wr_fake_worker("--ccp wavers");
  assert_string_equal(wr_verdict_key(arena, wr_judge_safely(arena, &settings, test_case)),
                      "nondeterminism | --ccp");
}

static const char *commands_of(wr_arena *arena, const wr_verdict *verdict) {
  wr_text text = {.arena = arena};
  for (size_t i = 0; i < verdict->n_trace; i++)
    wr_text_format(&text, "%s: %s\n",
                   wr_strings_join(arena, WR_FIELD_STRINGS(verdict->trace[i], command), " "),
                   wr_message_enum_name(arena, &wringer__step_run__ending__descriptor,
                                        verdict->trace[i]->ending));
  return wr_text_string(&text);
}

#define VALID_INPUT "spirv-val --target-env vulkan1.1 shader.spv: succeeded\n"
#define UP_TO_CCP \
  "spirv-opt --target-env=vulkan1.1 --merge-blocks --ccp shader.spv -o optimized.spv: "

WR_TEST(the_trace_has_the_calls_that_lead_to_the_bug_and_survives_a_crash) {
  assert_string_equal(commands_of(arena, judge(arena, "--ccp crashes", THREE)),
                      VALID_INPUT UP_TO_CCP "crashed\n");
  assert_string_equal(commands_of(arena, judge(arena, "--ccp breaks", THREE)), VALID_INPUT UP_TO_CCP
                      "succeeded\nspirv-val --target-env vulkan1.1 optimized.spv: declined\n");
}

WR_TEST(a_list_without_a_bug_is_one_call_of_the_optimiser) {
  const wr_verdict *verdict = judge(arena, "--ccp miscompiles; --code-sink repairs OpISub", THREE);
  assert_int_equal(verdict->outcome, WR_OUTCOME(OK));
  assert_int_equal(verdict->n_trace, 2);
}

WR_TEST(a_crash_has_its_frames_as_fields) {
  const wr_symptom *symptom = judge(arena, "--ccp asserts", THREE)->symptom;
  assert_string_equal(symptom->tool, "spirv-opt");
  assert_int_equal(symptom->n_frames, 2);
  assert_string_equal(symptom->frames[0], "fake_assert");
}

static const wr_verdict *judge_trusting(wr_arena *arena, const char *bugs,
                                        const wr_case *test_case) {
  wr_worker_settings settings = wr_fake_worker(bugs);
  wr_worker *worker = wr_worker_create(&settings);
  const wr_verdict *verdict =
      wr_worker_judge_trusting(arena, worker, test_case, (wr_death_memory){0});
  wr_worker_destroy(worker);
  return verdict;
}

WR_TEST(a_trusted_module_gives_the_same_findings) {
  for (size_t i = 0; i < WR_COUNT_OF(FINDINGS); i++) {
    if (FINDINGS[i].kind == WR_KIND(HANG) || FINDINGS[i].kind == WR_KIND(OUT_OF_MEMORY)) continue;
    const wr_verdict *verdict =
        judge_trusting(arena, FINDINGS[i].bugs, doubling(arena, FINDINGS[i].passes));
    assert_string_equal(wr_verdict_key(arena, verdict),
                        wr_verdict_key(arena, judge(arena, FINDINGS[i].bugs, FINDINGS[i].passes)));
  }
  assert_int_equal(judge_trusting(arena, "", doubling(arena, THREE))->n_trace, 1);
}

WR_TEST(a_trusted_module_that_is_invalid_gives_no_finding) {
  static const char *const BUGS[] = {"--ccp crashes", "--ccp declines", "--ccp breaks",
                                     "--ccp miscompiles"};
  wr_case *several = doubling(arena, THREE), *one = doubling(arena, "--ccp");
  wr_module *module = wr_module_parse(arena, wr_case_words(one), NULL);
  wr_instruction_remove(wr_module_find(module, SpvOpCapability));
  wr_case_set_words(one, wr_module_write(arena, module));
  several->shader = one->shader;
  for (size_t i = 0; i < WR_COUNT_OF(BUGS); i++) {
    assert_int_equal(judge_trusting(arena, BUGS[i], one)->outcome, WR_OUTCOME(BAD_INPUT));
    assert_int_equal(judge_trusting(arena, BUGS[i], several)->outcome, WR_OUTCOME(BAD_INPUT));
  }
}
