// What all the processes of a campaign count together. It is a mapped file in the campaign's
// folder, so it outlives them, and a second campaign on the same folder shares it.
#pragma once

#include <stdatomic.h>

#include "core/base/error.h"
#include "fuzzers/harness/counters.h"
#include "fuzzers/targets/target.h"

enum { WR_BOARD_PASS_LIMIT = 256, WR_BOARD_KEY_LIMIT = 4096, WR_BOARD_KEY_LENGTH = 256 };
enum { WR_BOARD_SIZE_STEP = 8, WR_BOARD_SIZE_CLASSES = 2048 };

typedef _Atomic uint64_t wr_tally;

typedef struct {
  wr_tally hash, hits; // An unused slot has no hash.
  char text[WR_BOARD_KEY_LENGTH];
} wr_board_key;

typedef struct {
  // As wr_mutation_settings takes them. They come first, where the AFL++ plug-in looks for them.
  uint8_t pass_weights[WR_BOARD_PASS_LIMIT];
  wr_tally runs, edges, features;
  wr_tally tested;      // The runs in which the tools did their work, whatever came of it.
  wr_tally in_baseline; // Failing cases for which the baseline gives the same output.
  wr_tally outcomes[WR_OUTCOME(INTERNAL_ERROR) + 1];
  struct {
    wr_tally runs, microseconds, coverage;
  } targets[WR_FUZZ_TARGET_LIMIT];
  // By index in wr_passes. A pass counts as run where it is the last of a case and a step of its
  // own, or the guilty one. It is unseen where it ends a step of several.
  struct {
    wr_tally ran, unseen, fired, failed, ran_away;
  } passes[WR_BOARD_PASS_LIMIT];
  wr_tally module_sizes[WR_BOARD_SIZE_CLASSES]; // Of the optimiser's cases, in steps of words.
  wr_board_key keys[WR_BOARD_KEY_LIMIT];
  _Atomic uint8_t seen[WR_COUNTER_LIMIT / 8];
} wr_board;

// Each toolchain has a board of its own, because counters mean nothing to another.
const char *wr_board_path(wr_arena *arena, const char *folder, const char *toolchain_version);
// Creates the file if need be.
wr_board *wr_board_open(const char *path, wr_error *error);
void wr_board_close(wr_board *board);

// Starts the name of a count that only steers sampling, and is no key.
#define WR_BOARD_SERIES "series of "
// The key's hits, which start at 0. On a full board a new key shares those of another.
wr_tally *wr_board_hits(wr_board *board, const char *key);
// The same without taking a slot.
uint64_t wr_board_hits_so_far(const wr_board *board, const char *key);
// Whether half of the slots are still free.
bool wr_board_has_room(const wr_board *board);
// Counts a run of the pass, and lowers its weight if it fails so often that it wastes the time.
// `failure` is NONE for a case without a bug.
void wr_board_count_pass(wr_board *board, const char *flag, bool fired, wr_kind failure);
void wr_board_count_unseen_pass(wr_board *board, const char *flag);
void wr_board_count_module(wr_board *board, size_t words);
// Rounded down to a step; 0 when no module was counted.
size_t wr_board_median_words(const wr_board *board);
// Returns how many of the counters no case had set before.
size_t wr_board_count_coverage(wr_board *board, const wr_counter_list *list);
