#include "cli/device.h"

wr_device *wr_cli_device(const wr_invocation *invocation) {
  if (!wr_flag_given(invocation, "--device")) return NULL;
  wr_device *device = wr_device_create(wr_flag_text(invocation, "--device", NULL),
                                       wr_flag_seconds(invocation, "--timeout", 0));
  wr_error error;
  if (!wr_device_open(device, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--device: %s", error.message);
  return device;
}
