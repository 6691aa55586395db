#include "triage/relatives.h"

#include "core/oracle/signature.h"
#include "core/oracle/signature/source.h"
#include "triage/store.h"

// A front end's fault also shows in programs that have more constructs than it needs.
static const char *simpler_source(wr_arena *arena, const char *folder, const char *signature) {
  wr_store_entries stored = wr_store_list(arena, folder);
  WR_FOREACH(entry, &stored) {
    if (*entry->confirmed_by && wr_source_signature_joins(entry->signature, signature))
      return entry->signature;
  }
  return NULL;
}

// A wrong constant or trip count makes a later division or access undefined just as well.
static const char *miscompile_with_same_marks(wr_arena *arena, const char *folder,
                                              const wr_finding *finding) {
  wr_verdict as_miscompile = *finding->verdict;
  as_miscompile.kind = WR_KIND(MISCOMPILE);
  as_miscompile.key = wr_arena_format(arena, "miscompile | %s", as_miscompile.culprit);
  const char *signature = wr_signature_of(arena, finding->reduced, &as_miscompile);
  bool has_marks = strcmp(signature, as_miscompile.key);
  const wr_finding *stored =
      has_marks ? wr_store_load(arena, folder, wr_fault_id(arena, signature)) : NULL;
  return stored ? stored->signature : NULL;
}

const char *wr_relative_of(wr_arena *arena, const char *folder, const wr_finding *finding) {
  if (finding->verdict->kind == WR_KIND(INTRODUCED_UB) && finding->verdict->before.len)
    return miscompile_with_same_marks(arena, folder, finding);
  return finding->reduced->language == WR_LANGUAGE(HLSL)
             ? simpler_source(arena, folder, finding->signature)
             : NULL;
}
