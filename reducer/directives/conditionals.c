// Replaces a conditional, from its #if to its #endif, with one of its branches or with none.
#include "core/base/hash.h"
#include "core/hlsl/conditions.h"
#include "reducer/directives/directives.h"

// The places of its directives. Branch N lies between the Nth and the next.
typedef WR_VECTOR(size_t) conditional;
typedef WR_VECTOR(conditional) conditionals;

typedef struct {
  const wr_attempt *attempt;
  wr_hlsl_tokens tokens;
  conditionals found; // Outer ones first.
  bool *is_cut;       // For each token.
  bool has_cut;
} settler;

static settler start(const wr_attempt *attempt) {
  wr_arena *arena = attempt->arena;
  settler state = {attempt, wr_hlsl_lex(arena, wr_case_shader(attempt->candidate))};
  state.is_cut = WR_NEW_ARRAY(arena, bool, state.tokens.count);
  WR_VECTOR(size_t) open = {0};
  for (size_t i = 0; i < state.tokens.count; i++) {
    const char *name = wr_directive_name(arena, &state.tokens.items[i], NULL);
    if (wr_hlsl_word_in(name, "if ifdef ifndef")) {
      WR_PUSH(arena, &open, state.found.count);
      WR_PUSH(arena, &state.found, (conditional){0});
    } else if (!open.count || !wr_hlsl_word_in(name, "elif else endif")) {
      continue;
    }
    WR_PUSH(arena, &state.found.items[open.items[open.count - 1]], i);
    open.count -= !strcmp(name, "endif");
  }
  WR_FOREACH(unclosed, &open) state.found.items[*unclosed].count = 0;
  return state;
}

// A `branch` past the last keeps none.
static void keep_branch(settler *state, const conditional *each, size_t branch) {
  for (size_t i = each->items[0]; i <= each->items[each->count - 1]; i++)
    state->is_cut[i] =
        branch + 1 >= each->count || i <= each->items[branch] || i >= each->items[branch + 1];
  state->has_cut = true;
}

static bool offer(settler *state, const conditional *each, size_t branch) {
  size_t first = each->items[0], last = each->items[each->count - 1];
  uint64_t key = wr_hash_combine(wr_hash_string(state->tokens.items[first].text),
                                 (last - first) << 8 | branch);
  if (state->is_cut[first] || !wr_chooser_take_keyed(state->attempt->chooser, key)) return false;
  keep_branch(state, each, branch);
  return true;
}

static void finish(const settler *state) {
  if (!state->has_cut) return;
  wr_hlsl_tokens kept = {0};
  for (size_t i = 0; i < state->tokens.count; i++) {
    if (!state->is_cut[i]) WR_PUSH(state->attempt->arena, &kept, state->tokens.items[i]);
  }
  wr_case_set_tokens(state->attempt->arena, state->attempt->candidate, kept);
}

static size_t branch_that_holds(const settler *state, wr_hlsl_macros *macros,
                                const conditional *each) {
  size_t branch = 0;
  for (; branch + 1 < each->count; branch++) {
    wr_hlsl_tokens rest;
    const char *name =
        wr_directive_name(macros->arena, &state->tokens.items[each->items[branch]], &rest);
    bool holds;
    if (wr_hlsl_test_condition(macros, name, rest, true, &holds, NULL) && holds) break;
  }
  return branch;
}

void wr_settle_conditionals(const wr_attempt *attempt) {
  settler state = start(attempt), whole = state;
  // What is cut if all are settled tells which definitions count.
  whole.is_cut = WR_NEW_ARRAY(attempt->arena, bool, state.tokens.count);
  wr_hlsl_macros macros = {.arena = attempt->arena};
  size_t next = 0;
  WR_FOREACH(each, &state.found) {
    if (!each->count || whole.is_cut[each->items[0]]) continue;
    for (; next < each->items[0]; next++) {
      wr_hlsl_tokens rest;
      const char *name = wr_directive_name(attempt->arena, &state.tokens.items[next], &rest);
      if (whole.is_cut[next] || !rest.count) continue;
      if (!strcmp(name, "define")) wr_hlsl_macros_define(&macros, rest, NULL);
      if (!strcmp(name, "undef")) wr_hlsl_macros_undefine(&macros, rest.items[0].text);
    }
    size_t branch = branch_that_holds(&state, &macros, each);
    keep_branch(&whole, each, branch);
    offer(&state, each, branch);
  }
  finish(&state);
}

void wr_choose_branches(const wr_attempt *attempt) {
  settler state = start(attempt);
  WR_FOREACH(each, &state.found) {
    for (size_t branch = each->count; branch-- && !offer(&state, each, branch);) continue;
  }
  finish(&state);
}
