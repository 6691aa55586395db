#include "fuzzers/harness/sampling.h"

#include <inttypes.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/case/verdict.h"
#include "core/hlsl/evaluator.h"
#include "core/hlsl/features.h"
#include "core/hlsl/kernel_constructs.h"
#include "core/tools/passes/passes.h"
#include "fuzzers/harness/environment.h"
#include "fuzzers/harness/seeds.h"
#include "triage/causes/cause.h"

// How a series of like failures is thinned out, and how soon its samples are reduced.
typedef struct {
  unsigned growth_percent;              // Of the count of hits, from one sample to the next.
  unsigned first_urgency, urgency_step; // Lower goes first.
  const char *subfolder, *tag;
} series;

static const series UNEXPLAINED = {5, 4, 0, WR_QUEUE_FOLDER, WR_UNEXPLAINED_SAMPLE};
static const series BY_FEATURE = {700, 8, 8, WR_QUEUE_FOLDER, ""};
static const series OF_SEED = {100000, 0, 8, WR_QUEUE_FOLDER, ""};
static const series DOUBTFUL = {200, 8, 8, WR_QUEUE_FOLDER, ""};
static const series OWN_ERRORS = {3100, 0, 8, WR_ERRORS_FOLDER, ""};

// A crash's frames tell its cause. Each sample of a hang takes long, so it waits unless the
// baseline lacks it.
static series series_of_key(const wr_sampler *sampler, wr_kind kind) {
  switch (kind) {
  case WR_KIND(MISCOMPILE): return (series){50, 0, 8, WR_QUEUE_FOLDER, ""};
  case WR_KIND(INVALID_OUTPUT):
  case WR_KIND(REJECTS_VALID): return (series){200, 0, 8, WR_QUEUE_FOLDER, ""};
  case WR_KIND(HANG):
  case WR_KIND(OUT_OF_MEMORY):
    return (series){3100, 0, 8, WR_QUEUE_FOLDER, sampler->baseline ? "" : WR_SLOW_SAMPLE};
  default: return (series){700, 0, 8, WR_QUEUE_FOLDER, ""};
  }
}

// Counts a hit. Returns its number if the case was queued, and otherwise 0.
static uint64_t sample(const wr_sampler *sampler, const char *name, series kind,
                       const wr_case *test_case) {
  enum { LEAST_URGENT = 999 };
  wr_tally *hits = wr_board_hits(sampler->board, name);
  uint64_t hit = ++*hits, due = 1;
  unsigned urgency = kind.first_urgency;
  for (; due < hit; urgency += kind.urgency_step) due += WR_MAX(due * kind.growth_percent / 100, 1);
  if (due != hit) return 0;
  WR_SCOPED_ARENA(arena);
  wr_bytes encoded = wr_case_encode(&arena, test_case);
  const char *folder = wr_path_join(&arena, sampler->folder, kind.subfolder);
  const char *path =
      wr_arena_format(&arena, "%s/%03u-%s%016" PRIx64 ".case", folder,
                      WR_MIN(urgency, LEAST_URGENT), kind.tag, wr_hash_bytes(encoded));
  if (wr_folder_create(folder, NULL) && wr_file_write(path, encoded, NULL)) return hit;
  // On a full disk, the next hit gets this one's turn.
  --*hits;
  return 0;
}

// All of a front end's miscompiles have one key, and the commonest cause would fill its samples.
static void sample_by_feature(const wr_sampler *sampler, const wr_case *source, const char *key) {
  WR_SCOPED_ARENA(arena);
  wr_strings features = source->language == WR_LANGUAGE(HLSL)
                            ? wr_hlsl_notable_features(&arena, wr_hlsl_load(&arena, source))
                            : wr_kernel_constructs(&arena, wr_case_shader(source));
  WR_FOREACH(feature, &features)
    sample(sampler, wr_arena_format(&arena, WR_BOARD_SERIES "%s, with %s", key, *feature),
           BY_FEATURE, source);
}

// A pass's wrong code has few keys too. But a case that no stored finding explains has another
// cause, and those cases are few enough to reduce most of them.
static void sample_if_unexplained(const wr_sampler *sampler, const wr_case *test_case,
                                  const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  if (!sampler->repeatable && wr_cause_may_be_stored(sampler->folder, verdict)) return;
  sample(sampler,
         wr_arena_format(&arena, WR_BOARD_SERIES "%s | %s, unexplained",
                         wr_kind_name(&arena, wr_verdict_kind(verdict)),
                         wr_verdict_culprit(verdict)),
         UNEXPLAINED, test_case);
}

bool wr_sample_finding(const wr_sampler *sampler, const wr_case *test_case,
                       const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  const char *key = wr_verdict_key(&arena, verdict), *pass = verdict->symptom->pass;
  uint64_t queued =
      sample(sampler, key, series_of_key(sampler, wr_verdict_kind(verdict)), test_case);
  // No file of the user's is taken for one more case of a known bug unseen.
  const char *seed = wr_seeds_path_of(&arena, sampler->folder, test_case);
  if (seed)
    sample(sampler, wr_arena_format(&arena, WR_BOARD_SERIES "%s: %s", seed, key), OF_SEED,
           test_case);
  if (queued) return queued == 1;
  bool is_miscompile = wr_verdict_kind(verdict) == WR_KIND(MISCOMPILE);
  if (*pass && (is_miscompile || (wr_verdict_kind(verdict) == WR_KIND(INVALID_OUTPUT) &&
                                  wr_pass_has(pass, WR_PASS_FOLDS))))
    sample_if_unexplained(sampler, test_case, verdict);
  else if (is_miscompile && (test_case->language == WR_LANGUAGE(HLSL) ||
                             test_case->language == WR_LANGUAGE(OPENCL_C)))
    sample_by_feature(sampler, test_case, key);
  return false;
}

void wr_sample_doubtful_finding(const wr_sampler *sampler, const wr_case *test_case,
                                const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  const char *key = wr_verdict_key(&arena, verdict);
  series kind = DOUBTFUL;
  if (wr_kind_is_runaway(wr_verdict_kind(verdict))) kind.tag = WR_SLOW_SAMPLE;
  sample(sampler, wr_arena_format(&arena, WR_BOARD_SERIES "%s, doubtful", key), kind, test_case);
}

void wr_sample_own_error(const wr_sampler *sampler, const wr_case *test_case, const char *reason) {
  // With a temporary file's name in each, the reasons would fill the board.
  WR_SCOPED_ARENA(arena);
  sample(sampler, wr_arena_substring(&arena, reason, strcspn(reason, "/")), OWN_ERRORS, test_case);
}
