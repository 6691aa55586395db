// Merges types and constants that are declared twice.
#include "reducer/spirv/composites.h"
#include "reducer/spirv/passes.h"

void wr_pass_merge_twins(wr_editor *editor) { wr_merge_equal_globals(editor, true); }
