#include "triage/suspects/suspects.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/tools/passes/passes.h"
#include "triage/suspects/places.h"
#include "triage/suspects/spectrum.h"

enum { MOST_SUSPECTS = 5, MOST_EDGES_NAMED = 400 };

static bool add(wr_arena *arena, wr_assessment *assessment, wr_suspect *suspect) {
  for (size_t i = 0; i < assessment->n_suspects; i++) {
    if (!strcmp(assessment->suspects[i]->function, suspect->function)) return false;
  }
  if (assessment->n_suspects < MOST_SUSPECTS) WR_FIELD_APPEND(arena, assessment, suspects, suspect);
  return true;
}

static void add_function(wr_arena *arena, wr_assessment *assessment, const char *function) {
  wr_suspect *suspect = wr_message_create(arena, &wringer__suspect__descriptor);
  suspect->function = (char *)function;
  add(arena, assessment, suspect);
}

// The symptom's first frame is the innermost that is no mere accessor.
static void add_stack(wr_arena *arena, const wr_verdict *verdict, wr_assessment *assessment) {
  const wr_symptom *symptom = verdict->symptom;
  for (size_t i = 0; i < symptom->n_frames; i++)
    add_function(arena, assessment, symptom->frames[i]);
  bool is_reached = !symptom->n_frames;
  for (size_t i = 0; i < verdict->n_stack; i++) {
    is_reached = is_reached || !strcmp(verdict->stack[i], symptom->frames[symptom->n_frames - 1]);
    if (is_reached) add_function(arena, assessment, verdict->stack[i]);
  }
}

static void add_edges(wr_arena *arena, wr_edges edges, wr_assessment *assessment) {
  for (size_t i = 0; i < WR_MIN(edges.count, MOST_EDGES_NAMED); i++) {
    wr_suspect *place = wr_place_of_edge(arena, edges.items[i].index);
    if (place) add(arena, assessment, place);
    if (assessment->n_suspects == MOST_SUSPECTS) return;
  }
}

// The passes that fold share two tables of rules, by opcode.
static void add_rewrite(wr_arena *arena, const wr_signature *signature, wr_assessment *assessment) {
  const wr_pass *pass =
      wr_pass_find(*signature->after_pass ? signature->after_pass : signature->symptom->pass);
  if (pass && pass->traits & WR_PASS_FOLDS && signature->n_marks)
    add_function(arena, assessment,
                 strchr(signature->marks[0], '(') ? "ConstantFoldingRules" : "FoldingRules");
  if (pass && pass->class_name)
    add_function(arena, assessment, wr_arena_format(arena, "%s::Process", pass->class_name));
}

void wr_suspects_find(wr_arena *arena, const wr_worker_settings *tested, const wr_finding *finding,
                      wr_assessment *assessment) {
  if (!strcmp(assessment->suspects_from, "coverage")) return;
  assessment->n_suspects = 0;
  if (wr_kind_is_death(wr_verdict_kind(finding->verdict))) {
    assessment->suspects_from = "stack";
    add_stack(arena, finding->verdict, assessment);
    if (!tested->toolchain_prefix)
      wr_places_of_functions(arena, assessment->suspects, assessment->n_suspects);
  } else {
    assessment->suspects_from = "coverage";
    add_edges(arena, wr_spectrum_rank(arena, tested, finding), assessment);
  }
  if (assessment->n_suspects) return;
  add_rewrite(arena, finding->signature, assessment);
  assessment->suspects_from = assessment->n_suspects ? "rewrite" : "";
}
