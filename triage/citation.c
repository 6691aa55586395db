#include "triage/citation.h"

#include "core/base/text.h"
#include "core/judge/rules/rules.h"

// By a word of the complaint; the first row that fits counts.
static const struct {
  const char *word;
  wr_citation citation;
} OF_INTERFACE[] = {
    {"entry point",
     {"Vulkan, VUID-VkPipelineShaderStageCreateInfo-pName-00707",
      "A pipeline finds its entry point by name and stage."}},
    {"execution mode",
     {"SPIR-V, Execution Mode", "The modes of an entry point decide how the pipeline runs it."}},
    {"workgroup size",
     {"SPIR-V, LocalSize and WorkgroupSize",
      "The size decides how many invocations a dispatch has, and which of them share memory."}},
    {"interpolation",
     {"Vulkan, Interpolation Decorations",
      "These decorations decide which value a fragment's input has."}},
    {"Invariant",
     {"SPIR-V, Decoration Invariant",
      "Such an output must come out the same in all shaders that compute it in the same way."}},
    {"input or output",
     {"Vulkan, Shader Input and Output Interfaces",
      "The neighbouring stage relies on the type and the decorations of an input or output."}},
    {"newly written",
     {"Vulkan, Shader Input and Output Interfaces",
      "What a shader writes to an output takes the place of the pipeline's own value."}},
    {"attachment",
     {"Vulkan, Fragment Input Attachment Interface",
      "The index selects the attachment that the shader reads."}},
    {"image's",
     {"Vulkan, Instruction/Format/Sampler/Image View Validation",
      "An image's dimension, type and format must fit the view that the application binds."}},
    {"descriptor",
     {"Vulkan, Descriptor Set Interface",
      "A variable's type must fit the descriptor type in the application's layout."}},
    {"Coherent",
     {"SPIR-V, Decoration Coherent",
      "Only with it are one invocation's writes sure to become visible to others."}},
    {"synchronisation",
     {"SPIR-V, Scope and Memory Semantics",
      "They decide which accesses of which invocations are ordered."}},
    {"NonUniform",
     {"Vulkan, Runtime SPIR-V Validation",
      "The operand that gives a resource must be NonUniform where the invocations choose "
      "different ones."}},
    {"NoContraction",
     {"SPIR-V, Decoration NoContraction",
      "Such an operation may be neither fused with another nor regrouped."}},
    {"fast-math",
     {"SPIR-V, FP Fast Math Mode",
      "Each flag lets a driver change results that the shader had it keep."}},
    {"Wrap",
     {"SPIR-V, Decorations NoSignedWrap and NoUnsignedWrap",
      "With them an overflow is undefined, and without them it wraps."}},
    {"recision",
     {"Vulkan, Precision and Operation of SPIR-V Instructions",
      "A 32-bit operation that is not RelaxedPrecision must have the precision of 32 bits."}},
};

static wr_citation of_interface(const char *complaint) {
  for (size_t i = 0; i < WR_COUNT_OF(OF_INTERFACE); i++) {
    if (strstr(complaint, OF_INTERFACE[i].word)) return OF_INTERFACE[i].citation;
  }
  return (wr_citation){"Vulkan, Shader Interfaces",
                       "The application's pipeline is made for the interface that the shader had."};
}

static wr_citation of_breach(wr_arena *arena, const char *complaint) {
  for (size_t i = 0; i < wr_rule_count; i++) {
    if (!strcmp(complaint, wr_rules[i].breach))
      return (wr_citation){wr_rules[i].source,
                           wr_arena_format(arena, "It says: \"%s\".", wr_rules[i].words)};
  }
  return wr_string_starts_with(complaint, "an OpSpecConstantOp is invalid")
             ? (wr_citation){"SPIR-V, OpSpecConstantOp",
                             "Its operands must meet the rules of the opcode that it names."}
             : (wr_citation){0};
}

wr_citation wr_citation_of(wr_arena *arena, const wr_symptom *symptom) {
  if (symptom->difference == WR_DIFFERENCE(INTERFACE)) return of_interface(symptom->complaint);
  if (symptom->difference == WR_DIFFERENCE(EFFECTS))
    return (wr_citation){"SPIR-V, Volatile, OpControlBarrier and OpMemoryBarrier",
                         "Each volatile access must happen as often as the shader says, and so "
                         "must each barrier that orders something."};
  if (symptom->kind == WR_KIND(INTRODUCED_UB))
    return (wr_citation){wr_arena_format(arena, "SPIR-V, %s", symptom->complaint),
                         "The output has behaviour there that the specification leaves undefined, "
                         "and the input had none."};
  return symptom->kind == WR_KIND(INVALID_OUTPUT) ? of_breach(arena, symptom->complaint)
                                                  : (wr_citation){0};
}
