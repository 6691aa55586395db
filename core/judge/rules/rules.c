// The table of rules, and the walk that applies it.
#include "core/judge/rules/rules.h"

#include "core/judge/rules/breaches.h"

const wr_rule wr_rules[] = {
    {"an explicit-lod instruction has neither Lod nor Grad", "SPIR-V, OpImageSampleExplicitLod",
     "Either Lod or Grad image operands must be present", WR_RULE_BINDING,
     wr_lacks_level_of_detail},
    {"memory semantics have a bit that means nothing", "SPIR-V, Memory Semantics <id>",
     "expected to be formed only from the bits in the table", WR_RULE_BINDING,
     wr_has_reserved_semantics},
    {"a store goes to uniform memory that is no BufferBlock",
     "Vulkan, VUID-StandaloneSpirv-Uniform-06925", "must not be stored to or modified",
     WR_RULE_BINDING, wr_stores_to_uniform},
    {"a composite in uniform memory has no offsets", "SPIR-V, Storage Class",
     "must have a type with an explicit layout", WR_RULE_BINDING, wr_lacks_offsets},
    {"a decoration of a group comes after the group", "SPIR-V, OpDecorationGroup",
     "targeting this OpDecorationGroup instruction must precede it", WR_RULE_BINDING,
     wr_follows_its_group},
    {"a group puts NoContraction on a member", "SPIR-V, Decoration",
     "Apply only to an arithmetic instruction", WR_RULE_BINDING, wr_makes_members_precise},
    {"a decoration names a member that its struct lacks", "SPIR-V, OpMemberDecorate",
     "Member is the number of the member to decorate in the type", WR_RULE_BINDING,
     wr_decorates_missing_member},
    {"an extension's instructions are used without the extension",
     "SPV_AMD_shader_ballot and others, Extension Name",
     "To enable SPV_AMD_shader_ballot extension in SPIR-V, use OpExtension", WR_RULE_BINDING,
     wr_lacks_extension},
    {"a constant is cast to the type that it has", "SPIR-V, OpBitcast",
     "It must be a different type than Result Type", WR_RULE_BINDING,
     wr_casts_constant_to_its_type},
    {"a function has fewer parameters than its type", "SPIR-V, OpFunction",
     "one OpFunctionParameter instruction per each formal parameter of this function",
     WR_RULE_BINDING, wr_lacks_parameters},
    {"an AMD instruction has an operand of the wrong type",
     "SPV_AMD_shader_ballot and others, each instruction",
     "is constant integer with a value in the range", WR_RULE_BINDING,
     wr_has_ill_typed_amd_operand},
    {"no payload has the location that an instruction names", "SPV_NV_ray_tracing, OpTraceNV",
     "matches the declared location of the payload structure", WR_RULE_BINDING,
     wr_names_missing_payload},
    {"a compute shader takes a derivative without a derivative group", "SPIR-V, OpDPdx",
     "This instruction is only valid in the Fragment Execution Model", WR_RULE_BINDING,
     wr_derives_without_neighbors},
    {"an image or sampler is stored, selected or put in a composite",
     "SPIR-V, Universal Validation Rules",
     "must not appear as operands to OpPhi instructions, or OpSelect instructions, or any "
     "instructions other than the image or sampler instructions",
     WR_RULE_OF_LEGAL, wr_treats_image_as_data},
    {"an image or sampler is used outside the block that loaded it",
     "SPIR-V, Universal Validation Rules",
     "must be in the same block in which their Result <id> are consumed", WR_RULE_TOLERATED,
     wr_uses_image_of_other_block},
    {"DebugFunctionDefinition is outside the entry block of its function",
     "NonSemantic.Shader.DebugInfo, DebugFunctionDefinition",
     "must appear in the entry basic block of an OpFunction", WR_RULE_TOLERATED,
     wr_misplaces_function_definition},
    {"debug information gives a scalar to a composite variable, or the reverse",
     "NonSemantic.Shader.DebugInfo, DebugValue",
     "The new value of Local Variable is the result of the evaluation of Expression to Value",
     WR_RULE_TOLERATED, wr_gives_value_of_other_shape},
};
const size_t wr_rule_count = WR_COUNT_OF(wr_rules);

static void advance(wr_rule_walk *walk, const wr_instruction *instruction) {
  if (instruction->opcode == SpvOpFunction) {
    walk->function = instruction->result;
    walk->block = walk->first_block = 0;
  }
  if (instruction->opcode == SpvOpLabel) walk->block = instruction->result;
  if (!walk->first_block) walk->first_block = walk->block;
  if (instruction->result) walk->block_of[instruction->result] = walk->block;
}

wr_rule_set wr_rules_broken(const wr_module *module) {
  WR_SCOPED_ARENA(arena);
  wr_rule_walk walk = {module, wr_decorations_collect(&arena, module),
                       !wr_module_has_capability(module, SpvCapabilityKernel) &&
                           !wr_module_has_capability(module, SpvCapabilityBindlessTextureNV),
                       .block_of = WR_NEW_ARRAY(&arena, uint32_t, module->definitions.count + 1)};
  wr_rule_set broken = 0;
  WR_FOREACH_INSTRUCTION(instruction, module) {
    advance(&walk, instruction);
    for (size_t i = 0; i < wr_rule_count; i++) {
      if (wr_rules[i].is_broken_by(&walk, instruction)) broken |= 1U << i;
    }
  }
  return broken;
}

wr_rule_set wr_rules_of_force(wr_rule_force force) {
  wr_rule_set set = 0;
  for (size_t i = 0; i < wr_rule_count; i++) {
    if (wr_rules[i].force == force) set |= 1U << i;
  }
  return set;
}

const wr_rule *wr_rules_first(wr_rule_set set) {
  return set ? &wr_rules[__builtin_ctz(set)] : NULL;
}
