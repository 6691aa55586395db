#include "core/tools/passes/passes.h"

enum { O = 1, OS = 2, LEGAL = 4 };

static const wr_precondition OF_EVERY_PASS[] = {{"ID overflow", "the module has run out of ids"},
                                                {0}};
static const wr_precondition NEEDS_SPIRV_1_3[] = {
    {"Invalid SPIR-V binary version", "a pass needs an environment that takes SPIR-V 1.3"}, {0}};
static const wr_precondition NEEDS_RECONVERGING_CODE[] = {
    {"MaximallyReconvergesKHR", "the shader may not ask for maximal reconvergence"}, {0}};
static const wr_precondition NEEDS_SAMPLED_IMAGE[] = {
    {"Sampled image type requires an image type with",
     "a pass was given the binding of a storage image"},
    {"sampled image dimension must not be Buffer",
     "a pass was given the binding of a texel buffer"},
    {"", "a binding must have one image, and at most one sampler that serves only that image"},
    {0}};
static const wr_precondition NEEDS_REACHABLE_BLOCKS[] = {
    {"Run dead branch elimination before", "a pass needs every block to be reachable"}, {0}};
static const wr_precondition NEEDS_LOGICAL_POINTERS[] = {
    {"Can only process Shader modules", "a pass is only for shaders"},
    {"Can't process modules with",
     "a pass takes no variable pointers or runtime descriptor arrays"},
    {"= OpVariable", "a pass takes no runtime descriptor arrays"},
    {"Addressing model must be Logical", "a pass takes only logical pointers"},
    {"wider than 64 bits", "a pass takes no index of more than 64 bits"},
    {"would require adding Int64", "a pass adds no capability"},
    {"Member index into struct is not a constant", "a pass needs OpConstant for a member's index"},
    {"coordinate components to be 32-bits wide", "a pass takes only 32-bit coordinates"},
    {0}};
// To list a variable, or to describe it for a debugger, is not to access it.
static const wr_precondition NEEDS_CONSTANT_DESCRIPTOR_INDICES[] = {
    {"Variable cannot be replaced",
     "a pass needs every access to the descriptors to have a constant index",
     {"OpEntryPoint", "OpExtInst"}},
    {0}};
static const wr_precondition NEEDS_WHOLE_ACCESS_CHAINS[] = {
    {"Unable to legalize multidimensional array",
     "a pass needs every access to an array of arrays to reach one descriptor"},
    {0}};
static const wr_precondition NEEDS_AGREEING_ENTRY_POINTS[] = {
    {"but it is not for another entry point",
     "a variable must be volatile in all entry points or in none"},
    {0}};
static const wr_precondition NEEDS_PACKABLE_STRUCT[] = {
    {"Failed to find struct with name", "a pass was given the name of no struct"},
    {"Cannot pack struct with undefined rule", "a pass was given no layout that it knows"},
    {"", "a pass only lowers offsets, and needs them in the members' order"},
    {0}};

const wr_pass wr_passes[] = {
    {"-O", .recipes = O, .traits = WR_PASS_RECIPE | WR_PASS_INLINES},
    {"-Os", .recipes = OS, .traits = WR_PASS_RECIPE | WR_PASS_INLINES},
    {"--legalize-hlsl", .recipes = LEGAL,
     .traits = WR_PASS_RECIPE | WR_PASS_LEGALIZES | WR_PASS_REPAIRS_POINTERS},
    {"--amd-ext-to-khr", "AmdExtensionToKhrPass", .shared_code = "folding by own rules",
     .clauses = WR_CLAUSE_REPLACES_INSTRUCTIONS | WR_CLAUSE_USES_OPTIONAL_FEATURES,
     .preconditions = NEEDS_SPIRV_1_3},
    {"--canonicalize-ids", "CanonicalizeIdsPass", .traits = WR_PASS_RENUMBERS_IDS},
    {"--ccp", "CCPPass", .recipes = O | OS | LEGAL, .shared_code = "folding",
     .traits = WR_PASS_FOLDS},
    {"--cfg-cleanup", "CFGCleanupPass", .recipes = OS},
    {"--code-sink", "CodeSinkingPass"},
    {"--combine-access-chains", "CombineAccessChains", .recipes = O | LEGAL},
    {"--compact-ids", "CompactIdsPass", .traits = WR_PASS_RENUMBERS_IDS},
    {"--convert-local-access-chains", "LocalAccessChainConvertPass", .recipes = O | OS},
    {"--convert-relaxed-to-half", "ConvertToHalfPass", .traits = WR_PASS_NEEDS_SHADER},
    {"--convert-to-sampled-image", "ConvertToSampledImagePass", .arguments = "0:3|0:2 0:3|1:0",
     .clauses = WR_CLAUSE_REPLACES_RESOURCES, .preconditions = NEEDS_SAMPLED_IMAGE},
    {"--convert-to-untyped", "ConvertToUntyped"},
    {"--copy-propagate-arrays", "CopyPropagateArrays", .recipes = O | OS | LEGAL},
    {"--descriptor-array-scalar-replacement", "DescriptorScalarReplacement",
     .shared_code = "descriptor splitting", .clauses = WR_CLAUSE_SPLITS_DESCRIPTORS,
     .preconditions = NEEDS_CONSTANT_DESCRIPTOR_INDICES},
    {"--descriptor-composite-scalar-replacement", "DescriptorScalarReplacement",
     .shared_code = "descriptor splitting", .clauses = WR_CLAUSE_SPLITS_DESCRIPTORS,
     .preconditions = NEEDS_CONSTANT_DESCRIPTOR_INDICES},
    {"--descriptor-scalar-replacement", "DescriptorScalarReplacement",
     .shared_code = "descriptor splitting", .clauses = WR_CLAUSE_SPLITS_DESCRIPTORS,
     .preconditions = NEEDS_CONSTANT_DESCRIPTOR_INDICES},
    {"--eliminate-dead-branches", "DeadBranchElimPass", .recipes = O | OS | LEGAL},
    {"--eliminate-dead-code-aggressive", "AggressiveDCEPass", .recipes = O | OS | LEGAL},
    {"--eliminate-dead-const", "EliminateDeadConstantPass"},
    {"--eliminate-dead-functions", "EliminateDeadFunctionsPass", .recipes = O | OS | LEGAL,
     .traits = WR_PASS_TAKES_LOOSE_POINTERS},
    {"--eliminate-dead-input-components", "EliminateDeadIOComponentsPass"},
    {"--eliminate-dead-inserts", "DeadInsertElimPass", .recipes = O | OS | LEGAL},
    {"--eliminate-dead-members", "EliminateDeadMembersPass", .recipes = OS},
    {"--eliminate-dead-variables", "DeadVariableElimination"},
    {"--eliminate-insert-extract", "SimplificationPass", .shared_code = "folding",
     .traits = WR_PASS_FOLDS},
    {"--eliminate-local-multi-store", "SSARewritePass", .shared_code = "SSA rewriting"},
    {"--eliminate-local-single-block", "LocalSingleBlockLoadStoreElimPass",
     .recipes = O | OS | LEGAL},
    {"--eliminate-local-single-store", "LocalSingleStoreElimPass", .recipes = O | OS | LEGAL},
    {"--fix-func-call-param", "FixFuncCallArgumentsPass"},
    {"--fix-opextinst-opcodes", "OpExtInstWithForwardReferenceFixupPass", .recipes = LEGAL},
    {"--fix-storage-class", "FixStorageClass", .recipes = LEGAL,
     .traits = WR_PASS_REPAIRS_POINTERS},
    {"--flatten-decorations", "FlattenDecorationPass"},
    {"--fold-spec-const-op-composite", "FoldSpecConstantOpAndCompositePass",
     .shared_code = "folding", .traits = WR_PASS_FOLDS},
    {"--freeze-spec-const", "FreezeSpecConstantValuePass",
     .clauses = WR_CLAUSE_FIXES_SPEC_CONSTANTS},
    {"--graphics-robust-access", "GraphicsRobustAccessPass", .clauses = WR_CLAUSE_BOUNDS_ACCESSES,
     .preconditions = NEEDS_LOGICAL_POINTERS},
    {"--if-conversion", "IfConversion", .recipes = O | OS},
    {"--inline-entry-points-exhaustive", "InlineExhaustivePass", .recipes = O | OS | LEGAL,
     .shared_code = "inlining", .traits = WR_PASS_INLINES},
    {"--inline-entry-points-opaque", "InlineOpaquePass", .shared_code = "inlining",
     .traits = WR_PASS_INLINES},
    {"--interpolate-fixup", "InterpFixupPass", .shared_code = "folding by own rules",
     .clauses = WR_CLAUSE_REPLACES_INSTRUCTIONS},
    // It needs no clause: every descriptor keeps its binding, and its place in row-major order.
    {"--legalize-multidim-array", "LegalizeMultidimArrayPass", .recipes = LEGAL,
     .preconditions = NEEDS_WHOLE_ACCESS_CHAINS},
    {"--local-redundancy-elimination", "LocalRedundancyEliminationPass"},
    {"--loop-fission", "LoopFissionPass", .arguments = "1|2|5|20",
     .traits = WR_PASS_RESHAPES_LOOPS},
    {"--loop-fusion", "LoopFusionPass", .arguments = "10|50|1000",
     .traits = WR_PASS_RESHAPES_LOOPS},
    {"--loop-invariant-code-motion", "LICMPass", .traits = WR_PASS_RESHAPES_LOOPS},
    {"--loop-peeling", "LoopPeelingPass", .traits = WR_PASS_RESHAPES_LOOPS},
    {"--loop-peeling-threshold", .arguments = "20|200|2000",
     .traits = WR_PASS_SETTING | WR_PASS_RESHAPES_LOOPS},
    {"--loop-unroll", "LoopUnroller", .recipes = O | OS | LEGAL, .shared_code = "unrolling",
     .traits = WR_PASS_RESHAPES_LOOPS},
    {"--loop-unroll-partial", "LoopUnroller", .arguments = "2|3|4|5", .shared_code = "unrolling",
     .traits = WR_PASS_RESHAPES_LOOPS},
    {"--loop-unswitch", "LoopUnswitchPass", .traits = WR_PASS_RESHAPES_LOOPS},
    {"--merge-blocks", "BlockMergePass", .recipes = O | OS},
    {"--merge-return", "MergeReturnPass", .recipes = O | OS | LEGAL,
     .traits = WR_PASS_NEEDS_REACHABLE_BLOCKS, .preconditions = NEEDS_REACHABLE_BLOCKS},
    {"--modify-maximal-reconvergence", "ModifyMaximalReconvergence", .arguments = "add|remove",
     .traits = WR_PASS_NEEDS_SHADER, .clauses = WR_CLAUSE_SETS_RECONVERGENCE,
     .preconditions = NEEDS_RECONVERGING_CODE},
    {"--private-to-local", "PrivateToLocalPass", .recipes = O | OS | LEGAL,
     .traits = WR_PASS_TAKES_LOOSE_POINTERS},
    {"--reduce-load-size", "ReduceLoadSize", .recipes = O | LEGAL, .arguments = "|0.5|1.5"},
    {"--redundancy-elimination", "RedundancyEliminationPass", .recipes = O | OS},
    {"--relax-float-ops", "RelaxFloatOpsPass", .traits = WR_PASS_NEEDS_SHADER,
     .clauses = WR_CLAUSE_RELAXES_FLOATS},
    {"--remove-dont-inline", "RemoveDontInline"},
    {"--remove-duplicates", "RemoveDuplicatesPass"},
    {"--remove-unused-interface-variables", "RemoveUnusedInterfaceVariablesPass", .recipes = LEGAL},
    {"--replace-desc-array-access-using-var-index", "ReplaceDescArrayAccessUsingVarIndex"},
    {"--replace-invalid-opcode", "ReplaceInvalidOpcodePass",
     .clauses = WR_CLAUSE_REPLACES_INSTRUCTIONS},
    {"--resolve-binding-conflicts", "ResolveBindingConflictsPass",
     .clauses = WR_CLAUSE_REPLACES_RESOURCES},
    {"--scalar-replacement", "ScalarReplacementPass", .recipes = O | OS | LEGAL,
     .arguments = "|0|2|100"},
    {"--set-spec-const-default-value", "SetSpecConstantDefaultValuePass",
     .arguments = "0:1|1:0|0:2 1:3", .clauses = WR_CLAUSE_SETS_SPEC_DEFAULTS},
    {"--simplify-instructions", "SimplificationPass", .recipes = O | OS | LEGAL,
     .shared_code = "folding", .traits = WR_PASS_FOLDS},
    {"--split-combined-image-sampler", "SplitCombinedImageSamplerPass",
     .clauses = WR_CLAUSE_REPLACES_RESOURCES},
    {"--spread-volatile-semantics", "SpreadVolatileSemantics",
     .preconditions = NEEDS_AGREEING_ENTRY_POINTS},
    {"--ssa-rewrite", "SSARewritePass", .recipes = O | OS | LEGAL, .shared_code = "SSA rewriting"},
    {"--strength-reduction", "StrengthReductionPass"},
    {"--strip-debug", "StripDebugInfoPass"},
    {"--strip-nonsemantic", "StripNonSemanticInfoPass", .shared_code = "stripping"},
    {"--strip-reflect", "StripNonSemanticInfoPass", .shared_code = "stripping"},
    {"--struct-packing", "StructPackingPass",
     .arguments =
         "Block:std140|Block:std430|Block:scalar|Block:hlslCbuffer|"
         "Block:std140EnhancedLayout|Block:scalarEnhancedLayout|Block:hlslCbufferPackOffset",
     .clauses = WR_CLAUSE_CHANGES_LAYOUT, .preconditions = NEEDS_PACKABLE_STRUCT},
    {"--switch-descriptorset", "SwitchDescriptorSetPass", .arguments = "0:1|1:0|0:5",
     .clauses = WR_CLAUSE_SWITCHES_SET},
    {"--trim-capabilities", "TrimCapabilitiesPass"},
    {"--unify-const", "UnifyConstantPass"},
    {"--upgrade-memory-model", "UpgradeMemoryModel", .clauses = WR_CLAUSE_CHANGES_MEMORY_MODEL},
    {"--vector-dce", "VectorDCE", .recipes = O | OS | LEGAL},
    {"--workaround-1209", "Workaround1209"},
    {"--wrap-opkill", "WrapOpKill", .recipes = O | OS | LEGAL},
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

bool wr_pass_has(const char *flag, unsigned traits) {
  const wr_pass *pass = wr_pass_find(flag);
  return pass && pass->traits & traits;
}

bool wr_passes_have(wr_strings flags, unsigned traits) {
  WR_FOREACH(flag, &flags) {
    if (wr_pass_has(*flag, traits)) return true;
  }
  return false;
}

unsigned wr_pass_clauses(const char *flag) {
  const wr_pass *pass = wr_pass_find(flag);
  return pass ? pass->clauses : 0;
}

wr_contract wr_passes_contract(wr_strings flags) {
  wr_contract contract = {0, flags};
  WR_FOREACH(flag, &flags) contract.clauses |= wr_pass_clauses(*flag);
  return contract;
}

static bool shows(const char *message, const wr_precondition *row) {
  for (size_t i = 0; i < WR_COUNT_OF(row->exceptions); i++) {
    if (row->exceptions[i] && strstr(message, row->exceptions[i])) return false;
  }
  return *row->sign ? strstr(message, row->sign) != NULL : !*message;
}

static const char *find_broken(const wr_precondition *row, const char *message) {
  while (row && row->sign && !shows(message, row)) row++;
  return row ? row->meaning : NULL;
}

const char *wr_pass_broken_precondition(const char *flag, const char *message) {
  const wr_pass *named = wr_pass_find(flag);
  const char *meaning = find_broken(OF_EVERY_PASS, message);
  for (const wr_pass *pass = wr_passes; named && !meaning && pass < wr_passes + wr_pass_count;
       pass++) {
    if (pass == named || (named->traits & WR_PASS_RECIPE && pass->recipes & named->recipes))
      meaning = find_broken(pass->preconditions, message);
  }
  return meaning;
}

const char *wr_pass_name(wr_arena *arena, const char *flag) {
  return wr_arena_substring(arena, flag, strcspn(flag, "="));
}
