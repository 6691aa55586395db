#pragma once

#include "reducer/spirv/editor.h"

// Ties up the loose ends that a pass has left in what was `before`. What was dead there already
// stays, for the bug may need it; with `keeps_code`, so does all code that the pass has made dead.
void wr_repair(wr_editor *editor, const wr_module *before, bool keeps_code);

// `before` with only one function taken from `after`, and the new declarations that it needs; NULL
// when the function is gone.
wr_module *wr_graft_function(const wr_module *before, const wr_module *after, uint32_t function);
