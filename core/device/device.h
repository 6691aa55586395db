// Runs shaders on a Vulkan driver, in a child process that may crash, hang or lose its device
// without harm to the caller. docs/device.md lists what is supported.
#pragma once

#include "core/interpreter/interpreter.h"
#include "core/spirv/profile.h"

enum { WR_DEVICE_DEFAULT_TIMEOUT_SECONDS = 20 };

// The loader does not know of this one, so it is found only by this name.
#define WR_SWIFTSHADER "swiftshader"

typedef struct wr_device wr_device;

typedef struct {
  const char *name;
  uint32_t subgroup_size;
  uint32_t family; // Its maker's number, or Mesa's.
  bool is_software;
  bool only_compiles;  // As a driver does that is told to pretend that its GPU is there.
  const char *release; // The driver's own words, or else its number.
  const char *profile; // As lines of a description.
} wr_device_facts;

typedef enum {
  WR_DEVICE_RAN,
  WR_DEVICE_UNAVAILABLE, // No Vulkan in this build, no loader, or no device of that name.
  WR_DEVICE_UNSUPPORTED, // The shader needs what the device, or wringer, does not offer.
  WR_DEVICE_REFUSED,     // The driver gave an error, and not for lack of memory.
  WR_DEVICE_FAILED,      // The driver crashed, hung or lost the device.
} wr_device_status;

typedef struct {
  wr_device_status status;
  const char *reason;      // "" when it ran.
  const char *device_name; // "" when there is none.
  wr_input *after;         // When it ran: the input, with its resources as the shader left them.
  int signal;              // If the driver crashed.
  bool hung;
  wr_outputs outputs; // Of a vertex or fragment shader.
  bool discarded;
} wr_device_result;

static inline bool wr_device_is_at_fault(const wr_device_result *result) {
  return result->status == WR_DEVICE_REFUSED || result->status == WR_DEVICE_FAILED;
}

// `name` is part of a device's name, in any letter case, or its index; NULL or "" takes the first.
// A timeout of 0 is the default; a software driver's counts processor time. The child starts on
// first use, and again after each death.
wr_device *wr_device_create(const char *name, double timeout_seconds);
void wr_device_destroy(wr_device *device);
// Starts it now, to learn whether it is there and what it is called. The name is "" until then.
bool wr_device_open(wr_device *device, wr_error *error);
const char *wr_device_name(const wr_device *device);
const wr_device_facts *wr_device_facts_of(const wr_device *device);
// Asks the device of that name what it takes, less what wringer cannot check on it. Of what the
// profile had, only what it lacks stays.
bool wr_device_ask_profile(wr_arena *arena, const char *name, wr_profile *profile, wr_error *error);
// Opens the machine's devices one by one, from a position of 0 on. NULL follows the last.
wr_device *wr_device_next(size_t *position);

// The module must be valid. `entry_point` may be "" for the first. A resource that the input lacks
// is zeroed.
wr_device_result wr_device_run(wr_arena *arena, wr_device *device, wr_words module,
                               const char *entry_point, const wr_input *input);
// Only builds the pipeline. A result that ran has nothing in it.
wr_device_result wr_device_compile(wr_arena *arena, wr_device *device, wr_words module,
                                   const char *entry_point);

typedef enum {
  WR_DEVICE_CONFIRMED,     // It gives the expected value before the pass, and another after it.
  WR_DEVICE_NOT_CONFIRMED, // It ran both modules, and that is not so.
  WR_DEVICE_COULD_NOT_RUN,
} wr_confirmation_status;

typedef struct {
  wr_confirmation_status status;
  const char *device_name;    // "" when there is none.
  const char *before, *after; // The values at the witness's place; "" where nothing ran.
  const char *summary;        // One line for people, with all of the above or the reason.
} wr_confirmation;

// A second opinion on a miscompile, from the verdict's witness and its `before` and `after`
// modules. A source case has no module before: there `after` is set against the witness's expected
// value. A driver's own miscompile is confirmed by another device.
wr_confirmation wr_device_confirm(wr_arena *arena, wr_device *device, const wr_case *test_case,
                                  const wr_verdict *verdict);
// "confirmed", "not-confirmed" or "could-not-run".
const char *wr_confirmation_status_name(wr_confirmation_status status);
