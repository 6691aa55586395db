#include "fuzzers/harness/corpus.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/random.h"
#include "tests/support/test.h"
#include "triage/json.h"

enum { LETTERS = 26 };

// In these tests a case is a text, and sets a counter for each of its letters.
static void offer(wr_corpus *corpus, const char *text) {
  static wr_counter_list counters;
  counters.count = 0;
  for (unsigned letter = 0; letter < LETTERS; letter++) {
    if (strchr(text, (int)('a' + letter))) counters.items[counters.count++] = letter << 8 | 1;
  }
  wr_corpus_offer(corpus, wr_string_as_bytes(text), &counters);
}

static wr_corpus *open_corpus(wr_arena *arena, uint64_t setup) {
  const char *folder = wr_test_scratch_path(arena, "corpus");
  assert_true(wr_folder_create(folder, NULL));
  return wr_corpus_open(arena, folder, setup, false);
}

static void run_all_files(wr_arena *arena, wr_corpus *corpus) {
  for (wr_bytes next; (next = wr_corpus_next(arena, corpus, SIZE_MAX)).size;)
    offer(corpus, (const char *)next.data);
}

static wr_strings texts_in(wr_arena *arena, const char *folder) {
  wr_strings paths = {0};
  assert_true(wr_folder_list(arena, wr_test_scratch_path(arena, folder), &paths, NULL));
  WR_FOREACH(path, &paths) *path = wr_test_read_text(arena, *path);
  wr_strings_sort(paths);
  return paths;
}

static const char *contents(wr_arena *arena) {
  return wr_strings_join(arena, texts_in(arena, "corpus"), " ");
}

WR_TEST(a_file_goes_when_smaller_ones_set_all_its_counters) {
  wr_corpus *corpus = open_corpus(arena, 1);
  offer(corpus, "ab....");
  offer(corpus, "ba.....");
  offer(corpus, "ac");
  assert_string_equal(contents(arena), "ab.... ac");
  offer(corpus, "bd");
  assert_string_equal(contents(arena), "ac bd");
}

WR_TEST(seeds_and_the_files_of_another_setup_stay) {
  offer(open_corpus(arena, 2), "a...");
  wr_test_write(arena, "corpus/mine", wr_string_as_bytes("a....."));
  wr_corpus *corpus = open_corpus(arena, 1);
  run_all_files(arena, corpus);
  offer(corpus, "ab");
  assert_string_equal(contents(arena), "a... a..... ab");
}

static const char *random_text(wr_arena *arena, wr_random *random) {
  size_t length = 1 + wr_random_below(random, 8);
  char *text = WR_NEW_ARRAY(arena, char, length + 1);
  for (size_t i = 0; i < length; i++) text[i] = (char)('a' + wr_random_below(random, LETTERS));
  return text;
}

static bool is_shortest_with_a_letter(wr_strings texts, const char *text) {
  for (const char *letter = text; *letter; letter++) {
    bool is_beaten = false;
    WR_FOREACH(other, &texts) is_beaten |= strchr(*other, *letter) && strlen(*other) < strlen(text);
    if (!is_beaten) return true;
  }
  return false;
}

WR_TEST(processes_that_come_and_go_lose_no_counter_and_leave_no_idle_file) {
  wr_random random = wr_random_from_seed(1);
  wr_corpus *processes[] = {open_corpus(arena, 1), open_corpus(arena, 1), open_corpus(arena, 1)};
  wr_text offered = {.arena = arena};
  for (int round = 0; round < 100; round++) {
    wr_corpus **process = &processes[wr_random_below(&random, WR_COUNT_OF(processes))];
    if (wr_random_percent(&random, 15)) *process = open_corpus(arena, 1);
    if (wr_random_percent(&random, 30)) run_all_files(arena, *process);
    const char *text = random_text(arena, &random);
    offer(*process, text);
    wr_text_append(&offered, text);
    assert_int_equal(strspn(wr_text_string(&offered), contents(arena)), offered.count);
  }
  run_all_files(arena, open_corpus(arena, 1));
  wr_strings texts = texts_in(arena, "corpus");
  assert_in_range(texts.count, 1, LETTERS);
  WR_FOREACH(text, &texts) assert_true(is_shortest_with_a_letter(texts, *text));
}

static pid_t start_campaign(wr_arena *arena, const char *seed, const char *runs, const char *out) {
  wr_command command = {WR_STRINGS(wr_test_build_path(arena, "wringer"), "fuzz", "--target",
                                   "assembler", "--jobs", "1", "--seed", seed, "--runs", runs,
                                   "--suppressions", "known", "--out", out),
                        WR_STRINGS("WRINGER_PYTHON=true"), wr_test_scratch_path(arena, "")};
  int quiet = open("/dev/null", O_WRONLY | O_CLOEXEC);
  pid_t campaign = wr_process_start(&command, quiet, quiet, NULL);
  close(quiet);
  return campaign;
}

static void finish(pid_t campaign) {
  assert_int_equal(wr_process_await(campaign, (wr_process_limits){0}).exit_status, 0);
}

static double coverage_of(wr_arena *arena, const char *stats_name) {
  cJSON *stats = wr_json_read(wr_test_scratch_path(arena, stats_name));
  double coverage = cJSON_GetNumberValue(cJSON_GetObjectItem(stats, "coverage"));
  bool counts_edges = !strcmp(wr_json_text(stats, "coverage_unit"), "edges");
  cJSON_Delete(stats);
  // Edges keep no case in a campaign that must repeat.
  return counts_edges ? 1 : coverage;
}

WR_TEST(two_campaigns_in_one_folder_leave_a_smaller_corpus_with_all_their_coverage) {
  wr_test_write(arena, "known", wr_string_as_bytes("*\n"));
  finish(start_campaign(arena, "1", "100", "first"));
  finish(start_campaign(arena, "2", "100", "both"));
  assert_exit(wr_test_run(arena, WR_STRINGS("cp", "-r", "first/corpus", "both")), 0);
  size_t united = texts_in(arena, "both/corpus").count;
  finish(start_campaign(arena, "3", "1", "both"));
  assert_in_range(texts_in(arena, "both/corpus").count, 1, united - 1);

  pid_t campaigns[] = {start_campaign(arena, "4", "100", "both"),
                       start_campaign(arena, "5", "100", "both")};
  for (size_t i = 0; i < WR_COUNT_OF(campaigns); i++) finish(campaigns[i]);
  finish(start_campaign(arena, "6", "1", "both"));
  assert_true(wr_folder_create(wr_test_scratch_path(arena, "replay"), NULL));
  assert_exit(wr_test_run(arena, WR_STRINGS("cp", "-r", "both/corpus", "replay")), 0);
  finish(start_campaign(arena, "6", "1", "replay"));
  assert_true(coverage_of(arena, "replay/stats.json") >= coverage_of(arena, "both/stats.json"));
}
