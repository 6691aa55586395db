// Before legalisation a call may pass a pointer of another type than its parameter's. Inlining it
// leaves accesses of the wrong type, and a later pass of the recipe is there to repair them.
#include "core/judge/rules/rules.h"
#include "core/judge/trial.h"
#include "core/spirv/types.h"
#include "core/tools/options.h"
#include "core/tools/passes/passes.h"

static const char *const COMPLAINTS[] = {
    "storage class and base pointer storage class",
    "does not match the type that results from indexing",
    "does not match Pointer",
    "type does not match Object",
    "type does not match Source",
    "Expected Result Type and Operand type to be the same",
    "data type to be equal to Result Type",
};

static bool passes_loose_pointer(wr_arena *arena, const wr_artifact *artifact) {
  if (artifact->language != WR_LANGUAGE(SPIRV)) return false;
  const wr_module *module = wr_module_parse(arena, wr_case_words(artifact), NULL);
  for (const wr_instruction *call = module ? module->first : NULL; call; call = call->next) {
    if (call->opcode != SpvOpFunctionCall) continue;
    const wr_instruction *callee = wr_module_definition(module, wr_instruction_operand(call, 0));
    const wr_instruction *type = wr_module_definition(module, wr_instruction_operand(callee, 1));
    for (size_t i = 1; i < call->operand_count; i++) {
      if (wr_type_of(module, call->operands[i]) != wr_instruction_operand(type, i)) return true;
    }
  }
  return false;
}

// Whether the inliner has run, and nothing has repaired what it left.
static bool is_unrepaired(wr_strings passes) {
  bool is_loose = false;
  WR_FOREACH(flag, &passes) {
    if (wr_pass_has(*flag, WR_PASS_INLINES)) is_loose = true;
    if (wr_pass_has(*flag, WR_PASS_REPAIRS_POINTERS)) is_loose = false;
  }
  return is_loose;
}

bool wr_trial_is_halfway(const wr_trial *trial, const wr_verdict *complaint) {
  const wr_step *step = &trial->steps.list.items[trial->index];
  bool is_about_pointers = false;
  for (size_t i = 0; i < WR_COUNT_OF(COMPLAINTS); i++)
    is_about_pointers |= strstr(complaint->log, COMPLAINTS[i]) != NULL;
  return is_about_pointers && is_unrepaired(step->passes) &&
         passes_loose_pointer(trial->trace.arena, &trial->states[step->input].artifact);
}

static bool keeps_pointer_in_variable(wr_arena *arena, const wr_artifact *artifact) {
  const wr_module *module = wr_module_parse(arena, wr_case_words(artifact), NULL);
  for (const wr_instruction *each = module ? module->first : NULL; each; each = each->next) {
    if (each->opcode == SpvOpLoad && wr_module_opcode_of(module, each->type) == SpvOpTypePointer)
      return true;
  }
  return false;
}

// Only the passes of legalisation are written for a module that treats images as data.
static bool gives_image_data_to_other_pass(const wr_trial *trial) {
  wr_strings passes = trial->steps.list.items[trial->index].passes;
  const wr_pass *last = passes.count ? wr_pass_find(passes.items[passes.count - 1]) : NULL;
  if (!last || last->recipes & wr_pass_find("--legalize-hlsl")->recipes) return false;
  const wr_module *module = wr_module_parse(
      trial->trace.arena, wr_case_words(&trial->states[trial->index].artifact), NULL);
  return module && wr_rules_broken(module) & wr_rules_of_force(WR_RULE_OF_LEGAL);
}

bool wr_trial_inherits_illegality(const wr_trial *trial, const wr_verdict *complaint) {
  wr_arena *arena = trial->trace.arena;
  const wr_artifact *input = &trial->states[trial->steps.list.items[trial->index].input].artifact;
  if (input->language != WR_LANGUAGE(SPIRV) ||
      !wr_strings_contain(wr_case_options(input), WR_BEFORE_LEGALIZATION))
    return false;
  if (gives_image_data_to_other_pass(trial)) return true;
  // A variable that held either of two pointers becomes a choice between them.
  if (strstr(complaint->log, "Using pointers with Op"))
    return keeps_pointer_in_variable(arena, input);
  // A pass that changes a type cannot know that another must go on matching it.
  return strstr(complaint->log, "s parameter type") && passes_loose_pointer(arena, input);
}

wr_verdict *wr_trial_await_repair(const wr_trial *trial, const wr_verdict *complaint) {
  const wr_step *steps = trial->steps.list.items;
  wr_strings all = steps[trial->steps.list.count - 1].passes;
  size_t next = steps[trial->index].passes.count;
  while (next < all.count && wr_pass_has(all.items[next], WR_PASS_TAKES_LOOSE_POINTERS)) next++;
  bool is_repaired = next < all.count && wr_pass_has(all.items[next], WR_PASS_REPAIRS_POINTERS) &&
                     !wr_pass_has(all.items[next], WR_PASS_RECIPE);
  return is_repaired ? NULL
                     : wr_verdict_inconclusive(trial->trace.arena, WR_DOUBT(NOT_LEGALIZED),
                                               "--fix-storage-class must follow the inlining: %s",
                                               complaint->reason);
}
