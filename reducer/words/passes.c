// Shrinks a module that need not be valid, or even parse, as plain words.
#include "core/spirv/module.h"
#include "reducer/families.h"
#include "reducer/words/spans.h"

// A copy to edit; empty where only valid modules count.
static wr_words copy_words(const wr_attempt *attempt) {
  if (attempt->must_stay_valid) return WR_NO_WORDS;
  return wr_words_from_bytes(attempt->arena, wr_case_shader(attempt->candidate));
}

static void keep(const wr_attempt *attempt, wr_words words, size_t count) {
  if (words.count) wr_case_set_words(attempt->candidate, (wr_words){words.items, count, 0});
}

static void drop_instructions(const wr_attempt *attempt) {
  wr_words words = copy_words(attempt);
  wr_spans spans = wr_instruction_spans(attempt->arena, words);
  size_t count = WR_MIN(words.count, WR_HEADER_WORDS);
  WR_FOREACH(span, &spans) {
    if (wr_chooser_take(attempt->chooser)) continue;
    for (size_t i = span->start; i < span->end; i++) words.items[count++] = words.items[i];
  }
  keep(attempt, words, count);
}

static void drop_operand_words(const wr_attempt *attempt) {
  wr_words words = copy_words(attempt);
  wr_spans spans = wr_instruction_spans(attempt->arena, words);
  size_t count = WR_MIN(words.count, WR_HEADER_WORDS);
  WR_FOREACH(span, &spans) {
    uint32_t *first = &words.items[count++];
    *first = words.items[span->start];
    for (size_t i = span->start + 1; i < span->end; i++) {
      if (wr_chooser_take(attempt->chooser))
        *first -= 1U << SpvWordCountShift;
      else
        words.items[count++] = words.items[i];
    }
  }
  keep(attempt, words, count);
}

// Leaves the lengths as they are, for bugs that need them wrong.
static void drop_words(const wr_attempt *attempt) {
  wr_words words = copy_words(attempt);
  size_t count = WR_MIN(words.count, WR_HEADER_WORDS);
  for (size_t i = count; i < words.count; i++) {
    if (!wr_chooser_take(attempt->chooser)) words.items[count++] = words.items[i];
  }
  keep(attempt, words, count);
}

static void zero_words(const wr_attempt *attempt) {
  wr_words words = copy_words(attempt);
  wr_spans spans = wr_instruction_spans(attempt->arena, words);
  WR_FOREACH(span, &spans) {
    for (size_t i = span->start + 1; i < span->end; i++) {
      if (words.items[i] && wr_chooser_take(attempt->chooser)) words.items[i] = 0;
    }
  }
  keep(attempt, words, words.count);
}

static bool is_binary(const wr_case *test_case) {
  return test_case->language == WR_LANGUAGE(SPIRV);
}

static const wr_case_pass rows[] = {
    {{"drop-raw-instructions", WR_TIER_COARSE}, drop_instructions},
    {{"drop-operand-words", WR_TIER_FINE}, drop_operand_words},
    {{"drop-words", WR_TIER_POLISH}, drop_words},
    {{"zero-words", WR_TIER_POLISH}, zero_words},
};

WR_CASE_PASS_FAMILY(wr_word_family, is_binary, rows);
