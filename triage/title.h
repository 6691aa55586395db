// A finding in one line, for people.
#pragma once

#include "core/case/case.h"

// "spirv-opt --ccp miscompiles OpSMod of constants".
const char *wr_title_of(wr_arena *arena, const wr_signature *signature);
