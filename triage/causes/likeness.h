// How much two reduced cases have in common, to choose among causes that have one signature.
#pragma once

#include "core/case/case.h"

// From 0 to 1. Of modules it compares which opcodes use which, and of source the words.
double wr_likeness(const wr_case *first, const wr_case *second);
