// The checker that runs both programs on chosen inputs, one entry point after the other.
#include "core/refinement/sampling/sampling.h"

#include "core/base/hash.h"
#include "core/case/message.h"
#include "core/refinement/sampling/dead_code.h"
#include "core/refinement/sampling/entry_points.h"
#include "core/refinement/sampling/filling.h"
#include "core/refinement/sampling/search.h"
#include "core/refinement/sampling/unchecked.h"

enum { EXTRA_STEPS = 2000000, LONG_RUN_STEPS = 30000000 };

// An entry point of the module that states the interface.
typedef struct {
  const wr_instruction *declaration;
  const wr_runner *runner;
  wr_samples samples;    // Empty until they are needed.
  wr_evidence *evidence; // Of the last question. NULL where the output lacks the entry point.
} entry_point;

// What a memo keeps.
typedef struct {
  uint64_t module_hash;
  const wr_module *module;
  WR_VECTOR(entry_point) entry_points;
} sampler;

bool wr_language_can_run(wr_language language) {
  return language == WR_LANGUAGE(SPIRV) || language == WR_LANGUAGE(HLSL);
}

static sampler *recall(wr_memo *memo, const wr_artifact *artifact, wr_error *error) {
  wr_arena *arena = memo->arena;
  sampler *state = memo->samples;
  uint64_t hash = wr_hash_bytes(wr_case_shader(artifact));
  if (state && state->module_hash == hash) return state;
  const wr_module *module = wr_module_parse(arena, wr_case_words(artifact), error);
  if (!module) return memo->samples = NULL;
  state = memo->samples = wr_arena_copy(arena, &(sampler){hash, module}, sizeof *state);
  wr_entry_points entries = wr_entry_points_named(arena, module, artifact->entry_point);
  WR_FOREACH(entry, &entries)
    WR_PUSH(arena, &state->entry_points, {*entry, wr_entry_point_runner(arena, *entry)});
  // Its runs say what is missing.
  if (!entries.count)
    WR_PUSH(arena, &state->entry_points,
            {NULL, wr_module_runner(arena, module, artifact->entry_point)});
  return state;
}

// `module` is the artifact's, if it has one.
static const wr_runner *runner_of(wr_arena *arena, const wr_question *question,
                                  const wr_artifact *artifact, const wr_module *module,
                                  const entry_point *entry) {
  if (artifact->language == WR_LANGUAGE(HLSL))
    return wr_hlsl_runner(arena, artifact, entry->runner, artifact == question->after,
                          question->contract.clauses & WR_CLAUSE_HAS_DIRECT3D_LAYOUT);
  if (!entry->declaration || module == entry->declaration->module) return entry->runner;
  const wr_instruction *counterpart = wr_entry_point_counterpart(entry->declaration, module);
  return counterpart ? wr_entry_point_runner(arena, counterpart) : NULL;
}

static wr_evidence *start_evidence(wr_arena *arena, const wr_question *question,
                                   const wr_runner *const runners[WR_SIDE_COUNT]) {
  const wr_effort *effort = &question->effort;
  bool is_full = !effort->is_quick, is_searched = is_full && !question->before->n_inputs;
  // The quick effort keeps no account of the output, whose interface would cost it time.
  const wr_runner *counted[] = {runners[WR_BEFORE],
                                runners[is_full || !runners[WR_BEFORE]->is_traced]};
  wr_evidence evidence = {
      arena,
      wr_pair_create(arena, question->contract, runners[WR_BEFORE], runners[WR_AFTER]),
      {effort->step_limit ? effort->step_limit : LONG_RUN_STEPS, .keeps_first_order = is_full,
       .follow_uncertain = is_full, .measure_branches = is_searched, .track_writers = is_full},
      effort->step_limit ? effort->step_limit : EXTRA_STEPS,
      wr_coverage_create(arena, counted)};
  if (is_full) evidence.origins = wr_origins_create(arena, &evidence.pair);
  // The output may say that it never gets somewhere only where the original says so too.
  bool trusts_unreachable = true;
  for (wr_side side = 0; is_full && side < WR_SIDE_COUNT; side++) {
    wr_block_state *blocks = evidence.coverage.blocks[side];
    if (blocks) trusts_unreachable = wr_mark_dead_blocks(runners[side], blocks, trusts_unreachable);
  }
  return wr_arena_copy(arena, &evidence, sizeof evidence);
}

static wr_input_request request_for(const wr_question *question, const entry_point *entry) {
  wr_run_options options = entry->evidence->options;
  options.step_limit = WR_MIN(options.step_limit, WR_SHORT_RUN_STEPS);
  options.follow_uncertain = false;
  return (wr_input_request){entry->runner->module, entry->runner->program,
                            question->before->input_seed, options};
}

static void try_input(const wr_question *question, const entry_point *entry,
                      const wr_input *input) {
  WR_SCOPED_ARENA(scratch);
  wr_input_request request = request_for(question, entry);
  wr_evidence_add(&scratch, entry->evidence, wr_input_complete(&scratch, &request, input));
}

// A whole input comes from a tool, and one that shrinks a witness makes many endless loops.
static uint64_t step_limit_for(const wr_input *given, wr_program *program) {
  if (wr_input_lacks_resources(given, program)) return LONG_RUN_STEPS;
  return WR_MAX(WR_DEFAULT_STEP_LIMIT, 4 * WR_MIN(given->expected_steps, LONG_RUN_STEPS));
}

static void try_samples(const wr_question *question, entry_point *entry) {
  wr_input_request request = request_for(question, entry);
  if (!entry->samples.count)
    entry->samples = wr_inputs_of_case(question->memo->arena, &request, question->before);
  wr_evidence *evidence = entry->evidence;
  if (!question->before->n_inputs) {
    wr_search_inputs(evidence, entry->samples, request.seed,
                     !question->effort.is_quick && !question->hint);
    return;
  }
  for (size_t i = 0; i < entry->samples.count && !evidence->miscompile; i++) {
    WR_SCOPED_ARENA(scratch);
    if (!question->effort.step_limit)
      evidence->options.step_limit = step_limit_for(question->before->inputs[i], request.program);
    wr_evidence_add(&scratch, evidence, entry->samples.items[i]);
  }
}

static void gather_evidence(const wr_question *question, entry_point *entry) {
  const wr_evidence *evidence = entry->evidence;
  bool may_choose = !question->before->n_inputs;
  if (may_choose && question->hint) try_input(question, entry, question->hint);
  // Nothing can differ, so one input tells whether the module could have been judged.
  bool is_idle = may_choose && question->effort.is_quick && !evidence->pair.contract.clauses &&
                 evidence->pair.before == evidence->pair.after;
  if (is_idle) try_input(question, entry, &(wr_input)WRINGER__INPUT__INIT);
  if (!evidence->miscompile && !(is_idle && evidence->compared)) try_samples(question, entry);
}

static const wr_verdict *strongest_difference(const sampler *state) {
  const wr_verdict *best = NULL;
  for (int rank = 0; rank < 4 && !best; rank++) {
    WR_FOREACH(entry, &state->entry_points) {
      if (!entry->evidence || best) continue;
      const wr_verdict *found =
          rank % 2 ? entry->evidence->introduced_ub : entry->evidence->miscompile;
      if (rank % 2 && entry->evidence->miscompile) continue;
      if (found && wr_verdict_is_finding(found) == (rank < 2)) best = found;
    }
  }
  return best;
}

// A fuzz target needs to know only whether its case could have shown a miscompile.
static void add_places(wr_arena *arena, wr_verdict *verdict, const wr_question *question,
                       const entry_point *entry) {
  const wr_evidence *evidence = entry->evidence;
  if (!evidence)
    wr_add_unchecked_place(arena, verdict, entry->runner, WR_DOUBT(UNSUPPORTED),
                           "the output has no such entry point");
  else if (!question->effort.is_quick)
    wr_add_unchecked_places(arena, verdict, evidence, question->before->n_inputs);
  else if (!evidence->results && evidence->doubt)
    wr_add_unchecked_place(arena, verdict, entry->runner, evidence->doubt->doubt,
                           evidence->doubt->reason);
  else if (!evidence->compared)
    wr_add_unchecked_place(arena, verdict, entry->runner, WR_DOUBT(NO_RESULT),
                           "no result is defined well enough to compare");
}

// Returns the number of inputs.
static size_t set_shares(wr_verdict *verdict, const sampler *state) {
  size_t inputs = 0, results = 0, compared = 0, blocks = 0, reached = 0;
  WR_FOREACH(entry, &state->entry_points) {
    if (!entry->evidence) continue;
    const wr_coverage *coverage = &entry->evidence->coverage;
    inputs += entry->evidence->inputs;
    results += entry->evidence->results;
    compared += entry->evidence->compared;
    for (wr_side side = 0; side < WR_SIDE_COUNT; side++) {
      for (size_t i = 0; i < wr_coverage_block_count(coverage, side); i++) {
        blocks += !coverage->blocks[side][i].is_dead;
        reached += !coverage->blocks[side][i].is_dead && coverage->blocks[side][i].was_reached;
      }
    }
  }
  verdict->compared_share = results ? (double)compared / (double)results : 0;
  verdict->reached_share = blocks ? (double)reached / (double)blocks : 0;
  return inputs;
}

static char *reason_for_ok(wr_arena *arena, const wr_question *question, size_t inputs,
                           bool has_results) {
  if (!has_results && !question->before->n_inputs) return "neither program has anything to write";
  return wr_arena_format(arena, "every defined result agrees on %s%zu %sinput%s%s%s",
                         question->before->n_inputs ? "the " : "", inputs,
                         question->before->n_inputs ? "given " : "", inputs == 1 ? "" : "s",
                         question->before->language == WR_LANGUAGE(SPIRV) ? ""
                                                                          : ", from the source on",
                         question->before->n_inputs ? "; no other was tried" : "");
}

static wr_verdict *conclude(wr_arena *arena, const wr_question *question, const sampler *state) {
  const wr_verdict *difference = strongest_difference(state);
  if (difference) return wr_message_clone(arena, &difference->base);
  wr_verdict *verdict = wr_verdict_create(arena, WR_OUTCOME(OK), "%s", "");
  bool has_results = false;
  WR_FOREACH(entry, &state->entry_points) {
    size_t first = verdict->n_unchecked;
    add_places(arena, verdict, question, entry);
    has_results |= entry->evidence && entry->evidence->results;
    for (size_t i = first; state->entry_points.count > 1 && i < verdict->n_unchecked; i++) {
      wr_place *place = verdict->unchecked[i];
      place->description =
          wr_arena_format(arena, "entry point %s: %s", place->entry_point, place->description);
    }
  }
  verdict->reason = reason_for_ok(arena, question, set_shares(verdict, state), has_results);
  if (!verdict->n_unchecked) return verdict;
  verdict->outcome = WR_OUTCOME(INCONCLUSIVE);
  verdict->doubt = verdict->unchecked[0]->doubt;
  size_t more = verdict->n_unchecked - 1;
  verdict->reason = wr_arena_format(arena, more ? "%s (and %zu more unchecked place%s)" : "%s",
                                    verdict->unchecked[0]->description, more, more == 1 ? "" : "s");
  return verdict;
}

static wr_verdict *sample(wr_arena *arena, const wr_question *question) {
  wr_arena *lasting = question->memo->arena;
  const wr_artifact *before = question->before, *after = question->after;
  wr_error error;
  sampler *state =
      recall(question->memo, before->language == WR_LANGUAGE(SPIRV) ? before : after, &error);
  const wr_module *output = state ? state->module : NULL;
  if (state && after->language == WR_LANGUAGE(SPIRV) &&
      wr_hash_bytes(wr_case_shader(after)) != state->module_hash)
    output = wr_module_parse(lasting, wr_case_words(after), &error);
  if (!output) {
    question->memo->samples = NULL;
    return wr_verdict_inconclusive(arena, WR_DOUBT(UNSUPPORTED), "%s", error.message);
  }
  WR_FOREACH(entry, &state->entry_points) entry->evidence = NULL;
  WR_FOREACH(entry, &state->entry_points) {
    const wr_runner *runners[] = {runner_of(lasting, question, before, state->module, entry),
                                  runner_of(lasting, question, after, output, entry)};
    if (!runners[WR_AFTER]) continue;
    entry->evidence = start_evidence(lasting, question, runners);
    gather_evidence(question, entry);
    if (entry->evidence->miscompile && wr_verdict_is_finding(entry->evidence->miscompile)) break;
  }
  return conclude(arena, question, state);
}

static wr_verdict *check(wr_arena *arena, const wr_question *question, wr_verdict *so_far) {
  if (so_far) return so_far;
  WR_SCOPED_ARENA(scratch);
  wr_memo memo = {&scratch};
  wr_question own = *question;
  if (!own.memo) own.memo = &memo;
  return sample(arena, &own);
}

const wr_checker wr_sampling_checker = {check};

static const entry_point *find(const wr_question *question, const char *name, uint32_t stage) {
  const sampler *state = question->memo ? question->memo->samples : NULL;
  for (size_t i = 0; state && i < state->entry_points.count; i++) {
    const entry_point *entry = &state->entry_points.items[i];
    const wr_interface *interface = wr_program_interface(entry->runner->program);
    if (entry->evidence && interface->stage == stage && !strcmp(interface->entry_point, name))
      return entry;
  }
  return NULL;
}

wr_verdict *wr_sampling_add_input(wr_arena *arena, const wr_question *question,
                                  const char *entry_point_name, uint32_t execution_model,
                                  const wr_input *input) {
  const entry_point *entry = find(question, entry_point_name, execution_model);
  if (!entry) return NULL;
  try_input(question, entry, input);
  return conclude(arena, question, question->memo->samples);
}

wr_verdict *wr_sampling_strike(wr_arena *arena, const wr_question *question,
                               const wr_place *place) {
  const entry_point *entry = find(question, place->entry_point, place->execution_model);
  if (!entry) return NULL;
  const wr_coverage *coverage = &entry->evidence->coverage;
  wr_side side = place->in_output ? WR_AFTER : WR_BEFORE;
  for (size_t i = 0; i < wr_coverage_block_count(coverage, side); i++)
    coverage->blocks[side][i].is_dead |=
        coverage->interfaces[side]->labels.items[i]->result == place->block;
  return conclude(arena, question, question->memo->samples);
}

const wr_origins *wr_sampling_origins(const wr_question *question, const char *entry_point_name,
                                      uint32_t execution_model) {
  const entry_point *entry = find(question, entry_point_name, execution_model);
  return entry ? entry->evidence->origins : NULL;
}
