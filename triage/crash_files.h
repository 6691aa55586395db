// Files and folders as libFuzzer, AFL++, ClusterFuzz and wringer itself leave them.
#pragma once

#include "core/import/import.h"

typedef struct {
  wr_strings files;
  wr_strings campaigns; // Other DIRs, to be merged.
  wr_strings folders;   // Those that were entered, so that links cannot lead in a circle.
  bool takes_all;       // No sort of folder is special.
} wr_crash_files;

// Adds a file, or what a folder holds, following links: of an AFL++ folder only the crashes and
// hangs, and of a finding's folder only the reduced case. `output` is left out where it lies inside
// the folder.
bool wr_crash_files_collect(wr_arena *arena, const char *path, const char *output,
                            wr_crash_files *found, wr_error *error);

// Each case that a fuzz target, ours or upstream's, could have made of a file.
typedef struct {
  wr_cases cases; // The likeliest first.
  size_t read;    // So many come from its contents; for the others, it was a generator's choices.
  const char *why_no_shader; // For a file that only the assembler gets; otherwise NULL.
  bool is_broken_shader;     // Its name says that it is a shader, but it does not load as one.
} wr_crash_file;

// Fails only when the file cannot be read, is empty, is a stored case that is damaged, or is a
// script of whose shaders only some load.
bool wr_crash_file_read(wr_arena *arena, const char *path, const wr_import_options *options,
                        wr_crash_file *file, wr_error *error);
