#include "mutators/hlsl/mutation.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/hlsl/evaluator.h"
#include "core/hlsl/parser.h"
#include "mutators/hlsl/hlsl.h"

enum { MOST_ATTEMPTS = 8, WILD_PERCENT = 20, DOUBTFUL_PERCENT = 2 };

static const wr_hlsl_node *pick_in(wr_random *random, const wr_hlsl_tree *tree,
                                   wr_hlsl_node_test *test) {
  size_t count = 0;
  WR_FOREACH(node, &tree->nodes) count += test(*node);
  size_t wanted = wr_random_below(random, count);
  WR_FOREACH(node, &tree->nodes)
    if (test(*node) && !wanted--) return *node;
  return NULL;
}

const wr_hlsl_node *wr_hlsl_pick_node(wr_hlsl_mutation *mutation, wr_hlsl_node_test *test) {
  return pick_in(mutation->builder.random, mutation->tree, test);
}

const char *wr_hlsl_text_of(const wr_hlsl_mutation *mutation, const wr_hlsl_node *node) {
  return wr_hlsl_print_node(mutation->builder.arena, mutation->tree, node);
}

void wr_hlsl_replace_tokens(wr_hlsl_mutation *mutation, uint32_t first, uint32_t end,
                            const char *text) {
  WR_PUSH(mutation->builder.arena, &mutation->edits, (wr_hlsl_edit){first, end, text});
}

void wr_hlsl_replace(wr_hlsl_mutation *mutation, const wr_hlsl_node *node, const char *text) {
  wr_hlsl_replace_tokens(mutation, node->first, node->end, text);
}

void wr_hlsl_insert(wr_hlsl_mutation *mutation, uint32_t token, const char *text) {
  wr_hlsl_replace_tokens(mutation, token, token, text);
}

// Fresh names are a letter and a number, so they start above every number that follows a letter.
static unsigned first_free_number(const wr_hlsl_tree *tree) {
  unsigned long highest = 0;
  WR_FOREACH(token, &tree->tokens) {
    for (const char *next = token->text; token->kind != WR_HLSL_TOKEN_NUMBER && *next; next++) {
      if (!isalpha((unsigned char)*next) || !isdigit((unsigned char)next[1])) continue;
      unsigned long number = strtoul(next + 1, NULL, 10);
      if (number < INT32_MAX) highest = WR_MAX(highest, number);
    }
  }
  return (unsigned)highest + 1;
}

static bool start(wr_hlsl_mutation *mutation, wr_arena *arena, wr_random *random,
                  const char *profile, const wr_case *test_case) {
  wr_hlsl_tree *tree = wr_hlsl_parse(arena, wr_case_shader(test_case), NULL);
  if (!tree || !tree->tokens.count) return false;
  tree->version = wr_hlsl_stated_version(wr_case_options(test_case));
  wr_hlsl_check(arena, tree);
  *mutation =
      (wr_hlsl_mutation){wr_hlsl_builder_create(arena, random, profile, test_case->stage), tree};
  mutation->builder.name_count = first_free_number(tree);
  return true;
}

// A compiler with a profile runs as a command, at a cost that is wasted on most of what is no HLSL.
static bool is_worth_running(wr_arena *arena, wr_random *random,
                             const wr_mutation_settings *settings, const wr_case *mutant,
                             const wr_case *parent) {
  return !settings->hlsl_profile || !*settings->hlsl_profile ||
         !wr_hlsl_doubt(arena, wr_hlsl_load(arena, mutant)) ||
         wr_random_percent(
             random, wr_hlsl_doubt(arena, wr_hlsl_load(arena, parent)) ? 100 : DOUBTFUL_PERCENT);
}

static bool finish(const wr_hlsl_mutation *mutation, const wr_mutation_settings *settings,
                   wr_case *test_case, bool keeps_validity) {
  if (!mutation->edits.count) return false;
  wr_arena *arena = mutation->builder.arena;
  wr_case mutant = *test_case;
  wr_case_set_shader(&mutant,
                     wr_string_as_bytes(wr_hlsl_print(arena, mutation->tree, mutation->edits)));
  if (!keeps_validity &&
      !is_worth_running(arena, mutation->builder.random, settings, &mutant, test_case))
    return false;
  mutant.valid_by_construction &= keeps_validity;
  mutant.may_be_ill_formed |= !keeps_validity;
  *test_case = mutant;
  return true;
}

static const wr_hlsl_mutator *pick_mutator(wr_random *random, const wr_hlsl_mutator *rows) {
  uint32_t total = 0;
  for (const wr_hlsl_mutator *row = rows; row->apply; row++) total += row->weight;
  for (uint32_t drawn = wr_random_below(random, total); drawn >= rows->weight; rows++)
    drawn -= rows->weight;
  return rows;
}

bool wr_mutate_hlsl_source(wr_arena *arena, wr_random *random, const wr_mutation_settings *settings,
                           wr_case *test_case) {
  wr_hlsl_mutation fresh;
  if (!start(&fresh, arena, random, settings->hlsl_profile, test_case)) return false;
  for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    wr_hlsl_mutation mutation = fresh;
    bool is_wild = wr_random_percent(random, WILD_PERCENT);
    const wr_hlsl_mutator *mutator =
        pick_mutator(random, is_wild ? wr_hlsl_wild_mutators : wr_hlsl_typed_mutators);
    mutator->apply(&mutation);
    if (finish(&mutation, settings, test_case, mutator->keeps_validity)) return true;
  }
  return false;
}

static bool is_global(const wr_hlsl_node *node) { return node->parent && !node->parent->parent; }

bool wr_splice_hlsl_sources(wr_arena *arena, wr_random *random,
                            const wr_mutation_settings *settings, wr_case *test_case,
                            const wr_case *donor) {
  static wr_hlsl_node_test *const sorts[] = {is_global, wr_hlsl_is_statement,
                                             wr_hlsl_is_expression};
  wr_hlsl_mutation mutation;
  const wr_hlsl_tree *other = wr_hlsl_parse(arena, wr_case_shader(donor), NULL);
  if (!other || !start(&mutation, arena, random, NULL, test_case)) return false;
  wr_hlsl_node_test *sort = WR_RANDOM_PICK(random, sorts);
  const wr_hlsl_node *target = pick_in(random, mutation.tree, sort);
  const wr_hlsl_node *source = pick_in(random, other, sort);
  if (!target || !source) return false;
  const char *text = wr_hlsl_print_operand(arena, other, source);
  if (sort == wr_hlsl_is_expression)
    wr_hlsl_replace(&mutation, target, text);
  else
    wr_hlsl_insert(&mutation, target->first, text);
  return finish(&mutation, settings, test_case, false);
}
