#include "fuzzers/harness/common_deaths.h"

#include "core/base/hash.h"
#include "core/tools/passes/passes.h"
#include "mutators/pipeline/recipes.h"

enum { FEWEST_DEATHS = 2, DEATHS_FOR_ONE_IN_FULL = 8 };

void wr_common_deaths_add(wr_common_deaths *deaths, const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  if (!wr_kind_is_death(wr_verdict_kind(verdict))) return;
  uint64_t key = wr_hash_string(wr_verdict_key(&arena, verdict));
  wr_map_insert(deaths->arena, &deaths->counts, key)->number++;
}

static wr_strings passes_of(wr_arena *arena, const wr_case *test_case) {
  wr_strings passes = {0};
  for (size_t i = 0; i < test_case->n_passes; i++) {
    wr_strings parts = wr_recipe_passes(arena, test_case->passes[i]);
    WR_APPEND(arena, &passes, parts.items, parts.count);
    WR_PUSH(arena, &passes, test_case->passes[i]);
  }
  return passes;
}

static bool explains(void *context, const wr_case *test_case, wr_verdict *death) {
  WR_SCOPED_ARENA(arena);
  wr_common_deaths *deaths = context;
  wr_symptom symptom = *death->symptom;
  wr_strings passes = passes_of(&arena, test_case);
  WR_FOREACH(flag, &passes) {
    const wr_pass *pass = wr_pass_find(*flag);
    if (!pass) continue;
    symptom.pass = (char *)pass->flag;
    uint64_t key = wr_hash_string(wr_symptom_key(&arena, &symptom));
    wr_map_value *count = wr_map_find(&deaths->counts, key);
    if (!count || count->number < FEWEST_DEATHS) continue;
    if ((count->number + 1) % DEATHS_FOR_ONE_IN_FULL == 0) return false;
    count->number++;
    *death->symptom = symptom;
    return deaths->explained = true;
  }
  return false;
}

wr_death_memory wr_common_deaths_memory(wr_common_deaths *deaths) {
  return (wr_death_memory){explains, deaths};
}
