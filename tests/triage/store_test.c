#include "triage/store.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/case/message.h"
#include "core/case/verdict.h"
#include "tests/support/test.h"
#include "triage/causes/suppressions.h"
#include "triage/json.h"
#include "triage/merge.h"

#define SIGNATURE "crash | --ccp | Fold"

static const char *id_of(wr_arena *arena, const char *signature) {
  return wr_cause_id(arena, wr_suppression_parse(arena, signature));
}

// `serial` makes the original case a distinct one.
static wr_finding *finding_of(wr_arena *arena, const char *signature, size_t lines, size_t serial) {
  wr_finding *finding = wr_message_create(arena, &wringer__finding__descriptor);
  wr_text source = {.arena = arena};
  while (lines--) wr_text_append(&source, "int x;\n");
  finding->format_version = WR_FINDING_FORMAT_VERSION;
  finding->signature = wr_suppression_parse(arena, signature);
  finding->verdict = wr_test_finding(arena, WR_KIND(CRASH), "--ccp", "");
  finding->reduced = wr_case_create(arena);
  finding->reduced->language = WR_LANGUAGE(HLSL);
  wr_case_set_shader(finding->reduced, wr_string_as_bytes(wr_text_string(&source)));
  finding->original = wr_case_clone(arena, finding->reduced);
  finding->original->input_seed = serial;
  return finding;
}

// Returns 1 for a new finding, 0 for a duplicate, and -1 on failure.
static int add_since(wr_arena *arena, const char *folder, const wr_finding *finding,
                     double started) {
  const char *staged = wr_store_stage(arena, folder, NULL), *unit;
  cJSON *json = cJSON_CreateObject();
  wr_json_add_text(json, "signature", wr_signature_text(arena, finding->signature));
  cJSON_AddNumberToObject(json, "size", (double)wr_store_case_size(finding->reduced, &unit));
  wr_history *history = wr_history_create(arena);
  history->assessment->n_reach = finding->reduced->n_passes;
  history->assessment->reach = finding->reduced->passes;
  wr_store_addition addition = {wr_cause_id(arena, finding->signature), finding, history, staged,
                                started};
  bool is_new;
  if (!wr_json_write(wr_path_join(arena, staged, "finding.json"), json, NULL) ||
      !wr_file_write(wr_path_join(arena, staged, "finding.pb"), wr_finding_encode(arena, finding),
                     NULL) ||
      !wr_store_add(folder, &addition, &is_new, NULL))
    return -1;
  return is_new;
}

static int add(wr_arena *arena, const char *folder, const wr_finding *finding) {
  return add_since(arena, folder, finding, 0);
}

static wr_store_entry only_entry(wr_arena *arena, const char *folder) {
  wr_store_entries entries = wr_store_list(arena, folder);
  assert_int_equal(entries.count, 1);
  const wr_finding *stored = wr_store_load(arena, folder, entries.items[0].id);
  const char *unit;
  assert_non_null(stored);
  assert_int_equal(wr_store_case_size(stored->reduced, &unit), entries.items[0].size);
  return entries.items[0];
}

WR_TEST(an_id_is_readable_and_stays_in_its_folder) {
  assert_true(wr_string_starts_with(id_of(arena, SIGNATURE), "crash-folding-"));
  assert_string_not_equal(id_of(arena, SIGNATURE), id_of(arena, SIGNATURE "er"));
  assert_true(wr_string_starts_with(id_of(arena, "crash | ../../etc/\xff$(x)"), "crash-etc-x-"));
}

WR_TEST(the_smaller_case_of_one_run_leads_and_each_is_kept_and_counted_once) {
  const char *folder = wr_test_scratch_path(arena, "out"), *id = id_of(arena, SIGNATURE);
  assert_int_equal(add(arena, folder, finding_of(arena, SIGNATURE, 5, 0)), 1);
  assert_false(wr_store_wants(folder, id, finding_of(arena, SIGNATURE, 5, 1), 0));
  assert_true(wr_store_wants(folder, id, finding_of(arena, SIGNATURE, 4, 1), 0));
  assert_int_equal(add(arena, folder, finding_of(arena, SIGNATURE, 3, 0)), 0);
  for (int i = 0; i < 2; i++)
    assert_int_equal(add(arena, folder, finding_of(arena, SIGNATURE, 9, 0)), 0);
  assert_int_equal(add_since(arena, folder, finding_of(arena, SIGNATURE, 1, 0), wr_history_now()),
                   0);
  assert_int_equal(only_entry(arena, folder).size, 3);
  assert_int_equal(only_entry(arena, folder).case_count, 4);
  assert_int_equal(wr_store_other_cases(arena, folder, id).count, 3);
}

WR_TEST(a_confirmed_case_is_better_than_a_smaller_one) {
  const char *folder = wr_test_scratch_path(arena, "out");
  wr_finding *confirmed = finding_of(arena, SIGNATURE, 9, 0);
  confirmed->confirmed = true;
  add(arena, folder, finding_of(arena, SIGNATURE, 5, 0));
  add(arena, folder, confirmed);
  add(arena, folder, finding_of(arena, SIGNATURE, 1, 0));
  assert_int_equal(only_entry(arena, folder).size, 9);
}

WR_TEST(what_users_can_hit_is_listed_first_and_what_changes_no_value_last) {
  const char *folder = wr_test_scratch_path(arena, "out");
  static const char *const rows[][2] = {
      {"miscompile | --vector-dce", "-O"},          {"crash | --ccp", "-O"},
      {"miscompile | --loop-fusion", ""},           {"hang | --loop-fission", ""},
      {"miscompile | --code-sink | effects", "-O"}, {"introduced-ub | --ccp", "-O"}};
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_finding *finding = finding_of(arena, rows[i][0], 1, 0);
    wr_case_set_passes(finding->reduced, wr_string_split(arena, rows[i][1], " "));
    add(arena, folder, finding);
  }
  wr_store_entries entries = wr_store_list(arena, folder);
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++)
    assert_string_equal(entries.items[i].signature, rows[i][0]);
}

WR_TEST(merging_keeps_all_cases_and_doing_so_twice_changes_nothing) {
  const char *one = wr_test_scratch_path(arena, "one"), *two = wr_test_scratch_path(arena, "two");
  const char *id = id_of(arena, SIGNATURE);
  add(arena, one, finding_of(arena, SIGNATURE, 5, 0));
  add(arena, two, finding_of(arena, SIGNATURE, 2, 0));
  add(arena, two, finding_of(arena, SIGNATURE, 7, 0));
  wr_findings cases = wr_store_other_cases(arena, two, id);
  WR_INSERT_AT(arena, &cases, 0, wr_store_load(arena, two, id));
  for (int i = 0; i < 2; i++) {
    assert_true(wr_merge_finding(one, two, id, cases, NULL));
    assert_int_equal(only_entry(arena, one).size, 5);
    assert_int_equal(only_entry(arena, one).case_count, 3);
    assert_int_equal(wr_store_other_cases(arena, one, id).count, 2);
  }
}

WR_TEST(of_concurrent_writers_one_is_first_and_none_is_lost) {
  enum { WRITERS = 4, CASES = 20 };
  const char *folder = wr_test_scratch_path(arena, "out");
  pid_t writers[WRITERS];
  for (size_t i = 0; i < WRITERS; i++) {
    if ((writers[i] = wr_process_fork())) continue;
    int firsts = 0;
    for (size_t lines = CASES; lines; lines--)
      firsts += add(arena, folder, finding_of(arena, SIGNATURE, lines, i));
    _exit(firsts);
  }
  int firsts = 0, status;
  for (size_t i = 0; i < WRITERS; i++) {
    waitpid(writers[i], &status, 0);
    firsts += WEXITSTATUS(status);
  }
  assert_int_equal(firsts, 1);
  assert_int_equal(only_entry(arena, folder).size, 1);
  assert_int_equal(only_entry(arena, folder).case_count, WRITERS * CASES);
}

WR_TEST(a_killed_writer_leaves_a_whole_finding) {
  const char *folder = wr_test_scratch_path(arena, "out");
  add(arena, folder, finding_of(arena, SIGNATURE, 2000, 0));
  for (unsigned round = 0; round < 40; round++) {
    size_t lines = only_entry(arena, folder).size;
    pid_t writer = wr_process_fork();
    if (!writer) {
      while (--lines) add(arena, folder, finding_of(arena, SIGNATURE, lines, 0));
      _exit(0);
    }
    usleep(100 * round);
    kill(writer, SIGKILL);
    waitpid(writer, NULL, 0);
    // Where folders cannot be exchanged in one step, it is the next writer that repairs the store.
    assert_int_equal(add(arena, folder, finding_of(arena, SIGNATURE, 2000, 0)), 0);
    assert_in_range(only_entry(arena, folder).size, 1, lines);
  }
}

WR_TEST(a_write_that_fails_keeps_the_stored_finding) {
  const char *folder = wr_test_scratch_path(arena, "out");
  for (size_t i = 0; i < 100; i++) add(arena, folder, finding_of(arena, SIGNATURE, 5, i));
  pid_t writer = wr_process_fork();
  if (!writer) {
    // The staged files fit, but the list of cases does not.
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
    _exit(add(arena, folder, finding_of(arena, SIGNATURE, 1, 0)) != -1);
  }
  int status;
  waitpid(writer, &status, 0);
  assert_int_equal(status, 0);
  assert_int_equal(only_entry(arena, folder).size, 5);
  assert_int_equal(only_entry(arena, folder).case_count, 100);
}
