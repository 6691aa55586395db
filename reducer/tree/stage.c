// A compute shader is the easiest to run, so a wrong result in another stage moves to one: the old
// entry point becomes a function, which a new one calls. Other passes then inline it.
#include "core/base/text.h"
#include "reducer/tree/cutter.h"

typedef struct {
  const char *text;
  const wr_hlsl_type *type;
} output;
typedef WR_VECTOR(output) outputs;

static void add_outputs(wr_arena *arena, outputs *list, const char *text,
                        const wr_hlsl_type *type) {
  WR_FOREACH(member, &type->members)
    add_outputs(arena, list, wr_arena_format(arena, "%s.%s", text, (*member)->text),
                (*member)->type);
  if (wr_hlsl_type_is_numeric(type)) WR_PUSH(arena, list, (output){text, type});
}

// Statements that call the old entry point, and leave its results in variables. Each input is a
// number that few operations leave alone.
static const char *call_of(wr_arena *arena, const wr_hlsl_node *function, outputs *results) {
  wr_text text = {.arena = arena};
  wr_strings arguments = {0};
  for (size_t i = 0; i < wr_hlsl_parameter_count(function); i++) {
    const wr_hlsl_node *parameter = wr_hlsl_parameter(function, i);
    const char *type = wr_hlsl_type_name(arena, parameter->type);
    const char *name = wr_arena_format(arena, "stage_argument%zu", i);
    wr_text_format(&text, "%s %s = (%s)5.25;\n", type, name, type);
    WR_PUSH(arena, &arguments, name);
    if (parameter->flags & WR_HLSL_IS_OUT) add_outputs(arena, results, name, parameter->type);
  }
  if (function->type->slot_count)
    wr_text_format(&text, "%s stage_result = ", wr_hlsl_type_name(arena, function->type));
  add_outputs(arena, results, "stage_result", function->type);
  wr_text_format(&text, "stage_function(%s);\n", wr_strings_join(arena, arguments, ", "));
  return wr_text_string(&text);
}

static bool wrap(wr_tree_cutter *cutter, const wr_hlsl_node *function, const char *call,
                 const output *observed) {
  wr_text text = {.arena = cutter->arena};
  if (observed)
    wr_text_format(&text, "\nRWStructuredBuffer<%s> observed : register(u30);",
                   wr_hlsl_type_name(cutter->arena, observed->type));
  wr_text_format(&text, "\n[numthreads(1, 1, 1)]\nvoid %s() {\n%s", function->text, call);
  if (observed) wr_text_format(&text, "observed[0] = %s;\n", observed->text);
  wr_text_append(&text, "}\n");
  uint32_t name = wr_hlsl_child(function, WR_HLSL_BASE_TYPE)->end;
  cutter->stage = "comp";
  wr_tree_cut_tokens(cutter, (wr_hlsl_edit){name, name + 1, "stage_function"});
  return wr_tree_cut_tokens(cutter,
                            (wr_hlsl_edit){function->end, function->end, wr_text_string(&text)});
}

bool wr_tree_use_compute_stage(wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  if (!cutter->witness || !wr_tree_is_hlsl(cutter) || !wr_tree_is_entry_point(cutter, node) ||
      node->problem || !wr_hlsl_word_in(cutter->attempt->candidate->stage, "vert frag"))
    return false;
  outputs results = {0};
  const char *call = call_of(cutter->arena, node, &results);
  if (cutter->witness->in_buffer)
    return wr_tree_take_place(cutter, node, 0) && wrap(cutter, node, call, NULL);
  for (size_t i = 0; i < results.count; i++)
    if (wr_tree_take_place(cutter, node, i)) return wrap(cutter, node, call, &results.items[i]);
  return false;
}
