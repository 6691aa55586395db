#include "tests/support/fake.h"

#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "tests/fake/optimizer.h"

typedef struct {
  wr_tool tool;
  const char *bugs;
} fake_tool;

static wr_tool_result call(wr_arena *arena, const wr_tool_request *request) {
  return wr_fake_optimize(arena, ((const fake_tool *)request->tool)->bugs, request);
}

static wr_strings split(wr_arena *arena, const wr_toolchain *toolchain, const char *recipe) {
  (void)toolchain, (void)recipe;
  wr_strings flags = wr_string_split(arena, WR_FAKE_RECIPE, " ");
  WR_FOREACH(flag, &flags) *flag = wr_arena_format(arena, "--%s", *flag);
  return flags;
}

static wr_verdict *judge_with_fake(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                                   void *bugs) {
  fake_tool fake = {wr_optimizer, bugs};
  fake.tool.call = call;
  fake.tool.split = split;
  fake.tool.namespaces = "fake_";
  wr_judge with_fake = *judge;
  with_fake.optimizer = &fake.tool;
  return wr_judge_case(arena, &with_fake, test_case);
}

wr_worker_settings wr_fake_worker(const char *bugs) {
  return (wr_worker_settings){.job = judge_with_fake, .context = (void *)bugs};
}

const char *wr_fake_toolchain(wr_arena *arena, const char *name, const char *bugs) {
  const char *script = wr_arena_format(
      arena, "#!/bin/sh\nexec %s %s \"$@\"\n",
      wr_string_shell_quote(arena, wr_test_build_path(arena, "wringer-fake-optimizer")),
      wr_string_shell_quote(arena, bugs));
  const char *optimizer =
      wr_test_write(arena, wr_path_join(arena, name, "bin/spirv-opt"), wr_string_as_bytes(script));
  assert_false(chmod(optimizer, 0755));
  wr_strings programs = WR_STRINGS("spirv-val", "spirv-as", "spirv-dis", "glslangValidator");
  WR_FOREACH(program, &programs)
    assert_false(symlink(
        wr_arena_format(arena, "%s/bin/%s", wr_toolchain_prefix(&(wr_toolchain){0}), *program),
        wr_path_join(arena, wr_path_folder(arena, optimizer), *program)));
  return wr_test_scratch_path(arena, name);
}

wr_case *wr_fake_case(wr_arena *arena, const char *opcodes, const char *passes) {
  wr_strings names = wr_string_split(arena, opcodes, " ");
  wr_text text = {.arena = arena};
  wr_text_append(&text, "OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
                        "OpEntryPoint GLCompute %main \"main\"\n"
                        "OpExecutionMode %main LocalSize 1 1 1\n"
                        "OpDecorate %words ArrayStride 4\nOpDecorate %block Block\n"
                        "OpMemberDecorate %block 0 Offset 0\n"
                        "OpDecorate %buffer DescriptorSet 0\nOpDecorate %buffer Binding 0\n"
                        "%void = OpTypeVoid\n%function = OpTypeFunction %void\n"
                        "%uint = OpTypeInt 32 0\n%words = OpTypeRuntimeArray %uint\n"
                        "%block = OpTypeStruct %words\n"
                        "%block_pointer = OpTypePointer StorageBuffer %block\n"
                        "%pointer = OpTypePointer StorageBuffer %uint\n"
                        "%buffer = OpVariable %block_pointer StorageBuffer\n");
  for (size_t i = 0; i < names.count + 2; i++)
    wr_text_format(&text, "%%index%zu = OpConstant %%uint %zu\n", i, i);
  wr_text_append(&text, "%main = OpFunction %void None %function\n%entry = OpLabel\n");
  for (size_t i = 0; i < names.count + 2; i++)
    wr_text_format(&text, "%%word%zu = OpAccessChain %%pointer %%buffer %%index0 %%index%zu\n", i,
                   i);
  wr_text_append(&text, "%x = OpLoad %uint %word0\n%y = OpLoad %uint %word1\n");
  for (size_t i = 0; i < names.count; i++)
    wr_text_format(&text, "%%result%zu = %s %%uint %%x %%y\nOpStore %%word%zu %%result%zu\n", i,
                   names.items[i], i + 2, i);
  wr_text_append(&text, "OpReturn\nOpFunctionEnd\n");
  wr_case *test_case = wr_case_create(arena);
  wr_case_set_words(test_case, wr_test_assemble(arena, wr_text_string(&text)));
  wr_case_set_passes(test_case, wr_string_split(arena, passes, " "));
  return test_case;
}

const char *wr_fake_case_file(wr_arena *arena, const char *name, const char *opcodes,
                              const char *passes) {
  wr_test_write(arena, name, wr_case_encode(arena, wr_fake_case(arena, opcodes, passes)));
  return name;
}
