// The passes for SPIR-V. Each is the file of its name under passes/, and rows in family.c.
#pragma once

#include "reducer/spirv/editor.h"

// Variants that are no number.
enum { WR_UNDEFINED_VALUE = 100, WR_HALF_VALUE };

void wr_pass_bypass_blocks(wr_editor *editor);
void wr_pass_canonicalize(wr_editor *editor);
void wr_pass_drop_cases(wr_editor *editor);
void wr_pass_drop_dead(wr_editor *editor);
void wr_pass_drop_debug(wr_editor *editor);
void wr_pass_drop_declarations(wr_editor *editor);
void wr_pass_drop_effects(wr_editor *editor);
void wr_pass_drop_functions(wr_editor *editor);
void wr_pass_drop_members(wr_editor *editor);
void wr_pass_drop_options(wr_editor *editor);
void wr_pass_drop_parameters(wr_editor *editor);
void wr_pass_fix_operands(wr_editor *editor);
void wr_pass_fix_values(wr_editor *editor);
void wr_pass_flatten_groups(wr_editor *editor);
void wr_pass_fold_values(wr_editor *editor);
void wr_pass_forward_stores(wr_editor *editor);
void wr_pass_forward_values(wr_editor *editor);
void wr_pass_inline_calls(wr_editor *editor);
void wr_pass_join_blocks(wr_editor *editor);
void wr_pass_localize_variables(wr_editor *editor);
void wr_pass_lower_literals(wr_editor *editor);
void wr_pass_make_compute(wr_editor *editor);
void wr_pass_merge_twins(wr_editor *editor);
void wr_pass_promote_functions(wr_editor *editor);
void wr_pass_reuse_values(wr_editor *editor);
void wr_pass_shorten_types(wr_editor *editor);
void wr_pass_simplify_constants(wr_editor *editor);
void wr_pass_simplify_opcodes(wr_editor *editor);
void wr_pass_simplify_scalars(wr_editor *editor);
void wr_pass_skip_constructs(wr_editor *editor);
void wr_pass_slice(wr_editor *editor);
void wr_pass_take_branches(wr_editor *editor);
void wr_pass_unwrap_loops(wr_editor *editor);
void wr_pass_unwrap_types(wr_editor *editor);
