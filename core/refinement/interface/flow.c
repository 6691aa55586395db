// Builds the graph of what depends on what, and spreads facts along it.
#include "core/refinement/interface/flow.h"

#include "core/base/text.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

typedef struct edge {
  uint32_t id;
  const struct edge *next;
} edge;

// REACH spreads from a value to its operands, and VARIES to its users.
typedef enum { REACH, VARIES, FACT_COUNT } fact;

typedef struct wr_flow_node {
  const edge *edges[FACT_COUNT];
  uint64_t facts[FACT_COUNT];
  bool is_visited;
} node;

static node *node_of(const wr_flow *flow, uint32_t id) {
  return &flow->nodes[id < flow->module->definitions.count ? id : 0];
}

static void add_edge(wr_flow *flow, fact sort, uint32_t from, uint32_t to) {
  const edge **first = &node_of(flow, from)->edges[sort];
  *first = wr_arena_copy(flow->arena, &(edge){to, *first}, sizeof(edge));
}

static void depend(wr_flow *flow, uint32_t user, uint32_t operand) {
  if (!user || !operand) return;
  add_edge(flow, REACH, user, operand);
  // A subgroup operation may give all invocations one value.
  if (wr_opcode_class_of(wr_module_opcode_of(flow->module, user)) != WR_CLASS_NON_UNIFORM)
    add_edge(flow, VARIES, operand, user);
}

static void observe(wr_flow *flow, const wr_instruction *instruction, wr_places places) {
  WR_FOREACH_ID_OPERAND(operand, flow->module, instruction)
    node_of(flow, *operand->words)->facts[REACH] |= places;
  if (instruction->result) node_of(flow, instruction->result)->facts[REACH] |= places;
}

static uint32_t storage_of(const wr_flow *flow, uint32_t pointer) {
  return wr_type_storage_class(flow->module, wr_type_of(flow->module, pointer));
}

// The variable or parameter behind a pointer to memory that only this invocation sees, or 0.
static uint32_t own_memory(const wr_flow *flow, uint32_t pointer) {
  uint32_t storage = storage_of(flow, pointer);
  if (storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate) return 0;
  const wr_instruction *root = wr_flow_root(flow, pointer);
  return root && (root->opcode == SpvOpVariable || root->opcode == SpvOpFunctionParameter)
             ? root->result
             : 0;
}

static void add_write(wr_flow *flow, const wr_instruction *instruction, uint32_t pointer) {
  uint32_t memory = own_memory(flow, pointer);
  WR_FOREACH_ID_OPERAND(operand, flow->module, instruction) depend(flow, memory, *operand->words);
  if (memory) return;
  observe(flow, instruction, wr_flow_place(flow, pointer));
  flow->has_effects = true;
}

static void visit(wr_flow *flow, wr_blocks *pending, wr_block *block) {
  if (!block || node_of(flow, block->label->result)->is_visited) return;
  node_of(flow, block->label->result)->is_visited = true;
  WR_PUSH(flow->arena, pending, block);
}

static const wr_function *enter(wr_flow *flow, wr_blocks *pending, uint32_t id) {
  const wr_function *function = wr_cfg_function(flow->cfg, id);
  if (!function || !function->blocks.count) return NULL;
  visit(flow, pending, function->blocks.items[0]);
  return function;
}

static void add_call(wr_flow *flow, wr_blocks *pending, const wr_instruction *call) {
  const wr_function *callee = enter(flow, pending, wr_instruction_operand(call, 0));
  if (!callee) observe(flow, call, WR_ALL_PLACES);
  depend(flow, call->result, wr_instruction_operand(call, 0));
  for (size_t i = 0; callee && i < callee->parameters.count; i++) {
    uint32_t parameter = callee->parameters.items[i]->result;
    uint32_t argument = wr_instruction_operand(call, i + 1);
    depend(flow, parameter, argument);
    depend(flow, own_memory(flow, argument), parameter);
    if (storage_of(flow, argument) != SpvStorageClassMax && !own_memory(flow, argument))
      node_of(flow, parameter)->facts[REACH] |= wr_flow_place(flow, argument);
  }
}

static const char *set_of(const wr_instruction *extended) {
  return wr_instruction_string(
      wr_module_definition(extended->module, wr_instruction_operand(extended, 0)), 0);
}

static bool only_describes(const wr_instruction *instruction) {
  switch (instruction->opcode) {
  case SpvOpExtInst: return wr_import_is_debug_info(set_of(instruction));
  case SpvOpFunctionCall:
  case SpvOpPhi:
  case SpvOpBranchConditional:
  case SpvOpSwitch:
  case SpvOpReturnValue:
  case SpvOpKill:
  case SpvOpTerminateInvocation: return false;
  default:
    return instruction->opcode == SpvOpNop ||
           wr_opcode_class_of(instruction->opcode) == WR_CLASS_DEBUG ||
           wr_opcode_class_of(instruction->opcode) == WR_CLASS_CONTROL_FLOW;
  }
}

static bool has_other_effect(const wr_instruction *instruction) {
  if (instruction->opcode == SpvOpExtInst)
    return wr_string_starts_with(set_of(instruction), "NonSemantic.");
  return !instruction->result || wr_instruction_is_volatile_load(instruction) ||
         instruction->opcode == SpvOpReportIntersectionKHR;
}

static void add_value(wr_flow *flow, const wr_instruction *instruction) {
  bool may_write = instruction->opcode == SpvOpExtInst;
  WR_FOREACH_ID_OPERAND(operand, flow->module, instruction) {
    depend(flow, instruction->result, *operand->words);
    uint32_t storage = may_write ? storage_of(flow, *operand->words) : SpvStorageClassMax;
    if (storage != SpvStorageClassMax && storage != SpvStorageClassInput)
      add_write(flow, instruction, *operand->words);
  }
}

static void add_instruction(wr_flow *flow, wr_blocks *pending, const wr_block *block,
                            const wr_instruction *instruction) {
  uint32_t first = wr_instruction_operand(instruction, 0);
  switch (instruction->opcode) {
  case SpvOpFunctionCall: add_call(flow, pending, instruction); return;
  case SpvOpReturnValue: depend(flow, block->function->definition->result, first); return;
  case SpvOpStore:
  case SpvOpCopyMemory:
  case SpvOpImageWrite: add_write(flow, instruction, first); return;
  case SpvOpBranchConditional:
  case SpvOpSwitch: node_of(flow, first)->facts[REACH] = WR_ALL_PLACES; return;
  default: add_value(flow, instruction);
  }
  if (wr_opcode_class_of(instruction->opcode) == WR_CLASS_ATOMIC) {
    add_write(flow, instruction, first);
    if (instruction->result) node_of(flow, instruction->result)->facts[VARIES] = true;
  } else if (has_other_effect(instruction)) {
    observe(flow, instruction, WR_ALL_PLACES);
    flow->has_effects = true;
  }
}

static void add_block(wr_flow *flow, wr_blocks *pending, const wr_block *block) {
  WR_FOREACH_IN_BLOCK(instruction, block) {
    if (only_describes(instruction)) continue;
    WR_PUSH(flow->arena, &flow->code, instruction);
    add_instruction(flow, pending, block, instruction);
  }
  const wr_instruction *last = block->terminator;
  uint64_t is_true = 0;
  if (last->opcode == SpvOpBranchConditional &&
      wr_constant_bits(flow->module, wr_instruction_operand(last, 0), &is_true)) {
    visit(flow, pending, wr_cfg_block(flow->cfg, wr_instruction_operand(last, is_true ? 1 : 2)));
    return;
  }
  WR_FOREACH(successor, &block->successors) visit(flow, pending, *successor);
}

static void spread(wr_flow *flow, fact sort) {
  wr_words pending = {0};
  for (uint32_t id = 1; id < flow->module->definitions.count; id++) {
    if (flow->nodes[id].facts[sort]) WR_PUSH(flow->arena, &pending, id);
  }
  while (pending.count) {
    const node *from = node_of(flow, pending.items[--pending.count]);
    for (const edge *each = from->edges[sort]; each; each = each->next) {
      uint64_t *facts = &node_of(flow, each->id)->facts[sort];
      if (from->facts[sort] & ~*facts) WR_PUSH(flow->arena, &pending, each->id);
      *facts |= from->facts[sort];
    }
  }
}

static bool is_varying_input(const wr_flow *flow, const wr_instruction *variable) {
  if (variable->opcode != SpvOpVariable ||
      wr_instruction_operand(variable, 0) != SpvStorageClassInput)
    return false;
  switch (wr_flow_value(flow, variable->result, SpvDecorationBuiltIn)) {
  case SpvBuiltInNumWorkgroups:
  case SpvBuiltInWorkgroupId:
  case SpvBuiltInNumSubgroups:
  case SpvBuiltInSubgroupId:
  case SpvBuiltInSubgroupSize:
  case SpvBuiltInDrawIndex:
  case SpvBuiltInBaseVertex:
  case SpvBuiltInBaseInstance: return false;
  default: return true;
  }
}

// The member of a block that a pointer lies in, or WR_NO_MEMBER.
static uint32_t member_of(const wr_flow *flow, uint32_t pointer) {
  const wr_module *module = flow->module;
  const wr_instruction *chain = NULL, *each = wr_module_definition(module, pointer);
  for (; each && wr_flow_base(each); each = wr_module_definition(module, wr_flow_base(each)))
    chain = each;
  if (!each || !chain ||
      (chain->opcode != SpvOpAccessChain && chain->opcode != SpvOpInBoundsAccessChain))
    return WR_NO_MEMBER;
  uint32_t type = wr_type_pointee(module, each->type);
  for (size_t i = 1; i < chain->operand_count; i++, type = wr_type_element(module, type, 0)) {
    uint64_t index = 0;
    if (wr_module_opcode_of(module, type) == SpvOpTypeStruct)
      return wr_constant_bits(module, chain->operands[i], &index) ? (uint32_t)index : WR_NO_MEMBER;
  }
  return WR_NO_MEMBER;
}

static void note_access(wr_flow *flow, uint32_t variable, uint32_t member, unsigned access) {
  wr_map_insert(flow->arena, &flow->accesses, (uint64_t)member << 32 | variable)->number |= access;
}

static void note_accesses(wr_flow *flow, const wr_instruction *user) {
  bool is_live =
      !user->result || user->opcode == SpvOpFunctionCall || wr_flow_reach(flow, user->result);
  if (!is_live || (wr_flow_base(user) && user->opcode != SpvOpLoad)) return;
  WR_FOREACH_ID_OPERAND(operand, flow->module, user) {
    if (storage_of(flow, *operand->words) == SpvStorageClassMax) continue;
    const wr_instruction *root = wr_flow_root(flow, *operand->words);
    bool only_reads =
        user->opcode == SpvOpLoad || (user->opcode == SpvOpCopyMemory && operand->index);
    if (root)
      note_access(flow, root->result, member_of(flow, *operand->words),
                  only_reads ? WR_IS_READ : WR_IS_READ | WR_IS_WRITTEN);
  }
}

void wr_flow_trace(wr_flow *flow) {
  flow->nodes = WR_NEW_ARRAY(flow->arena, node, flow->module->definitions.count + 1);
  WR_FOREACH_INSTRUCTION(each, flow->module) {
    if (each->opcode == SpvOpFunction) break;
    if (is_varying_input(flow, each)) node_of(flow, each->result)->facts[VARIES] = true;
    if (each->opcode == SpvOpVariable && each->operand_count > 1)
      note_access(flow, each->result, WR_NO_MEMBER, WR_IS_WRITTEN);
  }
  wr_blocks pending = {0};
  enter(flow, &pending, wr_instruction_operand(flow->entry, 1));
  while (pending.count) add_block(flow, &pending, pending.items[--pending.count]);
  spread(flow, REACH);
  spread(flow, VARIES);
  WR_FOREACH(each, &flow->code) {
    note_accesses(flow, *each);
    if ((*each)->opcode == SpvOpBranchConditional || (*each)->opcode == SpvOpSwitch)
      flow->has_divergence |= wr_flow_varies(flow, wr_instruction_operand(*each, 0));
  }
}

wr_places wr_flow_reach(const wr_flow *flow, uint32_t id) {
  return id ? node_of(flow, id)->facts[REACH] : 0;
}

bool wr_flow_varies(const wr_flow *flow, uint32_t id) { return node_of(flow, id)->facts[VARIES]; }

unsigned wr_flow_access(const wr_flow *flow, uint32_t variable, uint32_t member) {
  const wr_map_value *part = wr_map_find(&flow->accesses, (uint64_t)member << 32 | variable);
  const wr_map_value *whole = wr_map_find(&flow->accesses, (uint64_t)WR_NO_MEMBER << 32 | variable);
  return (unsigned)((part ? part->number : 0) | (whole ? whole->number : 0));
}
