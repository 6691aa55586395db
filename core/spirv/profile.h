// The part of SPIR-V that a compiler or a device takes. The generator keeps to it, and a refusal of
// a module that fits it is a bug.
#pragma once

#include "core/spirv/module.h"

// An empty list sets no limit, so a zeroed profile takes every module. Where a function takes a
// pointer to one, so does NULL.
typedef struct wr_profile {
  wr_words capabilities;   // Each that a module may declare, also those that others imply.
  wr_strings extensions;   // The word "none" makes a list that has none.
  wr_strings stages;       // By glslang's names, and "kernel".
  uint32_t newest_version; // As WR_SPIRV_VERSION makes it, or 0.
  wr_strings lacks;        // What it does not take although the lists allow it: see traits.h.
} wr_profile;

// The keys are capabilities, extensions, stages, spirv-version and lacks.
bool wr_profile_has_key(const char *key);
// Adds one line of a description. An error names the word.
bool wr_profile_add(wr_arena *arena, wr_profile *profile, const char *key, wr_strings values,
                    wr_error *error);
// As lines of a description, and back.
const char *wr_profile_print(wr_arena *arena, const wr_profile *profile);
bool wr_profile_parse(wr_arena *arena, const char *text, wr_profile *profile, wr_error *error);

bool wr_profile_takes_capability(const wr_profile *profile, uint32_t capability);
bool wr_profile_takes_stage(const wr_profile *profile, const char *stage);
bool wr_profile_takes_version(const wr_profile *profile, uint32_t version);
bool wr_profile_lacks(const wr_profile *profile, const char *trait);
// The first thing in the module that is not taken, as in "the capability Int64"; or NULL.
const char *wr_profile_misfit(wr_arena *arena, const wr_profile *profile, const wr_module *module);
