// What a script's buffers hold while it runs, and how that goes into and comes out of a dispatch.
#pragma once

#include "core/import/amber/script.h"

typedef struct {
  uint8_t *data;
  uint8_t *undefined; // A mask of bits for each byte.
  // For each byte of a scalar that is not exact, how far another right result may be off. NULL
  // while there is none.
  float *slack;
} wr_amber_contents;

// One for each of the script's buffers, as declared.
wr_amber_contents *wr_amber_contents_create(wr_arena *arena, const wr_amber_script *script);
// Carries out a WRITE or a COPY.
void wr_amber_contents_change(wr_arena *arena, wr_amber_contents *all,
                              const wr_amber_command *command);

// The input of a DISPATCH. Its first resources are the pipeline's bindings, in order.
wr_input *wr_amber_contents_input(wr_arena *arena, const wr_amber_contents *all,
                                  const wr_amber_command *command, wr_error *error);
// Whether that input loses something: a buffer has undefined bits, or a view does not end where its
// range does.
bool wr_amber_contents_input_is_inexact(const wr_amber_contents *all,
                                        const wr_amber_pipeline *pipeline, const wr_input *input);

// These take in what the interpreter wrote, or what a device made of `input`.
void wr_amber_contents_take_run(wr_arena *arena, wr_amber_contents *all,
                                const wr_amber_pipeline *pipeline, const wr_run *run);
void wr_amber_contents_take_input(wr_amber_contents *all, const wr_amber_pipeline *pipeline,
                                  const wr_input *input, const wr_input *after);
