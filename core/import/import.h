// Users' files as cases. docs/inputs.md lists the formats and their limits.
#pragma once

#include "core/case/case.h"
#include "core/import/format.h"
#include "core/tools/toolchain.h"

typedef struct {
  // Each is NULL unless the user gave it. Besides the formats (WR_IMPORT_LANGUAGES), `language` may
  // be "raw": the file's bytes as a module's words, however malformed.
  const char *language, *stage, *entry_point, *target_env;
  wr_toolchain toolchain;  // For assembling and compiling.
  wr_strings tool_options; // The validator's flags, which bear on the choice of an environment.
  // For source: the values of -D, each NAME or NAME=VALUE, and those of -I.
  wr_strings macros, include_folders;
  // Take a module whose instructions do not parse, in any format, instead of refusing it.
  bool keep_malformed;
} wr_import_options;

#define WR_IMPORT_LANGUAGES "spirv|spvasm|hex|raw|hlsl|glsl|opencl|amber"

// Marks an error that is about what wringer lacks, not about a fault in the input.
#define WR_IMPORT_UNSUPPORTED "unsupported: "
wr_outcome wr_import_outcome(const wr_error *error);
wr_exit_status wr_import_exit_status(const wr_error *error);

// Fails on a name that means nothing, and brings the stage's into its usual form.
bool wr_import_check_options(wr_arena *arena, wr_import_options *options, wr_error *error);
// `was_stored_case`, which may be NULL, tells that the file brings its own passes: it is a case, a
// finding, or an Amber script that names some.
wr_case *wr_import_file(wr_arena *arena, const char *path, const wr_import_options *options,
                        bool *was_stored_case, wr_error *error);
// The same for a file that has been read.
wr_case *wr_import_user_file(wr_arena *arena, const wr_user_file *file,
                             const wr_import_options *options, bool *was_stored_case,
                             wr_error *error);
// A case holds one shader, and an Amber script may run several. These are the values of
// `entry_point` that pick each of them, or else just the one in `options`, which may be NULL.
wr_strings wr_import_shader_choices(wr_arena *arena, const wr_user_file *file,
                                    const wr_import_options *options);

// Adds or replaces the buffer that a --buffer flag gives: SET:BINDING= and then u32:1,2,3, i32:...,
// f32:..., zero:WORDS or @FILE.
bool wr_import_buffer_flag(wr_arena *arena, wr_input *input, const char *value, wr_error *error);
