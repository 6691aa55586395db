#include "fuzzers/harness/aim.h"

#include "core/device/device.h"
#include "core/tools/described/compiler.h"
#include "fuzzers/targets/target.h"

bool wr_aim_at_compiler(wr_arena *arena, const char *name, wr_mutation_settings *settings,
                        size_t *target, wr_error *error) {
  wr_compiler *compiler = wr_compiler_find(arena, name, error);
  if (!compiler) return false;
  *target = wr_fuzz_target_of(&(wr_case){.language = compiler->language});
  settings->compute_only = compiler->takes == WR_TAKES_COMPUTE;
  settings->kernel_only = compiler->takes == WR_TAKES_KERNEL;
  settings->opencl_only = compiler->takes == WR_TAKES_OPENCL;
  settings->hlsl_profile = compiler->hlsl_profile;
  settings->profile = &compiler->profile;
  settings->batch_size = compiler->batch_size;
  return !compiler->device ||
         wr_device_ask_profile(arena, compiler->device, &compiler->profile, error);
}
