// Rewrites a finished module with what SPIR-V gained in 2024, and keeps its meaning: untyped
// pointers, replicated composites and fast-math flags.
#include "core/spirv/newer_names.h"
#include "core/spirv/operands.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"
#include "mutators/spirv/newer_capabilities.h"

enum { ALLOW_TRANSFORM = 0x40000 }; // Older headers lack it.

static bool is_chain(const wr_instruction *each) {
  return each->opcode == SpvOpAccessChain || each->opcode == SpvOpInBoundsAccessChain ||
         each->opcode == SpvOpPtrAccessChain;
}

// Whether the instruction's operand may be an untyped pointer, once a chain has become untyped too.
static bool takes_untyped(const wr_instruction *user, uint32_t operand) {
  if (wr_section_of(user->opcode) < WR_SECTION_GLOBALS) return true;
  // One side of a copy must tell the type.
  if (user->opcode == SpvOpCopyMemory)
    return operand < 2 && wr_type_storage_class(
                              user->module, wr_type_of(user->module, user->operands[!operand])) ==
                              SpvStorageClassFunction;
  return !operand &&
         (user->opcode == SpvOpLoad || user->opcode == SpvOpStore || is_chain(user) ||
          user->opcode == SpvOpArrayLength || wr_opcode_class_of(user->opcode) == WR_CLASS_ATOMIC);
}

// The pointers that must keep their types.
static wr_map typed_pointers(wr_gen *gen) {
  wr_map typed = {0};
  for (const wr_instruction *each = gen->module->last; each; each = each->previous) {
    bool stays = is_chain(each) && (wr_map_find(&typed, each->result) || wr_gen_chance(gen, 15));
    if (stays) wr_map_insert(gen->arena, &typed, each->result);
    WR_FOREACH_ID_OPERAND(operand, gen->module, each) {
      if (stays || !takes_untyped(each, operand->index))
        wr_map_insert(gen->arena, &typed, *operand->words);
    }
  }
  return typed;
}

static uint32_t pointee_of(const wr_gen *gen, uint32_t pointer) {
  return wr_type_pointee(gen->module, wr_gen_type_of(gen, pointer));
}

// `twins` has one untyped pointer type for each storage class and stride.
static uint32_t untyped_like(wr_gen *gen, uint32_t pointer, wr_map *twins) {
  uint32_t storage = wr_type_storage_class(gen->module, pointer), stride = 0;
  for (const wr_instruction *each = wr_module_find(gen->module, SpvOpDecorate);
       wr_section_of(each->opcode) == WR_SECTION_ANNOTATIONS; each = each->next) {
    if (each->operands[0] == pointer && each->operands[1] == SpvDecorationArrayStride)
      stride = each->operands[2];
  }
  wr_map_value *twin = wr_map_insert(gen->arena, twins, (uint64_t)stride << 32 | storage);
  if (twin->number) return (uint32_t)twin->number;
  uint32_t type =
      wr_builder_add_global(&gen->builder, SpvOpTypeUntypedPointerKHR, 0, WR_WORDS(storage));
  if (stride) wr_builder_decorate(&gen->builder, type, WR_WORDS(SpvDecorationArrayStride, stride));
  twin->number = type;
  return type;
}

static void make_untyped(wr_gen *gen, wr_instruction *each, wr_map *twins) {
  wr_gen_require(gen, WR_UNTYPED_POINTERS);
  bool is_variable = each->opcode == SpvOpVariable;
  uint32_t data = pointee_of(gen, is_variable ? each->result : each->operands[0]);
  wr_instruction_splice(gen->module, each, is_variable, 0, WR_WORDS(data));
  if (each->opcode == SpvOpArrayLength) {
    each->opcode = SpvOpUntypedArrayLengthKHR;
    return;
  }
  each->type = untyped_like(gen, each->type, twins);
  each->opcode = is_variable ? SpvOpUntypedVariableKHR
                 : each->opcode == SpvOpPtrAccessChain
                     ? SpvOpUntypedPtrAccessChainKHR
                     : each->opcode - SpvOpAccessChain + SpvOpUntypedAccessChainKHR;
}

// Backwards, so that an instruction's base still has its type.
static void use_untyped_pointers(wr_gen *gen) {
  wr_map typed = typed_pointers(gen), twins = {0};
  wr_words variables = {0};
  for (wr_instruction *each = gen->module->last; each; each = each->previous) {
    bool is_length = each->opcode == SpvOpArrayLength;
    if (!is_length && !is_chain(each) && each->opcode != SpvOpVariable) continue;
    uint32_t storage = wr_type_storage_class(
        gen->module, is_length ? wr_gen_type_of(gen, each->operands[0]) : each->type);
    bool is_laid_out = storage == SpvStorageClassStorageBuffer ||
                       storage == SpvStorageClassUniform || storage == SpvStorageClassPushConstant;
    if (!is_laid_out || wr_map_find(&typed, is_length ? each->operands[0] : each->result)) continue;
    make_untyped(gen, each, &twins);
    if (each->opcode == SpvOpUntypedVariableKHR) WR_PUSH(gen->arena, &variables, each->result);
  }
  // A variable must follow its new type.
  WR_FOREACH(id, &variables) {
    wr_instruction *variable = wr_module_definition(gen->module, *id);
    wr_instruction_remove(variable);
    wr_module_add_global(gen->module, variable);
  }
}

static void replicate(wr_gen *gen, wr_instruction *each) {
  uint32_t opcode = each->opcode == SpvOpConstantComposite ? SpvOpConstantCompositeReplicateEXT
                    : each->opcode == SpvOpSpecConstantComposite
                        ? SpvOpSpecConstantCompositeReplicateEXT
                    : each->opcode == SpvOpCompositeConstruct ? SpvOpCompositeConstructReplicateEXT
                                                              : 0;
  uint32_t count = each->operand_count;
  if (!opcode || !count || count != wr_type_element_count(gen->module, each->type) ||
      memcmp(each->operands, each->operands + 1, (count - 1) * sizeof(uint32_t)) ||
      wr_gen_chance(gen, 30))
    return;
  wr_gen_require(gen, WR_REPLICATED_COMPOSITES);
  each->opcode = opcode;
  each->operand_count = 1;
}

// Where operands must be constants, validators take only the older forms.
static void replicate_composites(wr_gen *gen) {
  wr_map fixed = {0};
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    if (wr_opcode_class_of(each->opcode) != WR_CLASS_IMAGE && each->opcode != SpvOpDecorate &&
        each->opcode != SpvOpExtInst)
      continue;
    WR_FOREACH_ID_OPERAND(operand, gen->module, each)
      wr_map_insert(gen->arena, &fixed, *operand->words);
  }
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    if (!wr_map_find(&fixed, each->result)) replicate(gen, each);
  }
}

static uint32_t fast_math_flags(wr_gen *gen, bool is_precise) {
  uint32_t both = SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask;
  uint32_t flags = wr_gen_below(gen, 2 * SpvFPFastMathModeAllowRecipMask);
  if (is_precise) return flags;
  return flags | WR_PICK_WORD(gen, 0, SpvFPFastMathModeAllowContractMask,
                              SpvFPFastMathModeAllowReassocMask, both, both | ALLOW_TRANSFORM);
}

// The default may go with neither NoContraction nor SignedZeroInfNanPreserve.
static void use_fast_math_flags(wr_gen *gen) {
  wr_gen_require(gen, WR_FLOAT_CONTROLS_2);
  bool has_default = wr_gen_chance(gen, 60);
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    bool is_arithmetic = wr_opcode_class_of(each->opcode) == WR_CLASS_ARITHMETIC &&
                         wr_type_is_float(gen->module, each->type);
    if (is_arithmetic && !WR_HAS(gen, PRECISE) && wr_gen_chance(gen, 40))
      wr_builder_decorate(&gen->builder, each->result,
                          WR_WORDS(SpvDecorationFPFastMathMode, fast_math_flags(gen, false)));
    if (each->opcode == SpvOpDecorate && each->operands[1] == SpvDecorationNoContraction)
      wr_instruction_splice(gen->module, each, 1, 1,
                            WR_WORDS(SpvDecorationFPFastMathMode, fast_math_flags(gen, true)));
    if (each->opcode == SpvOpExecutionMode &&
        each->operands[1] == SpvExecutionModeSignedZeroInfNanPreserve)
      wr_instruction_remove(each);
    if (each->opcode == SpvOpTypeFloat && each->operand_count == 1 && has_default)
      wr_builder_add_global(&gen->builder, SpvOpExecutionModeId, 0,
                            WR_WORDS(gen->main->id, SpvExecutionModeFPFastMathDefault, each->result,
                                     wr_gen_u32(gen, fast_math_flags(gen, false))));
  }
}

void wr_gen_use_newer_forms(wr_gen *gen) {
  if (!gen->has_recent_tools || !wr_opcode_find(SpvOpTypeUntypedPointerKHR)) return;
  // A matrix's layout is that of the member that holds it, which an untyped pointer forgets.
  if (!gen->uses_buffer_blocks && !wr_module_find(gen->module, SpvOpTypeMatrix) &&
      wr_gen_chance(gen, 60))
    use_untyped_pointers(gen);
  if (wr_gen_chance(gen, 50)) replicate_composites(gen);
  if (WR_HAS(gen, FLOATS) && wr_gen_version_from(gen, 2) && wr_gen_chance(gen, 60))
    use_fast_math_flags(gen);
}
