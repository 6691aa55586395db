// libwringer: valid shaders for your own fuzz target. It needs neither SPIRV-Tools nor glslang.
//
// A shader is a SPIR-V binary in this machine's byte order, or HLSL text without a terminating
// zero. Each function writes one to `output`, which needs no alignment and may overlap the inputs,
// and returns its size in bytes. It returns 0 and writes nothing if no shader fits into `capacity`;
// WRINGER_CAPACITY is ample. The same arguments give the same shader, and threads may call at once.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { WRINGER_CAPACITY = 1 << 16 };

typedef enum {
  WRINGER_SPIRV = 0,         // SPIR-V for Vulkan, in any stage.
  WRINGER_SPIRV_COMPUTE = 1, // Compute shaders whose results Vulkan fully defines.
  WRINGER_SPIRV_KERNEL = 2,  // SPIR-V Kernel modules.
  WRINGER_HLSL = 3,
} wringer_kind;

// A new shader, for which any bytes serve as the stream of choices: a small change in them is a
// small change in it. This needs no help from the fuzzing engine.
size_t wringer_generate(wringer_kind kind, const uint8_t *choices, size_t size, void *output,
                        size_t capacity);

// For LLVMFuzzerCustomMutator: a mutant of the shader, or a new shader if the bytes are none.
// The mutant of a valid shader is nearly always valid.
size_t wringer_mutate(wringer_kind kind, uint64_t seed, const uint8_t *shader, size_t size,
                      void *output, size_t capacity);

// For LLVMFuzzerCustomCrossOver: a mutant of `receiver` with parts of `donor`.
size_t wringer_cross(wringer_kind kind, uint64_t seed, const uint8_t *receiver,
                     size_t receiver_size, const uint8_t *donor, size_t donor_size, void *output,
                     size_t capacity);

#ifdef __cplusplus
}
#endif
