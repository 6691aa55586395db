#include "fuzzers/patch/linked_baseline.h"

#include <dlfcn.h>

#include "core/base/file.h"
#include "fuzzers/baseline/library.h"

const wr_tool *wr_linked_baseline_open(wr_arena *arena, const char *prefix) {
  void *handle =
      dlopen(wr_path_join(arena, wr_process_own_folder(arena), WR_BASELINE_FILE), RTLD_NOW);
  const wr_baseline_library *library = handle ? dlsym(handle, "wr_baseline") : NULL;
  if (!library || !wr_file_is_same(library->prefix, prefix)) return NULL;
  wr_tool *optimizer = wr_arena_copy(arena, &wr_optimizer, sizeof wr_optimizer);
  optimizer->call = library->optimize;
  return optimizer;
}

static wr_verdict *judge_with(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                              void *optimizer) {
  wr_judge earlier = *judge;
  earlier.optimizer = optimizer;
  return wr_judge_case(arena, &earlier, test_case);
}

wr_worker *wr_linked_baseline_worker(const wr_tool *optimizer, wr_worker_settings settings) {
  settings.toolchain_prefix = NULL;
  settings.job = judge_with;
  settings.context = (void *)optimizer;
  return wr_worker_create(&settings);
}
