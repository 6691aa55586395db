#include "tests/findings/records/rules.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/judge/worker.h"
#include "triage/compiler_release.h"

// The judge still reports a crash on such a shader, but nobody could have wanted to compile it.
const char *wr_record_objection(wr_arena *arena, const wr_case *test_case) {
  if (test_case->task != WR_TASK(OPTIMIZE) || test_case->language != WR_LANGUAGE(SPIRV))
    return NULL;
  wr_case alone = *test_case;
  alone.n_passes = 0;
  alone.compiler = "";
  const wr_verdict *verdict = wr_judge_safely(arena, &(wr_worker_settings){0}, &alone);
  // A block that is undefined need not be run.
  bool is_always_undefined = verdict->doubt == WR_DOUBT(UNDEFINED_ORIGINAL) &&
                             !(verdict->n_unchecked && verdict->unchecked[0]->block);
  return is_always_undefined || verdict->doubt == WR_DOUBT(BREAKS_RULE) ? verdict->reason : NULL;
}

const char *wr_installed_release(wr_arena *arena, const char *name) {
  const wr_compiler *compiler = wr_compiler_find(arena, name, NULL);
  const char *release = compiler ? wr_compiler_release(arena, compiler) : NULL;
  wr_strings words = wr_string_split(arena, release ? release : "", " ");
  WR_FOREACH(word, &words) {
    if (isdigit((unsigned char)**word)) return *word;
  }
  return "";
}
