#include "triage/campaign/statistics.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/tools/passes/passes.h"
#include "fuzzers/harness/environment.h"
#include "fuzzers/harness/switching_off.h"
#include "triage/campaign/engine.h"
#include "triage/causes/cause.h"
#include "triage/json.h"

static const char *stats_path(wr_arena *arena, const wr_statistics *statistics) {
  return wr_path_join(arena, statistics->settings->triage.folder, "stats.json");
}

static size_t count_entries(const wr_statistics *statistics, const char *subfolder) {
  WR_SCOPED_ARENA(arena);
  wr_strings paths = {0};
  wr_folder_list(&arena, wr_path_join(&arena, statistics->settings->triage.folder, subfolder),
                 &paths, NULL);
  return paths.count;
}

static void remember(wr_statistics *statistics, wr_moment moment) {
  if (statistics->moment_count == WR_TIMELINE_LIMIT) {
    statistics->moment_count /= 2;
    for (size_t i = 0; i < statistics->moment_count; i++)
      statistics->timeline[i] = statistics->timeline[2 * i];
  }
  statistics->timeline[statistics->moment_count++] = moment;
}

static double number_in(const cJSON *object, const char *name) {
  const cJSON *member = cJSON_GetObjectItem(object, name);
  return cJSON_IsNumber(member) && member->valuedouble > 0 && member->valuedouble < 1e18
             ? member->valuedouble
             : 0;
}

void wr_statistics_start(wr_statistics *statistics, const wr_campaign_settings *settings,
                         const wr_board *board, const char *toolchain) {
  WR_SCOPED_ARENA(arena);
  *statistics = (wr_statistics){settings, board, toolchain, board->tested};
  cJSON *earlier = board->runs ? wr_json_read(stats_path(&arena, statistics)) : NULL;
  statistics->earlier_seconds = number_in(earlier, "seconds");
  const cJSON *timeline = cJSON_GetObjectItem(earlier, "timeline");
  for (const cJSON *each = timeline ? timeline->child : NULL; each; each = each->next)
    remember(statistics, (wr_moment){number_in(each, "seconds"), (uint64_t)number_in(each, "runs"),
                                     (uint64_t)number_in(each, "coverage"),
                                     (size_t)number_in(each, "findings")});
  cJSON_Delete(earlier);
}

const char *wr_statistics_coverage_unit(const wr_statistics *statistics) {
  return statistics->board->edges ? "edges" : "features";
}

void wr_statistics_update(wr_statistics *statistics, double seconds) {
  const wr_board *board = statistics->board;
  statistics->now = (wr_moment){statistics->earlier_seconds + seconds, board->runs,
                                board->edges ? board->edges : board->features,
                                count_entries(statistics, WR_FINDINGS_FOLDER)};
  // Points come further apart as time goes on, so that thinning leaves them even.
  double last =
      statistics->moment_count ? statistics->timeline[statistics->moment_count - 1].seconds : -1;
  if (statistics->now.seconds - last >= WR_MAX(1, 2 * last / WR_TIMELINE_LIMIT))
    remember(statistics, statistics->now);
}

static void add_count(cJSON *object, const char *name, uint64_t count) {
  cJSON_AddNumberToObject(object, name, (double)count);
}

static void add_moment(cJSON *object, const wr_moment *moment) {
  cJSON_AddNumberToObject(object, "seconds", (double)(uint64_t)(moment->seconds * 10) / 10);
  add_count(object, "runs", moment->runs);
  add_count(object, "coverage", moment->coverage);
  add_count(object, "findings", moment->findings);
}

static void add_targets(cJSON *targets, const wr_board *board) {
  for (size_t i = 0; i < wr_fuzz_target_count; i++) {
    if (!board->targets[i].runs) continue;
    cJSON *target = cJSON_AddObjectToObject(targets, wr_fuzz_targets[i]->name);
    add_count(target, "runs", board->targets[i].runs);
    cJSON_AddNumberToObject(target, "seconds", (double)board->targets[i].microseconds / 1e6);
    add_count(target, "coverage", board->targets[i].coverage);
  }
}

static void add_passes(cJSON *passes, const wr_board *board) {
  for (size_t i = 0; i < wr_pass_count; i++) {
    if (!board->passes[i].ran) continue;
    cJSON *pass = cJSON_AddObjectToObject(passes, wr_passes[i].flag);
    add_count(pass, "ran", board->passes[i].ran);
    add_count(pass, "fired", board->passes[i].fired);
    add_count(pass, "failed", board->passes[i].failed);
  }
}

static void add_keys(wr_arena *arena, cJSON *keys, const wr_board *board) {
  for (size_t i = 0; i < WR_BOARD_KEY_LIMIT; i++) {
    const wr_board_key *key = &board->keys[i];
    if (!key->hits) continue;
    const char *text = wr_arena_substring(arena, key->text, sizeof key->text);
    if (!wr_string_starts_with(text, WR_BOARD_SERIES))
      add_count(keys, wr_string_printable(arena, text), key->hits);
  }
}

bool wr_statistics_write(const wr_statistics *statistics, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  const wr_board *board = statistics->board;
  cJSON *root = cJSON_CreateObject();
  add_count(root, "format_version", WR_FORMAT_VERSION);
  wr_json_add_text(root, "toolchain", statistics->toolchain);
  wr_json_add_text(root, "engine", statistics->settings->engine->name);
  add_count(root, "seed", statistics->settings->seed);
  add_count(root, "tested_in_last_run", board->tested - statistics->tested_at_start);
  add_moment(root, &statistics->now);
  wr_json_add_text(root, "coverage_unit", wr_statistics_coverage_unit(statistics));
  add_count(root, "corpus", count_entries(statistics, WR_CORPUS_FOLDER));
  add_count(root, "median_words", wr_board_median_words(board));
  cJSON *outcomes = cJSON_AddObjectToObject(root, "outcomes");
  for (size_t i = 0; i < WR_COUNT_OF(board->outcomes); i++)
    add_count(outcomes, wr_outcome_name(&arena, (wr_outcome)i), board->outcomes[i]);
  add_targets(cJSON_AddObjectToObject(root, "targets"), board);
  add_passes(cJSON_AddObjectToObject(root, "passes"), board);
  add_keys(&arena, cJSON_AddObjectToObject(root, "keys"), board);
  wr_strings traits = wr_switched_off_traits(&arena, board, statistics->settings->compiler);
  cJSON *switched_off = cJSON_AddArrayToObject(root, "switched_off");
  WR_FOREACH(trait, &traits) cJSON_AddItemToArray(switched_off, cJSON_CreateString(*trait));
  cJSON *timeline = cJSON_AddArrayToObject(root, "timeline");
  for (size_t i = 0; i < statistics->moment_count; i++)
    add_moment(wr_json_append_object(timeline), &statistics->timeline[i]);
  add_moment(wr_json_append_object(timeline), &statistics->now);
  return wr_json_write(stats_path(&arena, statistics), root, error);
}
