#include "core/refinement/proof/prover.h"

#include "core/refinement/proof/strategy.h"
#include "core/refinement/sampling/entry_points.h"
#include "core/refinement/sampling/sampling.h"

enum {
  // These demand something other than the same behaviour. Every other clause only allows more.
  UNMODELLED_CLAUSES =
      WR_CLAUSE_SETS_SPEC_DEFAULTS | WR_CLAUSE_MOVES_BINDINGS | WR_CLAUSE_BOUNDS_ACCESSES,
  MOST_WORDS_PASS_BY_PASS = 10000,
  MOST_PLACES = 32, // For which an input is sought.
};

typedef struct {
  wr_arena *arena;
  const wr_question *question;
  wr_solver solver;
  wr_verdict *verdict;         // The sampler's, with all that was replayed. NULL to replay nothing.
  const wr_instruction *entry; // The original's that is at hand.
  bool may_be_vacuous;         // Some entry point has no known run without undefined behaviour.
} inquiry;

static bool has_finding(const inquiry *state) {
  return state->verdict && wr_verdict_is_finding(state->verdict);
}

static bool replay(void *context, const wr_input *input) {
  inquiry *state = context;
  wr_verdict *verdict =
      wr_sampling_add_input(state->arena, state->question, wr_instruction_string(state->entry, 2),
                            state->entry->operands[0], input);
  if (verdict) state->verdict = verdict;
  if (has_finding(state) && state->verdict->witness) state->verdict->witness->from_solver = true;
  return has_finding(state);
}

static bool is_at_hand(const inquiry *state, const wr_place *place) {
  return place->execution_model == state->entry->operands[0] &&
         !strcmp(place->entry_point, wr_instruction_string(state->entry, 2));
}

static bool is_still_unchecked(const inquiry *state, const wr_place *place) {
  for (size_t i = 0; i < state->verdict->n_unchecked; i++) {
    const wr_place *other = state->verdict->unchecked[i];
    if (other->block == place->block && other->in_output == place->in_output) return true;
  }
  return false;
}

// Finds an input that reaches the place, or shows that there is none.
static void seek(inquiry *state, wr_attempt *attempt, const wr_place *place) {
  const wr_trace_of_run *run = &attempt->execution.runs[place->in_output ? WR_AFTER : WR_BEFORE];
  const wr_map_value *reach = wr_map_find(&run->reach, place->block);
  wr_term *condition = reach ? reach->pointer : wr_term_like(attempt->counts, !place->block);
  if (wr_attempt_reach(attempt, condition, true) != WR_IMPOSSIBLE || !place->block ||
      wr_attempt_has_cut(attempt))
    return;
  wr_verdict *verdict = wr_sampling_strike(state->arena, state->question, place);
  if (verdict) state->verdict = verdict;
}

static void seek_unchecked(inquiry *state, wr_attempt *attempt) {
  const wr_verdict *sampled = state->verdict;
  for (size_t i = 0; i < WR_MIN(sampled->n_unchecked, MOST_PLACES) && !has_finding(state); i++) {
    const wr_place *place = sampled->unchecked[i];
    if (is_at_hand(state, place) && is_still_unchecked(state, place) &&
        (place->doubt == WR_DOUBT(UNREACHED) || place->doubt == WR_DOUBT(UNDEFINED_ORIGINAL)))
      seek(state, attempt, place);
  }
}

// Anything refines an original that always has undefined behaviour.
static void look_for_defined_run(inquiry *state, wr_attempt *attempt) {
  for (size_t i = 0; i < state->verdict->n_unchecked; i++) {
    const wr_place *place = state->verdict->unchecked[i];
    if (place->block || !is_at_hand(state, place)) continue;
    state->may_be_vacuous |=
        !attempt->has_run || wr_attempt_reach(attempt, NULL, false) != WR_POSSIBLE;
    return;
  }
}

static wr_proof prove_entry_point(inquiry *state, const wr_instruction *entry,
                                  const wr_module *after, bool is_whole) {
  wr_proof_task task = {{entry, wr_entry_point_counterpart(entry, after)},
                        state->question->contract.clauses & WR_CLAUSE_FIXES_SPEC_CONSTANTS,
                        &state->solver,
                        state->verdict ? replay : NULL,
                        state};
  if (!task.entries[WR_AFTER] || task.entries[WR_AFTER]->operands[0] != entry->operands[0])
    return (wr_proof){.reason = "the output lacks an entry point"};
  state->entry = entry;
  wr_attempt unrolled = {0};
  wr_proof proof = wr_prove_entry_point(state->arena, &task, &unrolled);
  if (is_whole && state->verdict && !has_finding(state)) {
    if (proof.assurance != WR_ASSURANCE(PROVED) && unrolled.has_run)
      seek_unchecked(state, &unrolled);
    look_for_defined_run(state, &unrolled);
  }
  wr_arena_release(&unrolled.arena);
  return proof;
}

static wr_proof weaker(wr_proof first, wr_proof second) {
  return second.assurance < first.assurance ? second : first;
}

static wr_proof prove_modules(inquiry *state, wr_words before_words, wr_words after_words,
                              bool is_whole) {
  WR_SCOPED_ARENA(scratch);
  const wr_module *before = wr_module_parse(&scratch, before_words, NULL);
  const wr_module *after = wr_module_parse(&scratch, after_words, NULL);
  wr_entry_points entries = {0};
  if (before && after)
    entries = wr_entry_points_named(&scratch, before, state->question->before->entry_point);
  if (!entries.count) return (wr_proof){.reason = "there is no entry point"};
  wr_proof all = {WR_ASSURANCE(PROVED)};
  WR_FOREACH(entry, &entries) {
    if (!has_finding(state)) all = weaker(all, prove_entry_point(state, *entry, after, is_whole));
  }
  return all;
}

// Bounds do not chain, for a pass may change how often a loop goes round.
static bool holds_pass_by_pass(inquiry *state) {
  const wr_question *question = state->question;
  wr_words last = wr_case_words(question->before), end = wr_case_words(question->after);
  if (!question->modules_between || last.count > MOST_WORDS_PASS_BY_PASS) return false;
  wr_module_list modules = question->modules_between(state->arena, question->context);
  if (!modules.count || !wr_words_equal(modules.items[modules.count - 1], end))
    WR_PUSH(state->arena, &modules, end);
  for (size_t i = 0; modules.count > 1 && i < modules.count; last = modules.items[i++])
    if (prove_modules(state, last, modules.items[i], false).assurance != WR_ASSURANCE(PROVED))
      return false;
  return modules.count > 1;
}

// With unchecked places, it is still to be shown that the original is ever defined.
static bool is_unchanged(const inquiry *state) {
  const wr_question *question = state->question;
  return state->verdict && !state->verdict->n_unchecked && !question->contract.clauses &&
         wr_words_equal(wr_case_words(question->before), wr_case_words(question->after));
}

static wr_proof prove(inquiry *state) {
  const wr_question *question = state->question;
  if (question->contract.clauses & UNMODELLED_CLAUSES)
    return (wr_proof){.reason = "the prover does not model what this pass is meant to change"};
  if (is_unchanged(state)) return (wr_proof){WR_ASSURANCE(PROVED)};
  wr_proof proof =
      prove_modules(state, wr_case_words(question->before), wr_case_words(question->after), true);
  if (proof.is_only_hard && !has_finding(state) && holds_pass_by_pass(state))
    return (wr_proof){WR_ASSURANCE(PROVED)};
  return proof;
}

wr_assurance wr_prove(wr_arena *arena, const wr_question *question, const char **reason) {
  wr_proof proof = prove(&(inquiry){arena, question, {question->effort.prove_effort}});
  *reason = proof.reason ? proof.reason : "";
  return proof.assurance;
}

static char *describe(wr_arena *arena, wr_proof proof, const char *sampled) {
  if (proof.assurance == WR_ASSURANCE(PROVED)) return "every defined result agrees on all inputs";
  if (proof.assurance == WR_ASSURANCE(TESTED))
    return wr_arena_format(arena, "%s; not proved, because %s", sampled, proof.reason);
  return wr_arena_format(
      arena,
      "%s, and on all that take no loop round more than %d times; not proved for "
      "the others, because %s",
      sampled, WR_UNROLLING_DEPTH, proof.reason);
}

// Another checker's doubt is none that a proof or an input settles.
static bool has_only_gaps(const wr_verdict *verdict) {
  for (size_t i = 0; i < verdict->n_unchecked; i++)
    if (verdict->unchecked[i]->doubt == WR_DOUBT(EXCUSED)) return false;
  return verdict->outcome == WR_OUTCOME(OK) ||
         (verdict->n_unchecked && verdict->doubt != WR_DOUBT(EXCUSED));
}

static bool is_for_the_prover(const wr_question *question) {
  return question->effort.prove_effort && question->before->language == WR_LANGUAGE(SPIRV) &&
         question->after->language == WR_LANGUAGE(SPIRV) && !question->before->n_inputs &&
         !(question->contract.clauses & WR_CLAUSE_KEEPS_INSTRUCTIONS);
}

static wr_verdict *check(wr_arena *arena, const wr_question *question, wr_verdict *so_far) {
  if (!so_far || !is_for_the_prover(question) || !has_only_gaps(so_far)) return so_far;
  inquiry state = {arena, question, {question->effort.prove_effort}, so_far};
  wr_proof proof = prove(&state);
  wr_verdict *verdict = state.verdict;
  if (has_finding(&state) || !has_only_gaps(verdict)) return verdict;
  if (proof.assurance == WR_ASSURANCE(PROVED) && !state.may_be_vacuous) {
    verdict->outcome = WR_OUTCOME(OK);
    verdict->doubt = WR_DOUBT(NO_DOUBT);
    verdict->n_unchecked = 0;
  }
  if (verdict->outcome != WR_OUTCOME(OK)) {
    if (proof.reason)
      verdict->reason = describe(arena, (wr_proof){.reason = proof.reason}, verdict->reason);
    return verdict;
  }
  verdict->assurance = proof.assurance;
  verdict->reason = describe(arena, proof, verdict->reason);
  return verdict;
}

const wr_checker wr_proof_checker = {check};

// A unit takes up to a microsecond and a few hundred bytes, until the limits on steps and on the
// size of a query take over.
wr_effort wr_effort_to_prove(uint64_t effort, unsigned memory_mib) {
  enum { MOST_EFFORT = 40000000, AMPLE_MIB = 1024, MIB_TO_START = 64, UNITS_IN_A_MIB = 2000 };
  uint64_t spare_mib = memory_mib - WR_MIN(memory_mib, MIB_TO_START);
  uint64_t most = memory_mib < AMPLE_MIB ? 1 + spare_mib * UNITS_IN_A_MIB : MOST_EFFORT;
  return (wr_effort){.prover = effort ? &wr_proof_checker : NULL,
                     .prove_effort = WR_MIN(effort, most)};
}
