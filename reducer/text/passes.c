// Shrinks any text by what C-like languages and assembly have in common. The passes go from the end
// to the start, so that a use goes before its definition is tried.
#include <ctype.h>

#include "core/base/hash.h"
#include "reducer/families.h"
#include "reducer/text/tokens.h"

typedef struct {
  const wr_attempt *attempt;
  wr_bytes text; // Without GLSL's #version line, which stays.
  bool *cut;     // For each byte.
} cutter;

enum { LONGEST_TOKEN_RUN = 4 };

static bool take(const cutter *cuts, wr_span span) {
  wr_bytes piece = {cuts->text.data + span.start, span.end - span.start};
  // What follows the span tells equal pieces apart, and has been through the pass already.
  enum { CONTEXT = 32 };
  piece.size = WR_MIN(piece.size + CONTEXT, cuts->text.size - span.start);
  return wr_chooser_take_keyed(cuts->attempt->chooser,
                               wr_hash_combine(wr_hash_bytes(piece), span.end - span.start));
}

static void cut(const cutter *cuts, wr_span span) {
  memset(cuts->cut + span.start, true, span.end - span.start);
}

static void offer(const cutter *cuts, wr_span span) {
  if (span.end > span.start && take(cuts, span)) cut(cuts, span);
}

static bool is_one_of(uint8_t c, const char *set) { return c && strchr(set, c); }

static void drop_lines(const cutter *cuts) {
  for (size_t end = cuts->text.size, start = end; end; end = start) {
    for (start = end - 1; start && cuts->text.data[start - 1] != '\n';) start--;
    offer(cuts, (wr_span){start, end});
  }
}

static void drop_comments(const cutter *cuts) {
  bool is_assembly = cuts->attempt->candidate->language == WR_LANGUAGE(SPIRV_ASSEMBLY);
  const uint8_t *text = cuts->text.data;
  size_t size = cuts->text.size;
  for (size_t i = 0; i + 1 < size; i++) {
    if (is_assembly ? text[i] != ';' : text[i] != '/' || !is_one_of(text[i + 1], "/*")) continue;
    bool is_block = !is_assembly && text[i + 1] == '*';
    const uint8_t *end =
        is_block ? memmem(text + i + 2, size - i - 2, "*/", 2) : memchr(text + i, '\n', size - i);
    wr_span comment = {i, end ? (size_t)(end - text) + (is_block ? 2 : 0) : size};
    offer(cuts, comment);
    i = comment.end - 1;
  }
}

// Each pair of matching brackets with what they hold, by falling end, so outer ones come first.
static wr_spans find_brackets(const cutter *cuts, const char *opening, const char *closing) {
  wr_arena *arena = cuts->attempt->arena;
  wr_spans pairs = {0};
  WR_VECTOR(size_t) open = {0};
  for (size_t i = cuts->text.size; i--;) {
    if (is_one_of(cuts->text.data[i], closing)) {
      WR_PUSH(arena, &open, pairs.count);
      WR_PUSH(arena, &pairs, (wr_span){i, i + 1});
    } else if (open.count && is_one_of(cuts->text.data[i], opening)) {
      pairs.items[open.items[--open.count]].start = i;
    }
  }
  return pairs;
}

// Goes back from a brace to the end of the statement before the one that it belongs to.
static size_t statement_start(wr_bytes text, size_t brace) {
  size_t start = brace;
  for (int depth = 0; start && (depth > 0 || !is_one_of(text.data[start - 1], ";{}")); start--) {
    depth += (text.data[start - 1] == ')') - (text.data[start - 1] == '(');
    if (text.data[start - 1] != '#') continue;
    while (start < brace && text.data[start] != '\n') start++;
    break;
  }
  return start;
}

static void drop_blocks(const cutter *cuts) {
  wr_spans pairs = find_brackets(cuts, "{", "}");
  WR_FOREACH(pair, &pairs)
    offer(cuts, (wr_span){statement_start(cuts->text, pair->start), pair->end});
}

static void unwrap_blocks(const cutter *cuts) {
  wr_spans pairs = find_brackets(cuts, "{", "}");
  WR_FOREACH(pair, &pairs) {
    if (!take(cuts, *pair)) continue;
    cut(cuts, (wr_span){statement_start(cuts->text, pair->start), pair->start + 1});
    cut(cuts, (wr_span){pair->end - 1, pair->end});
  }
}

static void drop_statements(const cutter *cuts) {
  for (size_t i = cuts->text.size; i--;) {
    if (cuts->text.data[i] == ';') offer(cuts, (wr_span){statement_start(cuts->text, i), i + 1});
  }
}

static void empty_brackets(const cutter *cuts) {
  wr_spans pairs = find_brackets(cuts, "([{", ")]}");
  WR_FOREACH(pair, &pairs) offer(cuts, (wr_span){pair->start + 1, pair->end - 1});
}

static size_t skip_back(wr_bytes text, size_t position, int (*is_skipped)(int)) {
  while (position && is_skipped(text.data[position - 1])) position--;
  return position;
}

static int is_in_callee(int c) { return isalnum(c) || c == '_' || c == '.'; }

// `f(x)` becomes `x`.
static void unwrap_calls(const cutter *cuts) {
  wr_spans pairs = find_brackets(cuts, "(", ")");
  WR_FOREACH(pair, &pairs) {
    if (!take(cuts, *pair)) continue;
    cut(cuts, (wr_span){skip_back(cuts->text, pair->start, is_in_callee), pair->start + 1});
    cut(cuts, (wr_span){pair->end - 1, pair->end});
  }
}

// `a + f(x)` becomes `a`.
static void drop_bracketed_operands(const cutter *cuts) {
  wr_spans pairs = find_brackets(cuts, "([", ")]");
  WR_FOREACH(pair, &pairs) {
    size_t start = skip_back(cuts->text, skip_back(cuts->text, pair->start, is_in_callee), isspace);
    while (start && is_one_of(cuts->text.data[start - 1], "+-*/%&|^<>=!,")) start--;
    offer(cuts, (wr_span){start, pair->end});
  }
}

static bool is_balanced(wr_bytes text, wr_span span) {
  int depth = 0;
  for (size_t i = span.start; i < span.end; i++)
    depth += is_one_of(text.data[i], "([{") - is_one_of(text.data[i], ")]}");
  return depth == 0;
}

static void drop_runs_of(const cutter *cuts, size_t length) {
  wr_spans tokens = wr_token_spans(cuts->attempt->arena, cuts->text);
  for (size_t end = tokens.count; end >= length; end--) {
    wr_span run = {tokens.items[end - length].start, tokens.items[end - 1].end};
    if (length == 1 || is_balanced(cuts->text, run)) offer(cuts, run);
  }
}

static void drop_tokens(const cutter *cuts) { drop_runs_of(cuts, 1); }

static void drop_token_runs(const cutter *cuts) {
  for (size_t length = LONGEST_TOKEN_RUN; length > 1; length--) drop_runs_of(cuts, length);
}

// For an overlong name or number that is itself the trouble.
static void shorten_long_tokens(const cutter *cuts) {
  enum { LONGEST_PLAIN_TOKEN = 32 };
  wr_spans tokens = wr_token_spans(cuts->attempt->arena, cuts->text);
  WR_FOREACH(token, &tokens) {
    size_t length = token->end - token->start;
    if (length > LONGEST_PLAIN_TOKEN) offer(cuts, (wr_span){token->start + length / 2, token->end});
  }
}

// Leaves indentation, and one blank between tokens.
static void drop_blanks(const cutter *cuts) {
  const uint8_t *text = cuts->text.data;
  wr_spans tokens = wr_token_spans(cuts->attempt->arena, cuts->text);
  for (size_t i = 0; i < tokens.count; i++) {
    wr_span gap = {i ? tokens.items[i - 1].end : 0, tokens.items[i].start};
    const uint8_t *line_end = memrchr(text + gap.start, '\n', gap.end - gap.start);
    if (i && gap.end > gap.start) gap.end = line_end ? (size_t)(line_end - text) : gap.end - 1;
    offer(cuts, gap);
  }
}

static const struct {
  wr_reduction_pass pass;
  void (*run)(const cutter *cuts);
} rows[] = {
    {{"drop-comments", WR_TIER_COARSE}, drop_comments},
    {{"drop-blocks", WR_TIER_FINE}, drop_blocks},
    {{"drop-lines", WR_TIER_FINE}, drop_lines},
    {{"drop-statements", WR_TIER_FINE}, drop_statements},
    {{"unwrap-blocks", WR_TIER_POLISH}, unwrap_blocks},
    {{"empty-brackets", WR_TIER_POLISH}, empty_brackets},
    {{"drop-bracketed-operands", WR_TIER_POLISH}, drop_bracketed_operands},
    {{"unwrap-calls", WR_TIER_POLISH}, unwrap_calls},
    {{"drop-tokens", WR_TIER_POLISH}, drop_tokens},
    {{"drop-token-runs", WR_TIER_POLISH, true}, drop_token_runs},
    {{"shorten-long-tokens", WR_TIER_POLISH}, shorten_long_tokens},
    {{"drop-blanks", WR_TIER_POLISH}, drop_blanks},
};

static bool is_text(const wr_case *test_case) { return test_case->language != WR_LANGUAGE(SPIRV); }

static const wr_reduction_pass *pass_at(size_t index) {
  return index < WR_COUNT_OF(rows) ? &rows[index].pass : NULL;
}

// Without it the text is no GLSL, and each other version costs glslang a slow start.
static size_t version_line_length(const wr_case *test_case) {
  wr_bytes text = wr_case_shader(test_case);
  if (test_case->language != WR_LANGUAGE(GLSL) || text.size < strlen("#version") ||
      memcmp(text.data, "#version", strlen("#version")))
    return 0;
  const uint8_t *end = memchr(text.data, '\n', text.size);
  return end ? (size_t)(end + 1 - text.data) : 0;
}

static void run(const wr_attempt *attempt, size_t index) {
  // Blind cuts would make the compiler right to refuse the program.
  if (attempt->verdict && wr_verdict_kind(attempt->verdict) == WR_KIND(REJECTS_VALID)) return;
  wr_bytes whole = wr_case_shader(attempt->candidate);
  size_t head = version_line_length(attempt->candidate), size = 0;
  bool *is_cut = WR_NEW_ARRAY(attempt->arena, bool, whole.size + 1);
  rows[index].run(&(cutter){attempt, {whole.data + head, whole.size - head}, is_cut + head});
  uint8_t *kept = WR_NEW_ARRAY(attempt->arena, uint8_t, whole.size + 1);
  for (size_t i = 0; i < whole.size; i++) {
    if (!is_cut[i]) kept[size++] = whole.data[i];
  }
  wr_case_set_shader(attempt->candidate, (wr_bytes){kept, size});
  attempt->candidate->valid_by_construction = false;
}

const wr_pass_family wr_text_family = {is_text, pass_at, run};
