// Functions and variables that another module defines. Only code that never runs uses them.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/values.h"

void wr_gen_decorate_linkage(wr_gen *gen, uint32_t target, uint32_t linkage) {
  wr_gen_require(gen, SpvCapabilityLinkage);
  if (linkage == SpvLinkageTypeLinkOnceODR)
    wr_builder_extension(&gen->builder, "SPV_KHR_linkonce_odr");
  wr_words decoration = WR_WORDS(SpvDecorationLinkageAttributes);
  wr_words_append_string(gen->arena, &decoration, wr_arena_format(gen->arena, "f%u", target));
  WR_PUSH(gen->arena, &decoration, linkage);
  wr_builder_decorate(&gen->builder, target, decoration);
}

// `signature` is the result's type and then those of the parameters.
static uint32_t declare_function(wr_gen *gen, wr_words signature) {
  wr_builder *builder = &gen->builder;
  wr_instruction *cursor = builder->cursor;
  uint32_t type = wr_builder_declare(builder, SpvOpTypeFunction, 0, signature);
  uint32_t control = WR_PICK_WORD(gen, SpvFunctionControlMaskNone, SpvFunctionControlInlineMask,
                                  SpvFunctionControlPureMask, SpvFunctionControlConstMask);
  builder->cursor = wr_module_find(gen->module, SpvOpFunction);
  uint32_t id =
      wr_builder_emit(builder, SpvOpFunction, signature.items[0], WR_WORDS(control, type));
  for (size_t i = 1; i < signature.count; i++)
    wr_builder_emit(builder, SpvOpFunctionParameter, signature.items[i], WR_NO_WORDS);
  wr_builder_emit(builder, SpvOpFunctionEnd, 0, WR_NO_WORDS);
  builder->cursor = cursor;
  wr_gen_decorate_linkage(gen, id, SpvLinkageTypeImport);
  return id;
}

void wr_gen_add_unused_imports(wr_gen *gen) {
  declare_function(gen, WR_WORDS(wr_builder_type_void(&gen->builder)));
  if (wr_gen_chance(gen, 50)) return;
  uint32_t storage = WR_HAS(gen, KERNEL) ? SpvStorageClassWorkgroup : SpvStorageClassPrivate;
  wr_gen_decorate_linkage(gen, wr_gen_global_variable(gen, storage, wr_gen_any_type(gen)),
                          SpvLinkageTypeImport);
}

bool wr_gen_call_import(wr_gen *gen) {
  if (!gen->in_unused_function && !gen->site.dead) return false;
  uint32_t type = wr_gen_numeric_type(gen);
  uint32_t argument =
      wr_gen_chance(gen, 50) ? wr_gen_value(gen, type) : wr_gen_new_local(gen, type)->root;
  uint32_t callee = declare_function(gen, WR_WORDS(type, wr_gen_type_of(gen, argument)));
  uint32_t result = WR_EMIT(gen, FunctionCall, type, callee, argument);
  wr_gen_offer(gen, wr_gen_set_span(gen, result, WR_SPAN_ROUGH));
  return true;
}
