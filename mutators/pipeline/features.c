#include "mutators/pipeline/features.h"

#include "core/base/text.h"
#include "core/spirv/types.h"

#define F(name) WR_FEATURE(name)

static wr_features of_variable(const wr_module *module, const wr_instruction *variable) {
  uint32_t storage = wr_instruction_operand(variable, 0);
  bool is_array =
      wr_module_opcode_of(module, wr_type_pointee(module, variable->type)) == SpvOpTypeArray;
  switch (storage) {
  case SpvStorageClassFunction: return F(LOCALS) | (is_array ? F(COPIES) | F(ARRAY_LOOPS) : 0);
  case SpvStorageClassPrivate: return F(PRIVATES);
  case SpvStorageClassUniform:
  case SpvStorageClassUniformConstant:
  case SpvStorageClassStorageBuffer: return F(UNIFORMS) | (is_array ? F(DESCRIPTOR_ARRAYS) : 0);
  default: return 0;
  }
}

static wr_features of_entry_point(const wr_instruction *entry_point) {
  switch (wr_instruction_operand(entry_point, 0)) {
  case SpvExecutionModelFragment: return F(FRAGMENT);
  case SpvExecutionModelVertex: return F(VERTEX);
  case SpvExecutionModelKernel: return F(KERNEL);
  case SpvExecutionModelClosestHitKHR:
  case SpvExecutionModelMissKHR:
  case SpvExecutionModelRayGenerationKHR: return F(RAY_TRACING);
  default: return 0;
  }
}

static wr_features of_import(const char *name) {
  if (wr_string_starts_with(name, "SPV_AMD")) return F(AMD);
  return wr_import_is_debug_info(name) ? F(DEBUG_INFO) : 0;
}

static wr_features of_decoration(uint32_t decoration) {
  if (decoration == SpvDecorationNoContraction) return F(PRECISE);
  return decoration == SpvDecorationRelaxedPrecision ? F(RELAXED) : 0;
}

static wr_features of_instruction(const wr_module *module, const wr_instruction *each) {
  switch (each->opcode) {
  case SpvOpVariable: return of_variable(module, each);
  case SpvOpEntryPoint: return of_entry_point(each);
  case SpvOpExtInstImport: return of_import(wr_instruction_string(each, 0));
  case SpvOpDecorate: return of_decoration(wr_instruction_operand(each, 1));
  case SpvOpIMul: return F(CHAINS);
  case SpvOpTypeFloat: return F(FLOATS);
  case SpvOpCopyObject:
  case SpvOpInBoundsAccessChain:
  case SpvOpPtrAccessChain: return F(POINTER_CHAINS);
  case SpvOpTypeImage: return F(IMAGES);
  case SpvOpTypeArray:
  case SpvOpTypeStruct: return F(AGGREGATES);
  case SpvOpSpecConstant:
  case SpvOpSpecConstantTrue:
  case SpvOpSpecConstantFalse: return F(SPEC_CONSTANTS);
  case SpvOpCompositeInsert:
  case SpvOpVectorShuffle: return F(COMPOSITE_CHAINS);
  case SpvOpSelectionMerge: return F(SELECTIONS) | F(EXITS);
  case SpvOpLoopMerge: return F(LOOPS) | F(EXITS);
  case SpvOpUnreachable: return F(DEAD_CODE);
  case SpvOpFunctionCall: return F(CALLS);
  case SpvOpName: return F(NAMES);
  case SpvOpDecorationGroup: return F(DECORATIONS);
  default: return 0;
  }
}

wr_features wr_features_of_module(const wr_module *module) {
  // Any module has something to fold.
  wr_features features = F(IDENTITIES);
  WR_FOREACH_INSTRUCTION(each, module) features |= of_instruction(module, each);
  return features;
}
