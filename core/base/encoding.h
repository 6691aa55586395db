// Text as editors and shells save it, brought into one form.
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"

// UTF-8 with line feeds, from UTF-8, UTF-16 or UTF-32 with any line ends. NULL for what is not
// text.
char *wr_plain_text_decode(wr_arena *arena, wr_bytes bytes, wr_error *error);
char *wr_file_read_text(wr_arena *arena, const char *path, wr_error *error);
