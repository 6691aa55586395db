#include "reducer/words/spans.h"

#include "core/spirv/module.h"

wr_spans wr_instruction_spans(wr_arena *arena, wr_words words) {
  wr_spans spans = {0};
  for (size_t start = WR_HEADER_WORDS, end = 0; start < words.count; start = end) {
    size_t length = WR_MAX(words.items[start] >> SpvWordCountShift, 1);
    end = WR_MIN(start + length, words.count);
    WR_PUSH(arena, &spans, (wr_span){start, end});
  }
  return spans;
}
