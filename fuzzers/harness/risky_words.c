#include "fuzzers/harness/risky_words.h"

#include <math.h>

#include "fuzzers/harness/switching_off.h"
#include "mutators/batch.h"

#define ANY_CASE ""

static const char *key_of(wr_arena *arena, const char *compiler, bool failed, const char *word) {
  return wr_arena_format(arena, WR_BOARD_SERIES "%s in %s: %s", failed ? "failures" : "passes",
                         compiler, word);
}

void wr_count_risky_words(wr_board *board, const char *compiler, wr_strings words,
                          const wr_verdict *verdict) {
  if (!words.count || wr_strings_contain(words, WR_BATCH_PART "0")) return;
  WR_SCOPED_ARENA(arena);
  bool failed = verdict->outcome != WR_OUTCOME(OK);
  ++*wr_board_hits(board, key_of(&arena, compiler, failed, ANY_CASE));
  WR_FOREACH(word, &words) {
    const char *key = key_of(&arena, compiler, failed, *word);
    if (wr_board_hits_so_far(board, key) || wr_board_has_room(board)) ++*wr_board_hits(board, key);
  }
}

typedef struct {
  double cases, failures;
} tally;

static tally tally_of(wr_arena *arena, const wr_board *board, const char *compiler,
                      const char *word) {
  uint64_t failures = wr_board_hits_so_far(board, key_of(arena, compiler, true, word));
  uint64_t passes = wr_board_hits_so_far(board, key_of(arena, compiler, false, word));
  return (tally){(double)(failures + passes), (double)failures};
}

// More often than chance explains, and by enough to matter: in a long campaign a harmless word
// also stands out, by the company that it keeps.
static bool stands_out(tally word, double usual) {
  const double deviations = 1.5, share_of_rest = 0.2;
  double excess = word.failures - word.cases * usual;
  return excess > deviations * sqrt(word.cases * usual * (1 - usual)) &&
         excess > share_of_rest * word.cases * (1 - usual);
}

bool wr_has_risky_word(const wr_board *board, const char *compiler, const char *source) {
  WR_SCOPED_ARENA(arena);
  tally all = tally_of(&arena, board, compiler, ANY_CASE);
  double usual = (all.failures + 1) / (all.cases + 2);
  wr_strings words = wr_source_words(&arena, source);
  WR_FOREACH(word, &words) {
    if (stands_out(tally_of(&arena, board, compiler, *word), usual)) return true;
  }
  return false;
}
