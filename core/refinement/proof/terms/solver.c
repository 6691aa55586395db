#include "core/refinement/proof/terms/solver.h"

#include <z3.h>

#include "core/base/hash.h"
#include "core/numeric/operations.h"
#include "core/refinement/proof/terms/guess.h"

enum {
  EFFORT_TO_START = 10000,
  // Z3 counts little while it turns a query into gates, so their number is limited and charged.
  MOST_GATES = 400000,
  MOST_TERMS = 50000,
  MOST_PRECISE_FLOATS = 4, // With more, they stay uninterpreted.
  MOST_PAIRS = 300,        // With more, functions are left to Z3's slower general solver.
  MOST_MEMORY_MIB = 256,
};

typedef struct {
  wr_arena *arena;
  wr_abstraction abstraction;
  wr_term_list order; // Operands come before their users.
  wr_map asts;        // By a term's address.
  wr_map uses;        // By a function's name: a list of its applications.
  uint64_t gates, precise_floats;
  uint64_t pairs; // Of applications of one function whose operands may be equal.
  bool has_abstracted;
  Z3_context z3;
} query;

static bool is_costly(const wr_term *term) {
  return term->kind >= WR_TERM_MULTIPLY && term->kind <= WR_TERM_SIGNED_REMAINDER;
}

static bool is_abstracted(const void *context, const wr_term *term) {
  const query *q = context;

  if (q->abstraction == WR_ABSTRACT_NOTHING || !wr_term_is_shared(term) || !term->count)
    return false;
  if (term->kind >= WR_TERM_INPUT || is_costly(term)) return true;
  return q->abstraction == WR_ABSTRACT_ALL_BUT_CHOICES && term->kind != WR_TERM_CHOOSE &&
         !(term->width == 1 && term->kind <= WR_TERM_XOR);
}

static uint64_t function_name(const wr_term *term) {
  uint64_t name = wr_hash_combine(wr_hash_number(term->kind << 8 | term->width), term->value);
  for (uint32_t i = 0; i < term->count; i++) name = wr_hash_combine(name, term->operands[i]->width);
  return name;
}

static uint64_t gates_of(const wr_term *term) {
  uint64_t width = term->count ? term->operands[term->count - 1]->width : 0;
  if (term->kind == WR_TERM_MULTIPLY && wr_term_is_constant(term->operands[1])) {
    uint64_t factor = term->operands[1]->value;
    return width * (uint64_t)__builtin_popcountll(factor ^ factor << 1);
  }
  if (is_costly(term)) return 2 * width * width;
  return term->kind >= WR_TERM_INPUT ? term->width * (term->count + 1) : width;
}

static bool may_coincide(const wr_term *first, const wr_term *second) {
  for (uint32_t i = 0; i < first->count; i++) {
    const wr_term *a = first->operands[i], *b = second->operands[i];
    if (a != b && wr_term_is_constant(a) && wr_term_is_constant(b)) return false;
  }
  return true;
}

static void note_use(query *q, wr_term *term) {
  wr_map_value *slot = wr_map_insert(q->arena, &q->uses, function_name(term));
  wr_term_list *uses = slot->pointer =
      slot->pointer ? slot->pointer : WR_NEW(q->arena, wr_term_list);
  for (size_t i = 0; i < uses->count && q->pairs <= MOST_PAIRS; i++)
    q->pairs += may_coincide(uses->items[i], term);
  WR_PUSH(q->arena, uses, term);
}

static void note(query *q, wr_term *term) {

  if (is_abstracted(q, term)) {
    q->has_abstracted |= term->kind != WR_TERM_INPUT;
    return;
  }
  q->gates += gates_of(term);
  q->precise_floats += term->kind == WR_TERM_FLOAT_PRECISE;
  if (term->kind >= WR_TERM_INPUT) note_use(q, term);
}

static Z3_ast ast_of(const query *q, const wr_term *term) {
  return wr_map_find(&q->asts, (uintptr_t)term)->pointer;
}

static Z3_sort sort_of(const query *q, uint32_t width) {
  return width == 1 ? Z3_mk_bool_sort(q->z3) : Z3_mk_bv_sort(q->z3, width);
}

static Z3_ast number(const query *q, uint32_t width, uint64_t bits) {
  return Z3_mk_unsigned_int64(q->z3, bits, Z3_mk_bv_sort(q->z3, width));
}

static Z3_ast vector_of(const query *q, const wr_term *term) {
  return term->width > 1 ? ast_of(q, term)
                         : Z3_mk_ite(q->z3, ast_of(q, term), number(q, 1, 1), number(q, 1, 0));
}

static Z3_symbol symbol(const query *q, char prefix, uint64_t name) {
  return Z3_mk_string_symbol(q->z3,
                             wr_arena_format(q->arena, "%c%llx", prefix, (unsigned long long)name));
}

static Z3_ast variable(const query *q, const wr_term *term) {
  return Z3_mk_const(q->z3, symbol(q, 'v', term->hash), sort_of(q, term->width));
}

// Ackermann's reduction: a variable, unless an earlier application has the same operands.
static Z3_ast without_function(const query *q, const wr_term *term) {
  const wr_term_list *uses = wr_map_find(&q->uses, function_name(term))->pointer;
  Z3_ast result = variable(q, term), *equal = WR_NEW_ARRAY(q->arena, Z3_ast, term->count);
  for (wr_term **earlier = uses->items; *earlier != term; earlier++) {
    if (!may_coincide(*earlier, term)) continue;
    for (uint32_t i = 0; i < term->count; i++)
      equal[i] = Z3_mk_eq(q->z3, ast_of(q, term->operands[i]), ast_of(q, (*earlier)->operands[i]));
    result = Z3_mk_ite(q->z3, Z3_mk_and(q->z3, term->count, equal), ast_of(q, *earlier), result);
  }
  return result;
}

static Z3_ast application(const query *q, const wr_term *term) {
  if (q->pairs <= MOST_PAIRS) return without_function(q, term);
  Z3_sort *sorts = WR_NEW_ARRAY(q->arena, Z3_sort, term->count);
  Z3_ast *operands = WR_NEW_ARRAY(q->arena, Z3_ast, term->count);
  for (uint32_t i = 0; i < term->count; i++) {
    sorts[i] = sort_of(q, term->operands[i]->width);
    operands[i] = ast_of(q, term->operands[i]);
  }
  Z3_func_decl function = Z3_mk_func_decl(q->z3, symbol(q, 'f', function_name(term)), term->count,
                                          sorts, sort_of(q, term->width));
  return Z3_mk_app(q->z3, function, term->count, operands);
}

static bool uses_float_theory(const query *q) {
  return q->abstraction == WR_ABSTRACT_NOTHING && q->precise_floats &&
         q->precise_floats <= MOST_PRECISE_FLOATS;
}

// Vulkan fixes the result only among normal numbers. Any other stays uninterpreted.
static Z3_ast precise_float(const query *q, const wr_term *term) {
  Z3_context z3 = q->z3;
  Z3_sort sort = (term->width == 16   ? Z3_mk_fpa_sort_16
                  : term->width == 32 ? Z3_mk_fpa_sort_32
                                      : Z3_mk_fpa_sort_64)(z3);
  Z3_ast a = Z3_mk_fpa_to_fp_bv(z3, ast_of(q, term->operands[0]), sort);
  Z3_ast b = Z3_mk_fpa_to_fp_bv(z3, ast_of(q, term->operands[1]), sort);
  Z3_ast result = (term->value == WR_OP_FAdd   ? Z3_mk_fpa_add
                   : term->value == WR_OP_FSub ? Z3_mk_fpa_sub
                                               : Z3_mk_fpa_mul)(z3, Z3_mk_fpa_rne(z3), a, b);
  Z3_ast are_normal[] = {Z3_mk_fpa_is_normal(z3, a), Z3_mk_fpa_is_normal(z3, b),
                         Z3_mk_fpa_is_normal(z3, result)};
  return Z3_mk_ite(z3, Z3_mk_and(z3, 3, are_normal), Z3_mk_fpa_to_ieee_bv(z3, result),
                   application(q, term));
}

static Z3_ast binary(const query *q, const wr_term *term) {
  static Z3_ast (*const BUILDERS[])(Z3_context, Z3_ast, Z3_ast) = {
      [WR_TERM_AND] = Z3_mk_bvand,
      [WR_TERM_OR] = Z3_mk_bvor,
      [WR_TERM_XOR] = Z3_mk_bvxor,
      [WR_TERM_ADD] = Z3_mk_bvadd,
      [WR_TERM_MULTIPLY] = Z3_mk_bvmul,
      [WR_TERM_UNSIGNED_DIVIDE] = Z3_mk_bvudiv,
      [WR_TERM_UNSIGNED_REMAINDER] = Z3_mk_bvurem,
      [WR_TERM_SIGNED_DIVIDE] = Z3_mk_bvsdiv,
      [WR_TERM_SIGNED_REMAINDER] = Z3_mk_bvsrem,
      [WR_TERM_SHIFT_LEFT] = Z3_mk_bvshl,
      [WR_TERM_SHIFT_RIGHT] = Z3_mk_bvlshr,
      [WR_TERM_SHIFT_RIGHT_SIGNED] = Z3_mk_bvashr,
      [WR_TERM_EQUAL] = Z3_mk_eq,
      [WR_TERM_UNSIGNED_LESS] = Z3_mk_bvult,
      [WR_TERM_SIGNED_LESS] = Z3_mk_bvslt,
      [WR_TERM_CONCATENATE] = Z3_mk_concat,
  };
  Z3_ast both[] = {ast_of(q, term->operands[0]), ast_of(q, term->operands[1])};
  if (term->width == 1 && term->kind == WR_TERM_AND) return Z3_mk_and(q->z3, 2, both);
  if (term->width == 1 && term->kind == WR_TERM_XOR) return Z3_mk_xor(q->z3, both[0], both[1]);
  Z3_ast first = vector_of(q, term->operands[0]);
  return BUILDERS[term->kind](q->z3, first, vector_of(q, term->operands[1]));
}

static Z3_ast translate(const query *q, const wr_term *term) {
  Z3_context z3 = q->z3;
  if (is_abstracted(q, term)) return variable(q, term);
  if (term->kind == WR_TERM_FLOAT_PRECISE && uses_float_theory(q)) return precise_float(q, term);
  if (term->kind >= WR_TERM_INPUT) return application(q, term);
  switch (term->kind) {
  case WR_TERM_CONSTANT:
    if (term->width > 1) return number(q, term->width, term->value);
    return term->value ? Z3_mk_true(z3) : Z3_mk_false(z3);
  case WR_TERM_NOT:
    return (term->width == 1 ? Z3_mk_not : Z3_mk_bvnot)(z3, ast_of(q, term->operands[0]));
  case WR_TERM_CHOOSE:
    return Z3_mk_ite(z3, ast_of(q, term->operands[0]), ast_of(q, term->operands[1]),
                     ast_of(q, term->operands[2]));
  case WR_TERM_EXTRACT: {
    unsigned low = (unsigned)term->value;
    Z3_ast bits = Z3_mk_extract(z3, low + term->width - 1, low, ast_of(q, term->operands[0]));
    return term->width > 1 ? bits : Z3_mk_eq(z3, bits, number(q, 1, 1));
  }
  default: return binary(q, term);
  }
}

static uint64_t value_in(const query *q, Z3_model model, const wr_term *term) {
  Z3_ast value;
  uint64_t bits = 0;
  if (!Z3_model_eval(q->z3, model, ast_of(q, term), true, &value)) return 0;
  if (term->width == 1) return Z3_get_bool_value(q->z3, value) == Z3_L_TRUE;
  Z3_get_numeral_uint64(q->z3, value, &bits);
  return bits;
}

static void read_model(const query *q, Z3_solver solver, wr_model *result) {
  Z3_model model = Z3_solver_get_model(q->z3, solver);
  *result = (wr_model){0};
  if (!model) return;
  Z3_model_inc_ref(q->z3, model);
  WR_FOREACH(each, &q->order) {
    const wr_term *term = *each;
    if (term->kind != WR_TERM_INPUT || is_abstracted(q, term)) continue;
    wr_assignment assignment = {term, value_in(q, model, term)};
    for (uint32_t i = 0; i < term->count; i++)
      assignment.operands[i] = value_in(q, model, term->operands[i]);
    WR_PUSH(term->owner->arena, result, assignment);
  }
  Z3_model_dec_ref(q->z3, model);
}

static uint64_t effort_spent(const query *q, Z3_solver solver) {
  Z3_stats statistics = Z3_solver_get_statistics(q->z3, solver);
  uint64_t spent = 0;
  if (!statistics) return UINT32_MAX;
  Z3_stats_inc_ref(q->z3, statistics);
  for (unsigned i = 0; i < Z3_stats_size(q->z3, statistics); i++)
    if (!strcmp(Z3_stats_get_key(q->z3, statistics, i), "rlimit count"))
      spent = Z3_stats_is_uint(q->z3, statistics, i)
                  ? Z3_stats_get_uint_value(q->z3, statistics, i)
                  : (uint64_t)Z3_stats_get_double_value(q->z3, statistics, i);
  Z3_stats_dec_ref(q->z3, statistics);
  return spent;
}

// Z3's own strategies have time limits, which would make answers depend on the machine's load.
static Z3_solver create_solver(const query *q) {
  if (q->pairs > MOST_PAIRS || uses_float_theory(q)) return Z3_mk_simple_solver(q->z3);
  static const char *const STEPS[] = {"simplify", "solve-eqs", "simplify", "bit-blast", "sat"};
  Z3_tactic all = Z3_tactic_skip(q->z3);
  Z3_tactic_inc_ref(q->z3, all);
  for (size_t i = 0; i < WR_COUNT_OF(STEPS); i++) {
    Z3_tactic next = Z3_mk_tactic(q->z3, STEPS[i]), earlier = all;
    Z3_tactic_inc_ref(q->z3, next);
    all = Z3_tactic_and_then(q->z3, earlier, next);
    Z3_tactic_inc_ref(q->z3, all);
    Z3_tactic_dec_ref(q->z3, earlier);
    Z3_tactic_dec_ref(q->z3, next);
  }
  Z3_solver solver = Z3_mk_solver_from_tactic(q->z3, all);
  Z3_tactic_dec_ref(q->z3, all);
  return solver;
}

static void set_limits(const query *q, Z3_solver solver, uint64_t effort) {
  Z3_params limits = Z3_mk_params(q->z3);
  Z3_params_inc_ref(q->z3, limits);
  Z3_params_set_uint(q->z3, limits, Z3_mk_string_symbol(q->z3, "rlimit"),
                     (unsigned)WR_MIN(effort, INT32_MAX));
  Z3_params_set_uint(q->z3, limits, Z3_mk_string_symbol(q->z3, "max_memory"), MOST_MEMORY_MIB);
  Z3_params_set_bool(q->z3, limits, Z3_mk_string_symbol(q->z3, "ctrl_c"), false);
  Z3_solver_set_params(q->z3, solver, limits);
  Z3_params_dec_ref(q->z3, limits);
}

static wr_answer solve(query *q, wr_term *condition, uint64_t *effort, wr_model *model) {
  WR_FOREACH(term, &q->order) {
    Z3_ast ast = translate(q, *term);
    if (!ast) return WR_UNDECIDED;
    wr_map_find(&q->asts, (uintptr_t)*term)->pointer = ast;
  }
  Z3_solver solver = create_solver(q);
  Z3_solver_inc_ref(q->z3, solver);
  set_limits(q, solver, *effort);
  Z3_solver_assert(q->z3, solver, ast_of(q, condition));
  Z3_lbool answer = Z3_solver_check(q->z3, solver);
  if (Z3_get_error_code(q->z3) != Z3_OK) answer = Z3_L_UNDEF;
  uint64_t spent = effort_spent(q, solver);
  *effort = WR_MIN(*effort, spent);
  if (answer == Z3_L_TRUE && model) read_model(q, solver, model);
  Z3_solver_dec_ref(q->z3, solver);
  return answer == Z3_L_TRUE ? WR_POSSIBLE : answer == Z3_L_FALSE ? WR_IMPOSSIBLE : WR_UNDECIDED;
}

// Each query has a context of its own, so that no answer depends on an earlier one.
static wr_answer ask(wr_solver *solver, query *q, wr_term *condition, uint64_t effort,
                     wr_model *model) {
  effort = WR_MIN(effort, solver->effort);
  uint64_t fee = EFFORT_TO_START + q->gates;
  if (!q->order.count || q->gates > MOST_GATES || effort <= fee) return WR_UNDECIDED;
  Z3_config configuration = Z3_mk_config();
  q->z3 = Z3_mk_context(configuration);
  Z3_del_config(configuration);
  Z3_set_error_handler(q->z3, NULL);
  effort -= fee;
  wr_answer answer = solve(q, condition, &effort, model);
  Z3_del_context(q->z3);
  solver->effort -= fee + effort;

  return answer;
}

wr_answer wr_solver_ask(wr_solver *solver, wr_term *condition, wr_abstraction abstraction,
                        uint64_t effort, wr_model *model) {
  if (model) *model = (wr_model){0};
  if (wr_term_is_constant(condition)) return condition->value ? WR_POSSIBLE : WR_IMPOSSIBLE;
  if (solver->effort <= EFFORT_TO_START) return WR_UNDECIDED;
  WR_SCOPED_ARENA(arena);
  query q = {&arena, abstraction};
  q.order = wr_terms_in_order(&arena, condition, &q.asts, MOST_TERMS, is_abstracted, &q);
  WR_FOREACH(term, &q.order) note(&q, *term);
  solver->effort -= WR_MIN(solver->effort, q.asts.count);
  if (abstraction != WR_ABSTRACT_NOTHING && !q.has_abstracted) return WR_UNDECIDED;
  return ask(solver, &q, condition, effort, model);
}

wr_answer wr_solver_decide(wr_solver *solver, wr_term *condition, wr_model *model) {
  if (model) *model = (wr_model){0};
  if (solver->effort && wr_guess(solver, condition, model)) return WR_POSSIBLE;
  for (wr_abstraction each = 0; each < WR_ABSTRACT_NOTHING; each++)
    if (wr_solver_ask(solver, condition, each, solver->effort / 8, NULL) == WR_IMPOSSIBLE)
      return WR_IMPOSSIBLE;
  return wr_solver_ask(solver, condition, WR_ABSTRACT_NOTHING, solver->effort / 2, model);
}
