// The rules of AmberScript that its parser's files share. Each starts after its keyword.
#pragma once

#include "core/import/amber/reader.h"

void wr_amber_parse_buffer(wr_amber_reader *reader);
void wr_amber_parse_image(wr_amber_reader *reader);
void wr_amber_parse_pipeline(wr_amber_reader *reader);
void wr_amber_parse_derived_pipeline(wr_amber_reader *reader);

// A declared name. After an error these give an empty stand-in.
wr_amber_buffer *wr_amber_take_buffer(wr_amber_reader *reader);
const wr_amber_pipeline *wr_amber_take_pipeline(wr_amber_reader *reader);
wr_amber_type wr_amber_take_type(wr_amber_reader *reader);
// The contents of the file that the next token names, decoded if `is_text`.
wr_bytes wr_amber_take_file(wr_amber_reader *reader, bool is_text);
// Moves to the next token of a block; false once it has taken the END.
bool wr_amber_block_goes_on(wr_amber_reader *reader);
// Gives the buffer that many texels, which must be within the limit.
void wr_amber_size_image(wr_amber_reader *reader, wr_amber_buffer *buffer);

// Sets `found` to the item of a list of pointers that has the name, if any.
#define WR_AMBER_FIND(found, list, wanted) \
  WR_FOREACH(each_, list) { \
    if (!strcmp((*each_)->name, wanted)) (found) = *each_; \
  }
