// Runs a pass over the tree, and keeps from the tools the candidates that HLSL's checker
// refuses.
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/hlsl/evaluator.h"
#include "core/hlsl/parser.h"
#include "reducer/families.h"
#include "reducer/tree/cutter.h"
#include "reducer/tree/guesses.h"

bool wr_tree_take_place(wr_tree_cutter *cutter, const wr_hlsl_node *node, uint64_t variant) {
  // What follows the node tells equal ones apart, and has been through the pass already.
  enum { CONTEXT = 8, LONGEST_KEY = 32 };
  uint64_t key = wr_hash_combine(variant, node->end - node->first);
  size_t end =
      WR_MIN(WR_MIN(node->end + CONTEXT, node->first + LONGEST_KEY), cutter->tree->tokens.count);
  for (size_t i = node->first; i < end; i++)
    key = wr_hash_combine(key, wr_hash_string(cutter->tree->tokens.items[i].text));
  return wr_chooser_take_keyed(cutter->attempt->chooser, key);
}

static void count_mentions(wr_tree_cutter *cutter, wr_hlsl_tokens tokens, size_t first, size_t end,
                           int change) {
  for (size_t i = first; i < end; i++) {
    const wr_hlsl_token *token = &tokens.items[i];
    if (token->kind == WR_HLSL_TOKEN_WORD)
      wr_map_insert(cutter->arena, &cutter->mentions, wr_hash_string(token->text))->number +=
          (uint64_t)change;
  }
}

bool wr_tree_cut_tokens(wr_tree_cutter *cutter, wr_hlsl_edit edit) {
  wr_hlsl_tokens inserted = wr_hlsl_lex_fragment(cutter->arena, edit.text);
  count_mentions(cutter, cutter->tree->tokens, edit.first, edit.end, -1);
  count_mentions(cutter, inserted, 0, inserted.count, 1);
  WR_PUSH(cutter->arena, &cutter->edits, edit);
  return true;
}

bool wr_tree_cut_node(wr_tree_cutter *cutter, const wr_hlsl_node *node, const char *replacement) {
  return wr_tree_cut_tokens(cutter, wr_hlsl_replacing(node, replacement));
}

void wr_tree_put_before(wr_tree_cutter *cutter, const wr_hlsl_node *node, const char *statements) {
  while (node->parent->kind != WR_HLSL_BLOCK) node = node->parent;
  wr_tree_cut_tokens(cutter, (wr_hlsl_edit){node->first, node->first, statements});
}

bool wr_tree_is_mentioned_outside(const wr_tree_cutter *cutter, const char *word,
                                  const wr_hlsl_node *node) {
  const wr_map_value *mentions = wr_map_find(&cutter->mentions, wr_hash_string(word));
  int64_t outside = mentions ? (int64_t)mentions->number : 0;
  for (uint32_t i = node->first; i < node->end; i++)
    outside -= wr_hlsl_token_is(&cutter->tree->tokens.items[i], word);
  return outside > 0;
}

bool wr_tree_is_entry_point(const wr_tree_cutter *cutter, const wr_hlsl_node *node) {
  const char *name = cutter->attempt->candidate->entry_point;
  return node->kind == WR_HLSL_FUNCTION && wr_hlsl_text_is(node, *name ? name : "main");
}

static const struct {
  wr_reduction_pass pass;
  wr_tree_cut *cut;
  bool keeps_validity; // As far as the checker cannot tell.
} rows[] = {
    {{"drop-items", WR_TIER_COARSE}, wr_tree_drop_item, true},
    {{"unwrap-statements", WR_TIER_COARSE}, wr_tree_unwrap_statement, true},
    {{"use-constants", WR_TIER_COARSE}, wr_tree_use_constant, true},
    {{"hoist-operands", WR_TIER_COARSE}, wr_tree_hoist_operand, true},
    {{"drop-parameters", WR_TIER_COARSE}, wr_tree_drop_parameter, true},
    {{"inline-variables", WR_TIER_COARSE}, wr_tree_inline_variable, true},
    {{"inline-calls", WR_TIER_COARSE, true}, wr_tree_inline_call, true},
    {{"specialize-templates", WR_TIER_COARSE, true}, wr_tree_specialize_template, true},
    {{"promote-functions", WR_TIER_FINE, true}, wr_tree_promote_function},
    {{"isolate-expressions", WR_TIER_FINE, true}, wr_tree_isolate_expression, true},
    {{"use-compute-stage", WR_TIER_FINE, true}, wr_tree_use_compute_stage},
    {{"drop-decorations", WR_TIER_FINE}, wr_tree_drop_decoration},
    {{"drop-layout-items", WR_TIER_FINE}, wr_tree_drop_layout_item},
    {{"simplify-types", WR_TIER_FINE, true}, wr_tree_simplify_type},
    {{"narrow-variables", WR_TIER_POLISH, true}, wr_tree_narrow_variable},
    {{"merge-arguments", WR_TIER_POLISH, true}, wr_tree_merge_arguments},
    {{"use-variables", WR_TIER_FINE}, wr_tree_use_variable},
    {{"use-numbers", WR_TIER_POLISH, true}, wr_tree_use_number, true},
    {{"use-registers", WR_TIER_FINE}, wr_tree_use_register, true},
    {{"shorten-names", WR_TIER_POLISH}, wr_tree_shorten_name, true},
};

static void visit(wr_tree_cutter *cutter, wr_tree_cut *cut, const wr_hlsl_node *node) {
  const wr_chooser *chooser = cutter->attempt->chooser;
  if (chooser->offered >= chooser->end || cut(cutter, node)) return;
  for (size_t i = node->children.count; i--;) visit(cutter, cut, wr_hlsl_child(node, i));
}

typedef enum { NOT_UNDERSTOOD, WELL_TYPED, WELL_FORMED } standing;

static standing standing_of(wr_arena *arena, const wr_case *test_case) {
  const wr_hlsl_program *program = wr_hlsl_load(arena, test_case);
  if (wr_hlsl_first_problem(program)) return NOT_UNDERSTOOD;
  return wr_hlsl_doubt(arena, program) ? WELL_TYPED : WELL_FORMED;
}

static wr_hlsl_tree *typed_tree(wr_arena *arena, const wr_case *test_case) {
  wr_dialect dialect = test_case->language == WR_LANGUAGE(HLSL)   ? WR_DIALECT_HLSL
                       : test_case->language == WR_LANGUAGE(GLSL) ? WR_DIALECT_GLSL
                                                                  : WR_DIALECT_OPENCL;
  wr_hlsl_tree *tree = wr_hlsl_parse_dialect(arena, dialect, wr_case_shader(test_case), NULL);
  if (tree && dialect == WR_DIALECT_HLSL)
    wr_hlsl_check(arena, tree);
  else if (tree)
    wr_tree_guess_types(arena, tree);
  return tree;
}

// A compiler is right to refuse a program that breaks a rule, often in the same words.
static bool stands_as_well(wr_arena *arena, const wr_case *changed, const wr_case *original) {
  if (changed->language != WR_LANGUAGE(HLSL)) return !changed->valid_by_construction;
  standing reached = standing_of(arena, changed);
  return reached == WELL_FORMED ||
         (!changed->valid_by_construction && reached >= standing_of(arena, original));
}

static void run(const wr_attempt *attempt, size_t index) {
  wr_case *candidate = attempt->candidate;
  bool must_stay_valid =
      attempt->verdict && wr_verdict_kind(attempt->verdict) == WR_KIND(REJECTS_VALID);
  if (must_stay_valid && !rows[index].keeps_validity) return;
  const wr_hlsl_tree *tree = typed_tree(attempt->arena, candidate);
  if (!tree) return;
  wr_tree_cutter cutter = {attempt->arena, attempt, tree,
                           attempt->verdict ? attempt->verdict->witness : NULL};
  count_mentions(&cutter, tree->tokens, 0, tree->tokens.count, 1);
  visit(&cutter, rows[index].cut, tree->root);
  if (!cutter.edits.count) return;
  wr_case changed = *candidate;
  wr_case_set_shader(&changed,
                     wr_string_as_bytes(wr_hlsl_print(attempt->arena, tree, cutter.edits)));
  changed.valid_by_construction = must_stay_valid;
  if (cutter.stage) changed.stage = (char *)cutter.stage;
  if (stands_as_well(attempt->arena, &changed, candidate)) *candidate = changed;
}

static const wr_reduction_pass *pass_at(size_t index) {
  return index < WR_COUNT_OF(rows) ? &rows[index].pass : NULL;
}

const wr_pass_family wr_tree_family = {wr_case_is_like_c, pass_at, run};
