// The neighbours are what the reducer tries on the reduced case, and mutants of it. Fresh cases
// then tell the code that any work of the pass runs from that which this case is special in
// running.
#include "triage/suspects/spectrum.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core/tools/spirv_tools/optimizer.h"
#include "fuzzers/harness/counters.h"
#include "mutators/mutate.h"
#include "reducer/reducer.h"
#include "triage/causes/module_case.h"

enum { SMALLER_NEIGHBOURS = 60, MUTANTS = 40, FRESH_CASES = 12, LARGEST_FRESH_CASE = 6000 };
// A neighbour may loop for ever, in the interpreter or in the tool, and then it tells nothing.
enum { MOST_STEPS = 20000, MOST_RUNAWAYS = 2 };
typedef enum { OWN, FAILING, PASSING, FRESH, GROUP_COUNT } group;

// The workers count in it, in shared memory.
typedef struct {
  const wr_symptom *symptom;
  group current; // FAILING stands for the neighbours, whose verdicts decide.
  unsigned cases[GROUP_COUNT];
  wr_counter_list taken;
  uint8_t hits[][GROUP_COUNT]; // By edge.
} tally;

// The judge also runs the validator, so the guilty tool is run again on its own.
static void count_edges(wr_arena *arena, tally *counts, const wr_case *test_case, group into) {
  bool is_pass = *counts->symptom->pass;
  wr_tool_request request = wr_case_tool_request(test_case, is_pass ? &wr_optimizer : &wr_glslang);
  if (is_pass) request.passes = wr_case_passes(test_case);
  wr_counters_take(&counts->taken);
  wr_toolchain_run(arena, &(wr_toolchain){0}, &request);
  wr_counters_take(&counts->taken);
  wr_counters_drop_features(&counts->taken);
  counts->cases[into]++;
  for (size_t i = 0; i < counts->taken.count; i++)
    counts->hits[counts->taken.items[i] >> 8][into]++;
}

static wr_verdict *judge_and_count(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                                   void *context) {
  tally *counts = context;
  wr_judge quick = *judge;
  quick.effort.prover = NULL;
  if (counts->current != OWN && !quick.effort.step_limit) quick.effort.step_limit = MOST_STEPS;
  quick.ignores_meaning |= counts->current == FRESH;
  wr_verdict *verdict = wr_judge_case(arena, &quick, test_case);
  bool fails =
      wr_verdict_is_finding(verdict) && wr_symptom_equal(verdict->symptom, counts->symptom);
  bool passes = verdict->outcome == WR_OUTCOME(OK) || verdict->outcome == WR_OUTCOME(INCONCLUSIVE);
  group into = counts->current == FAILING && passes ? PASSING : counts->current;
  if ((into == FRESH ? passes : fails || into == PASSING) && counts->cases[into] < UINT8_MAX)
    count_edges(arena, counts, test_case, into);
  return verdict;
}

static void judge_others(wr_worker *worker, const wr_case *failing, tally *counts) {
  wr_random random = wr_random_from_seed(1);
  wr_mutation_settings settings = {.aimed_passes = wr_case_passes(failing),
                                   .size_limit = LARGEST_FRESH_CASE};
  for (unsigned i = 0, runaways = 0; i < MUTANTS + FRESH_CASES && runaways < MOST_RUNAWAYS; i++) {
    WR_SCOPED_ARENA(arena);
    counts->current = i < MUTANTS ? FAILING : FRESH;
    wr_case *other = i < MUTANTS ? wr_mutate_case(&arena, &random, &settings, failing)
                                 : wr_generate_case(&arena, &random, &settings, WR_TASK(OPTIMIZE),
                                                    failing->language);
    wr_case_set_passes(other, wr_case_passes(failing));
    wr_kind kind = wr_verdict_kind(wr_worker_judge(&arena, worker, other));
    runaways += wr_kind_is_runaway(kind);
  }
}

static void count_all(const wr_worker_settings *tested, const wr_case *failing, tally *counts) {
  WR_SCOPED_ARENA(arena);
  wr_worker_settings settings = wr_worker_impatient(tested);
  settings.job = judge_and_count;
  settings.context = counts;
  wr_worker *worker = wr_worker_create(&settings);
  const wr_verdict *verdict = wr_worker_judge(&arena, worker, failing);
  if (counts->cases[OWN]) judge_others(worker, failing, counts);
  wr_worker_destroy(worker);
  counts->current = FAILING;
  if (counts->cases[OWN])
    wr_reduce(&arena, failing, verdict,
              &(wr_reduce_settings){.worker = settings, .candidate_limit = SMALLER_NEIGHBOURS});
}

// Ochiai's coefficient, but a faulty edge is one that all the failing cases run.
static double suspicion_of(const tally *counts, const uint8_t *hits) {
  double failing = 1.0 + hits[FAILING], share = failing / (1.0 + counts->cases[FAILING]);
  double near = hits[PASSING] / (1.0 + counts->cases[PASSING]);
  double fresh = hits[FRESH] / (1.0 + counts->cases[FRESH]);
  return share * share / sqrt(0.02 + near + 0.3 * fresh);
}

static int compare_edges(const void *first, const void *second) {
  const wr_edge *one = first, *other = second;
  if (one->suspicion != other->suspicion) return one->suspicion > other->suspicion ? -1 : 1;
  return (one->index > other->index) - (one->index < other->index);
}

// The case as the guilty tool gets it; NULL if that is none with coverage.
static wr_case *guilty_part(wr_arena *arena, const wr_finding *finding) {
  const wr_verdict *verdict = finding->verdict;
  wr_case *failing = wr_case_clone(arena, finding->reduced);
  if (failing->task != WR_TASK(OPTIMIZE) || *failing->compiler || failing->given_output.len)
    return NULL;
  if (!*verdict->symptom->pass) return failing->language == WR_LANGUAGE(SPIRV) ? NULL : failing;
  if (failing->language == WR_LANGUAGE(SPIRV)) return failing;
  if (!verdict->before.len || !verdict->n_passes) return NULL;
  wr_case_start_from_module(arena, failing, verdict->before);
  wr_case_set_passes(failing,
                     (wr_strings){(const char **)verdict->passes + verdict->n_passes - 1, 1});
  return failing;
}

wr_edges wr_spectrum_rank(wr_arena *arena, const wr_worker_settings *tested,
                          const wr_finding *finding) {
  wr_edges edges = {0};
  size_t edge_count = wr_counters_edge_count(), size = sizeof(tally) + edge_count * GROUP_COUNT;
  const wr_case *failing = guilty_part(arena, finding);
  if (!edge_count || tested->toolchain_prefix || tested->job || !failing) return edges;
  tally *counts = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (counts == MAP_FAILED) return edges;
  counts->symptom = finding->verdict->symptom;
  count_all(tested, failing, counts);
  for (size_t i = 0; i < edge_count; i++) {
    if (counts->hits[i][OWN]) WR_PUSH(arena, &edges, {i, suspicion_of(counts, counts->hits[i])});
  }
  munmap(counts, size);
  if (edges.count) qsort(edges.items, edges.count, sizeof *edges.items, compare_edges);
  return edges;
}
