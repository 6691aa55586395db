// Runs a pass over the tree, and keeps from the tools the candidates that the checker refuses.
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/hlsl/evaluator.h"
#include "core/hlsl/parser.h"
#include "reducer/families.h"
#include "reducer/hlsl/cutter.h"

bool wr_hlsl_take_place(wr_hlsl_cutter *cutter, const wr_hlsl_node *node, uint64_t variant) {
  // What follows the node tells equal ones apart, and has been through the pass already.
  enum { CONTEXT = 8, LONGEST_KEY = 32 };
  uint64_t key = wr_hash_combine(variant, node->end - node->first);
  size_t end =
      WR_MIN(WR_MIN(node->end + CONTEXT, node->first + LONGEST_KEY), cutter->tree->tokens.count);
  for (size_t i = node->first; i < end; i++)
    key = wr_hash_combine(key, wr_hash_string(cutter->tree->tokens.items[i].text));
  return wr_chooser_take_keyed(cutter->attempt->chooser, key);
}

static void count_mentions(wr_hlsl_cutter *cutter, wr_hlsl_tokens tokens, size_t first, size_t end,
                           int change) {
  for (size_t i = first; i < end; i++) {
    const wr_hlsl_token *token = &tokens.items[i];
    if (token->kind == WR_HLSL_TOKEN_WORD)
      wr_map_insert(cutter->arena, &cutter->mentions, wr_hash_string(token->text))->number +=
          (uint64_t)change;
  }
}

bool wr_hlsl_cut_tokens(wr_hlsl_cutter *cutter, wr_hlsl_edit edit) {
  wr_hlsl_tokens inserted = wr_hlsl_lex_fragment(cutter->arena, edit.text);
  count_mentions(cutter, cutter->tree->tokens, edit.first, edit.end, -1);
  count_mentions(cutter, inserted, 0, inserted.count, 1);
  WR_PUSH(cutter->arena, &cutter->edits, edit);
  return true;
}

bool wr_hlsl_cut_node(wr_hlsl_cutter *cutter, const wr_hlsl_node *node, const char *replacement) {
  return wr_hlsl_cut_tokens(cutter, wr_hlsl_replacing(node, replacement));
}

void wr_hlsl_put_before(wr_hlsl_cutter *cutter, const wr_hlsl_node *node, const char *statements) {
  while (node->parent->kind != WR_HLSL_BLOCK) node = node->parent;
  wr_hlsl_cut_tokens(cutter, (wr_hlsl_edit){node->first, node->first, statements});
}

bool wr_hlsl_is_mentioned_outside(const wr_hlsl_cutter *cutter, const char *word,
                                  const wr_hlsl_node *node) {
  const wr_map_value *mentions = wr_map_find(&cutter->mentions, wr_hash_string(word));
  int64_t outside = mentions ? (int64_t)mentions->number : 0;
  for (uint32_t i = node->first; i < node->end; i++)
    outside -= wr_hlsl_token_is(&cutter->tree->tokens.items[i], word);
  return outside > 0;
}

bool wr_hlsl_is_entry_point(const wr_hlsl_cutter *cutter, const wr_hlsl_node *node) {
  const char *name = cutter->attempt->candidate->entry_point;
  return node->kind == WR_HLSL_FUNCTION && wr_hlsl_text_is(node, *name ? name : "main");
}

static const struct {
  wr_reduction_pass pass;
  wr_hlsl_cut *cut;
  bool keeps_validity; // As far as the checker cannot tell.
} rows[] = {
    {{"hlsl-drop-items", WR_TIER_COARSE}, wr_hlsl_drop_item, true},
    {{"hlsl-unwrap-statements", WR_TIER_COARSE}, wr_hlsl_unwrap_statement, true},
    {{"hlsl-use-constants", WR_TIER_COARSE}, wr_hlsl_use_constant, true},
    {{"hlsl-hoist-operands", WR_TIER_COARSE}, wr_hlsl_hoist_operand, true},
    {{"hlsl-drop-parameters", WR_TIER_COARSE}, wr_hlsl_drop_parameter, true},
    {{"hlsl-inline-variables", WR_TIER_COARSE}, wr_hlsl_inline_variable, true},
    {{"hlsl-inline-calls", WR_TIER_COARSE, true}, wr_hlsl_inline_call, true},
    {{"hlsl-isolate-expressions", WR_TIER_FINE, true}, wr_hlsl_isolate_expression, true},
    {{"hlsl-use-compute-stage", WR_TIER_FINE, true}, wr_hlsl_use_compute_stage},
    {{"hlsl-drop-decorations", WR_TIER_FINE}, wr_hlsl_drop_decoration},
    {{"hlsl-simplify-types", WR_TIER_FINE, true}, wr_hlsl_simplify_type},
    {{"hlsl-narrow-variables", WR_TIER_POLISH, true}, wr_hlsl_narrow_variable},
    {{"hlsl-merge-arguments", WR_TIER_POLISH, true}, wr_hlsl_merge_arguments},
    {{"hlsl-use-variables", WR_TIER_FINE}, wr_hlsl_use_variable},
    {{"hlsl-use-numbers", WR_TIER_POLISH, true}, wr_hlsl_use_number, true},
    {{"hlsl-use-registers", WR_TIER_FINE}, wr_hlsl_use_register, true},
    {{"hlsl-shorten-names", WR_TIER_POLISH}, wr_hlsl_shorten_name, true},
};

static void visit(wr_hlsl_cutter *cutter, wr_hlsl_cut *cut, const wr_hlsl_node *node) {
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

static void run(const wr_attempt *attempt, size_t index) {
  wr_case *candidate = attempt->candidate;
  bool must_stay_valid =
      attempt->verdict && wr_verdict_kind(attempt->verdict) == WR_KIND(REJECTS_VALID);
  wr_hlsl_tree *tree = wr_hlsl_parse(attempt->arena, wr_case_shader(candidate), NULL);
  if (!tree || (must_stay_valid && !rows[index].keeps_validity)) return;
  wr_hlsl_check(attempt->arena, tree);
  wr_hlsl_cutter cutter = {attempt->arena, attempt, tree,
                           attempt->verdict ? attempt->verdict->witness : NULL};
  count_mentions(&cutter, tree->tokens, 0, tree->tokens.count, 1);
  visit(&cutter, rows[index].cut, tree->root);
  if (!cutter.edits.count) return;
  wr_case changed = *candidate;
  wr_case_set_shader(&changed,
                     wr_string_as_bytes(wr_hlsl_print(attempt->arena, tree, cutter.edits)));
  changed.valid_by_construction = must_stay_valid;
  if (cutter.stage) changed.stage = (char *)cutter.stage;
  // A compiler is right to refuse a program that breaks a rule, often in the same words.
  standing reached = standing_of(attempt->arena, &changed);
  if (reached == WELL_FORMED ||
      (!must_stay_valid && reached >= standing_of(attempt->arena, candidate)))
    *candidate = changed;
}

static bool is_hlsl(const wr_case *test_case) { return test_case->language == WR_LANGUAGE(HLSL); }

static const wr_reduction_pass *pass_at(size_t index) {
  return index < WR_COUNT_OF(rows) ? &rows[index].pass : NULL;
}

const wr_pass_family wr_hlsl_family = {is_hlsl, pass_at, run};

// Macros and includes hide code from the other passes.
static void expand_directives(const wr_attempt *attempt) {
  const wr_hlsl_tree *expanded = wr_hlsl_load(attempt->arena, attempt->candidate)->tree;
  if (!expanded->tokens.count || !wr_chooser_take(attempt->chooser)) return;
  const char *source = wr_hlsl_print(attempt->arena, expanded, (wr_hlsl_edits){0});
  wr_case_set_shader(attempt->candidate, wr_string_as_bytes(source));
  attempt->candidate->n_attachments = 0;
}

static const wr_case_pass whole_case_rows[] = {
    {{"hlsl-expand-directives", WR_TIER_COARSE}, expand_directives}};
WR_CASE_PASS_FAMILY(wr_hlsl_directive_family, is_hlsl, whole_case_rows);
