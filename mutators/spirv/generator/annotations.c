// What a module may carry without changing its meaning: unused declarations, names, line numbers
// and decorations in their rarer forms.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

static uint32_t add_with_string(wr_gen *gen, uint32_t opcode, wr_words operands, const char *text) {
  wr_words_append_string(gen->arena, &operands, text);
  return wr_builder_add_global(&gen->builder, opcode, 0, operands);
}

uint32_t wr_gen_string(wr_gen *gen, const char *text) {
  return add_with_string(gen, SpvOpString, WR_NO_WORDS, text);
}

static void add_unused_member(wr_gen *gen) {
  wr_gen_buffer_role role = WR_HAS(gen, UNIFORMS) ? WR_BUFFER_UNIFORM : WR_BUFFER_INPUT;
  if (!WR_HAS(gen, KERNEL)) wr_gen_buffer_place(gen, role, wr_gen_any_type(gen));
}

void wr_gen_add_unused_declarations(wr_gen *gen) {
  wr_gen_constant(gen, wr_gen_any_type(gen));
  if (wr_gen_chance(gen, 50)) add_unused_member(gen);
  if (!WR_HAS(gen, KERNEL) && !gen->is_portable && wr_gen_chance(gen, 25))
    wr_gen_add_unused_buffer(gen);
  if (wr_gen_chance(gen, 50))
    wr_gen_global_variable(gen,
                           WR_HAS(gen, KERNEL) ? SpvStorageClassWorkgroup : SpvStorageClassPrivate,
                           wr_gen_any_type(gen));
  if (WR_HAS(gen, FRAGMENT) || WR_HAS(gen, VERTEX)) wr_gen_location_variable(gen, gen->uint_type);
  if (wr_gen_chance(gen, 50))
    wr_builder_add_global(
        &gen->builder, SpvOpCapability, 0,
        WR_WORDS(WR_PICK_WORD(gen, SpvCapabilityInt64, SpvCapabilityFloat64, SpvCapabilityInt16)));
  uint32_t spare =
      WR_PICK_WORD(gen, SpvCapabilityUniformAndStorageBuffer16BitAccess,
                   SpvCapabilityStoragePushConstant16, SpvCapabilityStorageInputOutput16,
                   SpvCapabilityMinLod, SpvCapabilityImageMSArray, SpvCapabilityDrawParameters);
  if (!WR_HAS(gen, KERNEL) && wr_gen_may_require(gen, spare)) wr_gen_require(gen, spare);
  // Many passes leave a module alone if it has an extension that they do not list, and so no longer
  // clean up after the others.
  if (gen->is_for_vulkan && !gen->is_portable && !gen->profile && !WR_HAS(gen, ILLEGAL_HLSL) &&
      wr_gen_chance(gen, 12))
    wr_builder_extension(&gen->builder, "SPV_KHR_float_controls");
  if (wr_gen_chance(gen, 30) && !WR_HAS(gen, KERNEL))
    add_with_string(gen, SpvOpExtInstImport, WR_NO_WORDS, WR_GLSL_SET);
}

// OpLine may not come between a merge instruction and its branch, nor before a block's label.
static bool takes_line(const wr_instruction *instruction) {
  uint32_t previous = instruction->previous->opcode;
  return previous != SpvOpLoopMerge && previous != SpvOpSelectionMerge &&
         instruction->opcode != SpvOpLabel && instruction->opcode != SpvOpFunctionEnd &&
         instruction->opcode != SpvOpFunctionParameter;
}

static void add_lines(wr_gen *gen) {
  uint32_t file = wr_gen_string(gen, "a.comp"), line = 1;
  uint32_t language = wr_gen_below(gen, SpvSourceLanguageHLSL + 1);
  add_with_string(gen, SpvOpSource, WR_WORDS(language, 450, file), "text");
  if (wr_gen_chance(gen, 20)) add_with_string(gen, SpvOpSourceContinued, WR_NO_WORDS, "more");
  for (wr_instruction *each = wr_module_find(gen->module, SpvOpLabel); each;
       each = each->next, line++) {
    if (!takes_line(each) || !wr_gen_chance(gen, 12)) continue;
    gen->builder.cursor = each;
    if (wr_gen_chance(gen, 20))
      wr_builder_emit(&gen->builder, SpvOpNoLine, 0, WR_NO_WORDS);
    else
      wr_builder_emit(&gen->builder, SpvOpLine, 0, WR_WORDS(file, line, 1));
  }
}

static void name_struct(wr_gen *gen, const wr_instruction *type, bool *has_block) {
  // --struct-packing finds its struct by name.
  bool is_block =
      !*has_block && wr_module_opcode_of(gen->module, type->result + 1) == SpvOpTypePointer;
  add_with_string(gen, SpvOpName, WR_WORDS(type->result), is_block ? "Block" : "S");
  *has_block |= is_block;
  if (!type->operand_count) return;
  uint32_t member = wr_gen_below(gen, type->operand_count);
  add_with_string(gen, SpvOpMemberName, WR_WORDS(type->result, member), "m");
}

// What a front end would name: no debug instruction, which only marks a place.
static bool takes_name(const wr_gen *gen, const wr_instruction *each) {
  bool is_marker = each->opcode != SpvOpFunction && each->opcode != SpvOpFunctionCall &&
                   wr_module_opcode_of(gen->module, each->type) == SpvOpTypeVoid;
  // The validator takes a name for a use, which a value that is only for storage may not have.
  return each->result && !is_marker && !wr_gen_is_only_stored(gen, each->type) &&
         wr_section_of(each->opcode) >= WR_SECTION_GLOBALS;
}

void wr_gen_add_names(wr_gen *gen) {
  bool has_block = false;
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    unsigned percent = each->opcode == SpvOpVariable || each->opcode == SpvOpFunction ? 70 : 6;
    if (each->opcode == SpvOpTypeStruct)
      name_struct(gen, each, &has_block);
    else if (takes_name(gen, each) && wr_gen_chance(gen, percent))
      add_with_string(gen, SpvOpName, WR_WORDS(each->result), "x");
  }
  if (wr_gen_chance(gen, 60)) add_lines(gen);
  if (wr_gen_chance(gen, 30)) add_with_string(gen, SpvOpSourceExtension, WR_NO_WORDS, "GL_EXT_x");
  if (wr_gen_version_from(gen, 1) && wr_gen_chance(gen, 30))
    add_with_string(gen, SpvOpModuleProcessed, WR_NO_WORDS, "wringer");
}

static bool same_decoration(const wr_instruction *first, const wr_instruction *second,
                            size_t target_words) {
  return first->opcode == second->opcode && first->operand_count == second->operand_count &&
         !memcmp(first->operands + target_words, second->operands + target_words,
                 (first->operand_count - target_words) * sizeof(uint32_t));
}

// Moves the decoration, and the later ones that are like it, into a decoration group.
static void group_like(wr_gen *gen, wr_instruction *first) {
  size_t target_words = first->opcode == SpvOpMemberDecorate ? 2 : 1;
  uint32_t group = wr_module_fresh_id(gen->module);
  wr_words targets = WR_WORDS(group), decoration = WR_WORDS(group);
  WR_APPEND(gen->arena, &decoration, first->operands + target_words,
            first->operand_count - target_words);
  for (wr_instruction *each = first; each; each = wr_instruction_following(each)) {
    if (!same_decoration(first, each, target_words)) continue;
    WR_APPEND(gen->arena, &targets, each->operands, target_words);
    wr_instruction_remove(each);
  }
  wr_builder_add_global(&gen->builder, SpvOpDecorate, 0, decoration);
  wr_module_add_global(
      gen->module, wr_instruction_create(gen->module, SpvOpDecorationGroup, 0, group, WR_NO_WORDS));
  wr_builder_add_global(
      &gen->builder, target_words == 2 ? SpvOpGroupMemberDecorate : SpvOpGroupDecorate, 0, targets);
}

static bool may_be_grouped(const wr_gen *gen, const wr_instruction *each) {
  if (each->opcode == SpvOpMemberDecorate) return each->operands[2] == SpvDecorationOffset;
  if (each->opcode != SpvOpDecorate ||
      wr_module_opcode_of(gen->module, each->operands[0]) == SpvOpDecorationGroup)
    return false;
  uint32_t decoration = each->operands[1];
  return decoration == SpvDecorationRelaxedPrecision || decoration == SpvDecorationNoContraction ||
         decoration == SpvDecorationDescriptorSet || decoration == SpvDecorationAliased;
}

static void add_semantics(wr_gen *gen) {
  if (!wr_gen_version_from(gen, 4)) {
    wr_builder_extension(&gen->builder, "SPV_GOOGLE_decorate_string");
    wr_builder_extension(&gen->builder, "SPV_GOOGLE_hlsl_functionality1");
  }
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    if (each->opcode == SpvOpTypeStruct && each->operand_count && wr_gen_chance(gen, 30))
      add_with_string(gen, SpvOpMemberDecorateString,
                      WR_WORDS(each->result, 0, SpvDecorationUserSemantic),
                      wr_gen_chance(gen, 50) ? "B" : "SV_Position");
    if (each->opcode == SpvOpVariable && wr_gen_chance(gen, 40))
      add_with_string(gen, SpvOpDecorateString, WR_WORDS(each->result, SpvDecorationUserSemantic),
                      wr_gen_chance(gen, 50) ? "A" : "TEXCOORD0");
  }
}

static bool may_precede_remark(const wr_gen *gen, const wr_instruction *each) {
  return wr_type_component_count(gen->module, each->type) &&
         !wr_gen_is_only_stored(gen, each->type) && each->opcode != SpvOpPhi &&
         each->opcode != SpvOpFunction && each->opcode != SpvOpFunctionParameter;
}

// Instructions of a set that no tool knows, as reflection has them. They stand among the
// declarations, in code and after functions, and refer to what comes before them.
static void add_remarks(wr_gen *gen) {
  if (!wr_gen_version_from(gen, 6))
    wr_builder_extension(&gen->builder, "SPV_KHR_non_semantic_info");
  uint32_t set = wr_builder_import(&gen->builder, "NonSemantic.Remarks");
  uint32_t type = wr_builder_type_void(&gen->builder), function = 0;
  uint32_t last = wr_builder_add_global(&gen->builder, SpvOpExtInst, type,
                                        WR_WORDS(set, 1, wr_gen_u32(gen, 7)));
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    if (each->opcode == SpvOpFunction) function = each->result;
    gen->builder.cursor = each->next;
    if (function && may_precede_remark(gen, each) && wr_gen_chance(gen, 10)) {
      uint32_t remark =
          wr_builder_emit(&gen->builder, SpvOpExtInst, type, WR_WORDS(set, 3, each->result, last));
      if (wr_gen_chance(gen, 30))
        wr_builder_emit(&gen->builder, SpvOpExtInst, type, WR_WORDS(set, 4, remark));
    }
    if (each->opcode != SpvOpFunctionEnd || !wr_opcode_is_terminator(each->previous->opcode))
      continue;
    while (wr_gen_chance(gen, 50))
      last = wr_builder_emit(&gen->builder, SpvOpExtInst, type,
                             WR_WORDS(set, 2, WR_PICK_WORD(gen, function, last)));
  }
}

void wr_gen_add_decorations(wr_gen *gen) {
  if (WR_HAS(gen, KERNEL)) return;
  if (wr_gen_chance(gen, 40)) add_semantics(gen);
  // The others switch off passes that legalisation needs.
  if (WR_HAS(gen, ILLEGAL_HLSL)) return;
  if (!gen->is_portable && !gen->profile && wr_gen_chance(gen, 30)) add_remarks(gen);
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    if (may_be_grouped(gen, each) && wr_gen_chance(gen, each->opcode == SpvOpDecorate ? 50 : 8))
      group_like(gen, each);
  }
}
