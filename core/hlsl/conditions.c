#include "core/hlsl/conditions.h"

#include "core/base/text.h"
#include "core/hlsl/constants.h"
#include "core/hlsl/parser.h"

typedef struct {
  wr_hlsl_macros *macros;
  bool may_guess;
  wr_error *error;
} tester;

static bool look_up(const tester *state, const char *name, bool *is_defined) {
  *is_defined = wr_hlsl_macros_have(state->macros, name);
  bool is_a_compilers = (wr_string_starts_with(name, "__") && !wr_string_ends_with(name, "H__")) ||
                        wr_string_starts_with(name, "GL_") || !strcmp(name, "VULKAN");
  if (*is_defined || !is_a_compilers || state->may_guess) return true;
  return WR_FAIL(state->error, "whether %s is defined depends on the compiler", name);
}

static wr_hlsl_token number_token(bool value) {
  return (wr_hlsl_token){value ? "1" : "0", WR_HLSL_TOKEN_NUMBER};
}

static bool replace_defined(const tester *state, wr_hlsl_tokens input, wr_hlsl_tokens *output) {
  for (size_t i = 0; i < input.count; i++) {
    wr_hlsl_token token = input.items[i];
    if (wr_hlsl_token_is(&token, "defined") && i + 1 < input.count) {
      bool in_parentheses = i + 3 < input.count && wr_hlsl_token_is(&input.items[i + 1], "(");
      bool is_defined;
      if (!look_up(state, input.items[i + 1 + in_parentheses].text, &is_defined)) return false;
      token = number_token(is_defined);
      i += in_parentheses ? 3 : 1;
    }
    WR_PUSH(state->macros->arena, output, token);
  }
  return true;
}

static bool test_expression(const tester *state, wr_hlsl_tokens tokens, bool *holds) {
  wr_hlsl_tokens replaced = {0}, expanded = {0};
  if (!replace_defined(state, tokens, &replaced) ||
      !wr_hlsl_macros_expand(state->macros, replaced, &expanded, state->error))
    return false;
  WR_FOREACH(token, &expanded) {
    if (token->kind != WR_HLSL_TOKEN_WORD) continue;
    if (!look_up(state, token->text, holds)) return false;
    if (wr_hlsl_token_is(token, "true")) return WR_FAIL(state->error, "compilers differ on true");
    *token = number_token(false);
  }
  const wr_hlsl_node *expression = wr_hlsl_parse_lone_expression(state->macros->arena, expanded);
  int64_t value;
  if (!expression || !wr_hlsl_fold_integer(expression, &value))
    return WR_FAIL(state->error, "the condition is no integer constant");
  *holds = value;
  return true;
}

bool wr_hlsl_test_condition(wr_hlsl_macros *macros, const char *directive, wr_hlsl_tokens rest,
                            bool may_guess, bool *holds, wr_error *error) {
  tester state = {macros, may_guess, error};
  *holds = true;
  if (!strcmp(directive, "else")) return true;
  if (!wr_string_ends_with(directive, "def")) return test_expression(&state, rest, holds);
  if (!rest.count) return WR_FAIL(error, "#%s needs a name", directive);
  if (!look_up(&state, rest.items[0].text, holds)) return false;
  *holds ^= !strcmp(directive, "ifndef");
  return true;
}
