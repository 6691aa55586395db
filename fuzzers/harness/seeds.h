// Which of the shaders in a campaign's folder are the user's own files.
#pragma once

#include "core/case/case.h"

bool wr_seeds_note(const char *folder, const wr_case *seed, const char *path, wr_error *error);
// The file that has the case's shader, or NULL.
const char *wr_seeds_path_of(wr_arena *arena, const char *folder, const wr_case *test_case);
