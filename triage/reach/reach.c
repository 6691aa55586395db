#include "triage/reach/reach.h"

#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/case/message.h"
#include "core/tools/passes/passes.h"
#include "triage/causes/cause.h"
#include "triage/causes/kinship.h"
#include "triage/reach/decompile.h"
#include "triage/reach/exposure.h"

static const char *const RECIPES[] = {"-O", "-Os", "--legalize-hlsl"};
enum { RECIPE_COUNT = WR_COUNT_OF(RECIPES), MOST_SOURCES_TRIED = 3 };

// The smallest change first.
static const wr_exposure EXPOSURES[] = {
    {0},
    {WR_STORE_UNUSED},
    {WR_STORE_UNUSED, .conditions = WR_FROM_BUFFER},
    {WR_STORE_ALL, .conditions = WR_FROM_BUFFER},
    {WR_STORE_UNUSED, WR_FROM_BUFFER, WR_FROM_SELECT},
    {WR_STORE_UNUSED, WR_FROM_BUFFER, .feeds_first = true},
    {WR_STORE_UNUSED, WR_FROM_VARIABLE, WR_FROM_VARIABLE},
    {WR_STORE_ALL, WR_FROM_SELECT, WR_FROM_SELECT},
    {WR_STORE_ALL, WR_FROM_BUFFER, WR_FROM_BUFFER},
    {.names_extension = true},
    {WR_STORE_UNUSED, .conditions = WR_FROM_BUFFER, .names_extension = true},
};

typedef struct {
  wr_arena *arena;
  wr_worker_settings tested;
  wr_worker *worker;
  const wr_finding *finding;
  wr_case *shown[RECIPE_COUNT], *source;
  unsigned sources_tried;
  bool is_exposing; // The cases are edits of the reduced one.
} search;

static bool is_in_a_recipe(const char *flag) {
  for (size_t i = 0; i < wr_pass_count; i++) {
    if (wr_passes[i].recipes &&
        !strcmp(wr_cause_code_of(wr_passes[i].flag), wr_cause_code_of(flag)))
      return true;
  }
  return false;
}

// The case has more than the bug needs, so it may have more evidence than the reduced one.
static bool has_same_cause(const search *run, const wr_case *test_case, const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  const wr_signature *own = run->finding->signature;
  const char *cause = wr_cause_of(&arena, own);
  if (wr_verdict_kind(verdict) != own->symptom->kind || !*verdict->symptom->pass) return false;
  // An edit can change the evidence, but it seldom brings another bug with the same message.
  if (*own->symptom->complaint && !strcmp(own->symptom->complaint, verdict->symptom->complaint) &&
      !strcmp(wr_cause_code_of(own->symptom->pass), wr_cause_code_of(verdict->symptom->pass)))
    return true;
  // But an edit that gives a loop another shape may well bring out a bug of another loop pass.
  bool needs_same_evidence = run->is_exposing && own->symptom->kind == WR_KIND(MISCOMPILE) &&
                             wr_pass_has(own->symptom->pass, WR_PASS_RESHAPES_LOOPS) &&
                             strcmp(own->symptom->pass, verdict->symptom->pass);
  wr_signatures guesses =
      needs_same_evidence ? (wr_signatures){0} : wr_signature_guesses(&arena, verdict);
  WR_FOREACH(guess, &guesses) {
    if (!strcmp(wr_cause_of(&arena, *guess), cause)) return true;
  }
  wr_finding shown = {.reduced = (wr_case *)test_case,
                      .verdict = (wr_verdict *)verdict,
                      .signature = wr_signature_find(&arena, &run->tested, test_case, verdict)};
  wr_kinship kinship = wr_kinship_of(own, &shown);
  return needs_same_evidence ? kinship == WR_SAME_CAUSE : kinship != WR_UNRELATED;
}

static wr_case *shown_under(const search *run, const wr_case *test_case, size_t recipe) {
  WR_SCOPED_ARENA(arena);
  wr_case tried = *test_case;
  wr_case_set_passes(&tried, (wr_strings){(const char **)&RECIPES[recipe], 1});
  const wr_verdict *verdict = wr_worker_judge(&arena, run->worker, &tried);
  return wr_verdict_is_finding(verdict) && has_same_cause(run, &tried, verdict)
             ? wr_case_clone(run->arena, &tried)
             : NULL;
}

static void try_source(search *run, wr_case *shown, size_t recipe) {
  if (shown->language != WR_LANGUAGE(SPIRV)) run->source = shown;
  if (run->source || run->sources_tried++ >= MOST_SOURCES_TRIED) return;
  const wr_case *source = wr_decompile(run->arena, shown);
  if (source) run->source = shown_under(run, source, recipe);
}

// Returns whether anything is left to look for.
static bool try_recipes(search *run, const wr_case *test_case) {
  bool has_all = true, has_tried_source = false;
  for (size_t i = 0; i < RECIPE_COUNT; i++) {
    bool wants_source =
        !run->source && !has_tried_source && run->sources_tried < MOST_SOURCES_TRIED;
    wr_case *shown = !run->shown[i] || wants_source ? shown_under(run, test_case, i) : NULL;
    if (shown && wants_source) try_source(run, shown, i);
    has_tried_source |= shown != NULL;
    if (!run->shown[i]) run->shown[i] = shown;
    has_all &= run->shown[i] != NULL;
  }
  return !has_all || (!run->source && run->sources_tried < MOST_SOURCES_TRIED);
}

static void try_exposures(search *run) {
  const wr_case *reduced = run->finding->reduced;
  wr_kind kind = wr_verdict_kind(run->finding->verdict);
  bool is_slow = wr_kind_is_runaway(kind);
  wr_map seen = {0};
  for (size_t i = 0; i < (is_slow ? 1 : WR_COUNT_OF(EXPOSURES)); i++) {
    const wr_case *exposed = i ? wr_expose(run->arena, reduced, EXPOSURES[i]) : reduced;
    run->is_exposing = i > 0;
    if (exposed &&
        !wr_map_insert(run->arena, &seen, wr_hash_bytes(wr_case_shader(exposed)))->number++ &&
        !try_recipes(run, exposed))
      return;
  }
}

// Reduction runs a recipe's leading passes and drops them, which no edit need undo.
static void try_original(search *run) {
  const wr_case *original = run->finding->original;
  run->is_exposing = false;
  if (original && wr_passes_have(wr_case_passes(original), WR_PASS_RECIPE) &&
      !wr_bytes_equal(wr_case_shader(original), wr_case_shader(run->finding->reduced)))
    try_recipes(run, original);
}

void wr_reach_find(wr_arena *arena, const wr_worker_settings *tested, const wr_finding *finding,
                   wr_assessment *assessment) {
  const wr_symptom *symptom = finding->signature->symptom;
  if (finding->reduced->task != WR_TASK(OPTIMIZE) || !is_in_a_recipe(symptom->pass) ||
      assessment->n_reach)
    return;
  search run = {arena, wr_worker_impatient(tested), .finding = finding};
  // A bug that sampling found needs no proof, and most of these cases have none.
  const wr_witness *witness = finding->verdict->witness;
  if (!witness || !witness->from_solver) run.tested.effort.prover = NULL;
  wr_worker_settings settings = run.tested;
  settings.ignores_meaning = !wr_kind_is_about_meaning(symptom->kind);
  run.worker = wr_worker_create(&settings);
  try_exposures(&run);
  try_original(&run);
  wr_worker_destroy(run.worker);
  for (size_t i = 0; i < RECIPE_COUNT; i++) {
    if (run.shown[i]) WR_FIELD_APPEND(arena, assessment, reach, (char *)RECIPES[i]);
    if (!assessment->recipe_case) assessment->recipe_case = run.shown[i];
  }
  assessment->source_case = run.source;
}
