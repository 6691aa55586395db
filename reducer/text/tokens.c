#include "reducer/text/tokens.h"

#include <ctype.h>

static bool is_in_name(uint8_t c) { return isalnum(c) || c == '_' || c >= 0x80; }

wr_spans wr_token_spans(wr_arena *arena, wr_bytes text) {
  wr_spans tokens = {0};
  for (size_t start = 0, end = 0; start < text.size; start = end) {
    uint8_t first = text.data[start];
    end = start + 1;
    if (isspace(first)) continue;
    // '%' starts an id in assembly.
    while ((is_in_name(first) || first == '%') && end < text.size && is_in_name(text.data[end]))
      end++;
    WR_PUSH(arena, &tokens, (wr_span){start, end});
  }
  return tokens;
}
