#include "core/refinement/sampling/equivalence.h"

#include <inttypes.h>

#include "core/base/hash.h"
#include "core/case/message.h"
#include "core/refinement/comparison.h"
#include "core/refinement/sampling/inputs.h"
#include "core/refinement/sampling/terms.h"
#include "core/refinement/witness.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"
#include "core/tools/passes/passes.h"

enum {
  // A pass may turn one step into many: a copy of an array into one for each element. So a run is
  // endless only beyond this multiple of the original's steps, and this many more.
  SLOWDOWN_LIMIT = 200,
  EXTRA_STEPS = 2000000,
  STEP_CEILING = 300000000,
};

// What the inputs so far have shown.
typedef struct {
  size_t results, compared, inputs;
  uint8_t *reached;
  const char *doubt; // Why the first input that proved nothing did not.
  wr_verdict *miscompile, *introduced_ub;
} evidence;

struct wr_equivalence {
  wr_arena *arena;
  const wr_case *before;
  wr_input_request request;
  wr_samples samples;
  // Most passes change nothing, so the last verdict that was no finding is remembered.
  uint64_t last_key;
  const wr_verdict *last_verdict;
};

// One call of wr_equivalence_check.
typedef struct {
  wr_arena *arena; // For what outlives the call.
  wr_terms terms;
  const wr_module *original;
  uint64_t extra_steps;
  bool is_unchanged;
  evidence found;
} check;

wr_equivalence *wr_equivalence_prepare(wr_arena *arena, const wr_case *before) {
  wr_equivalence *equivalence = WR_NEW(arena, wr_equivalence);
  *equivalence = (wr_equivalence){arena, before, {.seed = before->input_seed}};
  return equivalence;
}

void wr_equivalence_limit_steps(wr_equivalence *equivalence, uint64_t step_limit) {
  equivalence->request.options.step_limit = step_limit;
}

void wr_equivalence_aim_at(wr_equivalence *equivalence, wr_words after) {
  equivalence->request.other_module = wr_module_parse(equivalence->arena, after, NULL);
}

static bool run_original(wr_equivalence *equivalence, wr_error *error) {
  wr_arena *arena = equivalence->arena;
  const wr_case *before = equivalence->before;
  wr_input_request *request = &equivalence->request;
  request->module = wr_module_parse(arena, wr_case_words(before), error);
  if (!request->module) return false;
  request->program = wr_program_load(arena, request->module, before->entry_point);
  equivalence->samples = wr_inputs_of_case(arena, request, before);
  return true;
}

static void doubt(check *state, const char *reason) {
  if (!state->found.doubt) state->found.doubt = reason;
}

static void doubt_run(check *state, const char *subject, const wr_run *run) {
  static const char *const predicates[] = {
      [WR_RUN_UNDEFINED_BEHAVIOR] = "has undefined behaviour",
      [WR_RUN_STEP_LIMIT] = "runs too long",
      [WR_RUN_UNSUPPORTED] = "is unsupported",
      [WR_RUN_UNCERTAIN] = "depends on how floats are rounded",
  };
  if (state->found.doubt) return;
  doubt(state, wr_arena_format(state->arena, "%s %s: %s", subject, predicates[run->status],
                               run->reason ? run->reason : wr_run_status_name(run->status)));
}

// The first finding of each kind stands, as it has the plainest input.
static void report(check *state, wr_kind kind, const char *detail, wr_sample original,
                   wr_witness *witness) {
  wr_verdict **slot =
      kind == WR_KIND(MISCOMPILE) ? &state->found.miscompile : &state->found.introduced_ub;
  if (*slot) return;
  const char *excuse = wr_terms_excuse(&state->terms, original.input, original.run);
  if (excuse) {
    state->found.doubt = wr_arena_format(state->arena, "the results differ, but %s", excuse);
    *slot = wr_verdict_inconclusive(state->arena, WR_DOUBT(EXCUSED), "%s", state->found.doubt);
    return;
  }
  *slot = wr_witness_finding(state->arena, kind, detail, witness, original.input);
}

static void report_undefined_behavior(check *state, wr_sample original, const wr_run *after,
                                      const char *expected) {
  const char *opcode = wr_opcode_name(after->opcode);
  report(state, WR_KIND(INTRODUCED_UB), opcode, original,
         wr_witness_describe(state->arena, opcode, expected, after->reason));
}

static void judge_endless_run(check *state, wr_sample original, const wr_run *after) {
  if (original.run->steps > STEP_CEILING / SLOWDOWN_LIMIT) {
    doubt_run(state, "the output", after);
    return;
  }
  report(state, WR_KIND(MISCOMPILE), "", original,
         wr_witness_describe(
             state->arena, "the run",
             wr_arena_format(state->arena, "an end after %" PRIu64 " steps", original.run->steps),
             wr_arena_format(state->arena, "none after %" PRIu64, after->steps)));
}

// Those leave no effect, until a pass puts the memory that was copied in the variable's place.
static bool has_own_volatile_access(const wr_module *module) {
  WR_FOREACH_INSTRUCTION(each, module) {
    if (!wr_instruction_is_volatile_load(each)) continue;
    uint32_t storage = wr_type_storage_class(module, wr_type_of(module, each->operands[0]));
    if (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate) return true;
  }
  return false;
}

static wr_run_comparison compare(check *state, wr_sample original, const wr_run *after) {
  wr_run_comparison comparison = wr_runs_compare(
      state->arena, original.run, after, state->terms.terms & WR_CLAUSE_CHANGES_MEMORY_MODEL);
  bool adds_effects =
      comparison.only_effects_differ && after->effects.count > original.run->effects.count;
  if (adds_effects && has_own_volatile_access(state->original)) {
    doubt(state, "a volatile access to an invocation's own variable may have moved to memory");
    return (wr_run_comparison){0};
  }
  if (!comparison.difference || state->found.miscompile) return comparison;
  report(state, WR_KIND(MISCOMPILE), "", original, comparison.difference);
  if (comparison.only_effects_differ && wr_verdict_is_finding(state->found.miscompile))
    state->found.miscompile->symptom->difference = WR_DIFFERENCE(EFFECTS);
  return comparison;
}

static wr_run_options options_after(const check *state, wr_sample original) {
  return (wr_run_options){
      WR_MIN(original.run->steps * SLOWDOWN_LIMIT + state->extra_steps, STEP_CEILING)};
}

static void try_concrete_values(check *state, wr_sample original, const wr_input *input) {
  for (size_t i = 0; i < WR_FILL_PATTERN_COUNT && !state->found.miscompile; i++) {
    WR_SCOPED_ARENA(scratch);
    wr_run_options options = wr_witness_fill_undefined(options_after(state, original), i);
    const wr_run *after = wr_terms_run(&scratch, &state->terms, input, &options);
    if (after->status == WR_RUN_OK) compare(state, original, after);
    if (state->found.miscompile && state->found.miscompile->witness)
      wr_witness_note_filling(state->arena, state->found.miscompile, &options);
  }
}

// A wrong constant may make a division or conversion undefined on its way to a wrong result.
static void look_past_arithmetic(check *state, wr_sample original, const wr_input *input) {
  WR_SCOPED_ARENA(scratch);
  wr_run_options options = options_after(state, original);
  options.survives_arithmetic = true;
  const wr_run *after = wr_terms_run(&scratch, &state->terms, input, &options);
  if (after->status == WR_RUN_OK) compare(state, original, after);
}

static void count(check *state, const wr_run *before, wr_run_comparison comparison) {
  evidence *found = &state->found;
  found->results += comparison.results;
  found->compared += comparison.compared;
  found->inputs++;
  size_t blocks = wr_program_interface(state->terms.before)->block_count;
  for (size_t i = 0; i < WR_MIN(blocks, before->block_count); i++)
    found->reached[i] |= before->reached[i];
}

static void judge_output(check *state, wr_sample original, const wr_input *input) {
  WR_SCOPED_ARENA(scratch);
  wr_run_options options = options_after(state, original);
  const wr_run *after =
      state->is_unchanged ? original.run : wr_terms_run(&scratch, &state->terms, input, &options);
  bool is_undefined = after->used_undefined_value;
  if (after->status == WR_RUN_OK) {
    wr_run_comparison comparison = compare(state, original, after);
    count(state, original.run, comparison);
    is_undefined = comparison.has_undefined;
  } else if (after->raced && original.run->raced_harmlessly) {
    doubt(state, "the original has a data race, in which the output's stores no longer agree");
  } else if (after->status == WR_RUN_UNDEFINED_BEHAVIOR) {
    report_undefined_behavior(state, original, after, "defined behaviour");
    look_past_arithmetic(state, original, input);
  } else if (after->status == WR_RUN_STEP_LIMIT) {
    judge_endless_run(state, original, after);
  } else {
    doubt_run(state, "the output", after);
  }
  if (is_undefined) try_concrete_values(state, original, input);
}

static void judge_bounding(check *state, wr_sample original, const wr_input *input) {
  WR_SCOPED_ARENA(scratch);
  const wr_run *after = wr_terms_run(&scratch, &state->terms, input, NULL);
  if (wr_terms_leave_access_unbounded(&state->terms, input, after))
    report_undefined_behavior(state, original, after, "an access that is clamped");
}

static void judge_sample(check *state, wr_sample sample) {
  WR_SCOPED_ARENA(scratch);
  const wr_terms *terms = &state->terms;
  wr_sample original = {(wr_input *)wr_terms_original_input(&scratch, terms, sample.input),
                        sample.run};
  if (!original.input) {
    doubt(state, "a new default of a specialisation constant does not fit its type");
    return;
  }
  wr_run_options options = {WR_MAX(2 * sample.run->steps, WR_DEFAULT_STEP_LIMIT),
                            .relax_floats = terms->terms & WR_CLAUSE_RELAXES_FLOATS};
  if (original.input != sample.input || options.relax_floats)
    original.run = wr_terms_run_original(&scratch, terms, original.input, &options);
  // Only constants that are frozen must not be given values.
  const wr_input *input =
      terms->terms & WR_CLAUSE_FIXES_SPEC_CONSTANTS ? original.input : sample.input;
  if (original.run->status == WR_RUN_OK) {
    judge_output(state, original, input);
    return;
  }
  doubt_run(state, "the original", original.run);
  if (original.run->out_of_bounds && (terms->terms & WR_CLAUSE_BOUNDS_ACCESSES))
    judge_bounding(state, original, input);
}

static wr_verdict *conclude(const check *state) {
  const evidence *found = &state->found;
  if (found->miscompile) return found->miscompile;
  if (found->introduced_ub) return found->introduced_ub;
  if (!found->compared)
    return wr_verdict_inconclusive(state->arena, WR_DOUBT(NO_RESULT), "%s",
                                   !found->results && found->doubt ? found->doubt
                                   : found->results ? "no result is defined well enough to compare"
                                                    : "the shader produces no result to compare");
  size_t blocks = wr_program_interface(state->terms.before)->block_count, reached = 0;
  for (size_t i = 0; i < blocks; i++) reached += found->reached[i];
  wr_verdict *verdict =
      wr_verdict_create(state->arena, WR_OUTCOME(OK), "every defined result agrees on %zu input%s",
                        found->inputs, found->inputs == 1 ? "" : "s");
  verdict->compared_share = (double)found->compared / (double)found->results;
  verdict->reached_share = blocks ? (double)reached / (double)blocks : 1;
  return verdict;
}

static wr_verdict *judge_samples(wr_arena *arena, wr_equivalence *equivalence, wr_words after,
                                 wr_strings passes) {
  WR_SCOPED_ARENA(scratch);
  wr_program *before = equivalence->request.program;
  check state = {arena, {passes, wr_passes_contract(passes).clauses, before, before}};
  state.original = equivalence->request.module;
  uint64_t step_limit = equivalence->request.options.step_limit;
  state.extra_steps = step_limit ? step_limit : EXTRA_STEPS;
  state.found.reached = WR_NEW_ARRAY(&scratch, uint8_t, wr_program_interface(before)->block_count);
  state.is_unchanged = wr_words_equal(after, wr_case_words(equivalence->before));
  if (!state.is_unchanged) {
    wr_error error;
    const wr_module *module = wr_module_parse(&scratch, after, &error);
    if (!module) return wr_verdict_inconclusive(arena, WR_DOUBT(UNSUPPORTED), "%s", error.message);
    wr_terms_load_output(&scratch, &state.terms, module, equivalence->before->entry_point);
  }
  for (size_t i = 0; i < equivalence->samples.count && !state.found.miscompile; i++)
    judge_sample(&state, equivalence->samples.items[i]);
  return conclude(&state);
}

// Passes without terms leave no trace in a verdict but through the module.
static uint64_t key_of(wr_words after, wr_strings passes) {
  uint64_t key = wr_hash_bytes(wr_words_as_bytes(after));
  WR_FOREACH(flag, &passes) {
    if (wr_pass_clauses(*flag)) key = wr_hash_combine(key, wr_hash_string(*flag));
  }
  return key;
}

static wr_verdict *copy_verdict(wr_arena *arena, const wr_verdict *verdict) {
  return wr_message_clone(arena, &verdict->base);
}

wr_verdict *wr_equivalence_check(wr_arena *arena, wr_equivalence *equivalence, wr_words after,
                                 wr_strings passes) {
  wr_error error;
  if (!equivalence->request.program && !run_original(equivalence, &error))
    return wr_verdict_inconclusive(arena, WR_DOUBT(UNSUPPORTED), "%s", error.message);
  uint64_t key = key_of(after, passes);
  if (equivalence->last_verdict && key == equivalence->last_key)
    return copy_verdict(arena, equivalence->last_verdict);
  wr_verdict *verdict = judge_samples(arena, equivalence, after, passes);
  if (!wr_verdict_is_finding(verdict)) {
    equivalence->last_key = key;
    equivalence->last_verdict = copy_verdict(equivalence->arena, verdict);
  }
  return verdict;
}
