#include "triage/grouping.h"

#include <inttypes.h>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "triage/causes/kinship.h"
#include "triage/causes/likeness.h"
#include "triage/filing.h"
#include "triage/releases.h"
#include "triage/replay.h"

static bool refutes(wr_arena *arena, const wr_worker_settings *tested, const wr_finding *finding,
                    const wr_finding *earlier, bool agree) {
  wr_case on_witness = wr_replay_case(earlier->reduced, earlier->verdict);
  return wr_releases_refute(tested, finding, &on_witness,
                            wr_kind_name(arena, wr_verdict_kind(earlier->verdict)),
                            wr_verdict_culprit(earlier->verdict), agree);
}

// 0 for another cause, and above WR_SAME_CAUSE for the same signature.
static double score_of(const wr_triage_settings *settings, const wr_store_entry *entry,
                       const wr_finding *finding, const char *cause, bool keeps_signature) {
  WR_SCOPED_ARENA(arena);
  // A finding keeps its id when another release gives it another signature.
  bool is_same = !strcmp(entry->cause, cause);
  if (!is_same && (keeps_signature || *entry->fixed)) return 0;
  if (*entry->known_as) return is_same ? WR_SAME_CAUSE : WR_AKIN;
  bool may_be_akin = wr_signature_needs(finding->signature).count ||
                     !strcmp(wr_cause_code_of(entry->culprit),
                             wr_cause_code_of(wr_verdict_culprit(finding->verdict)));
  if (!is_same && (!*entry->confirmed_by || !may_be_akin)) return 0;
  const wr_finding *stored = wr_store_load(&arena, settings->folder, entry->id);
  if (!stored) return is_same ? WR_SAME_CAUSE : 0;
  if ((!is_same && !wr_kinship_of(stored->signature, finding)) ||
      (!*entry->fixed && (refutes(&arena, &settings->worker, finding, stored, is_same) ||
                          refutes(&arena, &settings->worker, stored, finding, is_same))))
    return 0;
  return (is_same ? WR_SAME_CAUSE : WR_AKIN) + wr_likeness(stored->reduced, finding->reduced) / 2;
}

static bool is_stored(wr_store_entries entries, const char *id) {
  WR_FOREACH(entry, &entries) {
    if (!strcmp(entry->id, id)) return true;
  }
  return false;
}

// Where the signature does not tell the cause, the id goes on after it.
static const char *new_id(wr_arena *arena, wr_store_entries entries, const wr_finding *finding,
                          const char *known_as, bool is_ambiguous) {
  const char *plain = wr_cause_id(arena, finding->signature), *id = plain;
  for (uint64_t more = wr_hash_string(known_as); is_ambiguous || is_stored(entries, id); more++) {
    id = wr_arena_format(arena, "%s-%04" PRIx16, plain, (uint16_t)more);
    is_ambiguous = false;
  }
  return id;
}

wr_group wr_group_find(wr_arena *arena, const wr_triage_settings *settings,
                       const wr_finding *finding, wr_history *history, bool keeps_signature) {
  wr_catalog_match match = wr_filing_recognize(settings, finding, history);
  const char *cause = wr_cause_of(arena, finding->signature);
  const char *apart = wr_store_case_name(arena, finding->reduced), *found = NULL;
  wr_store_entries entries = wr_store_list(arena, settings->folder);
  WR_FOREACH(entry, &entries) {
    if (wr_string_ends_with(entry->id, apart)) return (wr_group){entry->id};
  }
  double best = 0;
  WR_FOREACH(entry, &entries) {
    if (strcmp(entry->known_as, history->known_as)) continue;
    double score = score_of(settings, entry, finding, cause, keeps_signature);
    if (score > best || (score > 0 && score >= best && strlen(entry->id) < strlen(found))) {
      best = score;
      found = entry->id;
    }
  }
  if (found) return (wr_group){found, best < WR_SAME_CAUSE};
  return (wr_group){new_id(arena, entries, finding, history->known_as, match.is_ambiguous)};
}

static const wr_suspect *likeliest_line(const wr_assessment *assessment) {
  return !strcmp(assessment->suspects_from, "coverage") && assessment->n_suspects &&
                 assessment->suspects[0]->line
             ? assessment->suspects[0]
             : NULL;
}

const char *wr_group_by_suspects(wr_arena *arena, const char *folder, const wr_finding *finding,
                                 const wr_history *history) {
  const wr_suspect *own = likeliest_line(history->assessment);
  wr_store_entries entries = own ? wr_store_list(arena, folder) : (wr_store_entries){0};
  WR_FOREACH(entry, &entries) {
    if (!wr_entry_is_open(entry) || strcmp(entry->known_as, history->known_as) ||
        strcmp(entry->kind, wr_kind_name(arena, wr_verdict_kind(finding->verdict))))
      continue;
    const wr_suspect *other = likeliest_line(wr_history_read(arena, entry->folder)->assessment);
    if (other && other->line == own->line && !strcmp(other->file, own->file)) return entry->id;
  }
  return NULL;
}
