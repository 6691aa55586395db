#include "triage/batch.h"

#include <stdlib.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/tools/passes/flags.h"
#include "triage/json.h"
#include "triage/merge.h"
#include "triage/refresh.h"
#include "triage/refusals.h"
#include "triage/replay.h"
#include "triage/store.h"

// After so many reductions in a row that give one finding, a file may be counted to it as it is.
enum { PATIENCE = 3 };
enum { PROGRESS_SECONDS = 10 };

typedef struct {
  const char *path, *key;
  const wr_case *test_case;
  const char *prefix; // Of the toolchain with which it fails.
  const wr_verdict *verdict;
  bool is_generated; // The file's bytes were only a generator's choices.
} failure;

typedef struct {
  wr_arena *arena;
  const wr_batch_settings *settings;
  wr_batch_items *items;
  WR_VECTOR(failure) failures;
  wr_refusals *refusals; // For the toolchain under test, and then for each release.
  double last_line;
} batch;

static void add_item(batch *run, const char *path, wr_triage_result result) {
  const char **texts[] = {&result.key, &result.signature, &result.id, &result.reason};
  for (size_t i = 0; i < WR_COUNT_OF(texts); i++)
    *texts[i] = wr_arena_string(run->arena, *texts[i] ? *texts[i] : "");
  WR_PUSH(run->arena, run->items, {path, result});
}

static bool is_progress_due(batch *run) {
  if (!run->settings->progress || wr_clock_seconds() < run->last_line + PROGRESS_SECONDS)
    return false;
  run->last_line = wr_clock_seconds();
  return true;
}

static void add_failure(batch *run, size_t first_of_file, failure found,
                        const wr_verdict *verdict) {
  found.key = wr_verdict_key(run->arena, verdict);
  for (size_t i = first_of_file; i < run->failures.count; i++) {
    if (!strcmp(run->failures.items[i].key, found.key)) return;
  }
  found.test_case = wr_case_clone(run->arena, found.test_case);
  found.verdict = wr_message_clone(run->arena, &verdict->base);
  WR_PUSH(run->arena, &run->failures, found);
}

// Returns NULL if the file fails, or else the verdict that best says why not.
static const wr_verdict *try_cases(wr_arena *scratch, batch *run, wr_worker *worker,
                                   wr_refusals *refusals, const char *path,
                                   const wr_crash_file *file) {
  const char *prefix = refusals->settings->worker.toolchain_prefix;
  size_t first = run->failures.count;
  const wr_verdict *telling = NULL;
  for (size_t i = 0; i < file->cases.count; i++) {
    failure tried = {path, .test_case = file->cases.items[i], .prefix = prefix,
                     .is_generated = i >= file->read};
    const wr_verdict *verdict = wr_worker_judge(scratch, worker, tried.test_case);
    if (!tried.is_generated) wr_refusals_count(refusals, tried.test_case, verdict);
    if (wr_verdict_is_finding(verdict)) add_failure(run, first, tried, verdict);
    if (!telling || verdict->outcome == WR_OUTCOME(INTERNAL_ERROR)) telling = verdict;
  }
  return run->failures.count > first ? NULL : telling;
}

// A file that brings no passes of its own may well need others than those that were tried.
static const char *describe_absence(wr_arena *arena, const wr_crash_file *file) {
  if (file->why_no_shader) return wr_arena_format(arena, "no shader: %s", file->why_no_shader);
  if (file->read < file->cases.count) return "no shader, and no bug as a generator's choices";
  wr_strings lists = {0};
  WR_FOREACH(test_case, &file->cases) {
    const char *list = wr_pass_flags_print(arena, wr_case_passes(*test_case));
    if (*list && (*test_case)->task == WR_TASK(OPTIMIZE)) wr_strings_add_once(arena, &lists, list);
  }
  return lists.count > 1 ? wr_arena_format(arena, "no bug with %s (--passes names others)",
                                           wr_strings_join(arena, lists, ", "))
                         : "no bug";
}

// `verdict` is that of the file's likeliest case. What a fuzzer made is often no valid module, and
// has then had all the test that it can have from the tools that read it.
static wr_exit_status untested_status(const wr_crash_file *file, const char *path,
                                      const wr_verdict *verdict) {
  if (file->is_broken_shader) return WR_EXIT_BAD_INPUT;
  if (verdict->outcome == WR_OUTCOME(BAD_INPUT))
    return file->cases.count == 1 || wr_format_find(wr_path_extension(path)) ? WR_EXIT_BAD_INPUT
                                                                             : WR_EXIT_OK;
  return verdict->doubt == WR_DOUBT(DECLINED) || verdict->doubt == WR_DOUBT(KILLED)
             ? WR_EXIT_INCONCLUSIVE
             : WR_EXIT_OK;
}

static wr_triage_result not_reproduced(wr_arena *arena, const wr_crash_file *file, const char *path,
                                       const wr_verdict *verdict) {
  bool failed = verdict->outcome == WR_OUTCOME(INTERNAL_ERROR);
  const char *reason =
      verdict->outcome == WR_OUTCOME(OK)
          ? describe_absence(arena, file)
          : wr_arena_format(arena, "%s: %s", wr_outcome_name(arena, verdict->outcome),
                            verdict->reason);
  return (wr_triage_result){failed ? WR_TRIAGE_FAILED : WR_TRIAGE_NOT_REPRODUCED, .reason = reason,
                            .untested = untested_status(file, path, verdict)};
}

static const char *without_path(wr_arena *arena, const char *message, const char *path) {
  const char *prefix = wr_arena_format(arena, "%s: ", path);
  return wr_string_starts_with(message, prefix) ? message + strlen(prefix) : message;
}

// With --passes, the cases for the recipes become one and the same.
static void adjust(wr_arena *arena, const wr_batch_settings *settings, wr_crash_file *file) {
  wr_crash_file distinct = {.why_no_shader = file->why_no_shader,
                            .is_broken_shader = file->is_broken_shader};
  wr_map seen = {0};
  for (size_t i = 0; i < file->cases.count; i++) {
    wr_case *test_case = file->cases.items[i];
    settings->adjust(settings->context, test_case);
    if (wr_map_insert(arena, &seen, wr_hash_bytes(wr_case_encode(arena, test_case)))->number++)
      continue;
    WR_PUSH(arena, &distinct.cases, test_case);
    distinct.read += i < file->read;
  }
  *file = distinct;
}

static void reproduce(batch *run, wr_worker *worker, const char *path) {
  WR_SCOPED_ARENA(scratch);
  const wr_batch_settings *settings = run->settings;
  wr_crash_file file = {0};
  wr_error error;
  if (!wr_crash_file_read(&scratch, path, &settings->import, &file, &error)) {
    const char *reason = without_path(&scratch, error.message, path);
    add_item(run, path,
             (wr_triage_result){WR_TRIAGE_NOT_REPRODUCED, .reason = reason,
                                .untested = WR_EXIT_BAD_INPUT});
    return;
  }
  if (settings->adjust) adjust(&scratch, settings, &file);
  const wr_verdict *verdict = try_cases(&scratch, run, worker, run->refusals, path, &file);
  for (size_t i = 0; verdict && i < settings->releases.count; i++) {
    wr_refusals *release = &run->refusals[i + 1];
    wr_worker *other = wr_worker_create(&release->settings->worker);
    if (!try_cases(&scratch, run, other, release, path, &file)) verdict = NULL;
    wr_worker_destroy(other);
  }
  if (verdict) add_item(run, path, not_reproduced(&scratch, &file, path, verdict));
}

// By key, and the smallest first.
static int compare_failures(const void *first, const void *second) {
  const failure *one = first, *other = second;
  int order = strcmp(one->key, other->key);
  size_t size = one->test_case->shader.len, other_size = other->test_case->shader.len;
  if (!order) order = (size > other_size) - (size < other_size);
  return order ? order : strcmp(one->path, other->path);
}

static bool is_from_finding(wr_arena *arena, const char *path) {
  return !strcmp(wr_path_name(path), "reduced.case") &&
         wr_file_exists(wr_path_join(arena, wr_path_folder(arena, path), "finding.pb"));
}

// Returns the result of the file's first bug.
static wr_triage_result triage(batch *run, const failure *found) {
  WR_SCOPED_ARENA(scratch);
  wr_triage_settings settings = run->settings->triage;
  settings.worker.toolchain_prefix = found->prefix;
  wr_triage_input input = {found->test_case, found->path, is_from_finding(&scratch, found->path)};
  wr_triage_results results = wr_triage_all(&scratch, &settings, input);
  size_t first = run->items->count;
  WR_FOREACH(result, &results) {
    if (found->is_generated)
      result->reason = wr_arena_format(&scratch, "%s (as a generator's choices)", result->reason);
    add_item(run, found->path, *result);
  }
  if (is_progress_due(run))
    fprintf(run->settings->progress, "%zu of %zu failures reduced\n",
            (size_t)(found - run->failures.items) + 1, run->failures.count);
  return run->items->items[first].result;
}

static void note_source(wr_arena *arena, wr_history *history, const void *path) {
  if (!wr_strings_contain(WR_FIELD_STRINGS(history, sources), path))
    WR_FIELD_APPEND(arena, history, sources, (char *)path);
}

// Only a stack tells a cause as well before reduction as after it. The file is counted only to a
// finding that fails the run anyway, and that has the very signature which the file has itself.
static bool count_unreduced(batch *run, const failure *found, wr_triage_result last) {
  WR_SCOPED_ARENA(scratch);
  wr_worker_settings tested = run->settings->triage.worker;
  tested.toolchain_prefix = found->prefix;
  if (run->settings->reduce_all || !last.is_news || found->verdict->symptom->n_frames < 2 ||
      strcmp(last.signature,
             wr_signature_text(&scratch, wr_signature_find(&scratch, &tested, found->test_case,
                                                           found->verdict))) ||
      !wr_store_update(run->settings->triage.folder, last.id, note_source, found->path, NULL))
    return false;
  last.outcome = WR_TRIAGE_DUPLICATE;
  last.reason = "not reduced";
  add_item(run, found->path, last);
  return true;
}

// Returns how many failures the group has.
static size_t reduce_group(batch *run, const failure *first, const failure *end) {
  wr_triage_result last = {.id = ""};
  const failure *found = first;
  for (unsigned repeats = 0; found < end && !strcmp(found->key, first->key); found++) {
    if (repeats >= PATIENCE && count_unreduced(run, found, last)) continue;
    wr_triage_result result = triage(run, found);
    repeats = strcmp(result.id, last.id) ? 0 : repeats + 1;
    last = result;
  }
  return (size_t)(found - first);
}

static void reproduce_all(batch *run, wr_strings files) {
  wr_worker *worker = wr_worker_create(&run->settings->triage.worker);
  for (size_t i = 0; i < files.count; i++) {
    reproduce(run, worker, files.items[i]);
    if (is_progress_due(run))
      fprintf(run->settings->progress, "%zu of %zu files tried; %zu failures to reduce\n", i + 1,
              files.count, run->failures.count);
  }
  wr_worker_destroy(worker);
}

static void reduce_all(batch *run) {
  failure *failures = run->failures.items;
  size_t count = run->failures.count;
  if (count) qsort(failures, count, sizeof *failures, compare_failures);
  for (size_t i = 0; i < count;) i += reduce_group(run, failures + i, failures + count);
}

// Of a folder that the user did not name, only what went wrong or turned into another bug is told.
static void refresh_folder(batch *run, const char *source, bool is_named) {
  wr_strings ids = wr_store_ids(run->arena, source);
  WR_FOREACH(id, &ids) {
    WR_SCOPED_ARENA(scratch);
    wr_triage_results results =
        wr_refresh_finding(&scratch, &run->settings->triage, run->settings->releases, source, *id);
    WR_FOREACH(result, &results) {
      if (is_named || result != results.items || result->untested ||
          result->outcome == WR_TRIAGE_FAILED)
        add_item(run, wr_store_path(run->arena, source, *id), *result);
    }
  }
}

static bool refresh_all(batch *run, wr_strings campaigns, wr_error *error) {
  const char *folder = run->settings->triage.folder;
  bool is_named = false;
  WR_FOREACH(source, &campaigns) is_named |= wr_file_is_same(*source, folder);
  refresh_folder(run, folder, is_named);
  WR_FOREACH(source, &campaigns) {
    if (wr_file_is_same(*source, folder)) continue;
    refresh_folder(run, *source, true);
    if (!wr_merge_corpus(folder, *source, error)) return false;
  }
  return true;
}

static bool replay_on_releases(const batch *run, wr_error *error) {
  const wr_triage_settings *settings = &run->settings->triage;
  wr_strings replayed = {0};
  WR_FOREACH(item, run->items) {
    if (!*item->result.id || wr_strings_contain(replayed, item->result.id)) continue;
    WR_PUSH(run->arena, &replayed, item->result.id);
    if (!wr_replay_on_releases(settings->folder, item->result.id, &settings->worker,
                               run->settings->releases, error))
      return false;
  }
  return true;
}

// What a campaign has written there stays.
static bool write_statistics(const batch *run, wr_error *error) {
  const wr_triage_settings *settings = &run->settings->triage;
  const char *path = wr_path_join(run->arena, settings->folder, "stats.json");
  cJSON *json = wr_json_read(path);
  if (!cJSON_IsObject(json)) {
    cJSON_Delete(json);
    json = cJSON_CreateObject();
    wr_toolchain toolchain = wr_worker_toolchain(&settings->worker);
    cJSON_AddNumberToObject(json, "format_version", WR_FORMAT_VERSION);
    wr_json_add_text(json, "toolchain", wr_toolchain_version(run->arena, &toolchain));
  }
  size_t findings = wr_store_list(run->arena, settings->folder).count;
  wr_json_replace(json, "findings", cJSON_CreateNumber((double)findings));
  cJSON *files = wr_json_replace(json, "not_reproduced", cJSON_CreateArray());
  WR_FOREACH(item, run->items) {
    if (item->result.outcome != WR_TRIAGE_NOT_REPRODUCED) continue;
    cJSON *file = wr_json_append_object(files);
    wr_json_add_text(file, "file", item->path);
    wr_json_add_text(file, "reason", item->result.reason);
  }
  return wr_json_write(path, json, error);
}

static wr_refusals *start_refusals(wr_arena *arena, const wr_batch_settings *settings) {
  wr_refusals *refusals = WR_NEW_ARRAY(arena, wr_refusals, settings->releases.count + 1);
  for (size_t i = 0; i <= settings->releases.count; i++) {
    wr_triage_settings *own = wr_arena_copy(arena, &settings->triage, sizeof *own);
    if (i) own->worker.toolchain_prefix = settings->releases.items[i - 1];
    refusals[i] = (wr_refusals){arena, own};
  }
  return refusals;
}

bool wr_batch_run(wr_arena *arena, const wr_batch_settings *settings, wr_crash_files inputs,
                  wr_batch_items *items, wr_error *error) {
  batch run = {arena, settings, items, .refusals = start_refusals(arena, settings),
               .last_line = wr_clock_seconds()};
  if (!wr_folder_create(wr_path_join(arena, settings->triage.folder, WR_FINDINGS_FOLDER), error))
    return false;
  if (!refresh_all(&run, inputs.campaigns, error)) return false;
  reproduce_all(&run, inputs.files);
  reduce_all(&run);
  for (size_t i = 0; i <= settings->releases.count; i++) {
    wr_triage_result refusal = wr_refusals_conclude(&run.refusals[i]);
    if (refusal.outcome != WR_TRIAGE_NOT_REPRODUCED)
      add_item(&run, settings->triage.known.baseline, refusal);
  }
  return replay_on_releases(&run, error) && write_statistics(&run, error);
}
