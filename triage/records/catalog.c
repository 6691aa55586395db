#include "triage/records/catalog.h"

#include <stdatomic.h>
#include <sys/mman.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "triage/causes/cause.h"
#include "triage/causes/likeness.h"
#include "triage/causes/marks.h"
#include "triage/causes/source_marks.h"
#include "triage/replay.h"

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
  if (!wr_records_read(arena, folder, &catalog->records, error)) return NULL;
  catalog->replayed = mmap(NULL, (catalog->records.count + 1) * sizeof(replayed_record),
                           PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return catalog->replayed == MAP_FAILED ? WR_FAIL_NULL(error, "cannot share memory") : catalog;
}

static bool was_tried(const wr_catalog *catalog, const char *release) {
  WR_FOREACH(record, &catalog->records) {
    if (*release && strstr(record->releases, release)) return true;
  }
  return false;
}

// A record that fails where it is known not to, or in another way, has met another bug.
static bool fails_as_recorded(const search *run, const wr_record *record,
                              const wr_verdict *verdict) {
  const char *release = wr_record_release(run->arena, record, run->version);
  const char *kind = was_tried(run->catalog, release)
                         ? wr_record_kind_in(run->arena, record, release)
                         : record->kind;
  return wr_verdict_is_finding(verdict) && kind &&
         !strcmp(kind, wr_kind_name(run->arena, wr_verdict_kind(verdict)));
}

static wr_signature *replay(const search *run, const wr_record *record) {
  wr_worker_settings settings = wr_worker_impatient(run->tested);
  settings.effort.prover = NULL;
  const wr_case *test_case = wr_record_case(run->arena, record);
  if (!test_case) return NULL;
  const wr_verdict *verdict = wr_judge_safely(run->arena, &settings, test_case);
  return fails_as_recorded(run, record, verdict)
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

// Spares the replay of most records.
static bool may_be_alike(const search *run, const wr_record *record) {
  const wr_signature *signature = run->finding->signature;
  const wr_symptom *symptom = signature->symptom;
  if (!*symptom->pass || *record->culprit != '-') return !strcmp(record->culprit, symptom->tool);
  if (*signature->after_pass) return record->test_case->n_passes > 1;
  const char *kind = wr_kind_name(run->arena, symptom->kind);
  if (strcmp(record->kind, kind) && !strstr(record->releases, kind)) return false;
  bool may_be_any_pass = signature->n_marks ? symptom->kind == WR_KIND(INVALID_OUTPUT) &&
                                                  wr_mark_is_feature(signature->marks[0])
                                            : symptom->n_frames > 1;
  return may_be_any_pass ||
         !strcmp(wr_cause_code_of(record->culprit), wr_cause_code_of(symptom->pass));
}

// Another release than the one under test: the linked tools, or else the system's programs.
static bool find_other_release(const search *run, wr_worker_settings *other) {
  *other = wr_worker_impatient(run->tested);
  other->toolchain_prefix = NULL;
  other->effort.prover = NULL;
  if (run->tested->toolchain_prefix) return true;
  const char *program = wr_process_find_program(run->arena, "spirv-opt");
  if (!program) return false;
  other->toolchain_prefix = wr_path_folder(run->arena, wr_path_folder(run->arena, program));
  return !wr_file_is_same(other->toolchain_prefix, wr_toolchain_prefix(&(wr_toolchain){0}));
}

// Tools that have the record's bug, and get this case right, show that the case has another. But a
// rewrite that an older release lacks can lead to the same bug, so a stack or a complaint is
// refuted only by an unpatched build of the same release.
static bool is_refuted(const search *run, const wr_record *record) {
  wr_worker_settings other;
  if (!find_other_release(run, &other)) return false;
  wr_toolchain toolchain = wr_worker_toolchain(&other);
  if (*wr_symptom_detail(run->arena, run->finding->signature->symptom) &&
      strcmp(wr_toolchain_version(run->arena, &toolchain), run->version))
    return false;
  wr_case on_witness = wr_replay_case(run->finding->reduced, run->finding->verdict);
  return wr_judge_safely(run->arena, &other, &on_witness)->outcome == WR_OUTCOME(OK) &&
         wr_record_matches(run->arena, record,
                           wr_judge_safely(run->arena, &other, wr_record_case(run->arena, record)));
}

// 0 for another cause.
static double score_of(const search *run, const wr_record *record) {
  const wr_signature *own = run->finding->signature;
  const wr_signature *recorded = may_be_alike(run, record) ? signature_of(run, record) : NULL;
  if (!recorded) return 0;
  bool is_same = !strcmp(wr_cause_of(run->arena, recorded), wr_cause_of(run->arena, own));
  if (!is_same && !wr_source_signature_joins(recorded, own)) return 0;
  return 1 + 2 * is_same + wr_symptom_equal(recorded->symptom, own->symptom) / 4.0 +
         wr_likeness(wr_record_case(run->arena, record), run->finding->reduced);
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
    match.is_ambiguous |= score > 0 && best > 0;
    if (score <= best) continue;
    best = score;
    match.record = record;
  }
  return match.record && is_refuted(&run, match.record) ? (wr_catalog_match){NULL, true} : match;
}
