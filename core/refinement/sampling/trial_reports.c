// Turns what the runs of a trial show into doubts and findings.
#include "core/case/message.h"
#include "core/refinement/sampling/trial_state.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

void wr_input_trial_doubt(const wr_input_trial *state, wr_doubt kind, const char *reason) {
  wr_evidence *evidence = state->evidence;
  wr_coverage_add_failure(&evidence->coverage, state->made.runs, kind, reason);
  wr_verdict **slots[] = {&evidence->doubt, &evidence->doubt_if_defined};
  for (size_t i = 0; i < (kind == WR_DOUBT(UNDEFINED_ORIGINAL) ? 1 : 2); i++) {
    if (!*slots[i]) *slots[i] = wr_verdict_inconclusive(evidence->arena, kind, "%s", reason);
  }
}

void wr_input_trial_doubt_run(const wr_input_trial *state, wr_side side) {
  static const struct {
    wr_doubt doubt;
    const char *predicate;
  } rows[] = {
      [WR_RUN_UNDEFINED_BEHAVIOR] = {WR_DOUBT(UNDEFINED_ORIGINAL), "has undefined behaviour"},
      [WR_RUN_STEP_LIMIT] = {WR_DOUBT(TOO_LONG), "runs too long"},
      [WR_RUN_UNSUPPORTED] = {WR_DOUBT(UNSUPPORTED), "is unsupported"},
      [WR_RUN_UNCERTAIN] = {WR_DOUBT(UNCERTAIN), "has more than one right execution"},
  };
  WR_SCOPED_ARENA(scratch);
  const wr_run *run = state->made.runs[side];
  bool follows_rounding = side == WR_AFTER && (run->followed_uncertain ||
                                               wr_input_trial_original(state)->followed_uncertain);
  wr_run_status status =
      follows_rounding && run->status != WR_RUN_UNSUPPORTED ? WR_RUN_UNCERTAIN : run->status;
  wr_input_trial_doubt(
      state, rows[status].doubt,
      wr_arena_format(&scratch, "the %s %s: %s", side == WR_BEFORE ? "original" : "output",
                      rows[status].predicate,
                      run->reason ? run->reason : wr_run_status_name(run->status)));
}

wr_verdict *wr_input_trial_report(const wr_input_trial *state, wr_kind kind, wr_witness *witness) {
  wr_evidence *evidence = state->evidence;
  wr_arena *arena = evidence->arena;
  bool is_miscompile = kind == WR_KIND(MISCOMPILE);
  wr_verdict **slot = is_miscompile ? &evidence->miscompile : &evidence->introduced_ub;
  if (*slot) return NULL;
  const char *excuse =
      wr_pair_excuse(&evidence->pair, state->input, wr_input_trial_original(state));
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
  const wr_interface *interface = wr_program_interface(evidence->pair.before->program);
  witness->input = wr_input_clone(arena, state->input);
  uint64_t steps = wr_input_trial_original(state)->steps;
  witness->input->expected_steps = steps > WR_DEFAULT_STEP_LIMIT / 4 ? steps : 0;
  witness->entry_point = wr_arena_string(arena, interface->entry_point);
  witness->execution_model = interface->stage;
  return *slot;
}

void wr_input_trial_report_undefined_behavior(const wr_input_trial *state, const wr_run *after,
                                              const char *expected) {
  if (state->evidence->introduced_ub) return;
  wr_input_trial_report(state, WR_KIND(INTRODUCED_UB),
                        wr_witness_describe(state->evidence->arena, wr_opcode_name(after->opcode),
                                            expected, after->reason));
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

// Counted from 1; 0 for none.
static uint32_t position_of(const wr_runner *runner, wr_writer writer) {
  if (!writer.site) return 0;
  uint32_t position = 0;
  const wr_interface *interface = wr_program_interface(runner->program);
  for (const wr_instruction *each = interface->write_sites.items[writer.site - 1].instruction; each;
       each = each->previous)
    position++;
  return position;
}

void wr_input_trial_report_difference(const wr_input_trial *state, const wr_run *after,
                                      wr_run_comparison comparison) {
  wr_evidence *evidence = state->evidence;
  bool only_effects = comparison.only_effects_differ;
  bool has_more_effects =
      only_effects && after->effects.count > wr_input_trial_original(state)->effects.count;
  // The new model marks an access, and must do so wherever its memory might be volatile.
  if (has_more_effects && evidence->pair.contract.clauses & WR_CLAUSE_CHANGES_MEMORY_MODEL) {
    wr_input_trial_doubt(state, WR_DOUBT(UNCERTAIN), "more accesses are volatile than before");
    return;
  }
  if (has_more_effects && has_own_volatile_access(evidence->pair.before->module)) {
    wr_input_trial_doubt(
        state, WR_DOUBT(UNCERTAIN),
        "a volatile access to an invocation's own variable may have moved to memory");
    return;
  }
  wr_verdict *finding = wr_input_trial_report(
      state, WR_KIND(MISCOMPILE), wr_message_clone(evidence->arena, &comparison.difference->base));
  if (!finding) return;
  finding->witness->writer = position_of(evidence->pair.before, comparison.writer);
  if (only_effects) finding->symptom->difference = WR_DIFFERENCE(EFFECTS);
  if (only_effects && (evidence->pair.contract.clauses & WR_CLAUSE_TRANSLATES))
    evidence->miscompile = wr_verdict_inconclusive(evidence->arena, WR_DOUBT(EXCUSED),
                                                   "the results agree, but %s", finding->reason);
}

wr_run_comparison wr_input_trial_compare(wr_arena *arena, const wr_input_trial *state,
                                         const wr_run *before, const wr_run *after) {
  unsigned clauses = state->evidence->pair.contract.clauses;
  bool ignores_operands = clauses & WR_CLAUSE_CHANGES_MEMORY_MODEL;
  wr_run_comparison whole = wr_runs_compare(arena, before, after, ignores_operands);
  if (!whole.only_effects_differ || !(clauses & WR_CLAUSE_ZEROES_WORKGROUP)) return whole;
  return wr_runs_compare(arena, before, wr_run_after_zeroing(arena, after), ignores_operands);
}
