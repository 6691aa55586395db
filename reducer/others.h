// The other bugs that a reduction meets.
#pragma once

#include "reducer/reducer.h"

enum { WR_MOST_OTHER_BUGS = 10 };

// Keeps a copy of the case, unless the list has about as short a one under that name, or is full.
void wr_other_bugs_note(wr_arena *arena, wr_other_bugs *others, const char *name,
                        const wr_case *test_case);
