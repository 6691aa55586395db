// The rules for qualifiers, attributes, variables, types and functions.
#include <ctype.h>

#include "core/base/text.h"
#include "core/hlsl/constants.h"
#include "core/hlsl/inspection.h"
#include "core/hlsl/system_values.h"

static bool has_arguments_from(const wr_hlsl_node *node, int64_t lowest, int64_t highest) {
  int64_t value;
  WR_FOREACH(argument, &node->children)
    if (!wr_hlsl_fold_integer(*argument, &value) || value < lowest || value > highest) return false;
  return true;
}

static bool is_parameter(const wr_hlsl_node *declaration) {
  return declaration->parent->kind == WR_HLSL_LIST && declaration->parent->parent &&
         declaration->parent->parent->kind == WR_HLSL_FUNCTION;
}

static const char *qualifiers_of(const wr_hlsl_node *declaration) {
  if (declaration->kind == WR_HLSL_FUNCTION) return "static inline precise";
  if (declaration->kind != WR_HLSL_DECLARATION) return "";
  if (!declaration->parent->parent) return "static const groupshared typedef uniform";
  if (is_parameter(declaration)) return "in out inout const nointerpolation";
  if (declaration->parent->kind == WR_HLSL_STRUCT) return "nointerpolation";
  return wr_hlsl_enclosing(declaration, WR_HLSL_FUNCTION) ? "static const precise typedef" : "";
}

static const char *qualifier(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  const wr_hlsl_node *declaration = node->parent->parent;
  const wr_hlsl_type *type = wr_hlsl_child(declaration, WR_HLSL_BASE_TYPE)->type;
  bool is_order = wr_hlsl_word_in(node->text, "row_major column_major");
  // Two of one family contradict each other.
  const char *family =
      is_order                                                                         ? "order"
      : wr_hlsl_word_in(node->text, "groupshared typedef static uniform in out inout") ? "storage"
                                                                                       : node->text;
  bool fits = is_order ? type && type->shape == WR_HLSL_SHAPE_MATRIX
                       : wr_hlsl_word_in(node->text, qualifiers_of(declaration));
  return fits && !wr_hlsl_is_repeated(state, node->parent, family) ? NULL
                                                                   : "a qualifier out of place";
}

static const char *attribute(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  static const struct {
    const char *names;
    wr_hlsl_kind owner;
    uint8_t fewest, most, lowest, highest; // Arguments, and their values.
  } rows[] = {
      {"numthreads", WR_HLSL_FUNCTION, 3, 3, 1, 64},
      {"vk::binding", WR_HLSL_DECLARATION, 1, 2, 0, 255},
      {"vk::binding", WR_HLSL_BUFFER, 1, 2, 0, 255},
      {"unroll", WR_HLSL_LOOP, 0, 1, 1, 255},
      {"loop fastopt allow_uav_condition", WR_HLSL_LOOP},
      {"branch flatten", WR_HLSL_IF},
      {"branch flatten forcecase call", WR_HLSL_SWITCH},
  };
  const wr_hlsl_node *owner = node->parent->parent;
  if (owner->kind == WR_HLSL_ATTRIBUTED) owner = wr_hlsl_child(owner, 1);
  const wr_hlsl_type *type =
      owner->kind == WR_HLSL_DECLARATION ? wr_hlsl_child(owner, WR_HLSL_BASE_TYPE)->type : NULL;
  bool may_have_one =
      !wr_hlsl_is_repeated(state, node->parent, "attribute") && (!type || type->resource);
  for (size_t i = 0; may_have_one && i < WR_COUNT_OF(rows); i++) {
    if (owner->kind == rows[i].owner && wr_hlsl_word_in(node->text, rows[i].names) &&
        node->children.count >= rows[i].fewest && node->children.count <= rows[i].most &&
        has_arguments_from(node, rows[i].lowest, rows[i].highest))
      return NULL;
  }
  return "an attribute out of place";
}

static const char *annotation(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  const wr_hlsl_node *owner = node->parent->parent;
  if (wr_hlsl_is_repeated(state, node->parent, "annotation")) return "an annotation too many";
  // A cbuffer without data has no type.
  if (!owner->type) return NULL;
  if (owner->bit_width)
    return wr_hlsl_states_2021(state) && owner->parent->parent->kind == WR_HLSL_STRUCT
               ? NULL
               : "a bit field out of place";
  const wr_hlsl_resource_kind *kind = wr_hlsl_type_without_arrays(owner->type)->resource;
  if (!kind) {
    bool takes_semantic = owner->kind == WR_HLSL_FUNCTION || is_parameter(owner->parent) ||
                          owner->parent->parent->kind == WR_HLSL_STRUCT;
    return takes_semantic && !node->children.count ? NULL : "an annotation out of place";
  }
  const char *name = node->children.count ? wr_hlsl_child(node, 0)->text : "";
  return wr_hlsl_text_is(node, "register") && owner->flags & WR_HLSL_IS_BOUND &&
                 *name == wr_hlsl_register_class(kind) && isdigit((unsigned char)name[1])
             ? NULL
             : "a register of the wrong class";
}

// A cbuffer's members are globals, and a function's parameters belong to its outermost block.
static const wr_hlsl_node *scope_of(const wr_hlsl_node *declaration) {
  const wr_hlsl_node *scope = declaration->parent;
  const wr_hlsl_node *owner = scope->parent;
  if (owner && owner->kind == WR_HLSL_BUFFER) return owner->parent;
  return owner && owner->kind == WR_HLSL_FUNCTION ? owner : scope;
}

static bool is_keyword(const char *name) {
  return wr_hlsl_word_in(
      name,
      "break case cbuffer centroid class column_major const continue default discard do else "
      "extern false for globallycoherent groupshared if in inline inout linear namespace "
      "nointerpolation out precise return row_major sampler snorm static string struct switch "
      "tbuffer this true typedef uniform unorm volatile while");
}

static const char *variable(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  wr_hlsl_type unused;
  if (!*node->text || wr_hlsl_type_from_name(node->text, &unused) || is_keyword(node->text))
    return "a variable without a name of its own";
  if (wr_hlsl_is_repeated(state, scope_of(node->parent), node->text))
    return "a name declared twice";
  bool has_value = wr_hlsl_is_present(wr_hlsl_child(node, WR_HLSL_INITIAL_VALUE));
  if (wr_hlsl_prefix_item(node, "const") && !has_value && !is_parameter(node->parent))
    return "a constant without a value";
  if (node->flags & WR_HLSL_IS_READ_ONLY && node->flags & (WR_HLSL_IS_OUT | WR_HLSL_IS_SHARED))
    return "a constant that is written";
  if (has_value && (node->flags & (WR_HLSL_IS_BOUND | WR_HLSL_IS_IN_BUFFER | WR_HLSL_IS_OUT) ||
                    node->parent->parent->kind == WR_HLSL_STRUCT))
    return "an initialiser out of place";
  if (node->flags & WR_HLSL_IS_SHARED && !wr_hlsl_in_stage(state, "comp"))
    return "groupshared outside a compute shader";
  // Whether another can be compiled depends on what legalisation can remove.
  return wr_hlsl_type_has_resource(node->type) && !(node->flags & WR_HLSL_IS_BOUND)
             ? "a resource that is not bound"
             : NULL;
}

static const char *declaration(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  const wr_hlsl_token *last = &state->program->tree->tokens.items[node->end - 1];
  bool declares = node->children.count > WR_HLSL_CONTENTS ||
                  wr_hlsl_child(node, WR_HLSL_BASE_TYPE)->kind == WR_HLSL_STRUCT;
  return declares && (is_parameter(node) || wr_hlsl_token_is(last, ";"))
             ? NULL
             : "an unfinished declaration";
}

static const char *structure(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  if (node->parent->kind != WR_HLSL_DECLARATION || is_parameter(node->parent))
    return "a struct defined out of place";
  // The instances of a template share its name. Their types have none.
  return *node->text && (!node->type || *node->type->name) &&
                 wr_hlsl_is_repeated(state, scope_of(node->parent), node->text)
             ? "a name declared twice"
             : NULL;
}

static const char *buffer(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  return *node->text && !node->parent->parent &&
                 !wr_hlsl_is_repeated(state, node->parent, node->text)
             ? NULL
             : "a cbuffer without a name of its own";
}

static const char *type_name(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  (void)state;
  const wr_hlsl_resource_kind *kind = node->type ? node->type->resource : NULL;
  if (!kind || wr_string_starts_with(kind->name, "Sampler")) return NULL;
  const wr_hlsl_type *element = node->type->element;
  switch (kind->class) {
  case WR_HLSL_OTHER_RESOURCE: return "a resource whose rules are not known";
  case WR_HLSL_BYTE_BUFFER: return node->children.count ? "a byte buffer with elements" : NULL;
  case WR_HLSL_STRUCTURED_BUFFER: return node->children.count ? NULL : "a buffer without elements";
  case WR_HLSL_CONSTANT_BUFFER:
    return element && element->shape == WR_HLSL_SHAPE_STRUCT ? NULL : "a buffer without a struct";
  default:
    return (node->children.count || !kind->is_writable) &&
                   wr_hlsl_scalar_width(element->scalar) == 32
               ? NULL
               : "texels that are not made of words";
  }
}

// Functions --------------------------------------------------------------------------------------

// TEXCOORD and texcoord0 are one.
static const char *plain_semantic(wr_arena *arena, const char *semantic, bool is_output) {
  char *plain = wr_arena_format(arena, "%d%s%s", is_output, semantic,
                                isdigit((unsigned char)semantic[strlen(semantic) - 1]) ? "" : "0");
  for (char *letter = plain; *letter; letter++) *letter = (char)tolower((unsigned char)*letter);
  return plain;
}

static bool fits_interface(wr_hlsl_inspection *state, const wr_hlsl_node *declared,
                           bool is_output) {
  const wr_hlsl_type *type = declared->type;
  const char *semantic = wr_hlsl_semantic(declared), *stage = state->program->stage;
  if (!type->slot_count) return !*semantic;
  if (type->shape == WR_HLSL_SHAPE_STRUCT && !*semantic) {
    WR_FOREACH(member, &type->members)
      if (!fits_interface(state, *member, is_output)) return false;
    return true;
  }
  if (!*semantic || type->shape > WR_HLSL_SHAPE_VECTOR ||
      wr_hlsl_is_repeated(state, NULL, plain_semantic(state->arena, semantic, is_output)))
    return false;
  const wr_hlsl_system_value *value = wr_hlsl_system_value_find(semantic, stage, is_output);
  if (value)
    return wr_hlsl_system_value_takes(value, type) &&
           (type->slot_count == value->count || wr_hlsl_in_stage(state, "comp"));
  return wr_hlsl_scalar_width(type->scalar) == 32 &&
         wr_hlsl_has_location(semantic, stage, is_output);
}

static const char *entry_point(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  if (state->has_entry_point) return "a second entry point";
  state->has_entry_point = true;
  if (wr_hlsl_in_stage(state, "comp") != (wr_hlsl_prefix_item(node, "numthreads") != NULL))
    return "numthreads, which a compute shader needs and no other has";
  bool fits = fits_interface(state, node, true);
  for (size_t i = 0; fits && i < wr_hlsl_parameter_count(node); i++) {
    const wr_hlsl_node *parameter = wr_hlsl_parameter(node, i);
    fits = (!(parameter->flags & WR_HLSL_IS_IN) || fits_interface(state, parameter, false)) &&
           (!(parameter->flags & WR_HLSL_IS_OUT) || fits_interface(state, parameter, true));
  }
  return fits ? NULL : "inputs or outputs without fitting semantics";
}

static bool has_misplaced_default(const wr_hlsl_node *function) {
  bool needs_one = false;
  for (size_t i = 0; i < wr_hlsl_parameter_count(function); i++) {
    const wr_hlsl_node *value =
        wr_hlsl_child(wr_hlsl_parameter(function, i), WR_HLSL_INITIAL_VALUE);
    if (wr_hlsl_is_present(value) ? !wr_hlsl_is_constant(value) : needs_one) return true;
    needs_one = wr_hlsl_is_present(value);
  }
  return false;
}

static const char *function(wr_hlsl_inspection *state, const wr_hlsl_node *node) {
  const wr_hlsl_node *body = wr_hlsl_child(node, WR_HLSL_BODY);
  if (!node->type || !wr_hlsl_is_present(body)) return "a function without a body";
  if (node->type->slot_count &&
      (!body->children.count ||
       !wr_hlsl_text_is(wr_hlsl_child(body, body->children.count - 1), "return")))
    return "a function that does not end by returning its result";
  if (wr_string_starts_with(node->text, "operator") &&
      ispunct((unsigned char)node->text[strlen("operator")]) &&
      node->text[strlen("operator")] != '_') {
    const char *symbol = node->text + strlen("operator");
    size_t count = wr_hlsl_parameter_count(node);
    if (!wr_hlsl_states_2021(state) || node->parent->kind != WR_HLSL_STRUCT || count > 1 ||
        (count ? wr_hlsl_word_in(symbol, "! ~") : !wr_hlsl_word_in(symbol, "+ - ! ~")))
      return "an operator out of place";
  }
  if (node->flags & WR_HLSL_IS_OUT &&
      wr_hlsl_token_is(&state->program->tree->tokens.items[body->first - 1], "const"))
    return "a const method that changes its object";
  if (has_misplaced_default(node)) return "a default argument that is not constant, or not last";
  return wr_hlsl_text_is(node, state->program->entry_point) ? entry_point(state, node) : NULL;
}

wr_hlsl_rule *wr_hlsl_declaration_rule(const wr_hlsl_node *node) {
  static wr_hlsl_rule *const rules[WR_HLSL_INITIALIZER + 1] = {
      [WR_HLSL_QUALIFIER] = qualifier,     [WR_HLSL_ATTRIBUTE] = attribute,
      [WR_HLSL_ANNOTATION] = annotation,   [WR_HLSL_TYPE] = type_name,
      [WR_HLSL_STRUCT] = structure,        [WR_HLSL_BUFFER] = buffer,
      [WR_HLSL_DECLARATION] = declaration, [WR_HLSL_VARIABLE] = variable,
      [WR_HLSL_FUNCTION] = function,
  };
  return rules[node->kind];
}
