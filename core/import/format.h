// Tells a file's format from its name and content.
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"

typedef enum {
  WR_FORMAT_UNKNOWN,
  WR_FORMAT_STORED, // A case or a finding.
  WR_FORMAT_BINARY,
  WR_FORMAT_RAW,
  WR_FORMAT_HEX,
  WR_FORMAT_ASSEMBLY,
  WR_FORMAT_HLSL,
  WR_FORMAT_GLSL,
  WR_FORMAT_OPENCL,
  WR_FORMAT_AMBER,
} wr_format;

typedef struct {
  const char *path; // For a finding's folder, that of its reduced case.
  wr_format format;
  wr_bytes bytes;
  const char *text; // Decoded; NULL for the formats that are not text.
} wr_user_file;

// For a value of --lang or --format, or an extension.
wr_format wr_format_find(const char *name);
// What the content alone proves a file to be. HLSL and OpenCL C have no such mark.
wr_format wr_format_by_magic(wr_bytes bytes);
wr_format wr_format_by_first_statement(wr_arena *arena, const char *text);
// `language` may be NULL. The format is never UNKNOWN, and an error starts with the path. A file
// that could be read has its bytes even after an error.
bool wr_format_read_file(wr_arena *arena, const char *path, const char *language,
                         wr_user_file *file, wr_error *error);
// Turns "cause" into "PATH: cause", and "3:7: cause" into "PATH:3:7: cause".
void wr_format_locate(wr_error *error, const char *path);
