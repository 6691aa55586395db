#include "core/passes/passes.h"

#include "core/base/text.h"

static const char FOLDING[] = "folding";

const wr_pass wr_passes[] = {
    {"-O", NULL, WR_TERMS_RECIPE, NULL},
    {"-Os", NULL, WR_TERMS_RECIPE, NULL},
    {"--legalize-hlsl", NULL, WR_TERMS_RECIPE, NULL},
    {"--amd-ext-to-khr", NULL, WR_TERMS_REPLACES_INSTRUCTIONS | WR_TERMS_RAISES_VERSION,
     "AmdExtensionToKhrPass", "folding by own rules"},
    {"--canonicalize-ids", NULL, 0, "CanonicalizeIdsPass"},
    {"--ccp", NULL, 0, "CCPPass", FOLDING},
    {"--cfg-cleanup", NULL, 0, "CFGCleanupPass"},
    {"--code-sink", NULL, 0, "CodeSinkingPass"},
    {"--combine-access-chains", NULL, 0, "CombineAccessChains"},
    {"--compact-ids", NULL, 0, "CompactIdsPass"},
    {"--convert-local-access-chains", NULL, 0, "LocalAccessChainConvertPass"},
    {"--convert-relaxed-to-half", NULL, WR_TERMS_NEEDS_SHADER, "ConvertToHalfPass"},
    {"--convert-to-sampled-image", "0:3|0:2 0:3|1:0",
     WR_TERMS_REPLACES_RESOURCES | WR_TERMS_NEEDS_SAMPLED_IMAGE, "ConvertToSampledImagePass"},
    {"--copy-propagate-arrays", NULL, 0, "CopyPropagateArrays"},
    {"--descriptor-array-scalar-replacement", NULL, WR_TERMS_SPLITS_DESCRIPTORS,
     "DescriptorScalarReplacement", "descriptor splitting"},
    {"--descriptor-composite-scalar-replacement", NULL, WR_TERMS_SPLITS_DESCRIPTORS,
     "DescriptorScalarReplacement", "descriptor splitting"},
    {"--descriptor-scalar-replacement", NULL, WR_TERMS_SPLITS_DESCRIPTORS,
     "DescriptorScalarReplacement", "descriptor splitting"},
    {"--eliminate-dead-branches", NULL, 0, "DeadBranchElimPass"},
    {"--eliminate-dead-code-aggressive", NULL, 0, "AggressiveDCEPass"},
    {"--eliminate-dead-const", NULL, 0, "EliminateDeadConstantPass"},
    {"--eliminate-dead-functions", NULL, 0, "EliminateDeadFunctionsPass"},
    {"--eliminate-dead-input-components", NULL, 0, "EliminateDeadIOComponentsPass"},
    {"--eliminate-dead-inserts", NULL, 0, "DeadInsertElimPass"},
    {"--eliminate-dead-members", NULL, 0, "EliminateDeadMembersPass"},
    {"--eliminate-dead-variables", NULL, 0, "DeadVariableElimination"},
    {"--eliminate-insert-extract", NULL, 0, "SimplificationPass", FOLDING},
    {"--eliminate-local-multi-store", NULL, 0, "SSARewritePass", "SSA rewriting"},
    {"--eliminate-local-single-block", NULL, 0, "LocalSingleBlockLoadStoreElimPass"},
    {"--eliminate-local-single-store", NULL, 0, "LocalSingleStoreElimPass"},
    {"--fix-func-call-param", NULL, 0, "FixFuncCallArgumentsPass"},
    {"--fix-opextinst-opcodes", NULL, 0, "OpExtInstWithForwardReferenceFixupPass"},
    {"--fix-storage-class", NULL, 0, "FixStorageClass"},
    {"--flatten-decorations", NULL, 0, "FlattenDecorationPass"},
    {"--fold-spec-const-op-composite", NULL, 0, "FoldSpecConstantOpAndCompositePass", FOLDING},
    {"--freeze-spec-const", NULL, WR_TERMS_FIXES_SPEC_CONSTANTS, "FreezeSpecConstantValuePass"},
    {"--graphics-robust-access", NULL, WR_TERMS_BOUNDS_ACCESSES, "GraphicsRobustAccessPass"},
    {"--if-conversion", NULL, 0, "IfConversion"},
    {"--inline-entry-points-exhaustive", NULL, 0, "InlineExhaustivePass", "inlining"},
    {"--inline-entry-points-opaque", NULL, 0, "InlineOpaquePass", "inlining"},
    {"--interpolate-fixup", NULL, WR_TERMS_REPLACES_INSTRUCTIONS, "InterpFixupPass",
     "folding by own rules"},
    {"--legalize-multidim-array", NULL, WR_TERMS_REPLACES_RESOURCES, "LegalizeMultidimArrayPass"},
    {"--local-redundancy-elimination", NULL, 0, "LocalRedundancyEliminationPass"},
    {"--loop-fission", "1|2|5|20", 0, "LoopFissionPass"},
    {"--loop-fusion", "10|50|1000", 0, "LoopFusionPass"},
    {"--loop-invariant-code-motion", NULL, 0, "LICMPass"},
    {"--loop-peeling", NULL, 0, "LoopPeelingPass"},
    {"--loop-peeling-threshold", "20|200|2000", WR_TERMS_SETTING, NULL},
    {"--loop-unroll", NULL, 0, "LoopUnroller", "unrolling"},
    {"--loop-unroll-partial", "2|3|4|5", 0, "LoopUnroller", "unrolling"},
    {"--loop-unswitch", NULL, 0, "LoopUnswitchPass"},
    {"--merge-blocks", NULL, 0, "BlockMergePass"},
    {"--merge-return", NULL, WR_TERMS_NEEDS_REACHABLE_BLOCKS, "MergeReturnPass"},
    {"--modify-maximal-reconvergence", "add|remove",
     WR_TERMS_NEEDS_SHADER | WR_TERMS_SETS_RECONVERGENCE, "ModifyMaximalReconvergence"},
    {"--private-to-local", NULL, 0, "PrivateToLocalPass"},
    {"--reduce-load-size", "|0.5|1.5", 0, "ReduceLoadSize"},
    {"--redundancy-elimination", NULL, 0, "RedundancyEliminationPass"},
    {"--relax-float-ops", NULL, WR_TERMS_RELAXES_FLOATS | WR_TERMS_NEEDS_SHADER,
     "RelaxFloatOpsPass"},
    {"--remove-dont-inline", NULL, 0, "RemoveDontInline"},
    {"--remove-duplicates", NULL, 0, "RemoveDuplicatesPass"},
    {"--remove-unused-interface-variables", NULL, 0, "RemoveUnusedInterfaceVariablesPass"},
    {"--replace-desc-array-access-using-var-index", NULL, 0, "ReplaceDescArrayAccessUsingVarIndex"},
    {"--replace-invalid-opcode", NULL, WR_TERMS_REPLACES_INSTRUCTIONS, "ReplaceInvalidOpcodePass"},
    {"--resolve-binding-conflicts", NULL, WR_TERMS_REPLACES_RESOURCES,
     "ResolveBindingConflictsPass"},
    {"--scalar-replacement", "|0|2|100", 0, "ScalarReplacementPass"},
    {"--set-spec-const-default-value", "0:1|1:0|0:2 1:3", WR_TERMS_SETS_SPEC_DEFAULTS,
     "SetSpecConstantDefaultValuePass"},
    {"--simplify-instructions", NULL, 0, "SimplificationPass", FOLDING},
    {"--split-combined-image-sampler", NULL, WR_TERMS_REPLACES_RESOURCES,
     "SplitCombinedImageSamplerPass"},
    {"--spread-volatile-semantics", NULL, 0, "SpreadVolatileSemantics"},
    {"--ssa-rewrite", NULL, 0, "SSARewritePass", "SSA rewriting"},
    {"--strength-reduction", NULL, 0, "StrengthReductionPass"},
    {"--strip-debug", NULL, 0, "StripDebugInfoPass"},
    {"--strip-nonsemantic", NULL, 0, "StripNonSemanticInfoPass", "stripping"},
    {"--strip-reflect", NULL, 0, "StripNonSemanticInfoPass", "stripping"},
    {"--struct-packing", "Block:std140|Block:std430|Block:scalar|Block:hlslCbuffer",
     WR_TERMS_CHANGES_LAYOUT, "StructPackingPass"},
    {"--switch-descriptorset", "0:1|1:0|0:5", WR_TERMS_SWITCHES_SET, "SwitchDescriptorSetPass"},
    {"--trim-capabilities", NULL, 0, "TrimCapabilitiesPass"},
    {"--unify-const", NULL, 0, "UnifyConstantPass"},
    {"--upgrade-memory-model", NULL, WR_TERMS_CHANGES_MEMORY_MODEL, "UpgradeMemoryModel"},
    {"--vector-dce", NULL, 0, "VectorDCE"},
    {"--workaround-1209", NULL, 0, "Workaround1209"},
    {"--wrap-opkill", NULL, 0, "WrapOpKill"},
};
const size_t wr_pass_count = WR_COUNT_OF(wr_passes);

const wr_pass *wr_pass_find(const char *flag) {
  size_t length = strcspn(flag, "=");
  for (size_t i = 0; i < wr_pass_count; i++) {
    if (!strncmp(wr_passes[i].flag, flag, length) && !wr_passes[i].flag[length])
      return &wr_passes[i];
  }
  return NULL;
}

bool wr_pass_folds(const wr_pass *pass) { return pass && pass->family == FOLDING; }

bool wr_pass_reshapes_loops(const wr_pass *pass) {
  return pass && wr_string_starts_with(pass->flag, "--loop-");
}

unsigned wr_passes_terms(wr_strings flags) {
  unsigned terms = WR_TERMS_NONE;
  WR_FOREACH(flag, &flags) {
    const wr_pass *pass = wr_pass_find(*flag);
    if (pass) terms |= pass->terms;
  }
  return terms;
}

const char *wr_pass_name(wr_arena *arena, const char *flag) {
  return wr_arena_substring(arena, flag, strcspn(flag, "="));
}
