#pragma once

#include "reducer/span.h"

// Splits any text into names and numbers, and single other characters. Blanks belong to none.
wr_spans wr_token_spans(wr_arena *arena, wr_bytes text);
