#include "triage/causes/cause.h"

#include <ctype.h>
#include <inttypes.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/tools/passes/passes.h"

#define UNDEFINED_ID "an undefined id"

// Any of them may be empty.
typedef struct {
  const char *kind, *place, *detail, *evidence;
} cause;

static bool has_any(const char *text, wr_strings fragments) {
  WR_FOREACH(fragment, &fragments) {
    if (strstr(text, *fragment)) return true;
  }
  return false;
}

bool wr_cause_is_undefined_id(const char *complaint) {
  return has_any(complaint, WR_STRINGS("has not been defined", "requires a previous definition"));
}

// Which of these the validator meets first depends on the code around the fault.
static const char *sort_of_complaint(const char *complaint, bool blames_loop_pass) {
  if (blames_loop_pass &&
      has_any(complaint,
              WR_STRINGS("does not dominate", "defined more than once", "already a merge block")))
    return "a misplaced copy";
  return wr_cause_is_undefined_id(complaint) ? UNDEFINED_ID : complaint;
}

// The top frame names the place, whichever pass got there. But what all passes lean on mostly dies
// of its caller's mistake.
static const char *place_of_crash(const wr_symptom *symptom, const char *both_frames) {
  wr_strings helpers = WR_STRINGS("Manager::", "Builder::", "Constant::", "Type::", "Tree::");
  return has_any(symptom->frames[0], helpers) ? both_frames : symptom->frames[0];
}

const char *wr_cause_code_of(const char *flag) {
  const wr_pass *pass = wr_pass_find(flag);
  return pass && pass->shared_code ? pass->shared_code : flag;
}

// Full and partial unrolling count trips alike, but each builds its own blocks.
static void blur_invalid_output(cause *parts, const wr_signature *signature) {
  const char *pass = signature->symptom->pass;
  bool blames_loop_pass = wr_pass_has(pass, WR_PASS_RESHAPES_LOOPS);
  bool needs_part = wr_signature_needs(signature).count > 0;
  parts->detail = sort_of_complaint(parts->detail, blames_loop_pass);
  if (blames_loop_pass) parts->place = pass;
  // All passes lean on the same managers for a module's optional parts. But any pass can remove an
  // id that those still use.
  if (needs_part && strcmp(parts->detail, UNDEFINED_ID)) parts->place = parts->evidence;
  // What the validator says of a wrongly folded value depends on what uses it.
  else if (signature->n_evidence && !needs_part && wr_pass_has(pass, WR_PASS_FOLDS))
    parts->detail = "";
}

static cause cause_of(wr_arena *arena, const wr_signature *signature) {
  const wr_symptom *symptom = signature->symptom;
  const char *after = signature->after_pass;
  // Stale analyses trip up whichever pass comes next, in any way.
  if (*after)
    return (cause){"",
                   wr_arena_format(arena, WR_SIGNATURE_AFTER "%s",
                                   wr_pass_has(after, WR_PASS_RESHAPES_LOOPS)
                                       ? after
                                       : wr_cause_code_of(after)),
                   "", ""};
  cause parts = {wr_kind_name(arena, symptom->kind), wr_cause_code_of(wr_symptom_culprit(symptom)),
                 wr_symptom_detail(arena, symptom), wr_signature_evidence_text(arena, signature)};
  if (symptom->n_frames > 1 && !signature->n_evidence)
    return (cause){parts.kind, place_of_crash(symptom, parts.detail), "", ""};
  // Mostly any operation will do on an optional part. In a loop it may only show how often that
  // ran.
  wr_strings needs = wr_signature_needs(signature);
  if (needs.count && !wr_pass_has(symptom->pass, WR_PASS_RESHAPES_LOOPS))
    parts.evidence = wr_strings_join(arena, needs, " ");
  if (symptom->difference == WR_DIFFERENCE(EFFECTS)) parts.detail = "";
  if (symptom->kind == WR_KIND(INVALID_OUTPUT) && wr_pass_find(symptom->pass))
    blur_invalid_output(&parts, signature);
  return parts;
}

static const char *join_present(wr_arena *arena, wr_strings parts) {
  wr_strings present = {0};
  WR_FOREACH(part, &parts) {
    if (**part) WR_PUSH(arena, &present, *part);
  }
  return wr_strings_join(arena, present, WR_KEY_SEPARATOR);
}

const char *wr_cause_of(wr_arena *arena, const wr_signature *signature) {
  cause parts = cause_of(arena, signature);
  return join_present(arena, WR_STRINGS(parts.kind, parts.place, parts.detail, parts.evidence));
}

const char *wr_cause_id(wr_arena *arena, const wr_signature *signature) {
  enum { LONGEST_SLUG = 56 };
  cause parts = cause_of(arena, signature);
  wr_text slug = {.arena = arena};
  for (const char *c = join_present(arena, WR_STRINGS(parts.kind, parts.place));
       *c && slug.count < LONGEST_SLUG; c++) {
    char letter = (char)tolower((unsigned char)*c);
    if (isalnum((unsigned char)letter))
      wr_text_append_span(&slug, &letter, 1);
    else if (slug.count && slug.items[slug.count - 1] != '-')
      wr_text_append(&slug, "-");
  }
  if (slug.count && slug.items[slug.count - 1] != '-') wr_text_append(&slug, "-");
  wr_text_format(&slug, "%08" PRIx32, (uint32_t)wr_hash_string(wr_cause_of(arena, signature)));
  return wr_text_string(&slug);
}

bool wr_cause_may_be_stored(const char *folder, const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  wr_signatures guesses = wr_signature_guesses(&arena, verdict);
  wr_strings stored = {0};
  wr_folder_list(&arena, wr_path_join(&arena, folder, WR_FINDINGS_FOLDER), &stored, NULL);
  WR_FOREACH(guess, &guesses) {
    // Where several findings have one signature, their ids go on after it.
    const char *id = wr_cause_id(&arena, *guess);
    WR_FOREACH(path, &stored) {
      if (wr_string_starts_with(wr_path_name(*path), id)) return true;
    }
  }
  return false;
}
