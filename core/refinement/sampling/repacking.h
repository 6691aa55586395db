// Gives an input's data the form in which another compiler's output reads it.
#pragma once

#include "core/interpreter/interpreter.h"

// Each buffer that the output only reads, and finds too short, has zeros up to a row of 16 bytes.
const wr_input *wr_input_with_padded_uniforms(wr_arena *arena, wr_program *output,
                                              const wr_input *input);
// Whether it may stand for a read-only buffer of words.
bool wr_port_is_read_as_texels(const wr_port *port);
// For each such port the input has both a buffer and a texel buffer, with the same words.
const wr_input *wr_input_with_texel_twins(wr_arena *arena, wr_program *output,
                                          const wr_input *input);
