// Operations whose type compilers differ on. The evaluator goes on with one, and contests the run.
#include "core/hlsl/constants.h"
#include "core/hlsl/machine.h"

static bool is_narrow_field(const wr_hlsl_node *node) {
  node = wr_hlsl_without_parentheses(node);
  return node->declaration && node->declaration->bit_width % 32 &&
         node->type->scalar == WR_HLSL_UINT;
}

static bool goes_into_words(const wr_hlsl_node *node) {
  const wr_hlsl_node *user = node->parent;
  while (user->kind == WR_HLSL_GROUP) user = user->parent;
  bool converts = user->kind == WR_HLSL_CAST || user->kind == WR_HLSL_VARIABLE ||
                  (user->kind == WR_HLSL_ASSIGNMENT && !user->text[1]);
  return converts && (user->type->scalar == WR_HLSL_INT || user->type->scalar == WR_HLSL_UINT);
}

// The draft specification converts operands only where their types differ.
static bool computes_on_bools(const wr_hlsl_node *node) {
  if (node->intrinsic || wr_hlsl_child(node, 0)->type->scalar != WR_HLSL_BOOL) return false;
  return wr_hlsl_word_in(node->text, "<< >>") ||
         (wr_hlsl_word_in(node->text, "+ - ~") &&
          wr_hlsl_child(node, node->children.count - 1)->type->scalar == WR_HLSL_BOOL);
}

static const char *open_in_2021(const wr_hlsl_node *node) {
  if (node->intrinsic && *node->intrinsic->signature == 'w' && node->type->scalar == WR_HLSL_INT &&
      !goes_into_words(node))
    return "compilers differ on whether the position of a bit has a sign";
  return computes_on_bools(node) ? "compilers differ on arithmetic with bools" : NULL;
}

// Beside a 16-bit value, a literal without a suffix has 16 bits or 32. As in C++, an unsigned bit
// field may become an int, unless it meets a uint.
void wr_hlsl_note_open_types(wr_hlsl_machine *machine, const wr_hlsl_node *node,
                             const wr_hlsl_type *type) {
  const char *contest = machine->program->tree->version >= 2021 ? open_in_2021(node) : NULL;
  bool is_short = machine->options.has_16_bit_types && wr_hlsl_scalar_width(type->scalar) == 16;
  bool has_field = false, has_unsigned = false;
  for (size_t i = node->kind == WR_HLSL_CONDITIONAL; i < node->children.count; i++) {
    const wr_hlsl_node *operand = wr_hlsl_child(node, i);
    if (is_short && wr_hlsl_bare_literal(operand) &&
        (!node->intrinsic || wr_hlsl_intrinsic_letter(node->intrinsic, i) == 'T'))
      contest = "compilers differ on the type of a literal beside a 16-bit value";
    *(is_narrow_field(operand) ? &has_field : &has_unsigned) |=
        operand->type->scalar == WR_HLSL_UINT;
  }
  if (has_field && !has_unsigned && type->scalar == WR_HLSL_UINT &&
      !wr_hlsl_word_in(node->text, "== !="))
    contest = "compilers differ on whether a bit field is promoted to int";
  if (contest) machine->run->contest = contest;
}
