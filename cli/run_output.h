// How `run` shows what a shader wrote.
#pragma once

#include "cli/output.h"
#include "core/interpreter/interpreter.h"

// Adds "buffers" and "outputs", and "images" and "discarded" where there are any.
void wr_cli_add_run_json(cJSON *object, const wr_run *run);
// What the run wrote, with the types that the interface, which may be NULL, gives.
void wr_cli_print_run(const wr_run *run, const wr_interface *interface);
// A wr_trace_callback whose context is a FILE.
void wr_cli_print_trace(void *file, uint32_t invocation, const wr_instruction *instruction,
                        wr_typed_scalars result);
