#include "core/oracle/fault.h"

#include <ctype.h>
#include <inttypes.h>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/oracle/marks.h"
#include "core/oracle/signature.h"
#include "core/passes/passes.h"

// The detail, the marks or both may be missing.
enum { KIND, CULPRIT, DETAIL, MARKS };

static wr_strings parts_of(wr_arena *arena, const char *signature) {
  wr_strings parts = wr_string_split(arena, signature, "|");
  WR_FOREACH(part, &parts) *part = wr_strings_join(arena, wr_string_split(arena, *part, " "), " ");
  return parts;
}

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

// What the validator says of a wrongly folded value depends on what uses it.
static bool detail_is_chance(wr_strings parts, const wr_pass *pass) {
  if (part_is(parts, KIND, "miscompile")) return part_is(parts, DETAIL, "effects");
  return part_is(parts, KIND, "invalid-output") && wr_pass_folds(pass) && parts.count > MARKS &&
         !wr_mark_is_feature(parts.items[MARKS]);
}

const char *wr_fault_of(wr_arena *arena, const char *signature) {
  wr_strings parts = parts_of(arena, signature);
  if (parts.count <= CULPRIT) return signature;
  const char *last = parts.items[parts.count - 1];
  // Stale analyses trip up whichever pass comes next, in any way.
  if (wr_string_starts_with(last, WR_SIGNATURE_AFTER)) return last;
  if (part_is(parts, KIND, "crash") && parts.count == DETAIL + 1 &&
      wr_signature_names_a_place(parts.items[DETAIL]))
    return wr_arena_format(arena, "crash | %s", place_of_crash(arena, parts.items[DETAIL]));
  // Only the managers that all passes share know of groups.
  if (part_is(parts, MARKS, WR_MARK_DECORATION_GROUP))
    return wr_arena_format(arena, "%s | %s | %s", parts.items[KIND], last, parts.items[DETAIL]);
  const wr_pass *pass = wr_pass_find(parts.items[CULPRIT]);
  if (pass && pass->family) parts.items[CULPRIT] = pass->family;
  if (pass && detail_is_chance(parts, pass)) WR_REMOVE_AT(&parts, DETAIL);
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
