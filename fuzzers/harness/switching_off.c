#include "fuzzers/harness/switching_off.h"

#include <ctype.h>
#include <math.h>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/spirv/traits.h"

#define REFUSED "refusals"
#define TAKEN "acceptances"
#define ANY_CASE ""

enum { FEWEST_REFUSALS = 4, SKIPPED_PER_RETRY = 16, MOST_TRAITS = 400, LONGEST_WORD = 40 };
// Of that many refusals in a row, were the trait as harmless as any other.
static const double HIGHEST_CHANCE = 1e-4;

// A generated name, such as v12, says nothing.
static bool is_telling(const char *word) {
  size_t length = strlen(word), digits = strcspn(word, "0123456789");
  return isalpha((unsigned char)*word) && length <= LONGEST_WORD && digits > 2;
}

wr_strings wr_source_words(wr_arena *arena, const char *source) {
  char *spaced = wr_arena_string(arena, source);
  for (char *c = spaced; *c; c++) {
    if (!isalnum((unsigned char)*c) && *c != '_') *c = ' ';
  }
  wr_strings words = wr_string_split(arena, spaced, " "), telling = {0};
  WR_FOREACH(word, &words) {
    if (is_telling(*word) && telling.count < MOST_TRAITS)
      wr_strings_add_once(arena, &telling, *word);
  }
  return telling;
}

wr_strings wr_case_traits(wr_arena *arena, const wr_case *test_case) {
  if (!*test_case->compiler) return (wr_strings){0};
  if (test_case->language != WR_LANGUAGE(SPIRV))
    return wr_source_words(arena, wr_string_from_bytes(arena, wr_case_shader(test_case)));
  const wr_module *module = wr_module_parse(arena, wr_case_words(test_case), NULL);
  return module ? wr_module_traits(arena, module) : (wr_strings){0};
}

static const char *key_of(wr_arena *arena, const char *compiler, const char *answer,
                          const char *trait) {
  return wr_arena_format(arena, WR_BOARD_SERIES "%s by %s: %s", answer, compiler, trait);
}

static double count_of(const wr_board *board, const char *compiler, const char *answer,
                       const char *trait) {
  WR_SCOPED_ARENA(arena);
  return (double)wr_board_hits_so_far(board, key_of(&arena, compiler, answer, trait));
}

static bool is_off(const wr_board *board, const char *compiler, const char *trait) {
  double refusals = count_of(board, compiler, REFUSED, trait);
  if (refusals < FEWEST_REFUSALS || count_of(board, compiler, TAKEN, trait) > 0) return false;
  double all = count_of(board, compiler, REFUSED, ANY_CASE) + 1;
  double share = all / (all + count_of(board, compiler, TAKEN, ANY_CASE) + 1);
  return pow(share, refusals) < HIGHEST_CHANCE;
}

bool wr_is_switched_off(const wr_board *board, const wr_case *test_case, wr_strings traits) {
  WR_FOREACH(trait, &traits) {
    if (is_off(board, test_case->compiler, *trait))
      return wr_hash_bytes(wr_case_shader(test_case)) % SKIPPED_PER_RETRY;
  }
  return false;
}

void wr_count_traits(wr_board *board, const wr_case *test_case, wr_strings traits,
                     const wr_verdict *verdict) {
  if (!traits.count || verdict->outcome == WR_OUTCOME(BAD_INPUT) ||
      verdict->outcome == WR_OUTCOME(INTERNAL_ERROR) || verdict->doubt == WR_DOUBT(BREAKS_RULE) ||
      verdict->doubt == WR_DOUBT(KILLED))
    return;
  WR_SCOPED_ARENA(arena);
  wr_kind kind = wr_verdict_kind(verdict);
  bool is_refused =
      verdict->doubt == WR_DOUBT(DECLINED) ||
      ((kind == WR_KIND(REJECTS_VALID) || wr_kind_is_death(kind)) && !*verdict->symptom->pass);
  const char *answer = is_refused ? REFUSED : TAKEN;
  ++*wr_board_hits(board, key_of(&arena, test_case->compiler, answer, ANY_CASE));
  WR_FOREACH(trait, &traits) {
    // What has been taken once needs no more counts, and the board's room is for findings.
    if (count_of(board, test_case->compiler, TAKEN, *trait) == 0 &&
        (count_of(board, test_case->compiler, REFUSED, *trait) > 0 || wr_board_has_room(board)))
      ++*wr_board_hits(board, key_of(&arena, test_case->compiler, answer, *trait));
  }
}

wr_strings wr_switched_off_traits(wr_arena *arena, const wr_board *board, const char *compiler) {
  const char *prefix = key_of(arena, compiler, REFUSED, ANY_CASE);
  wr_strings traits = {0};
  for (size_t i = 0; i < WR_BOARD_KEY_LIMIT; i++) {
    if (!board->keys[i].hits) continue;
    const char *key = wr_arena_substring(arena, board->keys[i].text, WR_BOARD_KEY_LENGTH);
    if (wr_string_starts_with(key, prefix) && is_off(board, compiler, key + strlen(prefix)))
      WR_PUSH(arena, &traits, wr_string_printable_line(arena, key + strlen(prefix)));
  }
  wr_strings_sort(traits);
  return traits;
}
