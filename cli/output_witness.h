// Inputs and witnesses as text and as JSON.
#pragma once

#include "core/base/text.h"
#include "core/refinement/explanation.h"
#include "triage/json.h"

typedef struct {
  const wr_witness *witness;
  const wr_explanation *explanation; // NULL where no module gives the types.
  // "FILE:LINE" of the store to the place, in the original and in a given output; or NULL.
  const char *line, *after_line;
  bool names_entry_point; // There are several.
} wr_shown_witness;

// A line with a label in its margin, unless the value is empty.
void wr_cli_add_field(wr_text *text, const char *label, const char *value);
// A buffer as --buffer takes it. Past `most_words` it is "zero:WORDS", or else ends in ",...".
const char *wr_cli_resource_text(wr_arena *arena, const wr_resource *resource, size_t most_words);

// The verdict's witness, with the names and lines of a module that comes from the file `path`, or
// if that is empty, of the verdict's own.
wr_shown_witness *wr_show_witness(wr_arena *arena, const wr_verdict *verdict,
                                  ProtobufCBinaryData named, const char *path);
// " (NAME, at FILE:LINE)", as far as those are known.
const char *wr_shown_witness_remark(wr_arena *arena, const wr_shown_witness *shown);
void wr_shown_witness_add_text(wr_text *text, const wr_shown_witness *shown);
cJSON *wr_shown_witness_json(const wr_shown_witness *shown);
