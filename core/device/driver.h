// A Vulkan device in this process.
#pragma once

#include "core/device/device.h"

typedef struct wr_driver wr_driver;

// For the small shaders that wringer itself gives to a driver.
wr_words wr_driver_assemble(wr_arena *arena, const char *text);

// What the validator holds against a module for a device, or NULL.
const char *wr_driver_complaint(wr_arena *arena, wr_words module);

// It lives in `arena`, and stays open until the process ends.
wr_driver *wr_driver_open(wr_arena *arena, const char *name, wr_error *error);
// Whether it only compiles is left open.
wr_device_facts wr_driver_facts(wr_arena *arena, const wr_driver *driver);
// Runs the case's only input, and completes it with the resources that it lacks and the results.
// Without an input it only compiles. A vertex or fragment shader must be enclosed.
wr_device_status wr_driver_run(wr_arena *arena, wr_driver *driver, const wr_case *test_case,
                               wr_error *error);
