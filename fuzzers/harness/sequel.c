#include "fuzzers/harness/sequel.h"

#include "core/base/hash.h"
#include "core/tools/passes/passes.h"
#include "triage/causes/later_passes.h"

static bool has_pass_after(wr_arena *arena, wr_strings passes, const char *guilty) {
  size_t position = 0;
  while (position < passes.count && strcmp(wr_pass_name(arena, passes.items[position]), guilty))
    position++;
  return wr_passes_remaining(arena, passes, position, guilty).count;
}

void wr_sequels_follow(wr_sequels *sequels, const wr_case *test_case, const wr_symptom *symptom) {
  WR_SCOPED_ARENA(arena);
  uint64_t failure =
      wr_hash_combine(symptom->kind, wr_hash_string(wr_symptom_detail(&arena, symptom)));
  // Then the bug is likely in what all passes share.
  bool is_repeated = failure == sequels->last_failure;
  sequels->last_failure = failure;
  // What follows legalisation is owed a legal module.
  bool needs_whole_list =
      test_case->n_passes > 1 && wr_passes_have(wr_case_passes(test_case), WR_PASS_LEGALIZES);
  if (!*symptom->pass || is_repeated || needs_whole_list) return;
  wr_strings passes = wr_passes_around(&arena, sequels->tested, test_case, symptom->pass);
  if (!has_pass_after(&arena, passes, symptom->pass)) return;
  wr_case sequel = *test_case;
  wr_case_set_passes(&sequel, wr_passes_remaining(&arena, passes, 0, symptom->pass));
  wr_arena_release(&sequels->arena);
  sequels->waiting = wr_case_encode(&sequels->arena, &sequel);
}

wr_bytes wr_sequels_take(wr_arena *arena, wr_sequels *sequels) {
  wr_bytes taken = sequels->waiting;
  if (taken.size) taken.data = wr_arena_copy(arena, taken.data, taken.size);
  sequels->waiting = (wr_bytes){0};
  wr_arena_release(&sequels->arena);
  return taken;
}
