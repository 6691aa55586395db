#include "triage/compiler_release.h"

#include "core/device/device.h"
#include "core/tools/toolchain.h"

static const char *driver_release(wr_arena *arena, const char *name) {
  wr_device *device = wr_device_create(name, 0);
  const char *release = wr_device_open(device, NULL)
                            ? wr_arena_string(arena, wr_device_facts_of(device)->release)
                            : NULL;
  wr_device_destroy(device);
  return release;
}

const char *wr_compiler_release(wr_arena *arena, const wr_compiler *compiler) {
  if (compiler->device) return driver_release(arena, compiler->device);
  if (!wr_compiler_check(compiler, NULL)) return NULL;
  return compiler->steps.items[0].tool->call ? wr_toolchain_version(arena, &(wr_toolchain){0})
                                             : wr_compiler_version(arena, compiler);
}
