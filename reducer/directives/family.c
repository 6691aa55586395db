#include "core/base/text.h"
#include "core/hlsl/printer.h"
#include "reducer/directives/directives.h"
#include "reducer/families.h"

const char *wr_directive_name(wr_arena *arena, const wr_hlsl_token *token, wr_hlsl_tokens *rest) {
  wr_hlsl_tokens words = token->kind == WR_HLSL_TOKEN_DIRECTIVE
                             ? wr_hlsl_lex_fragment(arena, token->text + 1)
                             : (wr_hlsl_tokens){0};
  if (rest) *rest = words.count ? (wr_hlsl_tokens){words.items + 1, words.count - 1, 0} : words;
  return words.count ? words.items[0].text : "";
}

void wr_case_set_tokens(wr_arena *arena, wr_case *source, wr_hlsl_tokens tokens) {
  wr_case_set_shader(source, wr_string_as_bytes(wr_hlsl_print(arena, &(wr_hlsl_tree){tokens},
                                                              (wr_hlsl_edits){0})));
}

static void inline_includes(const wr_attempt *attempt) {
  if (attempt->candidate->n_attachments && wr_chooser_take(attempt->chooser))
    wr_inline_includes(attempt->arena, attempt->candidate);
}

static const wr_case_pass rows[] = {
    {{"inline-includes", WR_TIER_COARSE}, inline_includes},
    {{"settle-conditionals", WR_TIER_COARSE}, wr_settle_conditionals},
    {{"choose-branches", WR_TIER_COARSE, true}, wr_choose_branches},
    {{"expand-macros", WR_TIER_COARSE}, wr_expand_macros},
};

WR_CASE_PASS_FAMILY(wr_directive_family, wr_case_is_like_c, rows);
