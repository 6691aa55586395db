// A device beside the interpreter: who is right, and who is the odd one out.
#pragma once

#include "core/device/device.h"

typedef struct {
  // "agrees", "differs", "nothing-compared", "compiled" or "could-not-run"; and one line on that.
  const char *outcome, *name, *detail;
  wr_exit_status status;
  wr_device_result result;
  const wr_input *input;
  // Where it differs: the place, with the input; and another device that the interpreter has on its
  // side, if there is one.
  wr_witness *difference;
  const char *second_device;
} wr_device_opinion;

// The run is the interpreter's on that input, made `for_device`. Only one that is known to be
// harmless goes to the driver. On a difference, the machine's other devices are asked too, and it
// is inconclusive if they leave the interpreter alone.
wr_device_opinion wr_device_ask(wr_arena *arena, wr_device *device, const wr_case *shader,
                                const wr_input *input, const wr_run *run);
// Goes through the case's inputs, or a few chosen ones, until the driver differs or fails. If none
// can run, the driver still compiles the module.
wr_device_opinion wr_device_test(wr_arena *arena, wr_device *device, const wr_case *shader);
// The same on the device that the case's compiler names. The outcome is NULL if it names none.
wr_device_opinion wr_device_test_own(wr_arena *arena, const wr_case *test_case);
