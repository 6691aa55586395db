#include "core/hlsl/kernel_constructs.h"

#include "core/base/text.h"
#include "core/hlsl/dialects.h"
#include "core/hlsl/parser.h"

static bool is_own_function(const wr_hlsl_tree *tree, const char *name) {
  WR_FOREACH(global, &tree->root->children) {
    if ((*global)->kind == WR_HLSL_FUNCTION && wr_hlsl_text_is(*global, name)) return true;
  }
  return false;
}

static bool has_vectors(const wr_hlsl_tree *tree) {
  WR_FOREACH(token, &tree->tokens) {
    wr_hlsl_type type;
    if (wr_dialect_type_from_name(WR_DIALECT_OPENCL, token->text, &type) && type.slot_count > 1)
      return true;
  }
  return false;
}

// A compiler handles convert_int_sat and convert_uchar4_sat in one place.
static const char *without_type(wr_arena *arena, const char *name) {
  wr_strings pieces = wr_string_split(arena, name, "_"), kept = {0};
  WR_FOREACH(piece, &pieces) {
    wr_hlsl_type type;
    if (!wr_dialect_type_from_name(WR_DIALECT_OPENCL, *piece, &type)) WR_PUSH(arena, &kept, *piece);
  }
  return wr_strings_join(arena, kept, "_");
}

static const char *operator_of(const wr_hlsl_node *node) {
  if (node->kind == WR_HLSL_CONDITIONAL) return "?:";
  bool is_operator = node->kind == WR_HLSL_UNARY || node->kind == WR_HLSL_BINARY ||
                     node->kind == WR_HLSL_ASSIGNMENT;
  return is_operator && !wr_hlsl_text_is(node, "=") ? node->text : NULL;
}

wr_strings wr_kernel_constructs(wr_arena *arena, wr_bytes source) {
  const wr_hlsl_tree *tree = wr_hlsl_parse_dialect(arena, WR_DIALECT_OPENCL, source, NULL);
  wr_strings calls = {0}, others = {0};
  if (!tree) return calls;
  const char *operands = has_vectors(tree) ? "(vector)" : "()";
  WR_FOREACH(each, &tree->nodes) {
    const wr_hlsl_node *node = *each;
    if (operator_of(node))
      wr_strings_add_once(arena, &others,
                          wr_arena_format(arena, "%s%s", operator_of(node), operands));
    if (node->kind != WR_HLSL_CALL || is_own_function(tree, node->text)) continue;
    // as_int4 and the like only name bits otherwise, and stand wherever a cast would for a scalar.
    wr_strings_add_once(arena, wr_string_starts_with(node->text, "as_") ? &others : &calls,
                        wr_arena_format(arena, "%s%s", without_type(arena, node->text), operands));
  }
  WR_FOREACH(token, &tree->tokens) {
    if (wr_hlsl_word_in(token->text, "constant do for goto struct switch union volatile while"))
      wr_strings_add_once(arena, &others, token->text);
  }
  wr_strings names = calls.count ? calls : others;
  wr_strings_sort(names);
  return names;
}
