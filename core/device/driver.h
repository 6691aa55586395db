// A Vulkan device in this process.
#pragma once

#include "core/device/device.h"

typedef struct wr_driver wr_driver;

// It lives in `arena`, and stays open until the process ends.
wr_driver *wr_driver_open(wr_arena *arena, const char *name, wr_error *error);
const char *wr_driver_name(const wr_driver *driver);
// Runs the case's only input, and completes it with the resources that it lacks and the results.
wr_device_status wr_driver_run(wr_arena *arena, wr_driver *driver, const wr_case *test_case,
                               wr_error *error);
