// The trace names the very call that died, also where that is the judge's own validation.
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/case/message.h"
#include "tests/support/fake.h"

// The validator dies on its Nth call.
static const char *last_command(wr_arena *arena, const wr_case *test_case, unsigned call) {
  const char *name = wr_arena_format(arena, "fake%u", call);
  const char *prefix = wr_fake_toolchain(arena, name, "--ccp miscompiles");
  const char *script = wr_arena_format(
      arena, "#!/bin/sh\necho >>\"$0.calls\"\n[ $(wc -l <\"$0.calls\") -lt %u ] || kill -SEGV $$\n",
      call);
  unlink(wr_path_join(arena, prefix, "bin/spirv-val"));
  chmod(
      wr_test_write(arena, wr_path_join(arena, name, "bin/spirv-val"), wr_string_as_bytes(script)),
      0755);
  const wr_verdict *verdict = wr_judge_safely(arena, &(wr_worker_settings){prefix}, test_case);
  assert_string_equal(wr_verdict_key(arena, verdict), "crash | spirv-val | SIGSEGV");
  const wr_step_run *last = verdict->trace[verdict->n_trace - 1];
  assert_int_equal(last->ending, WR_ENDING(CRASHED));
  return wr_strings_join(arena, WR_FIELD_STRINGS(last, command), " ");
}

WR_TEST(a_validator_that_crashes_is_given_the_module_that_it_crashed_on) {
  const wr_case *test_case = wr_test_case(arena, wr_test_shader_path(arena, "double"), "--ccp");
  assert_string_equal(last_command(arena, test_case, 1),
                      "spirv-val --target-env vulkan1.1 shader.spv");
  assert_string_equal(last_command(arena, test_case, 2),
                      "spirv-val --target-env vulkan1.1 optimized.spv");
}

WR_TEST(so_is_one_that_crashes_on_a_module_to_link) {
  wr_case *test_case = wr_test_case(arena, wr_test_shader_path(arena, "double"), "");
  test_case->task = WR_TASK(LINK);
  wr_case_attach(arena, test_case, "other", wr_case_shader(test_case));
  assert_string_equal(last_command(arena, test_case, 2),
                      "spirv-val --target-env vulkan1.1 linked1.spv");
}
