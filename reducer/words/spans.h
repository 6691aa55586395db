#pragma once

#include "reducer/span.h"

// The instructions after the header, however malformed: one that claims no words has one, and one
// that claims too many has the rest.
wr_spans wr_instruction_spans(wr_arena *arena, wr_words words);
