#include "fuzzers/harness/board.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/case/symptom.h"
#include "core/tools/passes/passes.h"

const char *wr_board_path(wr_arena *arena, const char *folder, const char *toolchain_version) {
  uint64_t layout = wr_hash_combine(wr_hash_string(toolchain_version), sizeof(wr_board));
  for (size_t i = 0; i < wr_pass_count; i++)
    layout = wr_hash_combine(layout, wr_hash_string(wr_passes[i].flag));
  for (size_t i = 0; i < wr_fuzz_target_count; i++)
    layout = wr_hash_combine(layout, wr_hash_string(wr_fuzz_targets[i]->name));
  return wr_arena_format(arena, "%s/.board-%016" PRIx64, folder, layout);
}

static void weigh_pass(wr_board *board, size_t pass) {
  // A hang takes as long as hundreds of cases, but the pass may have other bugs too.
  enum { RUNS_ASSUMED_GOOD = 100, PENALTY = 5, FAILURES_PER_RUNAWAY = 50, LOWEST_WEIGHT = 16 };
  uint64_t failures =
      board->passes[pass].failed + FAILURES_PER_RUNAWAY * board->passes[pass].ran_away;
  uint64_t runs = board->passes[pass].ran + board->passes[pass].unseen + RUNS_ASSUMED_GOOD;
  double rate = (double)failures / (double)runs;
  board->pass_weights[pass] = (uint8_t)WR_MAX(UINT8_MAX / (1 + PENALTY * rate), LOWEST_WEIGHT);
}

wr_board *wr_board_open(const char *path, wr_error *error) {
  wr_board *board = wr_file_map(path, sizeof(wr_board), error);
  if (!board) return NULL;
  for (size_t i = 0; i < wr_pass_count; i++) weigh_pass(board, i);
  return board;
}

void wr_board_close(wr_board *board) {
  if (board) munmap(board, sizeof *board);
}

wr_tally *wr_board_hits(wr_board *board, const char *key) {
  uint64_t hash = wr_hash_string(key) | 1;
  for (size_t step = 0; step < WR_BOARD_KEY_LIMIT; step++) {
    wr_board_key *slot = &board->keys[(hash / 2 + step) % WR_BOARD_KEY_LIMIT];
    uint64_t found = 0;
    if (atomic_compare_exchange_strong(&slot->hash, &found, hash))
      snprintf(slot->text, sizeof slot->text, "%s", key);
    else if (found != hash)
      continue;
    return &slot->hits;
  }
  return &board->keys[hash / 2 % WR_BOARD_KEY_LIMIT].hits;
}

uint64_t wr_board_hits_so_far(const wr_board *board, const char *key) {
  uint64_t hash = wr_hash_string(key) | 1;
  for (size_t step = 0; step < WR_BOARD_KEY_LIMIT; step++) {
    const wr_board_key *slot = &board->keys[(hash / 2 + step) % WR_BOARD_KEY_LIMIT];
    if (!slot->hash || slot->hash == hash) return slot->hits;
  }
  return 0;
}

bool wr_board_has_room(const wr_board *board) {
  size_t used = 0;
  for (size_t i = 0; i < WR_BOARD_KEY_LIMIT; i++) used += board->keys[i].hash != 0;
  return used < WR_BOARD_KEY_LIMIT / 2;
}

void wr_board_count_pass(wr_board *board, const char *flag, bool fired, wr_kind failure) {
  const wr_pass *pass = wr_pass_find(flag);
  if (!pass) return;
  size_t index = (size_t)(pass - wr_passes);
  board->passes[index].ran++;
  board->passes[index].fired += fired;
  board->passes[index].failed += failure != WR_KIND(NONE);
  board->passes[index].ran_away += wr_kind_is_runaway(failure);
  weigh_pass(board, index);
}

void wr_board_count_unseen_pass(wr_board *board, const char *flag) {
  const wr_pass *pass = wr_pass_find(flag);
  if (!pass) return;
  board->passes[pass - wr_passes].unseen++;
  weigh_pass(board, (size_t)(pass - wr_passes));
}

void wr_board_count_module(wr_board *board, size_t words) {
  board->module_sizes[WR_MIN(words / WR_BOARD_SIZE_STEP, WR_BOARD_SIZE_CLASSES - 1)]++;
}

size_t wr_board_median_words(const wr_board *board) {
  uint64_t total = 0, so_far = 0;
  for (size_t i = 0; i < WR_BOARD_SIZE_CLASSES; i++) total += board->module_sizes[i];
  size_t median = 0;
  while (median + 1 < WR_BOARD_SIZE_CLASSES && 2 * (so_far += board->module_sizes[median]) < total)
    median++;
  return median * WR_BOARD_SIZE_STEP;
}

size_t wr_board_count_coverage(wr_board *board, const wr_counter_list *list) {
  size_t fresh = 0;
  for (size_t i = 0; i < list->count; i++) {
    size_t index = list->items[i] >> 8 & (WR_COUNTER_LIMIT - 1);
    uint8_t bit = (uint8_t)(1U << index % 8);
    if (board->seen[index / 8] & bit || atomic_fetch_or(&board->seen[index / 8], bit) & bit)
      continue;
    ++*(index < wr_counters_edge_count() ? &board->edges : &board->features);
    fresh++;
  }
  return fresh;
}
