// Breaches of the language that glslang lets through, and that leave it no right translation.
// Unlike the rules of rules.c these are certain, and they need only the types of the node itself.
#include <strings.h>

#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/hlsl/layout.h"
#include "core/hlsl/rules.h"
#include "core/hlsl/system_values.h"

typedef struct {
  wr_arena *arena;
  const wr_hlsl_program *program;
  wr_map taken; // The names of a struct's members, and the words of a cbuffer.
} search;

static bool is_taken(search *state, const wr_hlsl_node *owner, uint64_t part) {
  return wr_map_insert(state->arena, &state->taken, wr_hash_combine((uintptr_t)owner, part))
      ->number++;
}

static bool overlaps(search *state, const wr_hlsl_node *member) {
  wr_hlsl_node alone = *member, *members[] = {&alone};
  const wr_hlsl_type *type = wr_hlsl_struct_type(state->arena, "", (wr_hlsl_nodes){members, 1, 0});
  wr_hlsl_layout layout;
  if (!type || !wr_hlsl_lay_out(state->arena, type, WR_HLSL_LAYOUT_REGISTERS, false, &layout))
    return false;
  for (uint32_t slot = 0; slot < type->slot_count; slot++)
    if (is_taken(state, member->parent->parent, layout.offsets[slot])) return true;
  return false;
}

static bool has_position(const wr_hlsl_type *type) {
  WR_FOREACH(member, &wr_hlsl_type_without_arrays(type)->members)
    if (!strcasecmp(wr_hlsl_semantic(*member), "SV_Position")) return true;
  return false;
}

static const char *of_variable(search *state, const wr_hlsl_node *node) {
  const wr_hlsl_node *list = node->parent->parent,
                     *built_in = wr_hlsl_prefix_item(node, "vk::builtin");
  const wr_hlsl_type *element = wr_hlsl_type_without_arrays(node->type);
  if (list->kind == WR_HLSL_STRUCT && is_taken(state, list, wr_hash_string(node->text)))
    return "a member declared twice";
  if (list->parent && list->parent->kind == WR_HLSL_BUFFER &&
      wr_hlsl_find_child(wr_hlsl_annotations(node), "packoffset") && overlaps(state, node))
    return "members that overlap";
  if (wr_hlsl_prefix_item(node, "vk::input_attachment_index") &&
      !(element->resource && wr_string_starts_with(element->resource->name, "SubpassInput")))
    return "an attachment that is no SubpassInput";
  if (built_in && wr_hlsl_find_child(built_in, "\"PointSize\"") && element->scalar != WR_HLSL_FLOAT)
    return "a point size that is no float";
  bool is_interface = list->parent && list->parent->kind == WR_HLSL_FUNCTION &&
                      list->kind == WR_HLSL_LIST &&
                      wr_hlsl_text_is(list->parent, state->program->entry_point);
  return is_interface && !strcmp(state->program->stage, "frag") && node->type->length > 1 &&
                 has_position(element)
             ? "several positions of one pixel"
             : NULL;
}

static const char *of_method(const wr_hlsl_node *node) {
  const wr_hlsl_type *object = wr_hlsl_child(node, 0)->type;
  return object && object->resource && wr_string_starts_with(node->text, "SampleCmp") &&
                 !wr_hlsl_scalar_is_float(object->element->scalar)
             ? "a comparison with texels that are no floats"
             : NULL;
}

const char *wr_hlsl_mistake(wr_arena *arena, const wr_hlsl_program *program) {
  search state = {arena, program};
  WR_FOREACH(each, &program->nodes) {
    const wr_hlsl_node *node = *each;
    const char *cause = node->kind == WR_HLSL_METHOD                   ? of_method(node)
                        : node->kind == WR_HLSL_VARIABLE && node->type ? of_variable(&state, node)
                                                                       : NULL;
    if (cause)
      return wr_arena_format(arena, "line %u: %s", program->tree->tokens.items[node->first].line,
                             cause);
  }
  return NULL;
}
