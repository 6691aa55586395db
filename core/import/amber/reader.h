// What the parsers of both syntaxes share. After the first error a reader is at the end of its text
// and gives zeros and empty strings, so a rule need not check each step.
#pragma once

#include "core/import/amber/script.h"

typedef struct {
  wr_arena *arena;
  wr_amber_script *script;
  wr_error *error;
  bool failed;
  char token[256];                 // The next one; empty at the end of a line.
  const char *start, *end;         // Of the token.
  const char *line_start;          // Of the token's line.
  uint32_t line;                   // Likewise.
  uint32_t last_line, last_column; // Of the token before it.
  size_t buffer_bytes, file_bytes, value_count;
} wr_amber_reader;

void wr_amber_parse_amber_script(wr_amber_reader *reader);
void wr_amber_parse_vk_script(wr_amber_reader *reader);

// Goes on reading at `place`, the start of that line.
void wr_amber_seek(wr_amber_reader *reader, const char *place, uint32_t line);
// Moves past line ends to the next token; false at the end of the text.
bool wr_amber_next_line(wr_amber_reader *reader);
void wr_amber_end_line(wr_amber_reader *reader);
void wr_amber_skip(wr_amber_reader *reader);
void wr_amber_skip_line(wr_amber_reader *reader);
// The lines after this one, up to the first for which `is_end` holds. That one is read next.
const char *wr_amber_take_lines(wr_amber_reader *reader, bool (*is_end)(const char *line));

static inline bool wr_amber_at(const wr_amber_reader *reader, const char *keyword) {
  return !strcmp(reader->token, keyword);
}
bool wr_amber_at_number(const wr_amber_reader *reader);
bool wr_amber_accept(wr_amber_reader *reader, const char *keyword);
void wr_amber_expect(wr_amber_reader *reader, const char *keyword);
const char *wr_amber_take_word(wr_amber_reader *reader, const char *what);
uint32_t wr_amber_take_number(wr_amber_reader *reader, const char *what);
wr_amber_value wr_amber_take_value(wr_amber_reader *reader, const wr_amber_type *type);
// At least one, up to the end of the line.
wr_amber_values wr_amber_take_values(wr_amber_reader *reader, const wr_amber_type *type);
wr_amber_tolerance wr_amber_take_tolerance(wr_amber_reader *reader);
const wr_amber_comparison *wr_amber_take_comparison(wr_amber_reader *reader);
void wr_amber_take_workgroups(wr_amber_reader *reader, wr_amber_command *command);

// "expected WHAT, not TOKEN", at the next token.
void wr_amber_fail_expected(wr_amber_reader *reader, const char *what);
// At the token that was last taken.
void wr_amber_fail(wr_amber_reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void wr_amber_fail_unsupported(wr_amber_reader *reader, const char *what);

// Whether a list of `count` declarations may grow; fails if not.
bool wr_amber_has_room(wr_amber_reader *reader, size_t count);
void wr_amber_add_command(wr_amber_reader *reader, const wr_amber_command *command);
wr_amber_buffer *wr_amber_add_buffer(wr_amber_reader *reader, const char *name);
// Makes the buffer at least that large, within the limit. It must have no data yet.
void wr_amber_grow_buffer(wr_amber_reader *reader, wr_amber_buffer *buffer, size_t count,
                          size_t stride);
// A copy of `parent`, or an empty one for NULL.
wr_amber_pipeline *wr_amber_add_pipeline(wr_amber_reader *reader, const char *name,
                                         const wr_amber_pipeline *parent);
// Replaces a binding at the same place.
void wr_amber_bind(wr_amber_reader *reader, wr_amber_pipeline *pipeline, wr_amber_binding binding);
