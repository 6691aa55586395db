#include "core/refinement/sampling/evidence.h"

#include <inttypes.h>

#include "core/refinement/comparison.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

enum {
  // A pass may turn one step into many: a copy of an array into one for each element. So a run is
  // endless only beyond this multiple of the original's steps, and this many more.
  SLOWDOWN_LIMIT = 200,
  EXTRA_STEPS = 2000000,
  STEP_CEILING = 300000000,
};

// One input, with the original's run.
typedef struct {
  wr_evidence *evidence;
  const wr_input *input, *output_input;
  const wr_run *before;
  wr_run_options options; // For the output.
} trial;

static void doubt(wr_evidence *evidence, wr_doubt kind, const char *reason) {
  if (!evidence->doubt)
    evidence->doubt = wr_verdict_inconclusive(evidence->arena, kind, "%s", reason);
}

static void doubt_run(wr_evidence *evidence, const char *subject, const wr_run *run) {
  static const struct {
    wr_doubt doubt;
    const char *predicate;
  } rows[] = {
      [WR_RUN_UNDEFINED_BEHAVIOR] = {WR_DOUBT(UNDEFINED_ORIGINAL), "has undefined behaviour"},
      [WR_RUN_STEP_LIMIT] = {WR_DOUBT(TOO_LONG), "runs too long"},
      [WR_RUN_UNSUPPORTED] = {WR_DOUBT(UNSUPPORTED), "is unsupported"},
      [WR_RUN_UNCERTAIN] = {WR_DOUBT(UNCERTAIN), "depends on how floats are rounded"},
  };
  if (evidence->doubt) return;
  doubt(evidence, rows[run->status].doubt,
        wr_arena_format(evidence->arena, "%s %s: %s", subject, rows[run->status].predicate,
                        run->reason ? run->reason : wr_run_status_name(run->status)));
}

// The first finding of each kind stands, as it has the plainest input. Returns it if it is new.
static wr_verdict *report(const trial *state, wr_kind kind, wr_witness *witness) {
  wr_evidence *evidence = state->evidence;
  wr_arena *arena = evidence->arena;
  bool is_miscompile = kind == WR_KIND(MISCOMPILE);
  wr_verdict **slot = is_miscompile ? &evidence->miscompile : &evidence->introduced_ub;
  if (*slot) return NULL;
  const char *excuse = wr_pair_excuse(&evidence->pair, state->input, state->before);
  if (excuse) {
    *slot = wr_verdict_inconclusive(arena, WR_DOUBT(EXCUSED), "the results differ, but %s", excuse);
    return NULL;
  }
  const char *remark = evidence->pair.after->remark;
  *slot = wr_verdict_finding(arena, kind, is_miscompile ? "" : witness->place,
                             wr_arena_format(arena, "%s: expected %s, got %s%s%s", witness->place,
                                             witness->expected, witness->actual, remark ? ", " : "",
                                             remark ? remark : ""));
  (*slot)->witness = witness;
  witness->input = wr_input_clone(arena, state->input);
  return *slot;
}

static void report_undefined_behavior(const trial *state, const wr_run *after,
                                      const char *expected) {
  if (state->evidence->introduced_ub) return;
  report(state, WR_KIND(INTRODUCED_UB),
         wr_witness_describe(state->evidence->arena, wr_opcode_name(after->opcode), expected,
                             after->reason));
}

static void judge_endless_run(const trial *state, const wr_run *after) {
  wr_arena *arena = state->evidence->arena;
  uint64_t steps = state->before->steps;
  if (steps > STEP_CEILING / SLOWDOWN_LIMIT)
    doubt_run(state->evidence, "the output", after);
  else
    report(state, WR_KIND(MISCOMPILE),
           wr_witness_describe(arena, "the run",
                               wr_arena_format(arena, "an end after %" PRIu64 " steps", steps),
                               wr_arena_format(arena, "none after %" PRIu64, after->steps)));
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

static wr_run_comparison compare(const trial *state, const wr_run *after) {
  wr_evidence *evidence = state->evidence;
  unsigned clauses = evidence->pair.contract.clauses;
  wr_run_comparison comparison = wr_runs_compare(evidence->arena, state->before, after,
                                                 clauses & WR_CLAUSE_CHANGES_MEMORY_MODEL);
  bool only_effects = comparison.only_effects_differ;
  if (only_effects && after->effects.count > state->before->effects.count &&
      has_own_volatile_access(evidence->pair.before->module)) {
    doubt(evidence, WR_DOUBT(UNCERTAIN),
          "a volatile access to an invocation's own variable may have moved to memory");
    return (wr_run_comparison){0};
  }
  wr_verdict *finding =
      comparison.difference ? report(state, WR_KIND(MISCOMPILE), comparison.difference) : NULL;
  if (finding && only_effects) finding->symptom->difference = WR_DIFFERENCE(EFFECTS);
  if (finding && only_effects && (clauses & WR_CLAUSE_TRANSLATES))
    evidence->miscompile = wr_verdict_inconclusive(evidence->arena, WR_DOUBT(EXCUSED),
                                                   "the results agree, but %s", finding->reason);
  return comparison;
}

static void compare_again(const trial *state, wr_run_options options) {
  WR_SCOPED_ARENA(scratch);
  const wr_run *after =
      wr_pair_run_output(&scratch, &state->evidence->pair, state->output_input, options);
  if (after->status == WR_RUN_OK) compare(state, after);
}

// An undefined value may be anything, so any one choice that changes a result is a witness.
static void try_concrete_values(const trial *state) {
  static const uint64_t patterns[] = {0, UINT64_MAX, 0x4049a5a540493ca5};
  wr_run_options options = state->options;
  options.fill_undefined = true;
  for (size_t i = 0; i < WR_COUNT_OF(patterns) && !state->evidence->miscompile; i++) {
    options.fill_pattern = patterns[i];
    compare_again(state, options);
    wr_verdict *finding = state->evidence->miscompile;
    if (!finding || !finding->witness) continue;
    finding->witness->needs_undefined_value = true;
    finding->reason = wr_arena_format(
        state->evidence->arena, "%s, where the output's undefined values have the bits 0x%" PRIx64,
        finding->reason, patterns[i]);
  }
}

static void count(wr_evidence *evidence, const wr_run *traced, wr_run_comparison comparison) {
  evidence->results += comparison.results;
  evidence->compared += comparison.compared;
  evidence->inputs++;
  size_t blocks = wr_program_interface(evidence->pair.before->program)->block_count;
  if (!evidence->reached) evidence->reached = WR_NEW_ARRAY(evidence->arena, uint8_t, blocks);
  for (size_t i = 0; i < WR_MIN(blocks, traced->block_count); i++)
    evidence->reached[i] |= traced->reached[i];
}

static void judge_output(const trial *state, const wr_run *after) {
  wr_evidence *evidence = state->evidence;
  bool is_undefined = after->used_undefined_value;
  if (after->status == WR_RUN_OK) {
    wr_run_comparison comparison = compare(state, after);
    count(evidence, evidence->pair.before->is_traced ? state->before : after, comparison);
    is_undefined = comparison.has_undefined;
  } else if (after->raced && state->before->raced_harmlessly) {
    doubt(evidence, WR_DOUBT(UNDEFINED_ORIGINAL),
          "the original has a data race, in which the output's stores no longer agree");
  } else if (after->status == WR_RUN_UNDEFINED_BEHAVIOR) {
    report_undefined_behavior(state, after, "defined behaviour");
    // A wrong constant may make a division or conversion undefined on its way to a wrong result.
    compare_again(state, (wr_run_options){state->options.step_limit, .survives_arithmetic = true});
  } else if (after->status == WR_RUN_STEP_LIMIT) {
    judge_endless_run(state, after);
  } else {
    doubt_run(evidence, "the output", after);
  }
  if (is_undefined) try_concrete_values(state);
}

// Whether the sample's run is the one that the runner would make.
static bool has_run_of(const wr_pair *pair, const wr_runner *runner, wr_sample sample,
                       const wr_input *input) {
  return runner->is_traced && runner->program == pair->before->program && input == sample.input &&
         !(pair->contract.clauses & (WR_CLAUSE_RELAXES_FLOATS | WR_CLAUSE_MOVES_BINDINGS)) &&
         (runner == pair->before || sample.run->status != WR_RUN_STEP_LIMIT);
}

void wr_evidence_add(wr_evidence *evidence, wr_sample sample) {
  WR_SCOPED_ARENA(scratch);
  const wr_pair *pair = &evidence->pair;
  trial state = {evidence, wr_pair_original_input(&scratch, pair, sample.input)};
  if (!state.input) {
    doubt(evidence, WR_DOUBT(UNSUPPORTED),
          "a new default of a specialisation constant does not fit its type");
    return;
  }
  // Only constants that are frozen must not be given values.
  state.output_input =
      pair->contract.clauses & WR_CLAUSE_FIXES_SPEC_CONSTANTS ? state.input : sample.input;
  wr_run_options patient = {WR_MAX(4 * sample.run->steps, WR_DEFAULT_STEP_LIMIT)};
  state.before = has_run_of(pair, pair->before, sample, state.input)
                     ? sample.run
                     : wr_pair_run_original(&scratch, pair, state.input, patient);
  uint64_t extra_steps = evidence->step_limit ? evidence->step_limit : EXTRA_STEPS;
  state.options.step_limit =
      WR_MIN(state.before->steps * SLOWDOWN_LIMIT + extra_steps, STEP_CEILING);
  if (state.before->status == WR_RUN_OK) {
    judge_output(&state,
                 has_run_of(pair, pair->after, sample, state.output_input)
                     ? sample.run
                     : wr_pair_run_output(&scratch, pair, state.output_input, state.options));
    return;
  }
  doubt_run(evidence, "the original", state.before);
  if (!state.before->out_of_bounds || !(pair->contract.clauses & WR_CLAUSE_BOUNDS_ACCESSES)) return;
  const wr_run *after = wr_pair_run_output(&scratch, pair, state.output_input, patient);
  if (wr_pair_leaves_access_unbounded(pair, state.output_input, after))
    report_undefined_behavior(&state, after, "an access that is clamped");
}

wr_verdict *wr_evidence_verdict(const wr_evidence *evidence) {
  if (evidence->miscompile) return evidence->miscompile;
  if (evidence->introduced_ub) return evidence->introduced_ub;
  if (!evidence->results && evidence->doubt) return evidence->doubt;
  if (!evidence->compared)
    return wr_verdict_inconclusive(evidence->arena, WR_DOUBT(NO_RESULT), "%s",
                                   evidence->results ? "no result is defined well enough to compare"
                                                     : "the shader produces no result to compare");
  size_t blocks = wr_program_interface(evidence->pair.before->program)->block_count, reached = 0;
  for (size_t i = 0; i < blocks; i++) reached += evidence->reached[i];
  wr_verdict *verdict = wr_verdict_create(
      evidence->arena, WR_OUTCOME(OK), "every defined result agrees on %zu input%s%s",
      evidence->inputs, evidence->inputs == 1 ? "" : "s",
      evidence->pair.before->is_traced ? "" : ", from the source on");
  verdict->compared_share = (double)evidence->compared / (double)evidence->results;
  verdict->reached_share = blocks ? (double)reached / (double)blocks : 1;
  return verdict;
}
