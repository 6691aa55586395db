#include "triage/suspects/suspects.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/tools/passes/passes.h"
#include "triage/causes/rewrite.h"
#include "triage/causes/signature.h"
#include "triage/suspects/places.h"
#include "triage/suspects/spectrum.h"

enum { MOST_SUSPECTS = 5, MOST_EDGES_NAMED = 1200 };

static void add(wr_arena *arena, wr_assessment *assessment, wr_suspect *suspect) {
  for (size_t i = 0; i < assessment->n_suspects; i++) {
    if (!strcmp(assessment->suspects[i]->function, suspect->function)) return;
  }
  if (assessment->n_suspects < MOST_SUSPECTS) WR_FIELD_APPEND(arena, assessment, suspects, suspect);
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

// Every pass leans on the code that holds the module, so that mostly runs on a pass's mistake.
static bool holds_the_module(const char *file) {
  const char *name = wr_path_name(file);
  return wr_string_ends_with(name, "_manager.cpp") || wr_string_starts_with(name, "ir_") ||
         (wr_string_starts_with(file, "source/") && !strstr(file, "/opt/")) ||
         wr_strings_contain(WR_STRINGS("instruction.cpp", "basic_block.cpp", "function.cpp",
                                       "module.cpp", "types.cpp", "constants.cpp", "cfg.cpp",
                                       "dominator_tree.cpp", "optimizer.cpp", "pass.cpp"),
                            name);
}

typedef struct {
  wr_suspect *place; // Of its most suspicious edge.
  double score;
} candidate;

static int compare_candidates(const void *first, const void *second) {
  const candidate *one = first, *other = second;
  return one->score != other->score ? (one->score > other->score ? -1 : 1)
                                    : strcmp(one->place->function, other->place->function);
}

// A function scores mostly by its best edge, and a little by having many that are nearly as good.
static void add_edges(wr_arena *arena, wr_edges edges, wr_assessment *assessment) {
  WR_VECTOR(candidate) functions = {0};
  wr_map positions = {0};
  for (size_t i = 0; i < WR_MIN(edges.count, MOST_EDGES_NAMED); i++) {
    wr_suspect *place = wr_place_of_edge(arena, edges.items[i].index);
    if (!place) continue;
    wr_map_value *position = wr_map_insert(arena, &positions, wr_hash_string(place->function));
    if (!position->number) WR_PUSH(arena, &functions, {place});
    if (!position->number) position->number = functions.count;
    candidate *function = &functions.items[position->number - 1];
    if (!function->place->line) function->place = place;
    function->score += pow(edges.items[i].suspicion * (holds_the_module(place->file) ? 0.3 : 1), 6);
  }
  if (functions.count)
    qsort(functions.items, functions.count, sizeof(candidate), compare_candidates);
  WR_FOREACH(function, &functions) add(arena, assessment, function->place);
}

// The passes that fold share two tables of rules, by opcode.
static void add_rewrite(wr_arena *arena, const wr_signature *signature, wr_assessment *assessment) {
  const wr_pass *pass =
      wr_pass_find(*signature->after_pass ? signature->after_pass : signature->symptom->pass);
  if (pass && pass->traits & WR_PASS_FOLDS && signature->n_evidence)
    add_function(arena, assessment,
                 strstr(wr_signature_evidence_text(arena, signature), WR_OF_CONSTANTS)
                     ? "ConstantFoldingRules"
                     : "FoldingRules");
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
