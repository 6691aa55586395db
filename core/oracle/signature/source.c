// One wrong translation shows in many ways, by what uses its result: as any of the validator's
// messages, as a refusal, or as a crash further on. So it is the source's marks that name a fault.
#include "core/oracle/signature/source.h"

#include "core/base/text.h"
#include "core/hlsl/evaluator.h"
#include "core/hlsl/features.h"

#define SEPARATOR " | "
#define MARKS SEPARATOR "in "

enum { MOST_MARKS = 4 };

// A program that kills the parser is cut off where it does. If it ends in an operator, that one's
// rule has left something behind that the rule around it, whichever it is, cannot take.
static wr_strings marks_of_fragment(wr_arena *arena, const wr_case *reduced) {
  wr_hlsl_tokens tokens =
      wr_hlsl_lex_fragment(arena, wr_string_from_bytes(arena, wr_case_shader(reduced)));
  while (tokens.count && wr_hlsl_word_in(tokens.items[tokens.count - 1].text, ") ]"))
    tokens.count--;
  const char *last = tokens.count ? tokens.items[tokens.count - 1].text : "";
  wr_strings marks = {0};
  if (*last && strchr("+-*/%&|^~!", *last))
    WR_PUSH(arena, &marks, wr_hlsl_word_in(last, "++ --") ? "postfix()" : "operator()");
  return marks;
}

const char *wr_source_signature_of(wr_arena *arena, const wr_case *reduced,
                                   const wr_verdict *verdict) {
  if (reduced->language != WR_LANGUAGE(HLSL) || verdict->before.len) return NULL;
  // As for a pass, it is one finding for each opcode.
  if (verdict->kind == WR_KIND(INTRODUCED_UB)) return verdict->key;
  const wr_hlsl_program *program = wr_hlsl_load(arena, reduced);
  wr_strings marks =
      verdict->kind == WR_KIND(CRASH) && wr_hlsl_first_problem(program)
          ? marks_of_fragment(arena, reduced)
          : wr_hlsl_marks(arena, program,
                          verdict->witness ? WR_HLSL_AT_ANY_DEPTH : WR_HLSL_INNERMOST);
  marks.count = WR_MIN(marks.count, MOST_MARKS);
  return marks.count ? wr_arena_format(arena, "%s" MARKS "%s", verdict->key,
                                       wr_strings_join(arena, marks, " "))
                     : verdict->key;
}

static wr_strings marks_in(wr_arena *arena, const char *signature) {
  const char *marks = strstr(signature, MARKS);
  return marks ? wr_string_split(arena, marks + strlen(MARKS), " ") : (wr_strings){0};
}

static bool agree_in(wr_arena *arena, const char *first, const char *second, size_t word) {
  return !strcmp(wr_string_split(arena, first, " |").items[word],
                 wr_string_split(arena, second, " |").items[word]);
}

bool wr_source_signature_joins(const char *stored, const char *fresh) {
  enum { KIND, CULPRIT };
  WR_SCOPED_ARENA(arena);
  wr_strings needed = marks_in(&arena, stored), present = marks_in(&arena, fresh);
  if (!needed.count || !present.count || !strcmp(stored, fresh) ||
      !agree_in(&arena, stored, fresh, CULPRIT))
    return false;
  // Wrong code that passes for right is the worst symptom, and is never mixed with milder ones. A
  // member of a family that fails in a way of its own has code of its own.
  bool needs_same_kind = wr_string_starts_with(stored, "miscompile") ||
                         wr_string_starts_with(fresh, "miscompile") ||
                         strstr(stored, " " WR_HLSL_FAMILY);
  if (needs_same_kind && !agree_in(&arena, stored, fresh, KIND)) return false;
  // A type or a statement is handled in many places, and an operation in one.
  WR_FOREACH(mark, &needed)
    if (!strchr(*mark, '(') || !wr_strings_contain(present, *mark)) return false;
  return true;
}
