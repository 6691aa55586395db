// Changing the shape of a composite type everywhere that it is built or indexed.
#pragma once

#include "reducer/spirv/editor.h"

// What becomes of one index into the type: it may be changed in place.
typedef enum { WR_INDEX_KEEP, WR_INDEX_DROP, WR_INDEX_IS_GONE } wr_index_fate;
// `*index` is UINT32_MAX where it is no constant.
typedef wr_index_fate wr_index_rule(uint32_t *index, uint32_t element);

// Applies the rule to every access chain, extraction and insertion that goes through the type. It
// must run while the type still has its old shape.
void wr_rewrite_indices(wr_editor *editor, uint32_t type, wr_index_rule *rule, uint32_t element);
// Whether its operands are the parts of a value of the type.
bool wr_builds_composite(const wr_instruction *instruction, uint32_t type);
// Replaces a type with another, and merges the declarations that this makes equal.
void wr_replace_type(wr_editor *editor, wr_instruction *type, uint32_t replacement);
// Merges each global with an equal earlier one: those that the chooser takes, or else the types
// that must be unique.
void wr_merge_equal_globals(wr_editor *editor, bool asks_chooser);
