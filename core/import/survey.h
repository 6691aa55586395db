// Tells the shaders among many files from headers and from everything else. A file that is named or
// starts like a shader counts as one however damaged it is, so that its mistake gets reported.
#pragma once

#include "core/base/map.h"
#include "core/import/import.h"

// The names of the files that others include. It starts zeroed.
typedef struct {
  wr_map included;
} wr_survey;

void wr_survey_add(wr_arena *arena, wr_survey *survey, const char *path);
// NULL for a shader, or else why to pass the file over. Every file has been added first.
const char *wr_survey_objection(const wr_survey *survey, const char *path,
                                const wr_import_options *options);
// Whether the name alone says that the file is a shader or a header.
bool wr_path_names_shader(const char *path);
