// One wrong translation shows in many ways, by what uses its result: as any of the validator's
// messages, as a refusal, or as a crash further on. So it is the source's marks that name a cause.
#include "triage/causes/source_marks.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/hlsl/evaluator.h"
#include "core/hlsl/features.h"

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

wr_signature *wr_source_signature_of(wr_arena *arena, const wr_case *reduced,
                                     const wr_verdict *verdict) {
  if (reduced->language != WR_LANGUAGE(HLSL) || verdict->before.len) return NULL;
  // As for a pass, it is one finding for each opcode.
  if (wr_verdict_kind(verdict) == WR_KIND(INTRODUCED_UB))
    return wr_signature_create(arena, verdict->symptom, (wr_strings){0});
  const wr_hlsl_program *program = wr_hlsl_load(arena, reduced);
  wr_strings marks =
      wr_verdict_kind(verdict) == WR_KIND(CRASH) && wr_hlsl_first_problem(program)
          ? marks_of_fragment(arena, reduced)
          : wr_hlsl_marks(arena, program,
                          verdict->witness ? WR_HLSL_AT_ANY_DEPTH : WR_HLSL_INNERMOST);
  wr_signature *signature = wr_signature_create(arena, verdict->symptom, marks);
  signature->marks_source = marks.count > 0;
  return signature;
}

bool wr_source_signature_joins(const wr_signature *stored, const wr_signature *fresh) {
  const wr_symptom *old = stored->symptom, *new = fresh->symptom;
  if (!stored->marks_source || !fresh->marks_source || strcmp(old->tool, new->tool) ||
      (wr_symptom_equal(old, new) && stored->n_marks == fresh->n_marks))
    return false;
  // Wrong code that passes for right is the worst symptom, and is never mixed with milder ones. A
  // member of a family that fails in a way of its own has code of its own.
  bool needs_same_kind = old->kind == WR_KIND(MISCOMPILE) || new->kind == WR_KIND(MISCOMPILE);
  for (size_t i = 0; i < stored->n_marks; i++) {
    const char *mark = stored->marks[i];
    // A type or a statement is handled in many places, and an operation in one.
    if (!strchr(mark, '(') || !wr_strings_contain(WR_FIELD_STRINGS(fresh, marks), mark))
      return false;
    needs_same_kind |= wr_string_starts_with(mark, WR_HLSL_FAMILY);
  }
  return !needs_same_kind || old->kind == new->kind;
}
