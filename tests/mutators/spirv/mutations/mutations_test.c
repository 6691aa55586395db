#include "mutators/spirv/mutations/mutations.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "core/base/file.h"
#include "core/import/export.h"
#include "core/import/import.h"
#include "core/judge/judge.h"
#include "core/refinement/checker.h"
#include "core/spirv/cfg.h"
#include "mutators/mutate.h"
#include "tests/support/test.h"

static wr_case *load(wr_arena *arena, const char *path) {
  wr_error error;
  wr_words words = {0};
  wr_case *loaded = wr_import_file(arena, path, &(wr_import_options){0}, NULL, &error);
  if (!loaded || !wr_export_module(arena, &(wr_toolchain){0}, loaded, &words, &error))
    fail_msg("%s", error.message);
  loaded->language = WR_LANGUAGE(SPIRV);
  wr_case_set_words(loaded, words);
  return loaded;
}

static wr_case *load_sample(wr_arena *arena) {
  return load(arena, wr_test_source_path(arena, "tests/mutators/spirv/mutations/sample.comp"));
}

static wr_module *module_of(wr_arena *arena, const wr_case *test_case) {
  return wr_module_parse(arena, wr_case_words(test_case), NULL);
}

// The mutant, which is valid; or no words where the mutation found no site.
static wr_words mutate(wr_arena *arena, const wr_mutation *mutation, const wr_case *original,
                       uint64_t seed) {
  wr_module *module = module_of(arena, original);
  wr_random random = wr_random_from_seed(seed);
  if (!wr_mutation_apply(mutation, module, &random)) return WR_NO_WORDS;
  wr_words words = wr_module_write(arena, module);
  const char *complaint = wr_test_validate(arena, words, original->target_env);
  if (complaint) fail_msg("%s, seed %d: %s", mutation->name, (int)seed, complaint);
  if (wr_words_equal(words, wr_case_words(original))) fail_msg("%s did nothing", mutation->name);
  return words;
}

// A mutation may add blocks that never run, so this asks what a fuzz target asks.
static wr_verdict *compare(wr_arena *arena, const wr_case *original, wr_words mutant,
                           wr_memo *memo) {
  wr_artifact after = *original;
  wr_case_set_words(&after, mutant);
  return wr_refinement_check(
      arena, &(wr_question){original, &after, .effort.is_quick = true, .memo = memo});
}

WR_TEST(each_mutation_applies_and_keeps_the_meaning_that_it_says) {
  const wr_case *sample = load_sample(arena);
  wr_memo memo = {arena};
  unsigned changing = 0, changed = 0, undefined = 0;
  for (const wr_mutation *row = wr_mutations; row < wr_mutations + wr_mutation_count; row++) {
    unsigned applied = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
      wr_words mutant = mutate(arena, row, sample, seed + 8 * (uint64_t)(row - wr_mutations));
      if (!mutant.count) continue;
      applied++;
      const wr_verdict *verdict = compare(arena, sample, mutant, &memo);
      if (row->keeps_meaning && verdict->outcome != WR_OUTCOME(OK))
        fail_msg("%s: %s\n%s", row->name, verdict->reason, wr_test_disassemble(arena, mutant));
      changing += !row->keeps_meaning;
      changed += wr_verdict_kind(verdict) == WR_KIND(MISCOMPILE);
      undefined += wr_verdict_kind(verdict) == WR_KIND(INTRODUCED_UB);
    }
    if (!applied) fail_msg("%s found no site", row->name);
  }
  // The check can tell a change, and few changes are to undefined behaviour.
  assert_true(changed > changing / 3);
  assert_true(undefined <= changing / 20);
}

WR_TEST(rewrites_keep_the_meaning_of_generated_modules) {
  unsigned compared = 0;
  for (uint64_t seed = 0; seed < 60; seed++) {
    wr_random random = wr_random_from_seed(seed);
    const wr_case *original = wr_generate_case(arena, &random, &(wr_mutation_settings){0},
                                               WR_TASK(OPTIMIZE), WR_LANGUAGE(SPIRV));
    if (wr_test_validate(arena, wr_case_words(original), original->target_env)) continue;
    wr_module *module = module_of(arena, original);
    for (int step = 0; step < 16; step++) {
      const wr_mutation *row = &wr_mutations[wr_random_below(&random, wr_mutation_count)];
      if (row->keeps_meaning) wr_mutation_apply(row, module, &random);
    }
    wr_words mutant = wr_module_write(arena, module);
    const char *complaint = wr_test_validate(arena, mutant, original->target_env);
    if (complaint) fail_msg("seed %d: %s", (int)seed, complaint);
    const wr_verdict *verdict = compare(arena, original, mutant, NULL);
    if (wr_verdict_is_finding(verdict)) fail_msg("seed %d: %s", (int)seed, verdict->reason);
    compared += verdict->outcome == WR_OUTCOME(OK);
  }
  assert_true(compared >= 45);
}

WR_TEST(a_debug_function_definition_stays_in_the_first_block) {
  wr_words words = wr_test_assemble(
      arena,
      wr_test_read_text(
          arena, wr_test_source_path(arena, "tests/mutators/spirv/mutations/described.spvasm")));
  unsigned split = 0;
  for (uint64_t seed = 0; seed < 20 * wr_mutation_count; seed++) {
    wr_module *module = wr_module_parse(arena, words, NULL);
    wr_random random = wr_random_from_seed(seed);
    wr_mutation_apply(&wr_mutations[seed % wr_mutation_count], module, &random);
    const wr_function *function = wr_cfg_build(arena, module).functions.items[0];
    bool is_defined = false;
    WR_FOREACH_IN_BLOCK(each, function->blocks.items[0])
      is_defined |= each->opcode == SpvOpExtInst &&
                    each->operands[1] == NonSemanticShaderDebugInfo100DebugFunctionDefinition;
    assert_true(is_defined);
    split += function->blocks.count > 1;
  }
  assert_true(split > 20);
}

static const char *validate(wr_arena *arena, const wr_case *test_case, const wr_module *module) {
  wr_tool_request request = wr_case_tool_request(test_case, &wr_validator);
  request.module = wr_module_write(arena, module);
  wr_tool_result result = wr_toolchain_run(arena, &(wr_toolchain){0}, &request);
  return result.status == WR_ENDING(SUCCEEDED) ? NULL : result.log;
}

// Applies the mutation again and again to generated modules that are for the pass and have the
// opcode.
static void assert_stays_valid(const char *name, const char *flag, uint32_t opcode) {
  const wr_mutation *row = wr_mutations;
  while (strcmp(row->name, name) != 0) row++;
  wr_mutation_settings settings = {.aimed_passes = WR_STRINGS(flag)};
  for (uint64_t seed = 0, left = 20; left; seed++) {
    WR_SCOPED_ARENA(arena);
    wr_random random = wr_random_from_seed(seed);
    const wr_case *original =
        wr_generate_case(&arena, &random, &settings, WR_TASK(OPTIMIZE), WR_LANGUAGE(SPIRV));
    wr_module *module = module_of(&arena, original);
    if (!wr_module_find(module, opcode)) continue;
    for (int step = 0; step < 4; step++) wr_mutation_apply(row, module, &random);
    const char *complaint = validate(&arena, original, module);
    if (complaint) fail_msg("%s, seed %d: %s", name, (int)seed, complaint);
    left--;
  }
}

WR_TEST(interpolations_cooperative_matrices_and_kernels_stay_valid) {
  assert_stays_valid("change-width", "--fix-func-call-param", SpvOpFAdd);
  assert_stays_valid("splice-function", "--interpolate-fixup", SpvOpExtInst);
  assert_stays_valid("change-opcode", "--remove-duplicates", SpvOpTypeCooperativeMatrixNV);
}

WR_TEST(real_shaders_stay_valid_under_mutation_and_crossover) {
  wr_strings paths = {0};
  assert_true(
      wr_folder_collect_files(arena, wr_test_shared_path(arena, "data/dxc-samples"), &paths, NULL));
  const wr_case *donor = load_sample(arena);
  wr_random random = wr_random_from_seed(1);
  wr_mutation_settings settings = {0};
  unsigned count = 0, valid = 0, changed = 0;
  WR_FOREACH(path, &paths) {
    if (!wr_string_ends_with(*path, ".spv") || wr_random_percent(&random, 60)) continue;
    const wr_case *original = load(arena, *path);
    const wr_case *mutant = count++ % 3
                                ? wr_mutate_case(arena, &random, &settings, original)
                                : wr_cross_cases(arena, &random, &settings, original, donor);
    valid += !wr_test_validate(arena, wr_case_words(mutant), mutant->target_env);
    changed += !wr_words_equal(wr_case_words(mutant), wr_case_words(original));
    donor = original;
  }
  assert_true(count > 100 && changed > count / 2);
  assert_true(valid * 100 >= count * 95);
}

WR_TEST(a_spliced_function_brings_its_loop) {
  const wr_case *sample = load_sample(arena);
  unsigned with_second_loop = 0;
  for (uint64_t seed = 0; seed < 10; seed++) {
    wr_module *module = module_of(arena, sample);
    wr_random random = wr_random_from_seed(seed);
    assert_true(wr_splice_modules(module, &random, module_of(arena, sample)));
    assert_null(wr_test_validate(arena, wr_module_write(arena, module), sample->target_env));
    unsigned loops = 0;
    WR_FOREACH_INSTRUCTION(each, module) loops += each->opcode == SpvOpLoopMerge;
    with_second_loop += loops == 2;
  }
  assert_true(with_second_loop > 0);
}

WR_TEST(damaged_modules_are_mutated_or_refused) {
  const wr_case *sample = load_sample(arena);
  unsigned mutated = 0, refused = 0;
  for (uint64_t seed = 0; seed < 1500; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_random random = wr_random_from_seed(seed);
    wr_words words = wr_words_from_bytes(&scratch, wr_case_shader(sample));
    for (int i = 0; i < 4; i++) {
      uint32_t *word = &words.items[wr_random_below(&random, words.count)];
      *word = (*word & 0xffff0000) | wr_random_below(&random, 260);
    }
    wr_module *module = wr_module_parse(&scratch, words, NULL);
    if (!module) continue;
    *(wr_mutate_module(module, &random) ? &mutated : &refused) += 1;
    assert_true(wr_module_write(&scratch, module).count > WR_HEADER_WORDS);
  }
  assert_true(mutated > 50 && refused > 50);
}
