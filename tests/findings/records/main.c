// The program behind scripts/findings, which describes its commands.
#include <stdio.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/judge/judge.h"
#include "tests/findings/records/page.h"
#include "tests/findings/records/reports.h"
#include "tests/findings/records/rules.h"
#include "triage/reach/reach.h"
#include "triage/reduction.h"

// Upstream's head, built with assertions, as OSS-Fuzz has it; or NULL.
static const char *head_prefix(void) { return getenv("WRINGER_HEAD"); }

// NULL for a memory error, unless upstream's fix has made it public and only old releases have it.
static const char *affected_releases(wr_arena *arena, const wr_record *record, wr_strings prefixes,
                                     bool is_public) {
  if (*record->test_case->compiler)
    return wr_record_replay(arena, record, NULL)->memory_unsafe
               ? NULL
               : wr_installed_release(arena, record->test_case->compiler);
  wr_strings releases = {0};
  WR_FOREACH(prefix, &prefixes) {
    const wr_verdict *verdict = wr_record_replay(arena, record, *prefix);
    const char *release =
        wr_record_release(arena, record, wr_toolchain_version(arena, &(wr_toolchain){*prefix}));
    bool is_head = *prefix == head_prefix();
    if (is_head) release = "head";
    printf("%-7s %s\n", release, verdict->reason);
    if (verdict->memory_unsafe && (!is_public || is_head)) return NULL;
    // But for its assertions, the head says no more than the newest release.
    if (!wr_verdict_is_finding(verdict) || (is_head && !strstr(verdict->reason, "Assertion `")))
      continue;
    if (!wr_record_matches(arena, record, verdict))
      release =
          wr_arena_format(arena, "%s (%s)", release, wr_kind_name(arena, wr_verdict_kind(verdict)));
    WR_PUSH(arena, &releases, release);
  }
  return wr_strings_join(arena, releases, ", ");
}

// Whether the record, printed and read again, still shows the bug.
static bool survives_printing(wr_arena *arena, const wr_record *record, const char *prefix,
                              bool raw_ids, wr_record *again) {
  return wr_record_parse(arena, wr_record_print(arena, record, raw_ids), again, NULL) &&
         wr_record_matches(arena, record, wr_record_replay(arena, again, prefix));
}

static bool store(wr_arena *arena, wr_record *record, const char *prefix, wr_strings prefixes,
                  bool is_public, wr_error *error) {
  wr_record again;
  bool raw_ids = !survives_printing(arena, record, prefix, false, &again);
  if (raw_ids && !survives_printing(arena, record, prefix, true, &again))
    return WR_FAIL(error, "the case no longer fails once it is text");
  record->releases = affected_releases(arena, &again, prefixes, is_public);
  if (!record->releases) return WR_FAIL(error, "it corrupts memory, so report it privately");
  return wr_folder_create(wr_path_folder(arena, record->path), error) &&
         wr_file_write(record->path, wr_string_as_bytes(wr_record_print(arena, record, raw_ids)),
                       error);
}

// A front end's own bug needs no recipe, and its record is source.
static void assess(wr_arena *arena, wr_record *record, const wr_case *test_case,
                   const wr_verdict *verdict) {
  record->reach = "none";
  if (*test_case->compiler) return;
  wr_worker_settings tested = {0};
  const wr_finding *finding = wr_finding_create(arena, &tested, test_case, test_case, verdict);
  wr_assessment *found = wr_history_create(arena)->assessment;
  wr_reach_find(arena, &tested, finding, found);
  record->reach =
      found->n_reach ? wr_strings_join(arena, WR_FIELD_STRINGS(found, reach), " ") : "none";
  const wr_case *source = found->source_case ? found->source_case : test_case;
  if (source->language == WR_LANGUAGE(GLSL) || source->language == WR_LANGUAGE(HLSL))
    record->source = wr_language_extension(source->language);
  if (*finding->signature->after_pass && !record->at_fault)
    record->at_fault = finding->signature->after_pass;
}

// Only the labels are written again. A wider reach that is there stays: a shader may have shown it.
// `tried` is the record itself, or a further case of it.
static bool write_reach(wr_arena *arena, wr_record *record, const wr_record *tried,
                        wr_error *error) {
  const char *version = wr_toolchain_version(arena, &(wr_toolchain){0});
  if (!wr_record_kind_in(arena, tried, wr_record_release(arena, tried, version))) return true;
  const wr_verdict *verdict = wr_record_replay(arena, tried, NULL);
  if (!wr_record_matches(arena, tried, verdict))
    return WR_FAIL(error, "%s does not fail as it says: %s", tried->path, verdict->reason);
  wr_bytes old;
  if (!wr_file_read(arena, record->path, &old, error)) return false;
  const char *rest = (const char *)old.data + strlen(wr_record_print_labels(arena, record));
  const char *reach = record->reach;
  assess(arena, record, wr_record_case(arena, tried), verdict);
  if (reach && strcmp(reach, "none") &&
      (!strcmp(record->reach, "none") || strlen(reach) > strlen(record->reach)))
    record->reach = reach;
  const char *text = wr_arena_format(arena, "%s%s", wr_record_print_labels(arena, record), rest);
  return wr_file_write(record->path, wr_string_as_bytes(text), error);
}

static bool write_reaches(wr_arena *arena, const char *path, wr_error *error) {
  wr_records records = {0};
  if (!wr_records_read(arena, path, &records, error)) return false;
  size_t failures = 0;
  WR_FOREACH(record, &records) {
    WR_SCOPED_ARENA(scratch);
    if (write_reach(&scratch, record, record, error)) continue;
    fprintf(stderr, "findings: %s\n", error->message);
    failures++;
  }
  return !failures || WR_FAIL(error, "%zu records have no new reach", failures);
}

// With the linked tools, or else the newest of the others that fails; `prefix` says which.
static const wr_verdict *first_failure(wr_arena *arena, const wr_record *record,
                                       wr_strings prefixes, const char **prefix) {
  const wr_verdict *verdict = wr_record_replay(arena, record, NULL);
  for (size_t i = prefixes.count; i-- && !wr_verdict_is_finding(verdict);)
    verdict = wr_record_replay(arena, record, *prefix = prefixes.items[i]);
  return verdict;
}

// `added` says whether it is a further case, whose file does not repeat the cause.
static bool add(wr_arena *arena, const char *source, const char *stem, const char *cause,
                wr_strings prefixes, wr_record *added, wr_error *error) {
  bool names_fix = strstr(cause, "Fixed by ");
  if (added->is_further) cause = NULL;
  wr_record record = {.cause = cause, .kind = "", .releases = "", .reach = cause ? "none" : NULL};
  record.test_case = wr_import_file(arena, source, &(wr_import_options){0}, NULL, error);
  if (!record.test_case) return false;
  const char *prefix = NULL, *folder = wr_path_name(wr_path_folder(arena, stem));
  const wr_verdict *verdict = first_failure(arena, &record, prefixes, &prefix);
  if (!wr_verdict_is_finding(verdict))
    return WR_FAIL(error, "%s shows no bug: %s", source, verdict->reason);
  bool is_apart = !strcmp(folder, "fixed") || !strcmp(folder, "assertions");
  if (is_apart ? !prefix : prefix && cause)
    return WR_FAIL(error, "%s: the newest release %s, so it does not belong in %s", source,
                   prefix ? "passes" : "fails", folder);
  const char *objection = wr_record_objection(arena, record.test_case);
  if (objection) return WR_FAIL(error, "%s: a maintainer would refuse it: %s", source, objection);
  if (cause && !prefix) assess(arena, &record, record.test_case, verdict);
  if (verdict->witness && verdict->witness->input) {
    record.test_case->n_inputs = 0;
    wr_case_add_input(arena, record.test_case, verdict->witness->input);
  }
  record.kind = wr_kind_name(arena, wr_verdict_kind(verdict));
  record.culprit = wr_verdict_culprit(verdict);
  record.path = wr_arena_format(arena, "%s.%s", stem, wr_export_text_extension(record.test_case));
  *added = record;
  return store(arena, added, prefix, prefixes, names_fix && !strcmp(folder, "fixed"), error);
}

static bool add_further(wr_arena *arena, const char *source, const char *path, wr_strings prefixes,
                        wr_error *error) {
  wr_records records = {0};
  if (!wr_records_read(arena, path, &records, error)) return false;
  if (records.count != 1) return WR_FAIL(error, "%s: not a record", path);
  const char *folder = wr_path_folder(arena, path), *stem = NULL;
  wr_strings files = {0};
  if (!wr_folder_list(arena, folder, &files, error)) return false;
  for (unsigned number = 2; !stem; number++) {
    stem = wr_arena_format(arena, "%s/%s.%u", folder, records.items->name, number);
    const char *start = wr_arena_format(arena, "%s.", stem);
    WR_FOREACH(file, &files) {
      if (wr_string_starts_with(*file, start)) stem = NULL;
    }
  }
  wr_record further = {.is_further = true};
  return add(arena, source, stem, records.items->cause, prefixes, &further, error) &&
         write_reach(arena, records.items, &further, error);
}

static bool write_case(wr_arena *arena, const char *path, const char *output, wr_error *error) {
  wr_records records = {0};
  if (!wr_records_read_all_cases(arena, path, &records, error)) return false;
  const wr_case *test_case = records.count == 1 ? wr_record_case(arena, records.items) : NULL;
  if (!test_case) return WR_FAIL(error, "%s: not a record that these tools can read", path);
  return wr_file_write(output, wr_case_encode(arena, test_case), error);
}

static bool write_page(wr_arena *arena, const char *root, wr_error *error) {
  const char *page = wr_findings_page(arena, root, error);
  return page && wr_file_write(wr_path_join(arena, root, WR_FINDINGS_PAGE),
                               wr_string_as_bytes(page), error);
}

static bool write_reports(wr_arena *arena, const char *path, const char *folder,
                          wr_strings prefixes, wr_error *error) {
  wr_records records = {0};
  wr_strings left_out = {0};
  if (!wr_records_read(arena, path, &records, error)) return false;
  if (!records.count) return WR_FAIL(error, "%s: there is no record", path);
  if (!wr_records_write_reports(arena, records, folder, prefixes, &left_out, error)) return false;
  printf("wrote %s\n", wr_path_join(arena, folder, "upstream.md"));
  return !left_out.count ||
         WR_FAIL(error, "%zu records need a compiler or a release that is not installed: %s",
                 left_out.count, wr_strings_join(arena, left_out, " "));
}

// The head goes first, so that it is the last to be asked for a failure.
static wr_strings with_head(wr_arena *arena, const char **prefixes, size_t count) {
  wr_strings all = {0};
  if (head_prefix()) WR_PUSH(arena, &all, head_prefix());
  WR_APPEND(arena, &all, prefixes, count);
  return all;
}

static bool run(wr_arena *arena, size_t count, const char **words, wr_error *error) {
  const char *command = count ? words[0] : "";
  if (!strcmp(command, "add") && count >= 4)
    return add(arena, words[1], words[2], words[3], with_head(arena, words + 4, count - 4),
               &(wr_record){0}, error);
  if (!strcmp(command, "also") && count >= 3)
    return add_further(arena, words[1], words[2], with_head(arena, words + 3, count - 3), error);
  if (!strcmp(command, "case") && count == 3) return write_case(arena, words[1], words[2], error);
  if (!strcmp(command, "reach") && count == 2) return write_reaches(arena, words[1], error);
  if (!strcmp(command, "reports") && count >= 3)
    return write_reports(arena, words[1], words[2], with_head(arena, words + 3, count - 3), error);
  if (!strcmp(command, "page") && count == 2) return write_page(arena, words[1], error);
  return WR_FAIL(error, "run scripts/findings instead");
}

int main(int count, const char **arguments) {
  WR_SCOPED_ARENA(arena);
  wr_error error;
  setvbuf(stdout, NULL, _IOLBF, 0); // Workers are forked, and would repeat what is buffered.
  if (run(&arena, (size_t)count - 1, arguments + 1, &error)) return WR_EXIT_OK;
  fprintf(stderr, "findings: %s\n", error.message);
  return WR_EXIT_BAD_INPUT;
}
