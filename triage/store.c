// Writers take turns under a lock that dies with its process. Readers need none, because a folder
// is filled under a hidden name and then renamed.
#include "triage/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/spirv/module.h"
#include "triage/json.h"
#include "triage/migration.h"

#define STAGED_PREFIX ".staged-"
#define REPLACED_PREFIX ".replaced-"
// A hash a line, so that the same case, or the same merge, never counts twice.
#define CASES_FILE "cases.txt"
enum { MOST_COUNTED_CASES = 10000, ABANDONED_AFTER_SECONDS = 3600 };

size_t wr_store_case_size(const wr_case *test_case, const char **unit) {
  WR_SCOPED_ARENA(arena);
  wr_bytes shader = wr_case_shader(test_case);
  if (test_case->language != WR_LANGUAGE(SPIRV)) {
    *unit = "lines";
    return wr_string_split(&arena, wr_string_from_bytes(&arena, shader), "\n").count;
  }
  const wr_module *module = wr_module_parse(&arena, wr_case_words(test_case), NULL);
  *unit = module ? "instructions" : "bytes";
  return module ? module->instruction_count : shader.size;
}

static bool is_smaller(const wr_case *first, const wr_case *second) {
  const char *first_unit, *second_unit;
  size_t first_size = wr_store_case_size(first, &first_unit);
  size_t second_size = wr_store_case_size(second, &second_unit);
  if (first_size != second_size && !strcmp(first_unit, second_unit))
    return first_size < second_size;
  if (first->n_passes != second->n_passes) return first->n_passes < second->n_passes;
  return first->shader.len < second->shader.len;
}

static bool is_better(const wr_finding *first, const wr_finding *second) {
  return first->confirmed != second->confirmed ? first->confirmed
                                               : is_smaller(first->reduced, second->reduced);
}

static const char *findings_path(wr_arena *arena, const char *folder) {
  return wr_path_join(arena, folder, WR_FINDINGS_FOLDER);
}

static const char *finding_path(wr_arena *arena, const char *folder, const wr_finding *finding) {
  return wr_path_join(arena, findings_path(arena, folder), wr_cause_id(arena, finding->signature));
}

static wr_finding *load_from(wr_arena *arena, const char *path) {
  wr_bytes bytes;
  if (!wr_file_read(arena, wr_path_join(arena, path, "finding.pb"), &bytes, NULL)) return NULL;
  return wr_finding_read(arena, bytes);
}

wr_finding *wr_store_load(wr_arena *arena, const char *folder, const char *id) {
  return load_from(arena, wr_path_join(arena, findings_path(arena, folder), id));
}

static wr_strings read_cases(wr_arena *arena, const char *path) {
  wr_bytes bytes;
  if (!wr_file_read(arena, wr_path_join(arena, path, CASES_FILE), &bytes, NULL))
    return (wr_strings){0};
  return wr_string_split(arena, (const char *)bytes.data, "\n");
}

static bool add_cases(wr_arena *arena, const char *path, wr_strings more, wr_error *error) {
  wr_strings cases = read_cases(arena, path);
  size_t count = cases.count;
  WR_FOREACH(hash, &more) {
    if (cases.count < MOST_COUNTED_CASES && !wr_strings_contain(cases, *hash))
      WR_PUSH(arena, &cases, *hash);
  }
  const char *text = wr_arena_format(arena, "%s\n", wr_strings_join(arena, cases, "\n"));
  return cases.count == count ||
         wr_file_write(wr_path_join(arena, path, CASES_FILE), wr_string_as_bytes(text), error);
}

static bool add_original(wr_arena *arena, const char *path, const wr_finding *finding,
                         wr_error *error) {
  uint64_t hash = wr_hash_bytes(wr_case_encode(arena, finding->original));
  return add_cases(arena, path, WR_STRINGS(wr_arena_format(arena, "%016" PRIx64, hash)), error);
}

static const char *describe_releases(wr_arena *arena, const cJSON *json) {
  wr_strings parts = {0};
  const cJSON *release;
  cJSON_ArrayForEach(release, cJSON_GetObjectItem(json, "releases")) {
    WR_PUSH(arena, &parts,
            wr_arena_format(arena, "%s with %s", wr_json_text(release, "status"),
                            wr_json_text(release, "prefix")));
  }
  return wr_strings_join(arena, parts, "; ");
}

static wr_store_entry entry_of(wr_arena *arena, const char *path, const cJSON *json) {
  const cJSON *confirmation = cJSON_GetObjectItem(json, "confirmation");
  double size = cJSON_GetNumberValue(cJSON_GetObjectItem(json, "size"));
  return (wr_store_entry){
      .id = wr_path_name(path),
      .folder = path,
      .signature = wr_arena_string(arena, wr_json_text(json, "signature")),
      .key = wr_arena_string(arena, wr_json_text(json, "key")),
      .kind = wr_arena_string(arena, wr_json_text(json, "kind")),
      .culprit = wr_arena_string(arena, wr_json_text(json, "culprit")),
      .confirmed_by = wr_arena_string(arena, wr_json_text(confirmation, "confirmed_by")),
      .unconfirmed_reason = wr_arena_string(arena, wr_json_text(confirmation, "reason")),
      .releases = describe_releases(arena, json),
      .size = size > 0 && size < WR_FILE_SIZE_LIMIT ? (size_t)size : 0,
      .size_unit = wr_arena_string(arena, wr_json_text(json, "size_unit")),
      .case_count = read_cases(arena, path).count};
}

static int rank_of(const wr_store_entry *entry) {
  if (!strcmp(entry->kind, "introduced-ub")) return 4;
  return (*entry->confirmed_by ? 0 : 2) + (strcmp(entry->kind, "miscompile") != 0);
}

static int compare_entries(const void *first, const void *second) {
  const wr_store_entry *one = first, *other = second;
  int order = rank_of(one) - rank_of(other);
  return order ? order : strcmp(one->id, other->id);
}

wr_store_entries wr_store_list(wr_arena *arena, const char *folder) {
  wr_store_entries entries = {0};
  wr_strings paths = {0};
  wr_folder_list(arena, findings_path(arena, folder), &paths, NULL);
  WR_FOREACH(path, &paths) {
    cJSON *json = wr_json_read(wr_path_join(arena, *path, "finding.json"));
    if (*wr_json_text(json, "signature")) WR_PUSH(arena, &entries, entry_of(arena, *path, json));
    cJSON_Delete(json);
  }
  if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, compare_entries);
  return entries;
}

bool wr_store_wants(const char *folder, const wr_finding *finding) {
  WR_SCOPED_ARENA(arena);
  const wr_finding *stored = load_from(&arena, finding_path(&arena, folder, finding));
  return !stored || is_better(finding, stored);
}

// Finishes what killed writers left: puts back a finding that lost its name, and removes the rest.
static void recover(wr_arena *arena, const char *findings) {
  DIR *listing = opendir(findings);
  if (!listing) return;
  for (struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
    if (entry->d_name[0] != '.') continue;
    const char *path = wr_path_join(arena, findings, entry->d_name);
    struct stat status;
    if (wr_string_starts_with(entry->d_name, REPLACED_PREFIX)) {
      if (rename(path, wr_path_join(arena, findings, entry->d_name + strlen(REPLACED_PREFIX))))
        wr_folder_remove(path);
    } else if (wr_string_starts_with(entry->d_name, STAGED_PREFIX) && !lstat(path, &status) &&
               time(NULL) - status.st_mtime > ABANDONED_AFTER_SECONDS) {
      wr_folder_remove(path);
    }
  }
  closedir(listing);
}

// Returns a file to close, or -1.
static int lock(wr_arena *arena, const char *folder, wr_error *error) {
  const char *path = wr_path_join(arena, folder, ".findings.lock");
  int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  while (file >= 0 && flock(file, LOCK_EX)) {
    if (errno == EINTR) continue;
    close(file);
    file = -1;
  }
  if (file < 0)
    wr_error_set(error, "%s: cannot lock: %s", path, strerror(errno));
  else
    recover(arena, findings_path(arena, folder));
  return file;
}

bool wr_store_count(const char *folder, const wr_finding *finding, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  int file = lock(&arena, folder, error);
  if (file < 0) return false;
  bool counted = add_original(&arena, finding_path(&arena, folder, finding), finding, error);
  close(file);
  return counted;
}

const char *wr_store_stage(wr_arena *arena, const char *folder, wr_error *error) {
  const char *findings = findings_path(arena, folder);
  if (!wr_folder_create(findings, error)) return NULL;
  // Not mkdtemp, whose folders others may not read.
  for (unsigned attempt = 0;; attempt++) {
    const char *path =
        wr_arena_format(arena, "%s/" STAGED_PREFIX "%d-%u", findings, (int)getpid(), attempt);
    if (!mkdir(path, 0777)) return path;
    if (errno != EEXIST)
      return WR_FAIL_NULL(error, "%s: cannot create a folder: %s", findings, strerror(errno));
  }
}

static bool put_in_place(wr_arena *arena, const char *staged, const char *path, wr_error *error) {
  if (!rename(staged, path) || !renameat2(AT_FDCWD, staged, AT_FDCWD, path, RENAME_EXCHANGE))
    return true;
  // Some file systems cannot exchange. Between these two steps, recover() is the safety net.
  const char *findings = wr_path_folder(arena, path);
  const char *aside =
      wr_arena_format(arena, "%s/" REPLACED_PREFIX "%s", findings, wr_path_name(path));
  bool placed = (!rename(path, aside) && !rename(staged, path)) ||
                WR_FAIL(error, "%s: cannot write: %s", path, strerror(errno));
  recover(arena, findings);
  return placed;
}

static bool commit_locked(wr_arena *arena, const char *path, const char *staged,
                          const wr_finding *finding, bool *is_new, wr_error *error) {
  const wr_finding *stored = load_from(arena, path);
  *is_new = !stored;
  if (!add_original(arena, staged, finding, error)) return false;
  if (stored && !is_better(finding, stored))
    return add_cases(arena, path, read_cases(arena, staged), error);
  return add_cases(arena, staged, read_cases(arena, path), error) &&
         put_in_place(arena, staged, path, error);
}

bool wr_store_commit(const char *folder, const char *staged, const wr_finding *finding,
                     bool *is_new, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  int file = lock(&arena, folder, error);
  bool committed = file >= 0 && commit_locked(&arena, finding_path(&arena, folder, finding), staged,
                                              finding, is_new, error);
  if (file >= 0) close(file);
  wr_folder_remove(staged);
  return committed;
}

static bool add_release_locked(wr_arena *arena, const char *path, const wr_finding *finding,
                               const cJSON *release, wr_error *error) {
  const wr_finding *stored = load_from(arena, path);
  if (!stored || is_better(stored, finding)) return true;
  const char *json_path = wr_path_join(arena, path, "finding.json");
  cJSON *json = wr_json_read(json_path);
  if (!json) return WR_FAIL(error, "%s: not a finding's description", json_path);
  cJSON *releases = cJSON_GetObjectItem(json, "releases");
  for (int i = cJSON_GetArraySize(releases); i--;) {
    if (!strcmp(wr_json_text(cJSON_GetArrayItem(releases, i), "prefix"),
                wr_json_text(release, "prefix")))
      cJSON_DeleteItemFromArray(releases, i);
  }
  if (releases) cJSON_AddItemToArray(releases, cJSON_Duplicate(release, true));
  return wr_json_write(json_path, json, error);
}

bool wr_store_add_release(const char *folder, const wr_finding *finding, cJSON *release,
                          wr_error *error) {
  WR_SCOPED_ARENA(arena);
  int file = lock(&arena, folder, error);
  bool added = file >= 0 && add_release_locked(&arena, finding_path(&arena, folder, finding),
                                               finding, release, error);
  if (file >= 0) close(file);
  cJSON_Delete(release);
  return added;
}

// Links are left behind: in a folder from elsewhere, they could name any of the user's files.
static bool copy_files(wr_arena *arena, const char *from, const char *to, wr_error *error) {
  wr_strings paths = {0};
  if (!wr_folder_list(arena, from, &paths, error)) return false;
  WR_FOREACH(path, &paths) {
    struct stat status;
    wr_bytes bytes;
    if (lstat(*path, &status) || !S_ISREG(status.st_mode)) continue;
    if (!wr_file_read(arena, *path, &bytes, error) ||
        !wr_file_write(wr_path_join(arena, to, wr_path_name(*path)), bytes, error))
      return false;
  }
  return true;
}

bool wr_store_copy(const char *folder, const wr_store_entry *other, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  if (wr_file_is_same(wr_path_folder(&arena, other->folder), findings_path(&arena, folder)))
    return true;
  const char *staged = wr_store_stage(&arena, folder, error);
  if (!staged) return false;
  if (copy_files(&arena, other->folder, staged, error)) {
    const wr_finding *finding = load_from(&arena, staged);
    bool is_new;
    if (finding) return wr_store_commit(folder, staged, finding, &is_new, error);
    wr_error_set(error, "%s: its finding.pb is missing or damaged", other->folder);
  }
  wr_folder_remove(staged);
  return false;
}
