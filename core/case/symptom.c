#include "core/case/symptom.h"

#include "core/base/text.h"
#include "core/case/message.h"

const char *wr_kind_name(wr_arena *arena, wr_kind kind) {
  return wr_message_enum_name(arena, &wringer__symptom__kind__descriptor, kind);
}

const char *wr_symptom_detail(wr_arena *arena, const wr_symptom *symptom) {
  if (symptom->difference == WR_DIFFERENCE(EFFECTS)) return WR_EFFECTS_DETAIL;
  const char *prefix = symptom->is_recursion                             ? WR_RECURSION_PREFIX
                       : symptom->difference == WR_DIFFERENCE(INTERFACE) ? WR_INTERFACE_PREFIX
                                                                         : "";
  return wr_arena_format(
      arena, "%s%s%s", prefix,
      wr_strings_join(arena, WR_FIELD_STRINGS(symptom, frames), WR_FRAME_SEPARATOR),
      symptom->complaint);
}

const char *wr_symptom_key(wr_arena *arena, const wr_symptom *symptom) {
  wr_strings parts = WR_STRINGS(wr_kind_name(arena, symptom->kind), wr_symptom_culprit(symptom),
                                wr_symptom_detail(arena, symptom));
  parts.count -= !*parts.items[2];
  return wr_strings_join(arena, parts, WR_KEY_SEPARATOR);
}

bool wr_symptom_equal(const wr_symptom *first, const wr_symptom *second) {
  WR_SCOPED_ARENA(arena);
  return !strcmp(wr_symptom_key(&arena, first), wr_symptom_key(&arena, second));
}
