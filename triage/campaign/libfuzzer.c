#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

#include "core/tools/installation.h"
#include "fuzzers/harness/environment.h"
#include "triage/campaign/engine.h"

static bool prepare(wr_arena *arena, const wr_engine_job *job, wr_command *command,
                    wr_error *error) {
  const char *program = wr_installation_find(arena, "wringer-fuzz");
  if (!program) return WR_FAIL(error, "the program wringer-fuzz is missing from this installation");
  // It gets no corpus folder, which it would fill. The harness brings the cases in and out.
  wr_strings arguments =
      WR_STRINGS(program, wr_arena_format(arena, "-seed=%" PRIu32, job->seed),
                 wr_arena_format(arena, "-max_len=%d", WR_LARGEST_FUZZED_CASE), "-len_control=0",
                 // With this many counters, the entropic schedule would take most of the time.
                 "-entropic=0",
                 // The worker has limits of its own, and a failure of this process is wringer's.
                 "-timeout=0", "-rss_limit_mb=0", "-malloc_limit_mb=0", "-detect_leaks=0",
                 "-report_slow_units=100000",
                 wr_arena_format(arena, "-artifact_prefix=%s/" WR_ERRORS_FOLDER "/", job->folder),
                 "-verbosity=0", "-print_funcs=0");
  WR_APPEND(arena, &command->arguments, arguments.items, arguments.count);
  // A worker's report has no use for the stack of each allocation, and a case frees far less than
  // the usual quarantine holds. Both would cost a fifth of the time.
  const char *options = getenv("ASAN_OPTIONS");
  WR_PUSH(arena, &command->environment,
          wr_arena_format(arena, "ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=16:%s",
                          options ? options : ""));
  // It counts the two empty inputs with which it starts, and the corpus.
  uint64_t runs = WR_MIN(WR_MAX(job->runs, 2) + job->corpus.count, INT32_MAX);
  if (job->runs)
    WR_PUSH(arena, &command->arguments, wr_arena_format(arena, "-runs=%" PRIu64, runs));
  return true;
}

const wr_engine wr_engine_libfuzzer = {"libfuzzer", prepare, SIGUSR1};
