// What tells a known bug from a new one that has the same signature.
#include "fuzzers/harness/known_causes.h"

#include "core/case/message.h"
#include "tests/support/test.h"
#include "triage/causes/triggers.h"

#define ARM_INTO_ARM "OpBranchConditional %false %16 %15"

static const char *record_text(wr_arena *arena, const char *name) {
  const char *path = wr_arena_format(arena, "tests/findings/%s.spvasm", name);
  return wr_test_read_text(arena, wr_test_source_path(arena, path));
}

static wr_finding *finding_of(wr_arena *arena, wr_kind kind, const char *pass, const char *text) {
  wr_finding *finding = wr_message_create(arena, &wringer__finding__descriptor);
  finding->reduced = wr_case_create(arena);
  wr_case_set_words(finding->reduced, wr_test_assemble(arena, text));
  finding->verdict = wr_test_finding(arena, kind, pass, "");
  finding->signature = wr_signature_create(arena, finding->verdict->symptom, (wr_strings){0});
  return finding;
}

static wr_known_causes only(wr_arena *arena, const wr_finding *finding) {
  wr_known_causes known = {0};
  WR_PUSH(arena, &known, {"recorded", finding});
  return known;
}

WR_TEST(a_case_that_lacks_what_the_record_needs_is_a_new_bug) {
  const char *text = record_text(arena, "miscompiles/if_conversion_arm_into_arm");
  wr_kind kind = WR_KIND(MISCOMPILE);
  wr_known_causes known = only(arena, finding_of(arena, kind, "--if-conversion", text));

  const char *renamed = wr_test_replace(arena, text, "Binding 1", "Binding 2");
  wr_resemblance same =
      wr_known_causes_by_case(arena, known, finding_of(arena, kind, "--if-conversion", renamed));
  assert_string_equal(same.name, "recorded");
  assert_null(same.lack);

  const char *diamond = wr_test_replace(arena, text, ARM_INTO_ARM, "OpBranch %16");
  wr_resemblance other =
      wr_known_causes_by_case(arena, known, finding_of(arena, kind, "--if-conversion", diamond));
  assert_string_equal(other.lack, "a branch out of a selection");
  assert_null(wr_known_causes_by_case(arena, known, finding_of(arena, kind, "--ccp", text)).name);
}

WR_TEST(what_another_case_of_the_record_does_without_is_not_needed) {
  const char *text = record_text(arena, "miscompiles/if_conversion_arm_into_arm");
  const char *wide = wr_test_replace(arena, text, "%void = ", "%wide = OpTypeFloat 64\n%void = ");
  wr_kind kind = WR_KIND(MISCOMPILE);
  wr_known_causes known = only(arena, finding_of(arena, kind, "--if-conversion", wide));
  const wr_finding *found = finding_of(arena, kind, "--if-conversion", text);
  assert_string_equal(wr_known_causes_by_case(arena, known, found).lack, "a wide type");
  WR_PUSH(arena, &known, {"other", finding_of(arena, kind, "--ccp", text)});
  assert_string_equal(wr_known_causes_by_case(arena, known, found).lack, "a wide type");
  known.items[1].name = "recorded";
  assert_null(wr_known_causes_by_case(arena, known, found).lack);
}

static wr_finding *with_stack(wr_arena *arena, wr_kind kind, const char *frames) {
  wr_finding *finding = finding_of(arena, kind, "--ccp", "OpCapability Shader");
  wr_strings stack = wr_string_split(arena, frames, " ");
  finding->verdict->stack = (char **)stack.items;
  finding->verdict->n_stack = stack.count;
  return finding;
}

WR_TEST(a_hang_is_known_only_inside_the_function_that_never_returns) {
  wr_kind hang = WR_KIND(HANG);
  wr_known_causes known = only(arena, with_stack(arena, hang, "Search Visit Process Pass::Run"));
  assert_non_null(wr_known_causes_at_sight(
      known, with_stack(arena, hang, "Lookup Search Visit Process Pass::Run")->verdict));
  assert_null(wr_known_causes_at_sight(
      known, with_stack(arena, hang, "Lookup Repair Visit Process Pass::Run")->verdict));
  assert_null(
      wr_known_causes_at_sight(known, with_stack(arena, hang, "Visit Process Pass::Run")->verdict));
}

static wr_finding *crash(wr_arena *arena, const char *words, const char *log) {
  wr_finding *finding = with_stack(arena, WR_KIND(CRASH), "Visit Process");
  finding->verdict->symptom->frames = finding->verdict->stack;
  finding->verdict->symptom->n_frames = 2;
  finding->verdict->reason = wr_arena_format(arena, "%s in Visit", words);
  finding->verdict->log = wr_arena_format(arena, "%s%s\n", log, words);
  finding->confirmed = true;
  return finding;
}

WR_TEST(another_assertion_in_the_same_function_is_a_new_bug_however_alike_the_code) {
  const char *words = "Assertion `type' failed";
  wr_finding *recorded = crash(arena, words, "replay: ccp.cpp:12: void Visit(): ");
  wr_known_causes known = only(arena, recorded);
  const wr_verdict *same = crash(arena, words, "fuzz: ccp.cpp:12: void Visit(): ")->verdict;
  assert_non_null(wr_known_causes_at_sight(known, same));
  const wr_finding *other = crash(arena, words, "fuzz: ccp.cpp:40: void Visit(): ");
  assert_null(wr_known_causes_at_sight(known, other->verdict));
  assert_null(wr_known_causes_by_case(arena, known, other).name);
  recorded->confirmed = false;
  assert_null(wr_known_causes_at_sight(known, same));
}

WR_TEST(a_failed_check_is_known_by_its_place_whatever_value_it_quotes) {
  const char *place = "fold.cpp:12:7: ", *other = "runtime error: -nan is out of range";
  wr_known_causes known = only(arena, crash(arena, "runtime error: 1e+10 is out of range", place));
  assert_non_null(wr_known_causes_at_sight(known, crash(arena, other, place)->verdict));
  assert_null(wr_known_causes_at_sight(known, crash(arena, other, "fold.cpp:12:30: ")->verdict));
}

WR_TEST(the_same_assertion_in_a_sibling_function_is_known_only_with_much_the_same_code) {
  const char *words = "Assertion `type' failed", *log = "fuzz: fold.cpp:12: void Visit(): ";
  wr_known_causes known = only(arena, crash(arena, words, log));
  wr_finding *found = crash(arena, words, log);
  found->verdict->stack[0] = "Sibling";
  assert_null(wr_known_causes_at_sight(known, found->verdict));
  wr_resemblance closest = wr_known_causes_by_case(arena, known, found);
  assert_string_equal(closest.name, "recorded");
  assert_null(closest.lack);
  wr_case_set_words(found->reduced, wr_test_assemble(arena, "%1 = OpTypeBool"));
  assert_string_equal(wr_known_causes_by_case(arena, known, found).lack, "much other code");
}

WR_TEST(a_memory_error_stands_for_its_own_crash_after_any_pass_and_for_nothing_else) {
  wr_finding *recorded = crash(arena, "SIGSEGV", ""), *found = crash(arena, "SIGSEGV", "");
  recorded->verdict->memory_unsafe = true;
  recorded->signature->after_pass = "--loop-unroll";
  found->signature->after_pass = "--merge-blocks";
  wr_known_causes known = only(arena, recorded);
  assert_non_null(wr_known_causes_by_case(arena, known, found).name);
  found->signature->after_pass = "--loop-unroll";
  found->verdict->stack[0] = "Elsewhere";
  assert_null(wr_known_causes_by_case(arena, known, found).name);
}

WR_TEST(a_mere_signal_is_known_only_by_its_reduced_case) {
  wr_finding *recorded = crash(arena, "SIGSEGV", ""), *found = crash(arena, "SIGSEGV", "");
  wr_known_causes known = only(arena, recorded);
  assert_null(wr_known_causes_at_sight(known, found->verdict));
  assert_null(wr_known_causes_by_case(arena, known, found).lack);
  assert_string_equal(wr_known_causes_by_case(arena, known, found).name, "recorded");
  wr_case_set_words(recorded->reduced, wr_test_assemble(arena, "%1 = OpTypeInt 64 0"));
  assert_string_equal(wr_known_causes_by_case(arena, known, found).lack, "a wide type");
}

static wr_finding *refusal(wr_arena *arena, const char *pass, const char *message) {
  wr_finding *finding = finding_of(arena, WR_KIND(REJECTS_VALID), pass, "OpCapability Shader");
  finding->verdict->reason = finding->verdict->symptom->complaint = (char *)message;
  return finding;
}

WR_TEST(a_refusal_is_known_by_its_message_under_any_pass) {
  wr_known_causes known = only(arena, refusal(arena, "--ccp", "Unhandled type"));
  const wr_finding *same = refusal(arena, "--vector-dce", "Unhandled type");
  assert_non_null(wr_known_causes_at_sight(known, same->verdict));
  const wr_finding *other = refusal(arena, "--ccp", "No room");
  assert_null(wr_known_causes_at_sight(known, other->verdict));
  assert_null(wr_known_causes_by_case(arena, known, other).name);
}

static wr_strings triggers_in(wr_arena *arena, const char *text) {
  return wr_triggers_of(arena, wr_module_parse(arena, wr_test_assemble(arena, text), NULL));
}

WR_TEST(a_variable_is_a_trigger_only_if_a_value_goes_through_it) {
  const char *loaded = "%uint = OpTypeInt 32 0 %pointer = OpTypePointer Private %uint "
                       "%own = OpVariable %pointer Private %void = OpTypeVoid "
                       "%signature = OpTypeFunction %void %main = OpFunction %void None %signature "
                       "%entry = OpLabel %value = OpLoad %uint %own OpReturn OpFunctionEnd";
  assert_int_equal(triggers_in(arena, loaded).count, 0);
  const char *stored = wr_test_replace(arena, loaded, "OpReturn", "OpStore %own %value OpReturn");
  assert_int_equal(triggers_in(arena, stored).count, 1);
}

WR_TEST(the_triggers_of_a_record_hold_what_its_cause_names) {
  static const char *const rows[][2] = {
      {"miscompiles/ccp_wide_switch", "a wide type"},
      {"miscompiles/dead_insert_into_array", "an array that is built"},
      {"miscompiles/fold_min_signedness", "a constant with its top bit set"},
      {"miscompiles/private_called_twice", "a call"},
      {"spirv-tools/dead_code_unreachable_definition", "an unreachable block"},
      {"spirv-tools/fission_no_preheader", "a loop without a preheader"},
      {"spirv-tools/fold_insert_twin_struct", "two structs of the same shape"},
      {"spirv-tools/fold_multiply_one_signedness", "integers that differ in signedness"},
      {"spirv-tools/fold_negate_half", "a narrow type"},
      {"spirv-tools/fusion_test_used_after_loop", "a value that outlives its loop"},
      {"miscompiles/ssa_address_stored", "a pointer that is kept as data"},
      {"spirv-tools/unroll_merge_block_first", "a loop that ends before its last block"},
      {"spirv-tools/unroll_phi_after_header", "a phi outside the header of a loop"},
      {"spirv-tools/unroll_merge_phi", "a phi where a loop ends"},
  };
  wr_strings plain = triggers_in(arena, record_text(arena, "miscompiles/code_sink_past_store"));
  assert_int_equal(plain.count, 0);
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_strings triggers = triggers_in(arena, record_text(arena, rows[i][0]));
    assert_contains(wr_strings_join(arena, triggers, ", "), rows[i][1]);
  }
}
