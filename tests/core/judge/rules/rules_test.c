#include "core/judge/rules/rules.h"

#include "core/base/text.h"
#include "tests/support/test.h"

#define TYPES \
  "%uint = OpTypeInt 32 0; %float = OpTypeFloat 32; %uvec4 = OpTypeVector %uint 4;" \
  "%two = OpConstant %uint 2; %one = OpConstant %uint 1; %zero = OpConstant %float 0;" \
  "%offsets = OpConstantNull %uvec4;"
#define STORE \
  TYPES "%s = OpTypeStruct %uint; %p = OpTypePointer Uniform %s; %null = OpConstantNull %s;" \
        "%v = OpVariable %p Uniform; OpStore %v %null"
#define WORDS \
  TYPES "%a = OpTypeArray %uint %two; %p = OpTypePointer Uniform %a; %v = OpVariable %p Uniform"
#define WRITABLE "OpDecorate %s BufferBlock;"
#define LAID_OUT "OpMemberDecorate %s 0 Offset 0;"
#define BALLOT "%set = OpExtInstImport \"SPV_AMD_shader_ballot\";"
#define WITH_BALLOT "OpExtension \"SPV_AMD_shader_ballot\";" BALLOT TYPES

#define IMAGE \
  TYPES "%i = OpTypeImage %uint 2D 0 0 0 1 Unknown; %p = OpTypePointer Function %i;" \
        "%v = OpVariable %p Function; %first = OpLabel; %image = OpLoad %i %v;"
#define EXTRACTED \
  TYPES "%i = OpTypeImage %uint 2D 0 0 0 1 Unknown; %a = OpTypeArray %i %two;" \
        "%p = OpTypePointer UniformConstant %a; %v = OpVariable %p UniformConstant;" \
        "%first = OpLabel; %all = OpLoad %a %v; %image = OpCompositeExtract %i %all 1;"
#define FETCH "%texel = OpImageFetch %uvec4 %image %one"
#define CALLABLE \
  TYPES "%p = OpTypePointer CallableDataNV %uint; %v = OpVariable %p CallableDataNV;" \
        "OpExecuteCallableNV %one %two"
#define DEBUG "%d = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"; %void = OpTypeVoid;" TYPES
#define FUNCTION DEBUG "%f = OpFunction %void None %t; %first = OpLabel;"
#define UNARY TYPES "%t = OpTypeFunction %uint %uint; %f = OpFunction %uint None %t;"
#define DEFINITION "%r = OpExtInst %void %d DebugFunctionDefinition %about %f"
#define VARIABLE \
  DEBUG "%basic = OpExtInst %void %d DebugTypeBasic %n %two %two %two;" \
        "%x = OpExtInst %void %d DebugLocalVariable %n %basic %s %one %one %scope %one;" \
        "%e = OpExtInst %void %d DebugExpression;"
#define VALUE VARIABLE "%r = OpExtInst %void %d DebugValue %x "
#define DEBUG_DECLARE(type) \
  VARIABLE "%p = OpTypePointer Function " type "; %v = OpVariable %p Function;" \
           "%r = OpExtInst %void %d DebugDeclare %x %v %e"

static wr_module *module_of(wr_arena *arena, const char *instructions) {
  const char *text = wr_strings_join(arena, wr_string_split(arena, instructions, ";"), "\n");
  return wr_module_parse(arena, wr_test_assemble(arena, text), NULL);
}

static const char *breach_in(wr_arena *arena, const char *instructions) {
  const wr_rule *rule = wr_rules_first(wr_rules_broken(module_of(arena, instructions)));
  return rule ? rule->breach : NULL;
}

WR_TEST(each_rule_tells_its_breach_from_the_nearest_right_module) {
  static const struct {
    const char *right, *wrong, *breach;
  } rows[] = {
      {TYPES "%r = OpImageSampleExplicitLod %float %image %zero Lod %zero",
       TYPES "%r = OpImageSampleExplicitLod %float %image %zero None", "neither Lod nor Grad"},
      {"OpEntryPoint GLCompute %f \"f\"; OpExecutionMode %f DerivativeGroupQuadsNV;" TYPES
       "%r = OpFwidth %float %zero",
       "OpEntryPoint GLCompute %f \"f\";" TYPES "%r = OpFwidth %float %zero", "derivative group"},
      {TYPES "OpMemoryBarrier %one %two", TYPES "OpMemoryBarrier %two %one", "means nothing"},
      {"OpDecorate %g Flat; %g = OpDecorationGroup", "%g = OpDecorationGroup; OpDecorate %g Flat",
       "after the group"},
      {"OpDecorate %g NoContraction; %g = OpDecorationGroup; OpGroupDecorate %g %sum",
       "OpDecorate %g NoContraction; %g = OpDecorationGroup; OpGroupMemberDecorate %g %s 0",
       "on a member"},
      {"OpMemberDecorateString %s 0 UserSemantic \"A\";" TYPES "%s = OpTypeStruct %uint",
       "OpMemberDecorateString %s 1 UserSemantic \"A\";" TYPES "%s = OpTypeStruct %uint",
       "its struct lacks"},
      {WRITABLE LAID_OUT STORE, LAID_OUT STORE, "no BufferBlock"},
      {WRITABLE LAID_OUT STORE, WRITABLE STORE, "no offsets"},
      {TYPES "%c = OpSpecConstantOp %float Bitcast %one",
       TYPES "%c = OpSpecConstantOp %uint Bitcast %one", "type that it has"},
      {"OpDecorate %a ArrayStride 16;" WORDS, WORDS, "no offsets"},
      {BALLOT, BALLOT TYPES "%r = OpExtInst %uint %set MbcntAMD %one", "without the extension"},
      {WITH_BALLOT "%r = OpExtInst %uint %set SwizzleInvocationsAMD %one %offsets",
       WITH_BALLOT "%r = OpExtInst %uint %set SwizzleInvocationsAMD %one %one", "wrong type"},
      {"OpDecorate %v Location 2;" CALLABLE, "OpDecorate %v Location 1;" CALLABLE, "no payload"},
      {IMAGE FETCH, IMAGE "OpStore %v %image", "is stored"},
      {IMAGE FETCH, IMAGE "%r = OpSelect %i %c %image %image", "selected"},
      {IMAGE FETCH, IMAGE "%second = OpLabel;" FETCH, "outside the block"},
      {EXTRACTED FETCH, EXTRACTED "%second = OpLabel;" FETCH, "outside the block"},
      {UNARY "%x = OpFunctionParameter %uint", UNARY "%first = OpLabel", "fewer parameters"},
      {FUNCTION DEFINITION, FUNCTION "%second = OpLabel;" DEFINITION, "entry block"},
      {VALUE "%one %e", VALUE "%offsets %e", "scalar to a composite"},
      {DEBUG_DECLARE("%uint"), DEBUG_DECLARE("%uvec4"), "scalar to a composite"},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    assert_null(breach_in(arena, rows[i].right));
    const char *breach = breach_in(arena, rows[i].wrong);
    assert_contains(breach ? breach : "none", rows[i].breach);
  }
}

WR_TEST(a_global_may_become_a_local_variable_but_no_parameter) {
#define DEBUG_VARIABLE(sort) \
  DEBUG "%x = OpExtInst %void %d Debug" sort "Variable %n %t %s %one %two %scope "
  const wr_module *global = module_of(arena, DEBUG_VARIABLE("Global") "%n %v %two");
  const wr_module *local = module_of(arena, DEBUG_VARIABLE("Local") "%two");
  const wr_module *first = module_of(arena, DEBUG_VARIABLE("Local") "%two %one");
  const wr_module *second = module_of(arena, DEBUG_VARIABLE("Local") "%two %two");
  assert_null(wr_debug_information_change(global, local, true));
  assert_null(wr_debug_information_change(first, first, true));
  assert_non_null(wr_debug_information_change(global, first, true));
  assert_non_null(wr_debug_information_change(first, second, true));
}

WR_TEST(the_manual_lists_every_rule) {
  const char *page = wr_test_read_text(arena, wr_test_source_path(arena, "docs/rules.md"));
  for (size_t i = 0; i < wr_rule_count; i++) {
    assert_contains(page, wr_rules[i].breach + 1);
  }
}
