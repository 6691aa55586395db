#include "triage/records/catalog.h"

#include <stdatomic.h>
#include <sys/mman.h>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "triage/causes/cause.h"
#include "triage/causes/kinship.h"
#include "triage/causes/likeness.h"
#include "triage/causes/needs.h"
#include "triage/causes/triggers.h"
#include "triage/releases.h"

// A record's signature with one toolchain; empty if it does not fail there as it says.
typedef struct {
  _Atomic uint64_t writer, toolchain; // The second is set last.
  size_t size;
  uint8_t signature[2048];
} replayed_record;

struct wr_catalog {
  wr_records records;
  replayed_record *replayed;
};

// One call of wr_catalog_find.
typedef struct {
  wr_arena *arena;
  wr_catalog *catalog;
  const wr_worker_settings *tested;
  const wr_finding *finding;
  const char *version;
} search;

wr_catalog *wr_catalog_open(wr_arena *arena, const char *folder, wr_error *error) {
  wr_catalog *catalog = WR_NEW(arena, wr_catalog);
  if (!wr_records_read_all_cases(arena, folder, &catalog->records, error)) return NULL;
  catalog->replayed = mmap(NULL, (catalog->records.count + 1) * sizeof(replayed_record),
                           PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return catalog->replayed == MAP_FAILED ? WR_FAIL_NULL(error, "cannot share memory") : catalog;
}

wr_strings wr_catalog_names(wr_arena *arena, const wr_catalog *catalog) {
  wr_strings names = {0};
  for (size_t i = 0; catalog && i < catalog->records.count; i++)
    wr_strings_add_once(arena, &names, catalog->records.items[i].name);
  return names;
}

static wr_signature *replay(const search *run, const wr_record *record) {
  wr_worker_settings settings = wr_worker_impatient(run->tested);
  settings.effort.prover = NULL;
  const wr_case *test_case = wr_record_case(run->arena, record);
  if (!test_case) return NULL;
  const wr_verdict *verdict = wr_judge_safely(run->arena, &settings, test_case);
  return wr_record_accounts_for(run->arena, record, run->version, verdict)
             ? wr_signature_find(run->arena, &settings, test_case, verdict)
             : NULL;
}

static wr_signature *signature_of(const search *run, const wr_record *record) {
  replayed_record *slot = &run->catalog->replayed[record - run->catalog->records.items];
  const char *prefix = run->tested->toolchain_prefix;
  uint64_t toolchain = wr_hash_string(prefix ? prefix : "") | 1, nobody = 0;
  if (slot->toolchain == toolchain)
    return slot->size ? wr_message_unpack(run->arena, &wringer__signature__descriptor,
                                          (wr_bytes){slot->signature, slot->size})
                      : NULL;
  wr_signature *signature = replay(run, record);
  if ((!signature ||
       protobuf_c_message_get_packed_size(&signature->base) <= sizeof slot->signature) &&
      atomic_compare_exchange_strong(&slot->writer, &nobody, toolchain)) {
    slot->size = signature ? protobuf_c_message_pack(&signature->base, slot->signature) : 0;
    slot->toolchain = toolchain;
  }
  return signature;
}

static bool has_a_needed_part(const search *run, const wr_record *record) {
  WR_SCOPED_ARENA(arena);
  wr_strings needs = wr_signature_needs(run->finding->signature);
  const wr_case *test_case = needs.count ? wr_record_case(&arena, record) : NULL;
  if (!test_case || test_case->language != WR_LANGUAGE(SPIRV)) return test_case;
  const wr_module *module = wr_module_parse(&arena, wr_case_words(test_case), NULL);
  wr_strings parts = module ? wr_optional_parts_of(&arena, module) : needs;
  WR_FOREACH(need, &needs) {
    if (wr_strings_contain(parts, *need)) return true;
  }
  return false;
}

// Spares the replay of most records.
static bool may_be_alike(const search *run, const wr_record *record) {
  const wr_signature *signature = run->finding->signature;
  const wr_symptom *symptom = signature->symptom;
  if (!*symptom->pass || *record->culprit != '-') return !strcmp(record->culprit, symptom->tool);
  if (*signature->after_pass) return record->test_case->n_passes > 1;
  const char *kind = wr_kind_name(run->arena, symptom->kind);
  bool may_be_miscompile =
      symptom->kind == WR_KIND(INTRODUCED_UB) && !strcmp(record->kind, "miscompile");
  if (strcmp(record->kind, kind) && !strstr(record->releases, kind) && !may_be_miscompile)
    return false;
  if (!strcmp(wr_cause_code_of(record->culprit), wr_cause_code_of(symptom->pass))) return true;
  return signature->n_evidence
             ? symptom->kind == WR_KIND(INVALID_OUTPUT) && has_a_needed_part(run, record)
             : symptom->n_frames > 1;
}

// A front end's record says in which other ways it fails in other releases.
static wr_kinship kinship_of(const search *run, const wr_record *record,
                             const wr_signature *recorded) {
  wr_kinship kinship = wr_kinship_of(recorded, run->finding);
  wr_symptom symptom = *recorded->symptom;
  symptom.kind = run->finding->signature->symptom->kind;
  if (kinship || !recorded->is_of_source ||
      !strstr(record->releases, wr_kind_name(run->arena, symptom.kind)))
    return kinship;
  wr_signature in_other_release = *recorded;
  in_other_release.symptom = &symptom;
  return wr_kinship_of(&in_other_release, run->finding) ? WR_AKIN : WR_UNRELATED;
}

// Without a rewrite, a miscompile's signature says little more than its pass. A second bug there
// has the same one, but its reduced case does without something that the recorded one needs.
static bool lacks_a_trigger(const search *run, wr_case *recorded) {
  const wr_signature *signature = run->finding->signature;
  if (signature->symptom->kind != WR_KIND(MISCOMPILE) || *signature->after_pass ||
      signature->n_evidence > wr_signature_needs(signature).count)
    return false;
  wr_verdict as_it_is = WRINGER__VERDICT__INIT;
  return wr_triggers_first_lack(
      run->arena, &(wr_finding){.reduced = recorded, .verdict = &as_it_is}, run->finding);
}

// 0 for another cause, and from WR_SAME_CAUSE on for the same signature.
static double score_of(const search *run, const wr_record *record) {
  const wr_signature *recorded = may_be_alike(run, record) ? signature_of(run, record) : NULL;
  wr_kinship kinship = recorded ? kinship_of(run, record, recorded) : WR_UNRELATED;
  wr_case *test_case = kinship ? wr_record_case(run->arena, record) : NULL;
  if (!test_case || lacks_a_trigger(run, test_case)) return 0;
  bool shows_alike = wr_symptom_equal(recorded->symptom, run->finding->signature->symptom);
  return kinship + shows_alike / 8.0 + wr_likeness(test_case, run->finding->reduced) / 2;
}

wr_catalog_match wr_catalog_find(wr_catalog *catalog, const wr_worker_settings *tested,
                                 const wr_finding *finding) {
  wr_catalog_match match = {0};
  if (!catalog) return match;
  WR_SCOPED_ARENA(arena);
  wr_toolchain toolchain = wr_worker_toolchain(tested);
  search run = {&arena, catalog, tested, finding, wr_toolchain_version(&arena, &toolchain)};
  double best = 0;
  WR_FOREACH(record, &catalog->records) {
    double score = score_of(&run, record);
    match.is_ambiguous |= score > 0 && best > 0 && strcmp(record->name, match.record->name);
    if (score <= best) continue;
    best = score;
    match.record = record;
  }
  const wr_record *record = match.record;
  return record && wr_releases_refute(tested, finding, wr_record_case(&arena, record), record->kind,
                                      record->culprit, best >= WR_SAME_CAUSE)
             ? (wr_catalog_match){NULL, true}
             : match;
}
