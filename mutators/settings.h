// What steers the generators and the mutations. A zeroed value sets no limit and no aim.
#pragma once

#include "core/base/vector.h"
#include "mutators/pipeline/features.h"

typedef struct {
  // The flags, without arguments, that the linked optimiser has. Empty: all of core/passes.
  wr_strings known_passes;
  // From --passes: every case's list is built around these, and features are matched to them.
  wr_strings aimed_passes;
  // NULL, or 0 to 255 by index in wr_passes: a campaign lowers those that keep hitting known bugs.
  const uint8_t *pass_weights;
  size_t size_limit; // Of the encoded case; 0 for none.
  bool compute_only; // Only what a Vulkan device can run, and what is fully defined there.
  bool kernel_only;
  const char *stage;      // NULL, or the one for new SPIR-V modules: "comp", "vert", ...
  const char *target_env; // NULL, or the one to prefer for new modules.
  // NULL, or the words for the HLSL that the compiler takes: see core/hlsl/profile.h.
  const char *hlsl_profile;
  const struct wr_profile *profile; // NULL, or the SPIR-V that it takes.
  bool opencl_only;                 // New cases are OpenCL C, whatever language is asked for.
  // For source: how many independent parts a program may have, and which to leave out of such a
  // batch. The function may be NULL.
  unsigned batch_size;
  bool (*often_fails)(const void *history, const char *source);
  const void *history;
  wr_features wanted_features; // In new SPIR-V modules, besides those that their passes like.
} wr_mutation_settings;
