#include "core/refinement/sampling/lone_subgroups.h"

#include "core/refinement/interface/flow.h"
#include "core/spirv/operands.h"

// An opcode, with the GroupOperation above it where it has one.
typedef wr_words kinds;

static bool has_whole_subgroups(uint32_t stage) {
  return stage == SpvExecutionModelGLCompute || stage == SpvExecutionModelKernel ||
         stage == SpvExecutionModelTaskNV || stage == SpvExecutionModelMeshNV ||
         stage == SpvExecutionModelTaskEXT || stage == SpvExecutionModelMeshEXT;
}

static kinds kinds_of(wr_arena *arena, const wr_runner *runner) {
  const wr_module *module = runner->module;
  wr_decorations decorations = wr_decorations_collect(arena, module);
  wr_cfg cfg = wr_cfg_build(arena, module);
  wr_flow flow = {
      arena, module, &decorations, &cfg,
      wr_module_entry_point(module, wr_program_interface(runner->program)->entry_point)};
  kinds found = {0};
  if (flow.entry) wr_flow_trace(&flow);
  WR_FOREACH_LIVE(each, &flow) {
    wr_opcode_class sort = wr_opcode_class_of(each->opcode);
    if (sort != WR_CLASS_NON_UNIFORM && sort != WR_CLASS_GROUP) continue;
    uint32_t kind = each->opcode;
    WR_FOREACH_OPERAND(operand, module, each) {
      if (operand->kind && !strcmp(operand->kind->name, "GroupOperation"))
        kind |= *operand->words << 16;
    }
    WR_PUSH(arena, &found, kind);
  }
  return found;
}

static uint32_t only_in_first(kinds first, kinds second) {
  WR_SCOPED_ARENA(arena);
  wr_map present = {0};
  WR_FOREACH(each, &second) wr_map_insert(&arena, &present, *each);
  WR_FOREACH(each, &first) {
    if (!wr_map_find(&present, *each)) return *each & UINT16_MAX;
  }
  return 0;
}

uint32_t wr_lone_subgroups_difference(const wr_pair *pair) {
  if (!pair->before->is_traced || !pair->after->is_traced ||
      pair->contract.clauses & (WR_CLAUSE_REPLACES_INSTRUCTIONS | WR_CLAUSE_TRANSLATES))
    return 0;
  const wr_interface *before = wr_program_interface(pair->before->program);
  const wr_interface *after = wr_program_interface(pair->after->program);
  if (has_whole_subgroups(before->stage) ||
      !(before->sees_subgroup_size || after->sees_subgroup_size))
    return 0;
  WR_SCOPED_ARENA(arena);
  kinds old = kinds_of(&arena, pair->before), new = kinds_of(&arena, pair->after);
  uint32_t lost = only_in_first(old, new);
  return lost ? lost : only_in_first(new, old);
}
