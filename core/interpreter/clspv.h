// clspv's modules say in NonSemantic.ClspvReflection instructions where each of a kernel's
// arguments goes, and what else an OpenCL runtime must supply. This is that runtime's part.
#pragma once

#include "core/interpreter/interpreter.h"

typedef enum {
  WR_CLSPV_BUFFER, // The first four are arguments.
  WR_CLSPV_IMAGE,  // Or a sampler.
  WR_CLSPV_VALUE,  // Plain data or a physical pointer.
  WR_CLSPV_LOCAL,
  WR_CLSPV_LAST_ARGUMENT = WR_CLSPV_LOCAL,
  WR_CLSPV_WORKGROUP_SIZE_IDS,
  WR_CLSPV_REQUIRED_SIZE,
  WR_CLSPV_OFFSET_IDS,
  WR_CLSPV_DIMENSIONS_ID,
  WR_CLSPV_SUBGROUP_SIZE_ID,
  WR_CLSPV_OFFSET, // Of the dispatch or its region, and so zero.
  WR_CLSPV_LOCAL_SIZE,
  WR_CLSPV_GLOBAL_SIZE,
  WR_CLSPV_GROUP_COUNT,
  WR_CLSPV_DATA, // Constants, or the variables at program scope.
  WR_CLSPV_DATA_POINTER,
  WR_CLSPV_SAMPLER,
} wr_clspv_role;

typedef struct {
  wr_clspv_role role;
  uint32_t ordinal;
  wr_resource_kind kind; // With `set` and `binding`, the resource that it is or lies in.
  uint32_t set, binding;
  uint32_t offset, size; // In bytes. A local array has the size of an element.
  uint32_t numbers[3];   // SpecIds, a required size or a sampler's mask.
  wr_bytes data;
} wr_clspv_item;

typedef struct {
  wr_program *program;
  WR_VECTOR(wr_clspv_item) items;
  const char *unsupported; // NULL, or what it needs that cannot be supplied.
} wr_clspv_kernel;

bool wr_clspv_has_reflection(const wr_module *module);
// NULL when the module has no reflection for the program's entry point.
wr_clspv_kernel *wr_clspv_read(wr_arena *arena, wr_program *program);

// Moves the input's ARGUMENT resources to their places, and sets all that follows from the module
// and the dispatch. A local array gets at least the size of its ARGUMENT. Binding twice is
// harmless.
void wr_clspv_bind(wr_arena *arena, const wr_clspv_kernel *kernel, wr_input *input);

// The input on which `other`, another compilation of the kernel, has the arguments that a bound
// input gives `kernel`. It shares data with that input.
wr_input *wr_clspv_translate(wr_arena *arena, const wr_clspv_kernel *kernel,
                             const wr_clspv_kernel *other, const wr_input *input);
// Why `other` on the translated input cannot be compared with `kernel` on the input, or NULL.
const char *wr_clspv_mismatch(wr_arena *arena, const wr_clspv_kernel *kernel,
                              const wr_clspv_kernel *other, const wr_input *input,
                              const wr_input *translated);
// Leaves a run of `other` with the memories of the arguments, under `kernel`'s bindings.
void wr_clspv_translate_back(const wr_clspv_kernel *kernel, const wr_clspv_kernel *other,
                             wr_run *run);
// Leaves out the variables at program scope, which each compilation may lay out in its own way.
void wr_clspv_keep_arguments(const wr_clspv_kernel *kernel, wr_run *run);
