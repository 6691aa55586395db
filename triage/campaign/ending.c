#include "triage/campaign/ending.h"

#include <unistd.h>

#include "core/base/file.h"
#include "core/tools/passes/passes.h"
#include "core/tools/spirv_tools/optimizer.h"
#include "triage/campaign/queue.h"
#include "triage/json.h"
#include "triage/refresh.h"
#include "triage/refusals.h"
#include "triage/store.h"

enum { MICROSECONDS_PER_ROUND = 40000, ROUNDS_PER_LOOK = 25 };

static void count_failures(wr_triage_results results, const char *place,
                           wr_campaign_result *result) {
  WR_FOREACH(each, &results) {
    if ((each->outcome == WR_TRIAGE_FAILED || each->untested) && !result->own_errors++)
      wr_error_set(&result->own_error, "%s: %s", place, each->reason);
  }
}

// Only a pass with a precondition may decline. Any other's refusal is a finding by itself.
static wr_strings passes_to_probe(wr_arena *arena, const wr_campaign_settings *settings) {
  wr_strings passes = settings->aimed_passes;
  if (passes.count || *settings->compiler) return passes;
  wr_toolchain toolchain = wr_worker_toolchain(&settings->triage.worker);
  for (const wr_pass *pass = wr_passes; pass < wr_passes + wr_pass_count; pass++) {
    if (!pass->preconditions && !(pass->traits & WR_PASS_NEEDS_REACHABLE_BLOCKS)) continue;
    size_t length = pass->arguments ? strcspn(pass->arguments, "|") : 0;
    const char *flag = wr_arena_format(arena, "%s%s%.*s", pass->flag, length ? "=" : "",
                                       (int)length, length ? pass->arguments : "");
    if (wr_pass_flags_check(&toolchain, WR_STRINGS(flag), NULL)) WR_PUSH(arena, &passes, flag);
  }
  return passes;
}

void wr_campaign_prepare(const wr_campaign_settings *settings, wr_campaign_result *result) {
  WR_SCOPED_ARENA(arena);
  const wr_triage_settings *triage = &settings->triage;
  wr_strings ids = wr_store_ids(&arena, triage->folder);
  if (ids.count) fprintf(settings->progress, "Replaying the folder's findings.\n");
  for (size_t i = 0; i < ids.count && !*settings->interruptions; i++) {
    WR_SCOPED_ARENA(scratch);
    count_failures(
        wr_refresh_finding(&scratch, triage, (wr_strings){0}, triage->folder, ids.items[i]),
        ids.items[i], result);
  }
  if (triage->known.baseline)
    count_failures(wr_refusals_probe(&arena, triage, passes_to_probe(&arena, settings)),
                   triage->known.baseline, result);
}

bool wr_campaign_has_failed(const wr_triage_settings *settings, bool only_new) {
  WR_SCOPED_ARENA(arena);
  wr_store_entries findings = wr_store_list(&arena, settings->folder);
  WR_FOREACH(finding, &findings) {
    if (wr_entry_fails_run(finding, only_new, settings->started)) return true;
  }
  return false;
}

void wr_campaign_drain(const wr_campaign_settings *settings, bool only_new,
                       wr_campaign_result *result) {
  WR_SCOPED_ARENA(arena);
  if (!result->waiting || *settings->interruptions ||
      wr_campaign_has_failed(&settings->triage, only_new))
    return;
  fprintf(settings->progress, "Nothing fails yet, so the %zu queued cases are reduced too.\n",
          result->waiting);
  wr_queue *queue = wr_queue_create(&arena, settings, result);
  for (unsigned round = 1;
       !*settings->interruptions && wr_queue_tend(queue, WR_QUEUE_EVERYTHING, true); round++) {
    if (round % ROUNDS_PER_LOOK == 0 && wr_campaign_has_failed(&settings->triage, only_new)) break;
    usleep(MICROSECONDS_PER_ROUND);
  }
  wr_queue_stop(queue);
  result->waiting = wr_queue_length(queue);
}

uint64_t wr_campaign_tested_count(const char *folder) {
  WR_SCOPED_ARENA(arena);
  cJSON *statistics = wr_json_read(wr_path_join(&arena, folder, "stats.json"));
  double count = cJSON_GetNumberValue(cJSON_GetObjectItem(statistics, "tested_in_last_run"));
  cJSON_Delete(statistics);
  return count > 0 && count < 1e18 ? (uint64_t)count : 0;
}
