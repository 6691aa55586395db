// The files that source includes, as a case's attachments.
#pragma once

#include "core/case/case.h"

enum { WR_INCLUDE_LIMIT = 256 };

// The names in the #include lines of source without comments, whatever conditions surround them.
wr_strings wr_included_names(wr_arena *arena, const char *code);
// Attaches what the case's source, which is the file `path`, includes. Afterwards every #include
// has, in quotes, the name of an attachment, and each file that has one lies beside the shader. So
// all compilers find the same files, and need no search path. A missing file is left to the
// compiler, which knows whether a condition skips its line.
bool wr_attach_includes(wr_arena *arena, wr_case *test_case, const char *path, wr_strings folders,
                        wr_error *error);
// The source without comments, after that of its attachments.
const char *wr_source_code(wr_arena *arena, const wr_case *source);
