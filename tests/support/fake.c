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
