// Text as editors and shells save it, brought into one form.
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"

// UTF-8 with line feeds, from at most WR_FILE_SIZE_LIMIT bytes with any line ends. They are UTF-8
// unless a byte order mark says otherwise. If they are not, the error names the line.
char *wr_plain_text_decode(wr_arena *arena, wr_bytes bytes, wr_error *error);
char *wr_file_read_text(wr_arena *arena, const char *path, wr_error *error);
