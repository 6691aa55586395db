#include "core/tools/toolchain.h"
#include "tests/support/test.h"

// The array's stride is one that a uniform block may have only under the standard layout.
static const char TIGHT_UNIFORM[] =
    "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\n"
    "OpExecutionMode %main LocalSize 1 1 1\nOpDecorate %array ArrayStride 4\n"
    "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\n"
    "OpDecorate %data DescriptorSet 0\nOpDecorate %data Binding 0\n"
    "%void = OpTypeVoid\n%signature = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n"
    "%two = OpConstant %uint 2\n%array = OpTypeArray %uint %two\n%block = OpTypeStruct %array\n"
    "%pointer = OpTypePointer Uniform %block\n%data = OpVariable %pointer Uniform\n"
    "%main = OpFunction %void None %signature\n%entry = OpLabel\nOpReturn\nOpFunctionEnd\n";

static wr_ending optimize_as_a_user(wr_arena *arena, wr_strings options) {
  wr_tool_request request = {&wr_optimizer, WR_DEFAULT_TARGET_ENV, options,
                             wr_test_assemble(arena, TIGHT_UNIFORM), .validates_first = true};
  wr_toolchain stock = {wr_toolchain_prefix(&(wr_toolchain){0})};
  return wr_toolchain_run(arena, &stock, &request).status;
}

WR_TEST(the_optimizer_validates_unless_it_lacks_one_of_the_rules) {
  assert_int_equal(optimize_as_a_user(arena, WR_STRINGS("--preserve-bindings")),
                   WR_ENDING(DECLINED));
  assert_int_equal(optimize_as_a_user(arena, WR_STRINGS("--preserve-bindings",
                                                        "--uniform-buffer-standard-layout")),
                   WR_ENDING(SUCCEEDED));
}
