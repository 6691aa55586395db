#include "core/oracle/source_signature.h"

#include "core/base/text.h"
#include "core/hlsl/evaluator.h"
#include "core/hlsl/features.h"

#define MISCOMPILE "miscompile | glslang | "

const char *wr_source_signature_of(wr_arena *arena, const wr_case *reduced,
                                   const wr_verdict *verdict) {
  if (reduced->language != WR_LANGUAGE(HLSL) || verdict->before.len) return NULL;
  if (verdict->kind != WR_KIND(MISCOMPILE) && verdict->kind != WR_KIND(REJECTS_VALID))
    return verdict->key;
  wr_strings marks = wr_hlsl_telling_features(arena, wr_hlsl_load(arena, reduced));
  wr_strings_sort(marks);
  return marks.count
             ? wr_arena_format(arena, "%s | %s", verdict->key, wr_strings_join(arena, marks, " "))
             : verdict->key;
}

bool wr_source_signature_joins(const char *stored, const char *fresh) {
  WR_SCOPED_ARENA(arena);
  if (!wr_string_starts_with(stored, MISCOMPILE) || !wr_string_starts_with(fresh, MISCOMPILE))
    return false;
  wr_strings needed = wr_string_split(&arena, stored + strlen(MISCOMPILE), " ");
  wr_strings present = wr_string_split(&arena, fresh + strlen(MISCOMPILE), " ");
  WR_FOREACH(mark, &needed)
    if (!wr_strings_contain(present, *mark)) return false;
  return present.count > needed.count;
}
