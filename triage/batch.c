#include "triage/batch.h"

#include <stdlib.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/tools/passes/flags.h"
#include "triage/json.h"
#include "triage/replay.h"
#include "triage/store.h"

// How many reductions in a row may repeat a signature before the rest of a group is left. A stack
// or a validator's message already tells causes apart; a wrong result does not.
enum { PATIENCE = 3, MISCOMPILE_PATIENCE = 12 };
enum { PROGRESS_SECONDS = 5 };

typedef struct {
  const char *path, *key;
  const wr_case *test_case;
  const char *prefix; // Of the toolchain with which it fails.
  unsigned patience;
  bool is_generated; // The file's bytes were only a generator's choices.
} failure;

typedef struct {
  wr_arena *arena;
  const wr_batch_settings *settings;
  wr_batch_items *items;
  WR_VECTOR(failure) failures;
} batch;

static void add_item(batch *run, const char *path, wr_triage_result result) {
  const char **texts[] = {&result.key, &result.signature, &result.id, &result.reason};
  for (size_t i = 0; i < WR_COUNT_OF(texts); i++)
    *texts[i] = wr_arena_string(run->arena, *texts[i] ? *texts[i] : "");
  WR_PUSH(run->arena, run->items, {path, result});
}

static void add_failure(batch *run, size_t first_of_file, failure found,
                        const wr_verdict *verdict) {
  found.key = wr_verdict_key(run->arena, verdict);
  for (size_t i = first_of_file; i < run->failures.count; i++) {
    if (!strcmp(run->failures.items[i].key, found.key)) return;
  }
  found.test_case = wr_case_clone(run->arena, found.test_case);
  found.patience = wr_verdict_kind(verdict) == WR_KIND(MISCOMPILE) ? MISCOMPILE_PATIENCE : PATIENCE;
  WR_PUSH(run->arena, &run->failures, found);
}

// Returns NULL if the file fails, or else the verdict that best says why not.
static const wr_verdict *try_cases(wr_arena *scratch, batch *run, wr_worker *worker,
                                   const char *prefix, const char *path,
                                   const wr_crash_file *file) {
  size_t first = run->failures.count;
  const wr_verdict *telling = NULL;
  for (size_t i = 0; i < file->cases.count; i++) {
    failure tried = {path, .test_case = file->cases.items[i], .prefix = prefix,
                     .is_generated = i >= file->read};
    const wr_verdict *verdict = wr_worker_judge(scratch, worker, tried.test_case);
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

static wr_triage_result not_reproduced(wr_arena *arena, const wr_crash_file *file,
                                       const wr_verdict *verdict) {
  bool failed = verdict->outcome == WR_OUTCOME(INTERNAL_ERROR);
  const char *reason =
      verdict->outcome == WR_OUTCOME(OK)
          ? describe_absence(arena, file)
          : wr_arena_format(arena, "%s: %s", wr_outcome_name(arena, verdict->outcome),
                            verdict->reason);
  return (wr_triage_result){failed ? WR_TRIAGE_FAILED : WR_TRIAGE_NOT_REPRODUCED, .reason = reason};
}

static const char *without_path(wr_arena *arena, const char *message, const char *path) {
  const char *prefix = wr_arena_format(arena, "%s: ", path);
  return wr_string_starts_with(message, prefix) ? message + strlen(prefix) : message;
}

// With --passes, the cases for the recipes become one and the same.
static void adjust(wr_arena *arena, const wr_batch_settings *settings, wr_crash_file *file) {
  wr_crash_file distinct = {.why_no_shader = file->why_no_shader};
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
    add_item(run, path, (wr_triage_result){WR_TRIAGE_NOT_REPRODUCED, .reason = reason});
    return;
  }
  if (settings->adjust) adjust(&scratch, settings, &file);
  wr_worker_settings release = settings->triage.worker;
  const wr_verdict *verdict =
      try_cases(&scratch, run, worker, release.toolchain_prefix, path, &file);
  for (size_t i = 0; verdict && i < settings->releases.count; i++) {
    release.toolchain_prefix = settings->releases.items[i];
    wr_worker *other = wr_worker_create(&release);
    if (!try_cases(&scratch, run, other, release.toolchain_prefix, path, &file)) verdict = NULL;
    wr_worker_destroy(other);
  }
  if (verdict) add_item(run, path, not_reproduced(&scratch, &file, verdict));
}

// By key, and the smallest first.
static int compare_failures(const void *first, const void *second) {
  const failure *one = first, *other = second;
  int order = strcmp(one->key, other->key);
  size_t size = one->test_case->shader.len, other_size = other->test_case->shader.len;
  if (!order) order = (size > other_size) - (size < other_size);
  return order ? order : strcmp(one->path, other->path);
}

static wr_triage_result triage(wr_arena *scratch, const batch *run, const failure *found) {
  wr_triage_settings settings = run->settings->triage;
  settings.worker.toolchain_prefix = found->prefix;
  wr_triage_result result = wr_triage_case(scratch, &settings, found->test_case);
  if (run->settings->progress) {
    const char *line = wr_arena_format(scratch, "%s%s: %s: %s", found->path,
                                       found->is_generated ? " (as a generator's choices)" : "",
                                       wr_triage_outcome_name(result.outcome),
                                       *result.signature ? result.signature : found->key);
    fprintf(run->settings->progress, "%s\n", wr_string_printable_line(scratch, line));
  }
  return result;
}

// Returns how many failures the group has.
static size_t reduce_group(batch *run, const failure *first, const failure *end) {
  WR_SCOPED_ARENA(scratch);
  wr_strings signatures = {0};
  wr_map cases = {0};
  wr_triage_outcome rest = WR_TRIAGE_SUPPRESSED;
  const failure *found = first;
  for (unsigned repeats = 0; found < end && !strcmp(found->key, first->key); found++) {
    uint64_t hash = wr_hash_bytes(wr_case_encode(&scratch, found->test_case));
    bool is_copy = wr_map_insert(&scratch, &cases, hash)->number++ && signatures.count;
    if (is_copy || (repeats >= first->patience && !run->settings->reduce_all)) {
      add_item(run, found->path, (wr_triage_result){rest, found->key, .reason = "not reduced"});
      continue;
    }
    wr_triage_result result = triage(&scratch, run, found);
    add_item(run, found->path, result);
    if (*result.id) rest = WR_TRIAGE_DUPLICATE;
    if (!*result.signature) continue;
    repeats = wr_strings_contain(signatures, result.signature) ? repeats + 1 : 0;
    WR_PUSH(&scratch, &signatures, result.signature);
  }
  return (size_t)(found - first);
}

static void reproduce_all(batch *run, wr_strings files) {
  wr_worker *worker = wr_worker_create(&run->settings->triage.worker);
  double last_line = wr_clock_seconds();
  for (size_t i = 0; i < files.count; i++) {
    reproduce(run, worker, files.items[i]);
    if (!run->settings->progress || wr_clock_seconds() < last_line + PROGRESS_SECONDS) continue;
    fprintf(run->settings->progress, "%zu of %zu files tried; %zu failures to group and reduce\n",
            i + 1, files.count, run->failures.count);
    last_line = wr_clock_seconds();
  }
  wr_worker_destroy(worker);
}

static void reduce_all(batch *run) {
  failure *failures = run->failures.items;
  size_t count = run->failures.count;
  if (count) qsort(failures, count, sizeof *failures, compare_failures);
  for (size_t i = 0; i < count;) i += reduce_group(run, failures + i, failures + count);
}

static wr_triage_result merge_finding(wr_arena *scratch, const wr_triage_settings *settings,
                                      const char *source, const wr_store_entry *entry) {
  wr_triage_result result = {WR_TRIAGE_NEW, entry->key, entry->signature, .reason = "merged"};
  const wr_finding *finding = wr_store_load(scratch, source, entry->id);
  wr_error error;
  if (!finding) {
    return (wr_triage_result){WR_TRIAGE_NOT_REPRODUCED,
                              .reason = "finding.pb is missing or damaged"};
  } else if (wr_suppressions_match(settings->known.suppressions, finding->signature)) {
    result.outcome = WR_TRIAGE_SUPPRESSED;
  } else if (wr_known_in_baseline(&settings->known, &settings->worker, finding->reduced,
                                  finding->verdict)) {
    result.outcome = WR_TRIAGE_IN_BASELINE;
  } else {
    result.id = wr_cause_id(scratch, finding->signature);
    if (wr_store_load(scratch, settings->folder, result.id)) result.outcome = WR_TRIAGE_DUPLICATE;
    if (!wr_store_copy(settings->folder, entry, &error))
      return (wr_triage_result){WR_TRIAGE_FAILED,
                                .reason = wr_arena_string(scratch, error.message)};
  }
  return result;
}

static bool merge_corpus(const char *folder, const char *source, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  const char *corpus = wr_path_join(&arena, source, "corpus");
  wr_strings paths = {0};
  if (wr_folder_exists(corpus) && !wr_folder_collect_files(&arena, corpus, &paths, error))
    return false;
  WR_FOREACH(path, &paths) {
    WR_SCOPED_ARENA(scratch);
    const char *copy = wr_arena_format(&scratch, "%s/corpus%s", folder, *path + strlen(corpus));
    wr_bytes bytes;
    // A running campaign removes files as it minimises its corpus.
    if (wr_file_exists(copy) || !wr_file_read(&scratch, *path, &bytes, NULL)) continue;
    if (!wr_folder_create(wr_path_folder(&scratch, copy), error) ||
        !wr_file_write(copy, bytes, error))
      return false;
  }
  return true;
}

static bool merge_campaign(batch *run, const char *source, wr_error *error) {
  wr_store_entries entries = wr_store_list(run->arena, source);
  WR_FOREACH(entry, &entries) {
    WR_SCOPED_ARENA(scratch);
    add_item(run, entry->folder, merge_finding(&scratch, &run->settings->triage, source, entry));
  }
  return merge_corpus(run->settings->triage.folder, source, error);
}

static bool replay_on_releases(const batch *run, wr_error *error) {
  const wr_triage_settings *settings = &run->settings->triage;
  wr_strings replayed = {0};
  WR_FOREACH(item, run->items) {
    WR_SCOPED_ARENA(scratch);
    if (!*item->result.id || wr_strings_contain(replayed, item->result.id)) continue;
    WR_PUSH(run->arena, &replayed, item->result.id);
    const wr_finding *finding = wr_store_load(&scratch, settings->folder, item->result.id);
    if (finding && !wr_replay_on_releases(settings->folder, finding, &settings->worker,
                                          run->settings->releases, error))
      return false;
  }
  return true;
}

static cJSON *replace_member(cJSON *object, const char *name, cJSON *value) {
  cJSON_DeleteItemFromObject(object, name);
  cJSON_AddItemToObject(object, name, value);
  return value;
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
  replace_member(json, "findings", cJSON_CreateNumber((double)findings));
  cJSON *files = replace_member(json, "not_reproduced", cJSON_CreateArray());
  WR_FOREACH(item, run->items) {
    if (item->result.outcome != WR_TRIAGE_NOT_REPRODUCED) continue;
    cJSON *file = wr_json_append_object(files);
    wr_json_add_text(file, "file", item->path);
    wr_json_add_text(file, "reason", item->result.reason);
  }
  return wr_json_write(path, json, error);
}

bool wr_batch_run(wr_arena *arena, const wr_batch_settings *settings, wr_crash_files inputs,
                  wr_batch_items *items, wr_error *error) {
  batch run = {arena, settings, items};
  if (!wr_folder_create(wr_path_join(arena, settings->triage.folder, WR_FINDINGS_FOLDER), error))
    return false;
  WR_FOREACH(source, &inputs.campaigns) {
    if (!merge_campaign(&run, *source, error)) return false;
  }
  reproduce_all(&run, inputs.files);
  reduce_all(&run);
  return replay_on_releases(&run, error) && write_statistics(&run, error);
}
