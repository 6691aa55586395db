#include "cli/judging.h"

#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/device/device.h"
#include "core/refinement/proof/prover.h"

enum { MOST_JOBS = 256, SMALLEST_MEMORY_MIB = 16, LARGEST_MEMORY_MIB = 1 << 20 };

wr_worker_settings wr_cli_worker_settings(const wr_invocation *invocation) {
  const char *prefix = wr_flag_text(invocation, "--toolchain", NULL);
  wr_error error;
  if (!wr_toolchain_check(&(wr_toolchain){.prefix = prefix}, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--toolchain %s", error.message);
  unsigned memory_mib =
      (unsigned)wr_flag_number(invocation, "--memory-limit", WR_DEFAULT_MEMORY_LIMIT_MIB,
                               SMALLEST_MEMORY_MIB, LARGEST_MEMORY_MIB);
  uint64_t effort =
      wr_flag_number(invocation, "--prove-effort", WR_DEFAULT_PROVE_EFFORT, 0, INT64_MAX);
  return (wr_worker_settings){
      .toolchain_prefix = prefix ? wr_path_absolute(invocation->arena, prefix) : NULL,
      .timeout_seconds = wr_flag_seconds(invocation, "--timeout", WR_DEFAULT_TIMEOUT_SECONDS),
      .memory_limit_mib = memory_mib,
      .effort = wr_effort_to_prove(effort, memory_mib)};
}

const wr_compiler *wr_cli_compiler(const wr_invocation *invocation) {
  wr_arena *arena = invocation->arena;
  const char *name = wr_flag_text(invocation, "--compiler", NULL);
  if (!name) return NULL;
  bool is_file = strchr(name, '/') || !strcmp(wr_path_extension(name), "compiler");
  wr_error error;
  const wr_compiler *compiler =
      is_file ? wr_compiler_read(arena, name, &error) : wr_compiler_find(arena, name, &error);
  if (!compiler || !wr_compiler_check(compiler, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--compiler: %s", error.message);
  wr_device *device = compiler->device ? wr_device_create(compiler->device, 0) : NULL;
  bool is_there = !device || wr_device_open(device, &error);
  wr_device_destroy(device);
  if (!is_there)
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--compiler: %s: %s", compiler->name, error.message);
  if (is_file) setenv(WR_ENV_COMPILERS, wr_path_absolute(arena, name), true);
  return compiler;
}

unsigned wr_cli_jobs(const wr_invocation *invocation) {
  return (unsigned)wr_flag_number(invocation, "--jobs", WR_MIN(wr_process_core_count(), MOST_JOBS),
                                  1, MOST_JOBS);
}
