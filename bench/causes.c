// What bench/causes.py needs from inside, for every STEP-th record from FIRST on that fails here:
//   bench-causes grow RECORDS FIRST STEP COUNT OUT   writes COUNT larger cases of each
//   bench-causes suspects RECORDS FIRST STEP         prints each one's suspects as a line of JSON
// And for one record:
//   bench-causes look-up RECORDS RECORD              prints the one it is taken for, or "new"
#include <stdio.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "mutators/mutate.h"
#include "triage/json.h"
#include "triage/records/catalog.h"
#include "triage/reduction.h"
#include "triage/suspects/suspects.h"

enum { MUTATIONS = 10, LARGEST_CASE = 8000 };

// A mutant counts only if it fails in the very same way, so that it keeps the record's cause.
static bool fails_alike(const wr_verdict *verdict, const wr_verdict *goal) {
  return wr_symptom_equal(verdict->symptom, goal->symptom) &&
         (!goal->witness ||
          (verdict->witness && !strcmp(verdict->witness->actual, goal->witness->actual)));
}

static void grow(wr_arena *arena, const char *path, const wr_case *test_case,
                 const wr_verdict *goal) {
  wr_worker *worker = wr_worker_create(&(wr_worker_settings){.timeout_seconds = 1});
  wr_random random = wr_random_from_seed(wr_hash_string(wr_path_name(path)));
  wr_mutation_settings settings = {.size_limit = LARGEST_CASE};
  for (unsigned tries = 0, taken = 0; tries < 5 * MUTATIONS && taken < MUTATIONS; tries++) {
    wr_case mutant = *test_case;
    mutant.shader = wr_mutate_case(arena, &random, &settings, test_case)->shader;
    if (mutant.shader.len <= test_case->shader.len ||
        !fails_alike(wr_worker_judge(arena, worker, &mutant), goal))
      continue;
    test_case = wr_case_clone(arena, &mutant);
    taken++;
  }
  wr_worker_destroy(worker);
  wr_file_write(path, wr_case_encode(arena, test_case), NULL);
}

static void print_suspects(wr_arena *arena, const wr_record *record, const wr_case *test_case,
                           const wr_verdict *verdict) {
  wr_worker_settings tested = {0};
  wr_history *history = wr_history_create(arena);
  wr_suspects_find(arena, &tested, wr_finding_create(arena, &tested, test_case, test_case, verdict),
                   history->assessment);
  cJSON *json = cJSON_CreateObject();
  wr_history_describe(json, history);
  wr_json_add_text(json, "record", record->name);
  wr_json_add_text(json, "cause", record->cause);
  char *line = cJSON_PrintUnformatted(json);
  puts(line);
  fflush(stdout);
  cJSON_free(line);
  cJSON_Delete(json);
}

static int look_up(wr_arena *arena, const char *folder, const char *path) {
  wr_records own = {0};
  wr_catalog *catalog = wr_catalog_open(arena, folder, NULL);
  if (!catalog || !wr_records_read(arena, path, &own, NULL)) return 2;
  const wr_verdict *verdict = wr_record_replay(arena, own.items, NULL);
  if (!wr_record_matches(arena, own.items, verdict)) return 0;
  wr_worker_settings tested = {0};
  const wr_case *test_case = wr_record_case(arena, own.items);
  const wr_finding *finding = wr_finding_create(arena, &tested, test_case, test_case, verdict);
  const wr_record *taken_for = wr_catalog_find(catalog, &tested, finding).record;
  puts(taken_for ? taken_for->name : "new");
  return 0;
}

int main(int count, char **words) {
  WR_SCOPED_ARENA(lasting);
  if (count == 4) return look_up(&lasting, words[2], words[3]);
  wr_records records = {0};
  bool grows = count == 7;
  if ((!grows && count != 5) || !wr_records_read(&lasting, words[2], &records, NULL)) return 2;
  size_t kept = 0;
  WR_FOREACH(record, &records) {
    if (!*record->test_case->compiler) records.items[kept++] = *record;
  }
  records.count = kept;
  for (size_t i = strtoul(words[3], NULL, 10); i < records.count;
       i += strtoul(words[4], NULL, 10)) {
    WR_SCOPED_ARENA(arena);
    const wr_record *record = &records.items[i];
    const wr_verdict *verdict = wr_record_replay(&arena, record, NULL);
    if (!wr_verdict_is_finding(verdict) || wr_verdict_kind(verdict) == WR_KIND(HANG)) continue;
    const wr_case *test_case = wr_record_case(&arena, record);
    if (!grows) print_suspects(&arena, record, test_case, verdict);
    for (unsigned long j = 0; grows && j < strtoul(words[5], NULL, 10); j++)
      grow(&arena, wr_arena_format(&arena, "%s/%s.%lu.case", words[6], record->name, j), test_case,
           verdict);
  }
  return 0;
}
