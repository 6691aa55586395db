#include "mutators/tasks/tasks.h"

#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/judge/worker.h"
#include "mutators/mutate.h"
#include "mutators/tasks/grammar_walk.h"
#include "tests/support/test.h"

static wr_case *generate(wr_arena *arena, wr_task task, uint64_t seed) {
  wr_random random = wr_random_from_seed(seed);
  return wr_generate_case(arena, &random, &(wr_mutation_settings){0}, task, WR_LANGUAGE(SPIRV));
}

WR_TEST(skeletons_are_valid) {
  unsigned valid = 0;
  for (uint64_t seed = 0; seed < 200; seed++) {
    wr_random random = wr_random_from_seed(seed);
    const char *target_env;
    const wr_module *module = wr_grammar_skeleton(arena, &random, &target_env);
    valid += !wr_test_validate(arena, wr_module_write(arena, module), target_env);
  }
  // A few leave out a capability on purpose.
  assert_true(valid >= 190);
}

WR_TEST(the_grammar_walk_writes_every_opcode_so_that_it_parses) {
  size_t parsed = 0;
  for (size_t i = 0; i < wr_core_set.opcode_count; i++) {
    WR_SCOPED_ARENA(scratch);
    wr_random random = wr_random_from_seed(i);
    const char *target_env;
    wr_module *module = wr_grammar_skeleton(&scratch, &random, &target_env);
    wr_grammar_add_opcode(module, &random, wr_core_set.opcodes[i].opcode);
    assert_non_null(wr_module_find(module, wr_core_set.opcodes[i].opcode));
    wr_tool_request request = {&wr_parser, "spv1.6", .module = wr_module_write(&scratch, module)};
    parsed +=
        wr_toolchain_run(&scratch, &(wr_toolchain){0}, &request).status == WR_ENDING(SUCCEEDED);
  }
  assert_true(parsed * 100 >= wr_core_set.opcode_count * 90);
}

WR_TEST(validator_cases_have_every_opcode_class) {
  bool seen[WR_CLASS_NON_UNIFORM + 1] = {0};
  for (uint64_t seed = 0; seed < 400; seed++) {
    WR_SCOPED_ARENA(scratch);
    const wr_module *module =
        wr_module_parse(&scratch, wr_case_words(generate(&scratch, WR_TASK(VALIDATE), seed)), NULL);
    if (module)
      WR_FOREACH_INSTRUCTION(each, module) seen[wr_opcode_class_of(each->opcode)] = true;
  }
  for (size_t i = 0; i < WR_COUNT_OF(seen); i++) assert_true(seen[i]);
}

// In a worker, because the tools do crash on some of these.
WR_TEST(each_tool_accepts_some_cases_and_refuses_others_for_many_reasons) {
  enum { CASES = 80 };
  wr_worker *worker = wr_worker_create(&(wr_worker_settings){0});
  for (wr_task task = WR_TASK(VALIDATE); task <= WR_TASK(PARSE_FLAGS); task++) {
    unsigned accepted = 0;
    wr_map reasons = {0};
    for (uint64_t seed = 0; seed < CASES; seed++) {
      const wr_verdict *verdict = wr_worker_judge(arena, worker, generate(arena, task, seed));
      if (verdict->outcome == WR_OUTCOME(INTERNAL_ERROR)) fail_msg("%s", verdict->reason);
      accepted += verdict->outcome == WR_OUTCOME(OK) && !*verdict->log;
      wr_map_insert(arena, &reasons, wr_hash_string(verdict->reason));
    }
    if (accepted < CASES / 10 || reasons.count < 3)
      fail_msg("task %d: %u accepted, %zu reasons", task, accepted, reasons.count);
  }
  wr_worker_destroy(worker);
}

WR_TEST(printed_modules_assemble_to_themselves) {
  for (uint64_t seed = 0; seed < 30; seed++) {
    const wr_case *original = generate(arena, WR_TASK(OPTIMIZE), seed);
    wr_words words = wr_case_words(original);
    const char *text = wr_print_assembly(arena, wr_module_parse(arena, words, NULL));
    wr_tool_request request = {&wr_assembler, original->target_env,
                               .source = wr_string_as_bytes(text)};
    wr_tool_result result = wr_toolchain_run(arena, &(wr_toolchain){0}, &request);
    if (result.status != WR_ENDING(SUCCEEDED)) fail_msg("%s%s", text, result.log);
    wr_artifact again = *original;
    wr_case_set_words(&again, result.module);
    const wr_verdict *verdict = wr_refinement_check(
        arena, &(wr_question){original, &again, {WR_CLAUSE_KEEPS_INSTRUCTIONS}});
    if (verdict->outcome != WR_OUTCOME(OK)) fail_msg("%s%s", text, verdict->reason);
  }
}
