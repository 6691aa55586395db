// The sorts are wide, since one bug takes any of several opcodes, widths or values. What any shader
// uses to read an input or show a result is no trigger.
#include "triage/causes/triggers.h"

#include "core/case/message.h"
#include "core/spirv/cfg.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"
#include "core/spirv/uses.h"

typedef struct {
  wr_arena *arena;
  const wr_module *module;
  wr_cfg cfg;
  wr_uses uses;
  wr_strings names;
} survey;

static void note(survey *found, bool holds, const char *name) {
  if (holds) wr_strings_add_once(found->arena, &found->names, name);
}

static bool is_negative(const wr_module *module, uint32_t id) {
  const wr_instruction *constant = wr_module_definition(module, id);
  if (constant && constant->opcode == SpvOpConstantComposite) {
    for (size_t i = 0; i < constant->operand_count; i++) {
      if (is_negative(module, constant->operands[i])) return true;
    }
  }
  uint32_t width = wr_type_width(module, wr_type_of(module, id));
  uint64_t bits;
  return width && width <= 64 && wr_constant_bits(module, id, &bits) && bits >> (width - 1);
}

static void survey_operands(survey *found, const wr_instruction *each) {
  const wr_module *module = found->module;
  unsigned signs = 0;
  if (wr_type_is_integer(module, each->type)) signs = 1U << wr_type_is_signed(module, each->type);
  WR_FOREACH_ID_OPERAND(operand, module, each) {
    uint32_t type = wr_type_of(module, *operand->words);
    if (wr_type_is_integer(module, type)) signs |= 1U << wr_type_is_signed(module, type);
    note(found, is_negative(module, *operand->words), "a constant with its top bit set");
  }
  note(found, signs == 3, "integers that differ in signedness");
}

static bool has_earlier_twin(const wr_instruction *type) {
  for (const wr_instruction *other = type->previous; other; other = other->previous) {
    if (other->opcode == type->opcode &&
        wr_words_equal(wr_instruction_operands(other), wr_instruction_operands(type)))
      return true;
  }
  return false;
}

static void survey_composite(survey *found, const wr_instruction *each) {
  note(found, true, wr_opcode_name(each->opcode));
  note(found, wr_module_opcode_of(found->module, each->type) == SpvOpTypeArray,
       "an array that is built from its elements");
}

static void survey_type(survey *found, const wr_instruction *type) {
  note(found, type->opcode == SpvOpTypeStruct && type->operand_count > 1 && has_earlier_twin(type),
       "two structs of the same shape");
  uint32_t width = wr_type_width(found->module, type->result);
  note(found, width && width < 32, "a narrow type");
  note(found, width > 32, "a wide type");
  note(found, type->opcode == SpvOpTypeImage || type->opcode == SpvOpTypeSampler, "an image");
  note(found, type->opcode >= SpvOpTypeForwardPointer, wr_opcode_name(type->opcode));
}

// One that is only loaded stands for an input, and one that is only stored to for a result.
static bool carries_value(const survey *found, const wr_instruction *variable) {
  bool is_loaded = false, is_stored = variable->operand_count > 1;
  WR_FOREACH_USE(use, &found->uses, variable->result) {
    uint32_t opcode = use->user->opcode;
    if (opcode == SpvOpEntryPoint) continue;
    is_loaded |= opcode != SpvOpStore;
    is_stored |= opcode != SpvOpLoad;
  }
  return is_loaded == is_stored;
}

static void survey_variable(survey *found, const wr_instruction *variable) {
  switch (wr_instruction_operand(variable, 0)) {
  case SpvStorageClassInput:
  case SpvStorageClassOutput:
  case SpvStorageClassUniform:
  case SpvStorageClassUniformConstant:
  case SpvStorageClassStorageBuffer:
  case SpvStorageClassPushConstant: break;
  case SpvStorageClassFunction:
  case SpvStorageClassPrivate:
    note(found, carries_value(found, variable), "a variable of the shader's own");
    break;
  default: note(found, carries_value(found, variable), "a variable that is shared or passed on");
  }
}

static bool is_everyday_memory(uint32_t opcode) {
  return opcode == SpvOpLoad || opcode == SpvOpStore || opcode == SpvOpAccessChain ||
         opcode == SpvOpInBoundsAccessChain;
}

static void survey_instruction(survey *found, const wr_instruction *each) {
  uint32_t opcode = each->opcode;
  note(found,
       opcode == SpvOpExtInstImport && wr_import_is_debug_info(wr_instruction_string(each, 0)),
       "debug information");
  note(found, opcode == SpvOpDecorationGroup, "a decoration group");
  note(found,
       (opcode == SpvOpLoad || opcode == SpvOpCompositeExtract) &&
           wr_module_opcode_of(found->module, each->type) == SpvOpTypePointer,
       "a pointer that is kept as data");
  note(found, opcode == SpvOpCapability && wr_instruction_operand(each, 0) == SpvCapabilityKernel,
       "a kernel");
  if (opcode == SpvOpSpecConstantOp &&
      wr_opcode_class_of(wr_instruction_operand(each, 0)) == WR_CLASS_COMPOSITE)
    note(found, true, wr_opcode_name(wr_instruction_operand(each, 0)));
  if (opcode == SpvOpVariable) return survey_variable(found, each);
  switch (wr_opcode_class_of(opcode)) {
  case WR_CLASS_TYPE_DECLARATION: return survey_type(found, each);
  case WR_CLASS_COMPOSITE: return survey_composite(found, each);
  case WR_CLASS_MEMORY: return note(found, !is_everyday_memory(opcode), wr_opcode_name(opcode));
  case WR_CLASS_ATOMIC:
  case WR_CLASS_BARRIER: return note(found, true, "a barrier or an atomic operation");
  case WR_CLASS_ARITHMETIC:
  case WR_CLASS_BIT:
  case WR_CLASS_CONVERSION:
  case WR_CLASS_EXTENSION:
  case WR_CLASS_RELATIONAL_AND_LOGICAL: return survey_operands(found, each);
  default: break;
  }
  note(found, opcode == SpvOpFunctionCall, "a call");
  note(found, opcode == SpvOpPhi, "a phi");
  note(found, opcode == SpvOpSwitch, "a switch");
  note(found, opcode >= SpvOpSpecConstantTrue && opcode <= SpvOpSpecConstantOp,
       "a specialisation constant");
}

static bool heads_loop(const wr_block *block) {
  return block->merge && block->merge->opcode == SpvOpLoopMerge;
}

static const wr_block *merge_of(const survey *found, const wr_block *header) {
  return header->merge ? wr_cfg_block(&found->cfg, wr_instruction_operand(header->merge, 0)) : NULL;
}

// The header of the innermost loop that holds the block, or NULL.
static const wr_block *loop_around(const survey *found, const wr_block *block) {
  for (const wr_block *above = block; above; above = above->dominator) {
    const wr_block *merge = merge_of(found, above);
    if (merge && heads_loop(above) && !wr_block_dominates(merge, block)) return above;
  }
  return NULL;
}

static bool ends_construct(const survey *found, const wr_block *block) {
  WR_FOREACH(other, &block->function->blocks) {
    if (merge_of(found, *other) == block ||
        (heads_loop(*other) && wr_instruction_operand((*other)->merge, 1) == block->label->result))
      return true;
  }
  return false;
}

static void survey_loop(survey *found, const wr_block *header) {
  size_t ways_in = 0;
  WR_FOREACH(source, &header->predecessors) {
    if (!wr_block_dominates(header, *source)) ways_in += (*source)->successors.count;
  }
  note(found, true, "a loop");
  note(found, ways_in > 1, "a loop without a preheader");
  note(found, header->dominator && loop_around(found, header->dominator), "a loop in a loop");
  const wr_block *merge = merge_of(found, header);
  note(found, merge && merge->predecessors.count > 1, "a loop with several exits");
  note(found, merge && merge->label->next->opcode == SpvOpPhi, "a phi where a loop ends");
}

static void survey_loop_values(survey *found, const wr_block *block) {
  const wr_block *own = loop_around(found, block);
  WR_FOREACH_IN_BLOCK(each, block) {
    WR_FOREACH_ID_OPERAND(operand, found->module, each) {
      if (!wr_type_of(found->module, *operand->words)) continue;
      const wr_block *loop = loop_around(found, wr_cfg_block(&found->cfg, *operand->words));
      const wr_block *merge = loop && loop != own ? merge_of(found, loop) : NULL;
      note(found, merge && wr_block_dominates(merge, block), "a value that outlives its loop");
    }
  }
}

static bool stands_before(const wr_block *first, const wr_block *second) {
  WR_FOREACH(each, &first->function->blocks) {
    if (*each == first || *each == second) return *each == first;
  }
  return false;
}

static void survey_block(survey *found, const wr_block *block) {
  note(found, !block->reachable, "an unreachable block");
  if (!block->reachable) return;
  if (heads_loop(block)) survey_loop(found, block);
  survey_loop_values(found, block);
  const wr_block *loop = loop_around(found, block);
  bool is_in_loop = loop;
  note(found, !heads_loop(block) && block->label->next->opcode == SpvOpPhi,
       "a phi outside the header of a loop");
  note(found, loop && stands_before(merge_of(found, loop), block),
       "a loop that ends before its last block");
  note(found, block->merge && !heads_loop(block),
       is_in_loop ? "a selection in a loop" : "a selection");
  note(found, !block->merge && block->successors.count > 1 && !is_in_loop,
       "a branch out of a selection");
  note(found, block->predecessors.count > 1 && !heads_loop(block) && !ends_construct(found, block),
       "paths that join inside a construct");
  uint32_t ending = block->terminator->opcode;
  note(found, !block->successors.count && ending != SpvOpReturn && ending != SpvOpReturnValue,
       "a block that neither branches nor returns");
}

wr_strings wr_triggers_of(wr_arena *arena, const wr_module *module) {
  survey found = {arena, module, wr_cfg_build(arena, module), wr_uses_collect(arena, module)};
  WR_FOREACH_INSTRUCTION(each, module) survey_instruction(&found, each);
  WR_FOREACH(function, &found.cfg.functions) {
    WR_FOREACH(block, &(*function)->blocks) survey_block(&found, *block);
  }
  return found.names;
}

static const wr_module *module_at_fault(wr_arena *arena, const wr_finding *finding) {
  ProtobufCBinaryData before = finding->verdict->before;
  return wr_module_parse(arena, wr_field_words(before.len ? before : finding->reduced->shader),
                         NULL);
}

wr_strings wr_triggers_at_fault(wr_arena *arena, const wr_finding *finding) {
  const wr_module *module = module_at_fault(arena, finding);
  return module ? wr_triggers_of(arena, module) : (wr_strings){0};
}

// A wrong effect needs no input and no result, so a load or a store that is left is a trigger.
static const char *lacking_access(const wr_module *recorded, const wr_module *found) {
  if (wr_module_find(recorded, SpvOpLoad) && !wr_module_find(found, SpvOpLoad)) return "a load";
  if (wr_module_find(recorded, SpvOpStore) && !wr_module_find(found, SpvOpStore)) return "a store";
  return NULL;
}

const char *wr_triggers_first_lack(wr_arena *arena, const wr_finding *recorded,
                                   const wr_finding *finding) {
  const wr_module *first = module_at_fault(arena, recorded);
  if (!first) return NULL;
  const wr_module *second = module_at_fault(arena, finding);
  wr_strings needed = wr_triggers_of(arena, first);
  wr_strings present = second ? wr_triggers_of(arena, second) : (wr_strings){0};
  WR_FOREACH(trigger, &needed) {
    if (!wr_strings_contain(present, *trigger)) return *trigger;
  }
  bool is_about_effects = second && finding->verdict->symptom->difference == WR_DIFFERENCE(EFFECTS);
  return is_about_effects ? lacking_access(first, second) : NULL;
}
