#include "core/hlsl/constants.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "core/hlsl/checker.h"

bool wr_hlsl_literal_read(const char *text, wr_hlsl_literal *literal) {
  static const struct {
    const char *suffix;
    bool is_real;
    wr_hlsl_scalar scalar;
  } suffixes[] = {
      {"", false, WR_HLSL_INT},       {"u", false, WR_HLSL_UINT},  {"ll", false, WR_HLSL_INT64},
      {"ull", false, WR_HLSL_UINT64}, {"", true, WR_HLSL_FLOAT},   {"f", true, WR_HLSL_FLOAT},
      {"h", true, WR_HLSL_HALF},      {"l", true, WR_HLSL_DOUBLE},
  };
  *literal = (wr_hlsl_literal){WR_HLSL_BOOL, true, *text == 't'};
  if (isalpha((unsigned char)*text)) return true;
  bool is_real = strncasecmp(text, "0x", 2) && strpbrk(text, ".eE");
  char *suffix;
  errno = 0;
  if (is_real)
    literal->real = strtod(text, &suffix);
  else
    literal->integer = strtoull(text, &suffix, 0);
  for (size_t i = 0; i < WR_COUNT_OF(suffixes) && !errno; i++) {
    if (suffixes[i].is_real != is_real || strcasecmp(suffix, suffixes[i].suffix)) continue;
    literal->scalar = suffixes[i].scalar;
    literal->has_suffix = *suffix;
    return literal->integer <= UINT32_MAX || literal->scalar != WR_HLSL_UINT;
  }
  return false;
}

const wr_hlsl_node *wr_hlsl_bare_literal(const wr_hlsl_node *node) {
  while (node->kind == WR_HLSL_GROUP ||
         (node->kind == WR_HLSL_UNARY && wr_hlsl_word_in(node->text, "+ -")))
    node = wr_hlsl_child(node, 0);
  wr_hlsl_literal literal;
  bool is_literal = node->kind == WR_HLSL_LITERAL && wr_hlsl_literal_read(node->text, &literal);
  return is_literal && !literal.has_suffix ? node : NULL;
}

static bool fold_binary(const char *operator, int64_t left, int64_t right, int64_t *value) {
  bool divides = right > 0 && left >= 0, shifts = right >= 0 && right < 31 && left >= 0;
  const struct {
    const char *operator;
    bool is_defined;
    int64_t value;
  } results[] = {
      {"+", true, left + right},
      {"-", true, left - right},
      {"*", true, left * right},
      {"/", divides, divides ? left / right : 0},
      {"%", divides, divides ? left % right : 0},
      {"<<", shifts, shifts ? left << right : 0},
      {">>", shifts, shifts ? left >> right : 0},
      {"&", true, left & right},
      {"|", true, left | right},
      {"^", true, left ^ right},
      {"&&", true, left && right},
      {"||", true, left || right},
      {"==", true, left == right},
      {"!=", true, left != right},
      {"<", true, left < right},
      {">", true, left > right},
      {"<=", true, left <= right},
      {">=", true, left >= right},
  };
  for (size_t i = 0; i < WR_COUNT_OF(results); i++) {
    *value = results[i].value;
    if (!strcmp(operator, results[i].operator)) return results[i].is_defined;
  }
  return false;
}

static bool fold(const wr_hlsl_node *node, int64_t *value) {
  int64_t operands[3] = {0};
  for (size_t i = 0; i < node->children.count; i++)
    if (i == WR_COUNT_OF(operands) || !wr_hlsl_fold_integer(wr_hlsl_child(node, i), &operands[i]))
      return false;
  wr_hlsl_literal literal;
  switch (node->kind) {
  case WR_HLSL_LITERAL:
    if (!wr_hlsl_literal_read(node->text, &literal)) return false;
    *value = (int64_t)WR_MIN(literal.integer, INT64_MAX);
    return !wr_hlsl_scalar_is_float(literal.scalar);
  case WR_HLSL_NAME:
    if (!node->declaration || !(node->declaration->flags & WR_HLSL_IS_FOLDED)) return false;
    *value = node->declaration->folded_value;
    return true;
  case WR_HLSL_GROUP: *value = operands[0]; return true;
  case WR_HLSL_UNARY:
    *value = *node->text == '!' ? !operands[0] : *node->text == '-' ? -operands[0] : operands[0];
    return *node->text != '~';
  case WR_HLSL_BINARY: return fold_binary(node->text, operands[0], operands[1], value);
  case WR_HLSL_CONDITIONAL: *value = operands[0] ? operands[1] : operands[2]; return true;
  default: return false;
  }
}

bool wr_hlsl_fold_integer(const wr_hlsl_node *node, int64_t *value) {
  if (!fold(node, value) || *value < INT32_MIN || *value > INT32_MAX) return false;
  return *value >= 0 || !node->type || node->type->scalar == WR_HLSL_INT;
}
