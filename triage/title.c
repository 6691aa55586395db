#include "triage/title.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/case/symptom.h"
#include "core/tools/passes/passes.h"
#include "triage/causes/rewrite.h"
#include "triage/causes/signature.h"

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

static const char *in_words(wr_arena *arena, const char *name) {
  static const char *const WORDS[][2] = {
      {WR_RESULT_IN_TEST, "work before the exit test"},
      {WR_LARGE_CONSTANT, "a negative or large bound"},
      {"constant", "constants"},
      {"converted", "a conversion"},
      {"converted-out", "a converted out argument"},
      {"effect", "a side effect"},
      {"matrix", "a matrix"},
      {"truncated", "a truncated argument"},
      {"call", "a call"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(WORDS); i++) {
    if (!strcmp(name, WORDS[i][0])) return WORDS[i][1];
  }
  return isalpha((unsigned char)*name)
             ? wr_strings_join(arena, wr_string_split(arena, name, "-"), " ")
             : wr_arena_format(arena, "the operator %s", name);
}

// "Min(constants)" is "Min of constants", and "lit(effect)" is "lit with a side effect".
static const char *describe_names(wr_arena *arena, wr_strings names) {
  wr_strings phrases = {0};
  WR_FOREACH(name, &names) {
    size_t length = strcspn(*name, "(");
    const char *phrase = in_words(arena, wr_arena_substring(arena, *name, length));
    wr_strings traits = wr_string_split(arena, *name + length, "(,)");
    WR_FOREACH(trait, &traits) *trait = in_words(arena, *trait);
    if (traits.count)
      phrase = wr_arena_format(arena, "%s %s %s", phrase,
                               strcmp(*name + length, WR_OF_CONSTANTS) ? "with" : "of",
                               wr_strings_join(arena, traits, " and "));
    WR_PUSH(arena, &phrases, phrase);
  }
  return wr_strings_join(arena, phrases, " and ");
}

// What the tool goes wrong on; "" where the signature does not tell.
static const char *describe_evidence(wr_arena *arena, const wr_signature *signature) {
  wr_strings all = WR_FIELD_STRINGS(signature, evidence), needs = wr_signature_needs(signature);
  if (!all.count) return "";
  if (wr_pass_has(signature->symptom->pass, WR_PASS_RESHAPES_LOOPS))
    return wr_arena_format(arena, " a loop with %s", describe_names(arena, all));
  const char *rest =
      describe_names(arena, (wr_strings){all.items + needs.count, all.count - needs.count});
  if (!needs.count) return wr_arena_format(arena, " %s", rest);
  return wr_arena_format(arena, " %s%scode that has %s", rest, *rest ? " in " : "",
                         wr_strings_join(arena, needs, " and "));
}

// A key has "#" for each id and number, and no sentence needs those.
static const char *without_placeholders(wr_arena *arena, const char *complaint) {
  wr_strings words = wr_string_split(arena, complaint, " "), kept = {0};
  WR_FOREACH(word, &words) {
    if (!wr_strings_contain(WR_STRINGS("#", "<id>", "(#)"), *word))
      WR_PUSH(arena, &kept, *word);
    else if (kept.count && wr_strings_contain(WR_STRINGS("be", "is", "to", "from", "or", "of"),
                                              kept.items[kept.count - 1]))
      WR_PUSH(arena, &kept, "N");
    if (!strcmp(*word, "#s") && kept.count > 1) {
      const char **owner = &kept.items[--kept.count - 1];
      *owner = wr_arena_format(arena, "%s's", *owner);
    }
  }
  return wr_strings_join(arena, kept, " ");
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
  // The first release stored a single frame as it did a message.
  bool is_place =
      symptom->kind == WR_KIND(INTRODUCED_UB) ||
      (symptom->kind == WR_KIND(CRASH) && strstr(complaint, "::") && !strchr(complaint, ' '));
  return wr_arena_format(arena, "%s %s", is_place ? " in" : ":",
                         without_placeholders(arena, complaint));
}

const char *wr_title_of(wr_arena *arena, const wr_signature *signature) {
  const wr_symptom *symptom = signature->symptom;
  bool is_listed = symptom->kind > 0 && (size_t)symptom->kind < WR_COUNT_OF(PREDICATES);
  const char *predicate = symptom->difference == WR_DIFFERENCE(INTERFACE)
                              ? "changes a shader's interface"
                          : is_listed ? PREDICATES[symptom->kind][signature->n_evidence > 0]
                                      : "fails";
  wr_text title = {.arena = arena};
  wr_text_format(&title, "%s%s%s %s", symptom->tool, *symptom->pass ? " " : "", symptom->pass,
                 predicate);
  wr_text_append(&title, describe_evidence(arena, signature));
  if (*signature->after_pass) wr_text_format(&title, " after %s", signature->after_pass);
  wr_text_append(&title, describe_detail(arena, symptom));
  return wr_text_string(&title);
}
