// Makes a witness fit for a person to read: a smaller input, and the source's own names.
#pragma once

#include "core/refinement/checker.h"
#include "core/spirv/module.h"

// The finding with an input that has fewer and plainer values, and on which the same place differs.
// What the original's own inputs give stays as it is.
// NULL if the question does not give this finding. Its work is bounded by a count, not by time.
wr_verdict *wr_witness_shrink(wr_arena *arena, wr_question question, const wr_verdict *finding);

typedef struct {
  const char *name; // "lights[2].colour.x", or else where it is: "buffer 0:1, byte 12".
  const char *type, *value;
} wr_named_value;

typedef struct {
  const char *file; // As the debug information has it.
  uint32_t line;    // 0 where it is not known.
} wr_source_line;

typedef struct {
  const char *name, *type;          // Of the place that differs; "" where they are not known.
  const char *expected, *actual;    // As values of that type.
  wr_source_line writer;            // Of the instruction that last wrote the place.
  WR_VECTOR(wr_named_value) values; // The first of the inputs that are neither 0 nor a default,
  size_t omitted;                   // and how many more there are.
} wr_explanation;

// The witness's entry point, under its specialisation constants.
struct wr_program *wr_witness_program(wr_arena *arena, const wr_module *module,
                                      const wr_witness *witness);
// `module` gives the names and lines. It has the interface of the programs that were compared.
// `output`, which may be NULL, names the inputs that only it has.
wr_explanation wr_witness_explain(wr_arena *arena, const wr_module *module, const wr_module *output,
                                  const wr_witness *witness);
