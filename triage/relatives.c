#include "triage/relatives.h"

#include "triage/causes/source_marks.h"
#include "triage/store.h"

// A front end's bug also shows in programs that have more constructs than it needs.
static wr_signature *simpler_source(wr_arena *arena, const char *folder,
                                    const wr_signature *signature) {
  wr_store_entries entries = wr_store_list(arena, folder);
  WR_FOREACH(entry, &entries) {
    if (!*entry->confirmed_by || strcmp(entry->culprit, signature->symptom->tool)) continue;
    const wr_finding *stored = wr_store_load(arena, folder, entry->id);
    if (stored && wr_source_signature_joins(stored->signature, signature)) return stored->signature;
  }
  return NULL;
}

// A wrong constant or trip count makes a later division or access undefined just as well.
static wr_signature *miscompile_with_same_marks(wr_arena *arena, const char *folder,
                                                const wr_finding *finding) {
  wr_verdict as_miscompile = *finding->verdict;
  wr_symptom symptom = *as_miscompile.symptom;
  symptom.kind = WR_KIND(MISCOMPILE);
  symptom.complaint = "";
  as_miscompile.symptom = &symptom;
  const wr_signature *signature = wr_signature_of(arena, finding->reduced, &as_miscompile);
  const wr_finding *stored =
      signature->n_marks ? wr_store_load(arena, folder, wr_cause_id(arena, signature)) : NULL;
  return stored ? stored->signature : NULL;
}

wr_signature *wr_relative_of(wr_arena *arena, const char *folder, const wr_finding *finding) {
  if (wr_verdict_kind(finding->verdict) == WR_KIND(INTRODUCED_UB) && finding->verdict->before.len)
    return miscompile_with_same_marks(arena, folder, finding);
  return finding->signature->marks_source ? simpler_source(arena, folder, finding->signature)
                                          : NULL;
}
