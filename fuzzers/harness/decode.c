#include "fuzzers/harness/decode.h"

#include "core/base/text.h"
#include "core/spirv/module.h"
#include "core/tools/toolchain.h"
#include "mutators/mutate.h"

void wr_target_conform(wr_arena *arena, const wr_fuzz_target *target, wr_case *test_case) {
  if (target->recipe) wr_case_set_passes(test_case, wr_string_split(arena, target->recipe, " "));
}

wr_case *wr_target_generate(wr_arena *arena, wr_random *random, const wr_fuzz_target *target,
                            const wr_mutation_settings *settings) {
  wr_case *test_case = wr_generate_case(arena, random, settings, target->task, target->language);
  wr_target_conform(arena, target, test_case);
  return test_case;
}

static wr_case *case_of_module(wr_arena *arena, const wr_fuzz_target *target,
                               const wr_mutation_settings *settings, wr_words words) {
  wr_case *test_case = wr_case_create(arena);
  test_case->task = target->task;
  test_case->target_env = (char *)wr_target_env_for_version(words.items[1], false);
  wr_case_set_words(test_case, words);
  if (target->task == WR_TASK(OPTIMIZE))
    wr_case_set_passes(test_case, settings->aimed_passes.count ? settings->aimed_passes
                                                               : wr_string_split(arena, "-O", " "));
  wr_target_conform(arena, target, test_case);
  return test_case;
}

wr_case *wr_target_decode(wr_arena *arena, const wr_fuzz_target *target,
                          const wr_mutation_settings *settings, wr_bytes bytes) {
  wr_case *stored = wr_case_decode(arena, bytes, NULL);
  if (stored) return stored;
  wr_words words = wr_words_from_bytes(arena, bytes);
  if (target->language == WR_LANGUAGE(SPIRV) && words.count >= WR_HEADER_WORDS &&
      words.items[0] == SpvMagicNumber)
    return case_of_module(arena, target, settings, words);
  wr_random choices = wr_random_from_bytes(bytes);
  return wr_target_generate(arena, &choices, target, settings);
}
