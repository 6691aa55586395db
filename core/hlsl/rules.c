#include "core/hlsl/rules.h"

#include "core/hlsl/inspection.h"

// Only its instances are checked.
static bool is_instantiated(const wr_hlsl_program *program, const wr_hlsl_node *pattern) {
  WR_FOREACH(node, &program->nodes)
    if (*node != pattern && (*node)->kind == pattern->kind && (*node)->first == pattern->first)
      return true;
  return false;
}

static const char *at_line(const wr_hlsl_inspection *state, const wr_hlsl_node *node,
                           const char *cause) {
  return wr_arena_format(state->arena, "line %u: %s",
                         state->program->tree->tokens.items[node->first].line, cause);
}

const char *wr_hlsl_doubt(wr_arena *arena, const wr_hlsl_program *program) {
  const char *problem = wr_hlsl_first_problem(program);
  if (!problem) problem = wr_hlsl_mistake(arena, program);
  if (problem) return problem;
  wr_hlsl_inspection state = {arena, program};
  WR_FOREACH(node, &program->tree->nodes) {
    if ((*node)->kind == WR_HLSL_TEMPLATE &&
        !(wr_hlsl_states_2021(&state) && is_instantiated(program, (*node)->parent->parent)))
      return at_line(&state, *node, "a template that is not used, or before HLSL 2021");
  }
  WR_FOREACH(each, &program->nodes) {
    const wr_hlsl_node *node = *each;
    wr_hlsl_rule *own =
        node->kind < WR_HLSL_BLOCK ? wr_hlsl_declaration_rule(node) : wr_hlsl_code_rule(node);
    if (!own) continue;
    // The checker passes over some places, such as the arguments of a statement's attribute.
    bool lacks_type =
        !node->type && (wr_hlsl_is_expression(node) || node->kind == WR_HLSL_VARIABLE);
    const char *cause = lacks_type ? "code that has no type" : own(&state, node);
    if (cause) return at_line(&state, node, cause);
  }
  return state.has_entry_point ? NULL : "no entry point";
}

bool wr_hlsl_is_fully_checked(const wr_hlsl_program *program) {
  WR_SCOPED_ARENA(arena);
  WR_FOREACH(node, &program->nodes)
    if ((*node)->depends_on_order) return false;
  return !wr_hlsl_doubt(&arena, program);
}
