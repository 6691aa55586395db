#include "fuzzers/harness/scout.h"

#include <inttypes.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/hlsl/evaluator.h"
#include "core/hlsl/features.h"
#include "fuzzers/harness/environment.h"

enum { YIELD_OF_NEW_KEY = 100 };

struct wr_scout {
  const char *folder;
  wr_board *board;
  wr_probe probe;
  bool repeatable, has_counters;
};

wr_scout *wr_scout_create(wr_arena *arena, const char *folder, wr_board *board, wr_probe probe,
                          bool repeatable) {
  wr_scout *scout = WR_NEW(arena, wr_scout);
  *scout = (wr_scout){folder, board, probe, repeatable};
  return scout;
}

const wr_counter_list *wr_scout_counters(const wr_scout *scout) {
  return scout->has_counters ? &scout->probe.report->counters : NULL;
}

// One miscompile key may hide many causes, so it is sampled densely; a crash's frames tell its
// cause, and each sample of a hang takes long.
static uint64_t next_sample(wr_kind kind, uint64_t hit) {
  switch (kind) {
  case WR_KIND(MISCOMPILE): return hit + WR_MAX(hit / 8, 1);
  case WR_KIND(INVALID_OUTPUT):
  case WR_KIND(REJECTS_VALID): return hit * 3;
  case WR_KIND(HANG):
  case WR_KIND(OUT_OF_MEMORY): return hit * 32;
  default: return hit * 8;
  }
}

// Lower goes first, and 0 is the first case of each key. The others are worth most where one key
// hides many causes; samples by feature, which have no kind, are many and slow to reduce.
static unsigned urgency_of(wr_kind kind, unsigned rank, const wr_case *test_case) {
  enum { LATER = 8, LAST = 999 };
  if (kind == WR_KIND(NONE)) return WR_MIN((rank + 1) * LATER, LAST);
  bool is_promising = kind == WR_KIND(MISCOMPILE) && test_case->language == WR_LANGUAGE(SPIRV);
  return WR_MIN(is_promising ? rank : rank * LATER, LAST);
}

// Returns whether the key is new.
static bool sample(wr_scout *scout, const char *subfolder, const char *key, wr_kind kind,
                   const wr_case *test_case) {
  wr_tally *hits = wr_board_hits(scout->board, key);
  if (!hits) return false;
  uint64_t hit = ++*hits, due = 1;
  unsigned rank = 0;
  for (; due < hit; rank++) due = next_sample(kind, due);
  if (due != hit) return false;
  WR_SCOPED_ARENA(arena);
  bool is_slow = kind == WR_KIND(HANG) || kind == WR_KIND(OUT_OF_MEMORY);
  wr_bytes encoded = wr_case_encode(&arena, test_case);
  const char *folder = wr_path_join(&arena, scout->folder, subfolder);
  const char *path = wr_arena_format(&arena, "%s/%03u-%s%016" PRIx64 ".case", folder,
                                     urgency_of(kind, rank, test_case),
                                     is_slow ? WR_SLOW_SAMPLE : "", wr_hash_bytes(encoded));
  if (wr_folder_create(folder, NULL) && wr_file_write(path, encoded, NULL)) return hit == 1;
  // On a full disk, the next hit gets this one's turn.
  --*hits;
  return false;
}

// All of a front end's miscompiles have one key, and the commonest cause would fill its samples. So
// each feature of the source is sampled too, sparsely.
static void sample_by_feature(wr_scout *scout, const char *key, const wr_case *source) {
  WR_SCOPED_ARENA(arena);
  wr_strings features = wr_hlsl_notable_features(&arena, wr_hlsl_load(&arena, source));
  WR_FOREACH(feature, &features)
    sample(scout, WR_QUEUE_FOLDER, wr_arena_format(&arena, "%s, with %s", key, *feature),
           WR_KIND(NONE), source);
}

// A failing case gives the engine no coverage: kept in the corpus, it would breed the same failure.
static double learn(wr_scout *scout, const wr_case *test_case, const wr_verdict *verdict,
                    size_t target) {
  wr_probe_report *report = scout->probe.report;
  if (wr_verdict_is_finding(verdict)) {
    wr_board_count_pass(scout->board, verdict->culprit, true, verdict->kind);
    if (verdict->kind == WR_KIND(MISCOMPILE) && test_case->language == WR_LANGUAGE(HLSL) &&
        !verdict->before.len)
      sample_by_feature(scout, verdict->key, test_case);
    return sample(scout, WR_QUEUE_FOLDER, verdict->key, verdict->kind, test_case) *
           YIELD_OF_NEW_KEY;
  }
  if (verdict->outcome == WR_OUTCOME(INTERNAL_ERROR)) {
    sample(scout, WR_ERRORS_FOLDER, verdict->reason, WR_KIND(HANG), test_case);
    return 0;
  }
  if (verdict->outcome == WR_OUTCOME(BAD_INPUT) && test_case->language == WR_LANGUAGE(SPIRV))
    return 0;
  if (report->last_pass.optimized && test_case->n_passes)
    wr_board_count_pass(scout->board, test_case->passes[test_case->n_passes - 1],
                        report->last_pass.changed, WR_KIND(NONE));
  size_t fresh = wr_board_count_coverage(scout->board, &report->counters);
  scout->board->targets[target].coverage += fresh;
  // The tools hash addresses, so their edges differ a little from run to run.
  if (scout->repeatable) wr_counters_drop_edges(&report->counters);
  wr_counters_restore(&report->counters);
  scout->has_counters = true;
  return scout->repeatable && wr_counters_edge_count() ? 0 : (double)fresh;
}

double wr_scout_run(wr_scout *scout, const wr_case *test_case) {
  WR_SCOPED_ARENA(arena);
  double start = wr_clock_seconds();
  scout->has_counters = false;
  const wr_verdict *verdict = wr_probe_judge(&arena, &scout->probe, test_case);
  size_t target = wr_fuzz_target_of(test_case);
  wr_board *board = scout->board;
  board->runs++;
  board->outcomes[WR_MIN((size_t)verdict->outcome, WR_COUNT_OF(board->outcomes) - 1)]++;
  board->targets[target].runs++;
  board->targets[target].microseconds += (uint64_t)((wr_clock_seconds() - start) * 1e6);
  if (test_case->task == WR_TASK(OPTIMIZE) && test_case->language == WR_LANGUAGE(SPIRV))
    wr_board_count_module(board, test_case->shader.len / sizeof(uint32_t));
  return learn(scout, test_case, verdict, target);
}
