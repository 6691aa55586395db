#include "triage/migration.h"

#include "triage/causes/suppressions.h"

// It held the symptom and the signature as text, which is also a line of a suppressions file.
static void migrate_version_1(wr_arena *arena, wr_finding *finding) {
  finding->signature = wr_suppression_parse(arena, finding->signature_in_version_1);
  finding->verdict->symptom =
      wr_suppression_parse(arena, finding->verdict->key_in_version_1)->symptom;
  finding->signature_in_version_1 = finding->verdict->key_in_version_1 = "";
  finding->format_version = 2;
}

wr_finding *wr_finding_read(wr_arena *arena, wr_bytes bytes) {
  wr_finding *finding = wr_finding_decode(arena, bytes, NULL);
  if (finding && finding->format_version == 1) migrate_version_1(arena, finding);
  return finding && finding->verdict->symptom && finding->signature && finding->signature->symptom
             ? finding
             : NULL;
}
