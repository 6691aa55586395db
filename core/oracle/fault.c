#include "core/oracle/fault.h"

#include <ctype.h>
#include <inttypes.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/oracle/signature.h"
#include "core/oracle/signature/marks.h"
#include "core/passes/passes.h"

#define UNDEFINED_ID "an undefined id"

// The detail, the marks or both may be missing.
enum { KIND, CULPRIT, DETAIL, MARKS };

static bool part_is(wr_strings parts, size_t index, const char *text) {
  return index < parts.count && !strcmp(parts.items[index], text);
}

// The top frame names the place, whichever pass got there. But what all passes lean on mostly dies
// of its caller's mistake.
static const char *place_of_crash(wr_arena *arena, const char *frames) {
  const char *top = wr_arena_substring(arena, frames, (size_t)(strstr(frames, " < ") - frames));
  static const char *const helpers[] = {"Manager::", "Builder::", "Constant::", "Type::", "Tree::"};
  for (size_t i = 0; i < WR_COUNT_OF(helpers); i++) {
    if (strstr(top, helpers[i])) return frames;
  }
  return top;
}

static bool has_any(const char *text, wr_strings fragments) {
  WR_FOREACH(fragment, &fragments) {
    if (strstr(text, *fragment)) return true;
  }
  return false;
}

// Which of these the validator meets first depends on the code around the fault.
static const char *sort_of_complaint(const char *complaint, bool blames_loop_pass) {
  if (blames_loop_pass &&
      has_any(complaint,
              WR_STRINGS("does not dominate", "defined more than once", "already a merge block")))
    return "a misplaced copy";
  return has_any(complaint, WR_STRINGS("has not been defined", "requires a previous definition"))
             ? UNDEFINED_ID
             : complaint;
}

// Full and partial unrolling count trips alike, but each builds its own blocks.
static void blur_invalid_output(wr_strings *parts, const wr_pass *pass) {
  bool blames_loop_pass = wr_pass_reshapes_loops(pass);
  const char *complaint = parts->items[DETAIL] =
      sort_of_complaint(parts->items[DETAIL], blames_loop_pass);
  bool has_marks = parts->count > MARKS,
       has_feature = has_marks && wr_mark_is_feature(parts->items[MARKS]);
  if (blames_loop_pass) parts->items[CULPRIT] = pass->flag;
  // All passes lean on the same managers for groups and debug information. But any pass can remove
  // an id that those still use.
  if (has_feature &&
      (strcmp(complaint, UNDEFINED_ID) || part_is(*parts, MARKS, WR_MARK_DECORATION_GROUP)))
    parts->items[CULPRIT] = parts->items[MARKS];
  // What the validator says of a wrongly folded value depends on what uses it.
  else if (has_marks && !has_feature && wr_pass_folds(pass))
    WR_REMOVE_AT(parts, DETAIL);
}

static const char *code_of(const char *flag) {
  const wr_pass *pass = wr_pass_find(flag);
  return pass && pass->family ? pass->family : flag;
}

const char *wr_fault_of(wr_arena *arena, const char *signature) {
  wr_strings parts = wr_signature_parts(arena, signature);
  if (parts.count <= CULPRIT) return signature;
  const char *last = parts.items[parts.count - 1];
  // Stale analyses trip up whichever pass comes next, in any way.
  if (wr_string_starts_with(last, WR_SIGNATURE_AFTER)) {
    const char *leaver = last + strlen(WR_SIGNATURE_AFTER);
    return wr_pass_reshapes_loops(wr_pass_find(leaver))
               ? last
               : wr_arena_format(arena, WR_SIGNATURE_AFTER "%s", code_of(leaver));
  }
  if (part_is(parts, KIND, "crash") && parts.count == DETAIL + 1 &&
      wr_signature_names_a_place(last))
    return wr_arena_format(arena, "crash | %s", place_of_crash(arena, last));
  const wr_pass *pass = wr_pass_find(parts.items[CULPRIT]);
  parts.items[CULPRIT] = code_of(parts.items[CULPRIT]);
  if (part_is(parts, KIND, "miscompile") && part_is(parts, DETAIL, "effects"))
    WR_REMOVE_AT(&parts, DETAIL);
  else if (pass && part_is(parts, KIND, "invalid-output") && parts.count > DETAIL)
    blur_invalid_output(&parts, pass);
  return wr_strings_join(arena, parts, " | ");
}

const char *wr_fault_id(wr_arena *arena, const char *signature) {
  enum { LONGEST_SLUG = 56 };
  const char *fault = wr_fault_of(arena, signature);
  const char *first = strstr(fault, " | ");
  const char *second = first ? strstr(first + 1, " | ") : NULL;
  wr_text slug = {.arena = arena};
  for (const char *c = fault; *c && c != second && slug.count < LONGEST_SLUG; c++) {
    char letter = (char)tolower((unsigned char)*c);
    if (isalnum((unsigned char)letter))
      wr_text_append_span(&slug, &letter, 1);
    else if (slug.count && slug.items[slug.count - 1] != '-')
      wr_text_append(&slug, "-");
  }
  if (slug.count && slug.items[slug.count - 1] != '-') wr_text_append(&slug, "-");
  wr_text_format(&slug, "%08" PRIx32, (uint32_t)wr_hash_string(fault));
  return wr_text_string(&slug);
}

bool wr_fault_may_be_stored(const char *folder, const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  wr_strings guesses = wr_signature_guesses(&arena, verdict);
  WR_FOREACH(guess, &guesses) {
    if (wr_folder_exists(wr_arena_format(&arena, "%s/" WR_FINDINGS_FOLDER "/%s", folder,
                                         wr_fault_id(&arena, *guess))))
      return true;
  }
  return false;
}
