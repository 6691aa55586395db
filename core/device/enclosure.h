// Makes a vertex or fragment shader run once, with its inputs and outputs in a storage buffer. So a
// device can give it any value, built-ins included, and no format or blending touches its results.
// The shader keeps its stage and its code.
#pragma once

#include "core/interpreter/stage_scalars.h"

// The buffer's layout. Modules that are enclosed in the same one can be compared with each other.
typedef struct {
  uint32_t binding;       // In set 0.
  wr_stage_scalars slots; // They follow a word that is 1 once the shader has come to its end.
} wr_enclosure;

static inline bool wr_stage_needs_enclosure(uint32_t stage) {
  return stage == SpvExecutionModelVertex || stage == SpvExecutionModelFragment;
}

// An empty one, at a binding that neither the module nor the input uses.
wr_enclosure wr_enclosure_create(const wr_module *module, const wr_input *input);
// A valid module with that entry point alone, or else no words. It adds slots to the enclosure.
wr_words wr_enclose(wr_arena *arena, wr_enclosure *enclosure, const wr_module *module,
                    const char *entry_point, wr_error *error);
// The input for the modules that have been enclosed so far.
wr_input *wr_enclosure_input(wr_arena *arena, const wr_enclosure *enclosure, const wr_input *input);
// Takes the buffer out of what a run has left, and returns the outputs: none after a discard.
wr_outputs wr_enclosure_open(wr_arena *arena, const wr_enclosure *enclosure, wr_input *after,
                             bool *discarded);
