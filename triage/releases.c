#include "triage/releases.h"

#include "core/base/file.h"
#include "triage/replay.h"

static bool find_second_toolchain(wr_arena *arena, const wr_worker_settings *tested,
                                  wr_worker_settings *other) {
  *other = wr_worker_impatient(tested);
  other->toolchain_prefix = NULL;
  if (tested->toolchain_prefix) return true;
  const char *program = wr_process_find_program(arena, "spirv-opt");
  if (!program) return false;
  other->toolchain_prefix = wr_path_folder(arena, wr_path_folder(arena, program));
  return !wr_file_is_same(other->toolchain_prefix, wr_toolchain_prefix(&(wr_toolchain){0}));
}

static const char *version_of(wr_arena *arena, const wr_worker_settings *settings) {
  wr_toolchain toolchain = wr_worker_toolchain(settings);
  return wr_toolchain_version(arena, &toolchain);
}

bool wr_releases_refute(const wr_worker_settings *tested, const wr_finding *finding,
                        const wr_case *earlier, const char *kind, const char *culprit, bool agree) {
  WR_SCOPED_ARENA(arena);
  wr_worker_settings other;
  if (!earlier || !find_second_toolchain(&arena, tested, &other)) return false;
  other.effort.prover = NULL;
  if (agree && *wr_symptom_detail(&arena, finding->signature->symptom) &&
      strcmp(version_of(&arena, &other), version_of(&arena, tested)))
    return false;
  wr_case on_witness = wr_replay_case(finding->reduced, finding->verdict);
  const wr_verdict *own = wr_judge_safely(&arena, &other, &on_witness);
  if (wr_replay_status_of(finding->verdict, own) != WR_REPLAY_PASSES ||
      own->doubt == WR_DOUBT(DECLINED))
    return false;
  const wr_verdict *verdict = wr_judge_safely(&arena, &other, earlier);
  return wr_verdict_is_finding(verdict) && !strcmp(wr_verdict_culprit(verdict), culprit) &&
         !strcmp(wr_kind_name(&arena, wr_verdict_kind(verdict)), kind);
}
