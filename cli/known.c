#include "cli/known.h"

#include "core/base/file.h"

wr_known wr_cli_known(const wr_invocation *invocation) {
  wr_known known = {0};
  wr_error error;
  wr_strings paths = wr_flag_values(invocation, "--suppressions");
  WR_FOREACH(path, &paths) {
    if (!wr_suppressions_read(invocation->arena, *path, &known.suppressions, &error))
      wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  }
  const char *baseline = wr_flag_text(invocation, "--baseline", NULL);
  if (baseline) known.baseline = wr_path_absolute(invocation->arena, baseline);
  if (!wr_toolchain_check(&(wr_toolchain){.prefix = known.baseline}, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  return known;
}
