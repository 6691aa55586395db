#include "tests/findings/records/rules.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/device/device.h"
#include "core/judge/worker.h"
#include "core/tools/described/compiler.h"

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

static const char *version_of(wr_arena *arena, const wr_compiler *compiler) {
  if (!compiler->device) return wr_compiler_version(arena, compiler);
  wr_device *device = wr_device_create(compiler->device, 0);
  const char *release = wr_arena_string(
      arena, wr_device_open(device, NULL) ? wr_device_facts_of(device)->release : "");
  wr_device_destroy(device);
  return release;
}

const char *wr_installed_release(wr_arena *arena, const char *name) {
  const wr_compiler *compiler = wr_compiler_find(arena, name, NULL);
  wr_strings words = wr_string_split(arena, compiler ? version_of(arena, compiler) : "", " ");
  WR_FOREACH(word, &words) {
    if (isdigit((unsigned char)**word)) return *word;
  }
  return "";
}
