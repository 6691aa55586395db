#include "core/oracle/fault.h"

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

// Two frames name a place in the source, whichever pass got there. So does one failure on a
// decoration group, which only the managers that all passes share know of.
static bool is_apart_from_culprit(wr_strings parts) {
  return (part_is(parts, KIND, "crash") && parts.count > DETAIL &&
          wr_signature_names_a_place(parts.items[DETAIL])) ||
         part_is(parts, MARKS, WR_MARK_DECORATION_GROUP);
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
  const wr_pass *pass = wr_pass_find(parts.items[CULPRIT]);
  if (!pass) return wr_strings_join(arena, parts, " | ");
  if (pass->family) parts.items[CULPRIT] = pass->family;
  if (is_apart_from_culprit(parts))
    WR_REMOVE_AT(&parts, CULPRIT);
  else if (detail_is_chance(parts, pass))
    WR_REMOVE_AT(&parts, DETAIL);
  return wr_strings_join(arena, parts, " | ");
}
