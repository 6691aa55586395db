// Target environments, by the names that the stock tools give them.
#include <spirv-tools/libspirv.h>

#include "core/base/text.h"
#include "core/tools/toolchain.h"

static const struct {
  const char *universal, *vulkan;
} BY_MINOR_VERSION[] = {
    {"spv1.0", "vulkan1.0"}, {"spv1.1", "vulkan1.1"},       {"spv1.2", "vulkan1.1"},
    {"spv1.3", "vulkan1.1"}, {"spv1.4", "vulkan1.1spv1.4"}, {"spv1.5", "vulkan1.2"},
    {"spv1.6", "vulkan1.3"},
};

bool wr_target_env_is_known(const char *target_env) {
  // The library takes any name that starts with a known one.
  WR_SCOPED_ARENA(arena);
  spv_target_env whole = SPV_ENV_MAX, shortened = SPV_ENV_MAX;
  if (!*target_env || !spvParseTargetEnv(target_env, &whole)) return false;
  const char *start = wr_arena_substring(&arena, target_env, strlen(target_env) - 1);
  return !spvParseTargetEnv(start, &shortened) || shortened != whole;
}

const char *wr_target_env_for_version(uint32_t spirv_version, bool is_vulkan_shader) {
  size_t minor = WR_MIN(spirv_version >> 8 & 0xff, WR_COUNT_OF(BY_MINOR_VERSION) - 1);
  return is_vulkan_shader ? BY_MINOR_VERSION[minor].vulkan : BY_MINOR_VERSION[minor].universal;
}

const char *wr_target_env_for_glslang(const char *target_env) {
  if (!strcmp(target_env, "vulkan1.4")) return "vulkan1.3";
  if (wr_string_starts_with(target_env, "vulkan")) return target_env;
  const char *newest_that_fits = "vulkan1.0";
  for (size_t minor = 3; minor < WR_COUNT_OF(BY_MINOR_VERSION); minor++) {
    if (!strcmp(target_env, BY_MINOR_VERSION[minor].universal))
      newest_that_fits = BY_MINOR_VERSION[minor].vulkan;
  }
  return newest_that_fits;
}
