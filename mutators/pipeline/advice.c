#include "mutators/pipeline/advice.h"

#define F(name) WR_FEATURE(name)
#define FOLDING \
  (F(CHAINS) | F(IDENTITIES) | F(CONSTANT_OPERANDS) | F(NULLS) | F(EXTENDED) | F(FLOATS) | \
   F(VECTORS))
// Each width has code of its own in a folding rule.
#define WIDTHS (F(INT8) | F(INT16) | F(INT64) | F(HALF) | F(DOUBLE))
#define COMPOSITES (F(COMPOSITE_CHAINS) | F(AGGREGATES) | F(UNDEFINED) | F(NULLS) | F(TWINS))
#define BRANCHES (F(SELECTIONS) | F(SWITCHES) | F(LOOPS) | F(EXITS))
#define VARIABLES \
  (F(AGGREGATES) | F(POINTER_CHAINS) | F(SELECTIONS) | F(CALLS) | F(COPIES) | F(DETOURS))
#define LOOP_SHAPES (F(ODD_LOOPS) | F(BUFFER_STATE))
#define COPIED_LOOPS (LOOP_SHAPES | F(PRECISE) | F(DECORATED_VALUES))

#define FOLD "--simplify-instructions"
#define SSA "--ssa-rewrite"
#define CLEAN_SSA "--ssa-rewrite --eliminate-dead-code-aggressive"
#define INLINED "--eliminate-dead-branches --merge-return --inline-entry-points-exhaustive"

// The weights follow where the optimiser's bugs have been, and how much code a pass has. A recipe
// takes ten times as long as a pass, and has a target of its own too.
static const wr_pass_advice ADVICE[] = {
    {"-O", 18, 0, F(LOCALS) | F(CALLS) | F(SPILLS)},
    {"-Os", 6, 0, F(LOCALS) | F(CALLS) | F(SPILLS)},
    {"--legalize-hlsl", 45, 0,
     F(LOCALS) | F(CALLS) | F(COPIES) | F(FRAGMENT) | F(ILLEGAL_HLSL) | F(RESOURCE_COPIES) |
         F(LOOSE_ARGUMENTS) | F(IMAGES) | F(SPILLS) | F(DEBUG_INFO) | F(PRIVATES) | F(TWINS)},
    {"--simplify-instructions", 180, F(IDENTITIES), FOLDING | WIDTHS, SSA},
    {"--eliminate-insert-extract", 50, F(COMPOSITE_CHAINS), COMPOSITES | F(OTHER_ENVIRONMENTS),
     SSA},
    {"--ccp", 70, 0,
     FOLDING | F(SELECTIONS) | F(SWITCHES) | F(AGGREGATES) | F(INT64) | F(DEAD_CODE), SSA},
    {"--strength-reduction", 5, F(CHAINS), F(MIXED_SIGNS)},
    {"--redundancy-elimination", 22, 0, F(REPEATS) | F(IMAGES) | F(SELECTIONS) | F(BUFFER_STATE),
     SSA},
    {"--local-redundancy-elimination", 8, 0, F(REPEATS) | F(BUFFER_STATE) | F(ALIASING)},
    {"--eliminate-dead-inserts", 22, F(COMPOSITE_CHAINS),
     COMPOSITES | F(MATRICES) | F(LOOPS) | F(SELECTIONS), SSA},
    {"--vector-dce", 18, F(COMPOSITE_CHAINS), COMPOSITES | F(VOLATILE), SSA},
    {"--reduce-load-size", 6, F(AGGREGATES) | F(UNIFORMS), F(COPIES)},
    {"--fold-spec-const-op-composite", 18, F(SPEC_CONSTANTS), FOLDING, "--freeze-spec-const"},
    {"--freeze-spec-const", 2, F(SPEC_CONSTANTS)},
    {"--set-spec-const-default-value", 3, F(SPEC_CONSTANTS)},
    {"--unify-const", 4, 0, F(TWINS) | F(NULLS) | F(SPEC_CONSTANTS)},
    {"--eliminate-dead-const", 3, 0, F(UNUSED) | F(SPEC_CONSTANTS)},
    {"--convert-relaxed-to-half", 16, F(RELAXED), COMPOSITES | F(MATRICES) | F(IMAGES) | F(LOOPS),
     "--relax-float-ops"},
    {"--relax-float-ops", 3, F(FLOATS), F(IMAGES)},

    {"--loop-unroll", 60, F(LOOPS), COPIED_LOOPS, SSA, FOLD},
    {"--loop-unroll-partial", 28, F(LOOPS), COPIED_LOOPS, SSA, FOLD},
    {"--loop-peeling", 22, F(LOOPS) | F(SELECTIONS), LOOP_SHAPES, SSA, FOLD},
    {"--loop-unswitch", 18, F(LOOPS) | F(SELECTIONS) | F(UNIFORMS), LOOP_SHAPES | F(SWITCHES), SSA,
     FOLD},
    {"--loop-invariant-code-motion", 16, F(LOOPS), LOOP_SHAPES | F(LOCALS), SSA},
    {"--loop-fusion", 26, F(ARRAY_LOOPS), 0, CLEAN_SSA},
    {"--loop-fission", 16, F(ARRAY_LOOPS), 0, CLEAN_SSA},
    {"--workaround-1209", 3, F(LOOPS) | F(DEAD_CODE), F(EXITS)},

    {"--eliminate-dead-code-aggressive", 70, 0, BRANCHES | F(UNUSED) | F(LOCALS) | F(DEBUG_INFO),
     INLINED},
    {"--eliminate-dead-branches", 20, F(SELECTIONS), BRANCHES | F(DEAD_CODE), "--ccp"},
    {"--merge-return", 20, F(EXITS), BRANCHES | F(CALLS)},
    {"--merge-blocks", 20, F(SELECTIONS), BRANCHES | F(INVOCATIONS) | F(DEAD_CODE),
     "--eliminate-dead-branches"},
    {"--cfg-cleanup", 5, F(SELECTIONS), F(UNREACHABLE_BLOCKS)},
    {"--if-conversion", 14, F(SELECTIONS), F(VECTORS) | F(REPEATS) | F(EXITS), SSA},
    {"--code-sink", 8, F(SELECTIONS), F(UNIFORMS) | F(ATOMICS) | F(SWITCHES) | F(BUFFER_STATE)},
    {"--inline-entry-points-exhaustive", 36, F(CALLS),
     BRANCHES | F(ODD_LOOPS) | F(DEBUG_INFO) | F(PRECISE),
     "--eliminate-dead-branches --merge-return", FOLD},
    {"--inline-entry-points-opaque", 3, F(CALLS) | F(IMAGES)},
    {"--wrap-opkill", 6, F(FRAGMENT) | F(EXITS) | F(CALLS) | F(LOOPS), F(ODD_LOOPS), NULL,
     "--inline-entry-points-exhaustive"},
    {"--remove-dont-inline", 2, F(CALLS)},
    {"--eliminate-dead-functions", 3, F(UNUSED), F(UNIVERSAL) | F(CALLS) | F(DEBUG_INFO), INLINED},
    {"--fix-func-call-param", 3, F(CALLS) | F(LOCALS) | F(KERNEL), F(VECTORS) | F(BUFFER_STATE)},

    {"--ssa-rewrite", 28, F(LOCALS), BRANCHES | F(DEBUG_INFO) | F(SPILLS), "--scalar-replacement"},
    {"--eliminate-local-multi-store", 4, F(LOCALS), BRANCHES, "--convert-local-access-chains"},
    {"--eliminate-local-single-block", 10, F(LOCALS), VARIABLES, "--convert-local-access-chains"},
    {"--eliminate-local-single-store", 10, F(LOCALS), VARIABLES | F(DEBUG_INFO),
     "--scalar-replacement"},
    {"--convert-local-access-chains", 10, F(LOCALS) | F(AGGREGATES), VARIABLES},
    {"--scalar-replacement", 24, F(LOCALS) | F(AGGREGATES), VARIABLES | F(NULLS) | F(DEBUG_INFO),
     INLINED},
    {"--copy-propagate-arrays", 28, F(COPIES),
     F(ALIASING) | F(TWINS) | F(UNIFORMS) | F(LOCALS) | F(DEBUG_INFO) | F(COMPOSITE_CHAINS) |
         F(SPEC_CONSTANTS)},
    {"--combine-access-chains", 10, F(AGGREGATES) | F(POINTER_CHAINS),
     F(LOCALS) | F(VARIABLE_POINTERS) | F(KERNEL)},
    {"--private-to-local", 14, F(PRIVATES) | F(CALLS),
     F(AGGREGATES) | F(OTHER_ENVIRONMENTS) | F(ENTRY_POINTS) | F(DEBUG_INFO) | F(RESOURCE_COPIES)},
    {"--eliminate-dead-variables", 2, 0, F(UNUSED) | F(PRIVATES)},
    {"--eliminate-dead-members", 16, F(AGGREGATES),
     F(SPEC_CONSTANTS) | F(NAMES) | F(DECORATIONS) | F(UNUSED) | F(UNIFORMS) | F(PRIVATES) |
         F(BUFFER_STATE)},
    {"--graphics-robust-access", 10, F(AGGREGATES),
     F(LOCALS) | F(INT64) | F(INT16) | F(INT8) | F(SPEC_CONSTANTS) | F(BUFFER_STATE) | F(IMAGES) |
         F(DESCRIPTOR_ARRAYS)},
    {"--upgrade-memory-model", 10, 0,
     F(OTHER_STAGES) | F(VOLATILE) | F(ATOMICS) | F(IMAGES) | F(WORKGROUP) | F(COPIES) |
         F(EXTENDED) | F(FLOATS) | F(BUFFER_STATE) | F(VARIABLE_POINTERS)},
    {"--fix-storage-class", 6, F(LOOSE_ARGUMENTS),
     F(POINTER_CHAINS) | F(AGGREGATES) | F(PRIVATES) | F(TWINS), INLINED},
    {"--convert-to-untyped", 8, 0,
     F(BUFFER_STATE) | F(COPIES) | F(MATRICES) | F(UNIFORMS) | F(VARIABLE_POINTERS) | F(ADDRESSES) |
         F(CALLS)},
    {"--struct-packing", 4, F(NAMES), F(UNIFORMS) | F(AGGREGATES) | F(MATRICES) | F(INT64)},

    {"--descriptor-scalar-replacement", 5, F(DESCRIPTOR_ARRAYS),
     F(IMAGES) | F(UNIVERSAL) | F(NAMES) | F(BUFFER_STATE) | F(SPEC_CONSTANTS),
     "--replace-desc-array-access-using-var-index"},
    {"--descriptor-array-scalar-replacement", 6, F(DESCRIPTOR_ARRAYS) | F(IMAGES), F(UNIVERSAL)},
    {"--descriptor-composite-scalar-replacement", 3,
     F(DESCRIPTOR_ARRAYS) | F(IMAGES) | F(UNIVERSAL), F(NAMES)},
    {"--replace-desc-array-access-using-var-index", 5, F(DESCRIPTOR_ARRAYS),
     F(IMAGES) | F(BUFFER_STATE) | F(ATOMICS)},
    {"--convert-to-sampled-image", 8, F(IMAGES)},
    {"--split-combined-image-sampler", 6, F(IMAGES),
     F(DESCRIPTOR_ARRAYS) | F(CALLS) | F(NAMES) | F(UNIVERSAL) | F(DECORATED_VALUES)},
    {"--resolve-binding-conflicts", 2, F(IMAGES), F(ALIASING)},
    {"--eliminate-dead-input-components", 4, F(VERTEX)},
    {"--remove-unused-interface-variables", 3, F(UNUSED),
     F(VERTEX) | F(OTHER_ENVIRONMENTS) | F(ENTRY_POINTS) | F(NEWER_FORMS)},
    {"--interpolate-fixup", 3, F(FRAGMENT), F(ILLEGAL_HLSL), "--copy-propagate-arrays"},
    {"--replace-invalid-opcode", 3, F(VERTEX) | F(UNUSED) | F(FLOATS), F(ATOMICS) | F(IMAGES)},
    {"--spread-volatile-semantics", 4, F(RAY_TRACING) | F(ILLEGAL_HLSL), F(CALLS)},
    {"--amd-ext-to-khr", 16, F(AMD), F(FLOATS) | F(VECTORS) | F(UNIVERSAL)},
    {"--flatten-decorations", 1, F(DECORATIONS), F(RELAXED), .may_be_slow = true},
    {"--remove-duplicates", 5, 0,
     F(TWINS) | F(UNUSED) | F(DECORATIONS) | F(UNIVERSAL) | F(ADDRESSES)},
    {"--strip-debug", 3, F(NAMES), F(DEBUG_INFO)},
    {"--strip-nonsemantic", 3, F(DEBUG_INFO), F(DECORATIONS)},
    {"--strip-reflect", 2, F(DECORATIONS), F(DEBUG_INFO)},
    {"--legalize-multidim-array", 3, F(IMAGES) | F(DESCRIPTOR_ARRAYS) | F(UNIVERSAL),
     F(INT16) | F(INT64)},
    {"--fix-opextinst-opcodes", 2, F(DEBUG_INFO), F(AGGREGATES) | F(LOCALS)},
    {"--canonicalize-ids", 3, 0,
     F(NAMES) | F(DEBUG_INFO) | F(CALLS) | F(SPEC_CONSTANTS) | F(ADDRESSES)},
    {"--compact-ids", 3, 0, F(NAMES) | F(DEBUG_INFO) | F(CALLS) | F(SPEC_CONSTANTS) | F(ADDRESSES)},
    {"--modify-maximal-reconvergence", 2, 0, 0, "--modify-maximal-reconvergence"},
    {"--trim-capabilities", 6, 0,
     F(UNUSED) | F(SMALL_STORAGE) | F(INT16) | F(HALF) | F(IMAGES) | F(UNIFORMS) | F(SUBGROUPS) |
         F(ADDRESSES) | F(RARE) | F(FRAGMENT)},
};

wr_pass_advice wr_pass_advice_for(const wr_pass *pass) {
  for (size_t i = 0; i < WR_COUNT_OF(ADVICE); i++) {
    if (!strcmp(ADVICE[i].flag, pass->flag)) return ADVICE[i];
  }
  return (wr_pass_advice){pass->flag, pass->traits & WR_PASS_SETTING ? 0 : 2};
}
