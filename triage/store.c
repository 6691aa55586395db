// Writers take turns under a lock that dies with its process. Readers need none, because a folder
// is filled under a hidden name and then renamed.
#include "triage/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/spirv/module.h"
#include "triage/description.h"
#include "triage/json.h"
#include "triage/migration.h"

#define STAGED_PREFIX ".staged-"
#define REPLACED_PREFIX ".replaced-"
// A hash a line, so that the same case, or the same merge, never counts twice.
#define COUNTED_FILE "cases.txt"
#define OTHER_CASES_FOLDER "cases"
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

const char *wr_store_case_name(wr_arena *arena, const wr_case *reduced) {
  wr_case plain = *reduced;
  plain.n_inputs = 0;
  plain.input_seed = 0;
  return wr_arena_format(arena, "%016" PRIx64, wr_hash_bytes(wr_case_encode(arena, &plain)));
}

static const char *findings_path(wr_arena *arena, const char *folder) {
  return wr_path_join(arena, folder, WR_FINDINGS_FOLDER);
}

const char *wr_store_path(wr_arena *arena, const char *folder, const char *id) {
  return wr_path_join(arena, findings_path(arena, folder), id);
}

wr_strings wr_store_ids(wr_arena *arena, const char *folder) {
  wr_strings paths = {0}, ids = {0};
  wr_folder_list(arena, findings_path(arena, folder), &paths, NULL);
  WR_FOREACH(path, &paths) {
    if (wr_folder_exists(*path)) WR_PUSH(arena, &ids, wr_path_name(*path));
  }
  return ids;
}

static wr_finding *load_file(wr_arena *arena, const char *path) {
  wr_bytes bytes;
  return wr_file_read(arena, path, &bytes, NULL) ? wr_finding_read(arena, bytes) : NULL;
}

static wr_finding *load_from(wr_arena *arena, const char *path) {
  return load_file(arena, wr_path_join(arena, path, "finding.pb"));
}

wr_finding *wr_store_load(wr_arena *arena, const char *folder, const char *id) {
  return load_from(arena, wr_store_path(arena, folder, id));
}

static wr_findings other_cases_at(wr_arena *arena, const char *path) {
  wr_strings files = {0};
  wr_findings others = {0};
  wr_folder_list(arena, wr_path_join(arena, path, OTHER_CASES_FOLDER), &files, NULL);
  WR_FOREACH(file, &files) {
    wr_finding *other = wr_string_ends_with(*file, ".pb") ? load_file(arena, *file) : NULL;
    if (other) WR_PUSH(arena, &others, other);
  }
  return others;
}

wr_findings wr_store_other_cases(wr_arena *arena, const char *folder, const char *id) {
  return other_cases_at(arena, wr_store_path(arena, folder, id));
}

static const char *other_case_path(wr_arena *arena, const char *path, const wr_finding *finding,
                                   const char *extension) {
  return wr_arena_format(arena, "%s/" OTHER_CASES_FOLDER "/%s.%s", path,
                         wr_store_case_name(arena, finding->reduced), extension);
}

void wr_store_remove_other_case(const char *folder, const char *id, const wr_finding *finding) {
  WR_SCOPED_ARENA(arena);
  unlink(other_case_path(&arena, wr_store_path(&arena, folder, id), finding, "pb"));
  unlink(other_case_path(&arena, wr_store_path(&arena, folder, id), finding, "case"));
}

// Puts a file and its name on the disk. Not every file system can, and then nothing is to be done.
static void make_durable(wr_arena *arena, const char *path) {
  wr_strings both = WR_STRINGS(path, wr_path_folder(arena, path));
  WR_FOREACH(each, &both) {
    int file = open(*each, O_RDONLY | O_CLOEXEC);
    if (file < 0) continue;
    fsync(file);
    close(file);
  }
}

static bool keep(wr_arena *arena, const char *path, const wr_finding *lead, const wr_finding *other,
                 wr_error *error) {
  const char *file = other_case_path(arena, path, other, "pb");
  if (!strcmp(file, other_case_path(arena, path, lead, "pb")) || load_file(arena, file))
    return true;
  if (!wr_folder_create(wr_path_folder(arena, file), error) ||
      !wr_file_write(other_case_path(arena, path, other, "case"),
                     wr_case_encode(arena, other->reduced), error) ||
      !wr_file_write(file, wr_finding_encode(arena, other), error))
    return false;
  make_durable(arena, file);
  return true;
}

wr_strings wr_store_counted(wr_arena *arena, const char *path) {
  wr_bytes bytes;
  if (!wr_file_read(arena, wr_path_join(arena, path, COUNTED_FILE), &bytes, NULL))
    return (wr_strings){0};
  return wr_string_split(arena, (const char *)bytes.data, "\n");
}

static bool count_cases(wr_arena *arena, const char *path, wr_strings more, wr_error *error) {
  wr_strings cases = wr_store_counted(arena, path);
  size_t count = cases.count;
  WR_FOREACH(hash, &more) {
    if (cases.count < MOST_COUNTED_CASES && !wr_strings_contain(cases, *hash))
      WR_PUSH(arena, &cases, *hash);
  }
  const char *text = wr_arena_format(arena, "%s\n", wr_strings_join(arena, cases, "\n"));
  return cases.count == count ||
         wr_file_write(wr_path_join(arena, path, COUNTED_FILE), wr_string_as_bytes(text), error);
}

static bool is_better(const wr_finding *finding, const wr_finding *stored,
                      const wr_history *history, double started) {
  if (!stored || history->fixed > 0) return true;
  if (finding->confirmed != stored->confirmed) return finding->confirmed;
  return history->added >= started && is_smaller(finding->reduced, stored->reduced);
}

bool wr_store_wants(const char *folder, const char *id, const wr_finding *finding, double started) {
  WR_SCOPED_ARENA(arena);
  const char *path = wr_store_path(&arena, folder, id);
  return is_better(finding, load_from(&arena, path), wr_history_read(&arena, path), started);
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

// A finding.json that is damaged is left for a replay to rebuild.
static bool write_history(wr_arena *arena, const char *path, const wr_finding *finding,
                          const wr_history *history, wr_error *error) {
  if (!wr_history_write(path, history, error)) return false;
  const char *json_path = wr_path_join(arena, path, "finding.json");
  cJSON *json = wr_json_read(json_path);
  if (!*wr_json_text(json, "signature")) {
    cJSON_Delete(json);
    return true;
  }
  wr_description_update(json, finding, history);
  return wr_json_write(json_path, json, error);
}

static bool take_over(wr_arena *arena, const char *path, const wr_store_addition *addition,
                      wr_finding *stored, wr_history *history, wr_error *error) {
  const char *staged = addition->staged;
  wr_findings others = other_cases_at(arena, path);
  if (stored) WR_PUSH(arena, &others, stored);
  WR_FOREACH(other, &others) {
    if (!keep(arena, staged, addition->finding, *other, error)) return false;
  }
  history->assessment = addition->history->assessment;
  history->known_as = addition->history->known_as;
  history->known_cause = addition->history->known_cause;
  if (!count_cases(arena, staged, wr_store_counted(arena, path), error) ||
      !write_history(arena, staged, addition->finding, history, error))
    return false;
  // The other files can be made again from these.
  make_durable(arena, wr_path_join(arena, staged, "finding.pb"));
  make_durable(arena, wr_path_join(arena, staged, "history.pb"));
  if (!put_in_place(arena, staged, path, error)) return false;
  make_durable(arena, path);
  return true;
}

static bool add_locked(wr_arena *arena, const char *path, const wr_store_addition *addition,
                       bool *is_new, wr_error *error) {
  const wr_finding *finding = addition->finding;
  wr_finding *stored = load_from(arena, path);
  bool exists = stored || wr_file_exists(wr_path_join(arena, path, "finding.json"));
  wr_history *history =
      exists ? wr_history_read(arena, path) : wr_message_clone(arena, &addition->history->base);
  bool leads = addition->staged &&
               (addition->must_lead || is_better(finding, stored, history, addition->started));
  if (!leads && !stored) return WR_FAIL(error, "%s: its finding.pb is missing or damaged", path);
  bool was_fixed = history->fixed > 0;
  wr_history_merge(arena, history, addition->history);
  *is_new = !exists || (was_fixed && history->fixed <= 0);
  wr_strings counted = addition->counted;
  counted.capacity = 0;
  WR_PUSH(arena, &counted,
          wr_arena_format(arena, "%016" PRIx64,
                          wr_hash_bytes(wr_case_encode(arena, finding->original))));
  if (!count_cases(arena, leads ? addition->staged : path, counted, error)) return false;
  return leads ? take_over(arena, path, addition, stored, history, error)
               : keep(arena, path, stored, finding, error) &&
                     write_history(arena, path, stored, history, error);
}

bool wr_store_add(const char *folder, const wr_store_addition *addition, bool *is_new,
                  wr_error *error) {
  WR_SCOPED_ARENA(arena);
  int file = lock(&arena, folder, error);
  bool added = file >= 0 && add_locked(&arena, wr_store_path(&arena, folder, addition->id),
                                       addition, is_new, error);
  if (file >= 0) close(file);
  if (addition->staged) wr_folder_remove(addition->staged);
  return added;
}

bool wr_store_update(const char *folder, const char *id,
                     void (*change)(wr_arena *arena, wr_history *history, const void *context),
                     const void *context, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  int file = lock(&arena, folder, error);
  if (file < 0) return false;
  const char *path = wr_store_path(&arena, folder, id);
  const wr_finding *finding = load_from(&arena, path);
  wr_history *history = wr_history_read(&arena, path);
  if (finding) change(&arena, history, context);
  bool updated = finding ? write_history(&arena, path, finding, history, error)
                         : WR_FAIL(error, "%s: its finding.pb is missing or damaged", path);
  close(file);
  return updated;
}
