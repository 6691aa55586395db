#include "triage/title.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/case/symptom.h"

// What the tool does, and the same where the operations that it does so to follow.
static const char *const PREDICATES[][2] = {
    [WR_KIND(CRASH)] = {"crashes", "crashes on"},
    [WR_KIND(HANG)] = {"hangs", "hangs on"},
    [WR_KIND(OUT_OF_MEMORY)] = {"runs out of memory", "runs out of memory on"},
    [WR_KIND(INVALID_OUTPUT)] = {"emits an invalid module", "emits an invalid module for"},
    [WR_KIND(MISCOMPILE)] = {"changes a shader's result", "miscompiles"},
    [WR_KIND(INTRODUCED_UB)] = {"introduces undefined behaviour", "makes undefined"},
    [WR_KIND(REJECTS_VALID)] = {"refuses a valid shader", "refuses"},
    [WR_KIND(ROUND_TRIP)] = {"does not give back the same module", "does not give back"},
    [WR_KIND(NONDETERMINISM)] = {"differs from run to run", "differs from run to run on"},
};

static const char *describe_marks(wr_arena *arena, const wr_signature *signature) {
  static const char CONSTANTS[] = "(constants)";
  wr_strings words = {0};
  for (size_t i = 0; i < signature->n_marks; i++) {
    const char *mark = signature->marks[i];
    if (wr_string_ends_with(mark, CONSTANTS))
      mark = wr_arena_format(arena, "%.*s of constants", (int)(strlen(mark) - strlen(CONSTANTS)),
                             mark);
    WR_PUSH(arena, &words, mark);
  }
  const char *list = wr_strings_join(arena, words, " and ");
  bool is_property = !signature->marks_source && *list >= 'a';
  return wr_arena_format(arena, "%s%s", is_property ? "code with " : "", list);
}

static const char *describe_detail(wr_arena *arena, const wr_symptom *symptom) {
  if (symptom->n_frames)
    return wr_arena_format(arena, " %s %s", symptom->is_recursion ? "by recursion in" : "in",
                           symptom->frames[0]);
  if (symptom->difference == WR_DIFFERENCE(EFFECTS)) return ", in its side effects only";
  if (!*symptom->complaint) return "";
  // The validator's rules are known by their text, and the number only takes room.
  const char *complaint = symptom->complaint, *after_rule = strstr(complaint, "] ");
  if (*complaint == '[' && after_rule) complaint = after_rule + 2;
  return wr_arena_format(arena, "%s %s", symptom->kind == WR_KIND(INTRODUCED_UB) ? " in" : ":",
                         complaint);
}

const char *wr_title_of(wr_arena *arena, const wr_signature *signature) {
  const wr_symptom *symptom = signature->symptom;
  bool is_listed = symptom->kind > 0 && (size_t)symptom->kind < WR_COUNT_OF(PREDICATES);
  const char *predicate = symptom->difference == WR_DIFFERENCE(INTERFACE)
                              ? "changes a shader's interface"
                          : is_listed ? PREDICATES[symptom->kind][signature->n_marks > 0]
                                      : "fails";
  wr_text title = {.arena = arena};
  wr_text_format(&title, "%s%s%s %s", symptom->tool, *symptom->pass ? " " : "", symptom->pass,
                 predicate);
  if (signature->n_marks) wr_text_format(&title, " %s", describe_marks(arena, signature));
  if (*signature->after_pass) wr_text_format(&title, " after %s", signature->after_pass);
  wr_text_append(&title, describe_detail(arena, symptom));
  return wr_text_string(&title);
}
