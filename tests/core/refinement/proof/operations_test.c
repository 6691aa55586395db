// Holds every symbolic operation to core/numeric, through our own evaluation and through Z3's.
#include <inttypes.h>
#include <math.h>

#include "core/base/hash.h"
#include "core/base/random.h"
#include "core/refinement/proof/terms/guess.h"
#include "core/refinement/proof/values/value.h"
#include "tests/support/test.h"

enum { MOST_OPERANDS = 4, TRIALS = 300, TRIALS_WITH_Z3 = 2 };

// One operation on free variables: the bits and the mask of each operand.
typedef struct {
  wr_terms terms;
  wr_operation operation;
  wr_arithmetic arithmetic;
  bool is_float;
  unsigned count;
  wr_symbolic operands[MOST_OPERANDS], result;
  wr_computation how;
} subject;

static bool is_logical(wr_operation operation) {
  return operation >= WR_OP_LogicalEqual && operation <= WR_OP_LogicalNot;
}

static wr_term *variable(subject *s, uint32_t width, uint64_t name) {
  return wr_term_function(&s->terms, width, name, (wr_term_list){0});
}

static void build(subject *s) {
  s->count = wr_operation_operand_count(s->operation);
  for (unsigned i = 0; i < s->count; i++) {
    uint32_t width = s->operation == WR_OP_Select && !i ? 1 : s->arithmetic.width;
    s->operands[i] = (wr_symbolic){variable(s, width, 2 * i), variable(s, width, 2 * i + 1)};
  }
  s->how = (wr_computation){s->arithmetic.result_width, s->arithmetic.mode,
                            .fault = wr_term_truth(&s->terms, false)};
  s->result =
      (s->is_float ? wr_symbolic_operate : wr_symbolic_integer)(&s->how, s->operation, s->operands);
}

static uint64_t evaluate(wr_term *root, const wr_scalar *operands) {
  WR_SCOPED_ARENA(arena);
  wr_map values = {0};
  wr_term_list order = wr_terms_in_order(&arena, root, &values, SIZE_MAX, NULL, NULL);
  WR_FOREACH(each, &order) {
    const wr_term *term = *each;
    uint64_t parts[3] = {0};
    for (uint32_t i = 0; i < term->count; i++)
      parts[i] = wr_map_find(&values, (uintptr_t)term->operands[i])->number;
    wr_map_find(&values, (uintptr_t)term)->number =
        term->kind != WR_TERM_FUNCTION ? wr_term_evaluate(term, parts)
        : term->value % 2              ? operands[term->value / 2].unknown
                                       : operands[term->value / 2].bits;
  }
  return wr_map_find(&values, (uintptr_t)root)->number;
}

static wr_scalar draw(wr_random *random, const subject *s, uint32_t width) {
  static const double FLOATS[] = {0,     -0.0, 1,        -1,        1.5, -1.5,
                                  60000, -3,   INFINITY, -INFINITY, NAN, 0x1p-10};
  uint64_t top = UINT64_C(1) << (width - 1), any = wr_random_bits(random);
  uint64_t edges[] = {0,     1,         UINT64_MAX,  top,     top - 1, top + 1,
                      width, width - 1, any % width, any % 5, any,     any};
  uint64_t bits = s->is_float ? wr_float_encode(WR_RANDOM_PICK(random, FLOATS), width)
                              : WR_RANDOM_PICK(random, edges);
  wr_scalar scalar = wr_scalar_of_bits(bits, width);
  if (wr_random_percent(random, 10))
    scalar.unknown =
        (s->is_float || any % 2 ? UINT64_MAX : wr_random_bits(random)) & wr_width_mask(width);
  return scalar;
}

static void expect(const subject *s, const wr_scalar *operands, const char *what, uint64_t actual,
                   uint64_t expected) {
  if (actual != expected)
    fail_msg("%s of %u bits on %" PRIx64 "/%" PRIx64 " and %" PRIx64 "/%" PRIx64 ": %s %" PRIx64
             ", not %" PRIx64,
             wr_operation_name(s->operation), s->arithmetic.width, operands[0].bits,
             operands[0].unknown, operands[1].bits, operands[1].unknown, what, actual, expected);
}

static void ask_z3(subject *s, const wr_scalar *operands) {
  wr_term *outputs[] = {s->result.bits, s->result.undefined, s->how.fault};
  wr_term *differs = wr_term_truth(&s->terms, false);
  for (size_t i = 0; i < WR_COUNT_OF(outputs); i++)
    differs = wr_term_or(
        differs,
        wr_term_differs(outputs[i], wr_term_like(outputs[i], evaluate(outputs[i], operands))));
  for (unsigned i = 0; i < s->count; i++) {
    wr_symbolic operand = s->operands[i];
    differs = wr_term_and(
        differs, wr_term_equal(operand.bits, wr_term_like(operand.bits, operands[i].bits)));
    differs = wr_term_and(
        differs, wr_term_equal(operand.undefined, wr_term_like(operand.bits, operands[i].unknown)));
  }
  wr_solver solver = {UINT32_MAX};
  expect(s, operands, "Z3 answers",
         wr_solver_ask(&solver, differs, WR_ABSTRACT_NOTHING, UINT32_MAX, NULL), WR_IMPOSSIBLE);
}

static void try_values(subject *s, wr_random *random, bool uses_z3) {
  wr_scalar operands[MOST_OPERANDS] = {0};
  for (unsigned i = 0; i < s->count; i++) operands[i] = draw(random, s, s->operands[i].bits->width);
  wr_arithmetic arithmetic = s->arithmetic;
  wr_scalar right = wr_operate(&arithmetic, s->operation, operands);
  if (uses_z3) ask_z3(s, operands);
  expect(s, operands, "the fault is", evaluate(s->how.fault, operands), arithmetic.fault != 0);
  if (arithmetic.fault) return;
  expect(s, operands, "the mask is", evaluate(s->result.undefined, operands), right.unknown);
  expect(s, operands, "the bits are", evaluate(s->result.bits, operands) & ~right.unknown,
         right.bits & ~right.unknown);
}

// Whether the operation has a row.
static bool try_row(subject s, wr_random *random) {
  WR_SCOPED_ARENA(arena);
  s.terms = (wr_terms){&arena, .step_limit = UINT64_MAX};
  build(&s);
  for (int i = 0; s.result.bits && i < TRIALS; i++) try_values(&s, random, i < TRIALS_WITH_Z3);
  return s.result.bits;
}

WR_TEST(integer_rows_agree_with_core_numeric) {
  wr_random random = wr_random_from_seed(1);
  size_t rows = 0;
  for (wr_operation operation = WR_OP_NONE + 1; operation < WR_OP_COUNT; operation++) {
    for (uint8_t width = 8; width <= 64; width *= 2) {
      uint8_t result_width = (uint8_t)(8 << wr_random_below(&random, 4));
      rows += try_row(
          (subject){.operation = operation, {is_logical(operation) ? 1 : width, result_width}},
          &random);
    }
  }
  assert_int_equal(rows, 4 * 54);
}

WR_TEST(wrapping_is_a_fault_where_core_numeric_says_so) {
  static const wr_operation OPERATIONS[] = {WR_OP_IAdd,    WR_OP_ISub, WR_OP_IMul,
                                            WR_OP_SNegate, WR_OP_SAbs, WR_OP_ShiftLeftLogical};
  wr_random random = wr_random_from_seed(2);
  for (size_t i = 0; i < 2 * WR_COUNT_OF(OPERATIONS); i++) {
    uint16_t mode = i % 2 ? WR_MODE_NO_SIGNED_WRAP : WR_MODE_NO_UNSIGNED_WRAP;
    for (uint8_t width = 8; width <= 64; width *= 2)
      assert_true(
          try_row((subject){.operation = OPERATIONS[i / 2], {width, .mode = mode}}, &random));
  }
}

WR_TEST(float_comparisons_agree_with_core_numeric) {
  wr_random random = wr_random_from_seed(3);
  for (wr_operation operation = WR_OP_FOrdEqual; operation <= WR_OP_IsNan; operation++) {
    if (operation > WR_OP_FUnordGreaterThanEqual && operation != WR_OP_IsNan) continue;
    for (uint8_t width = 16; width <= 64; width *= 2)
      try_row((subject){.operation = operation,
                        {width, 1, .mode = WR_MODE_SPECIALS_PRESERVE},
                        .is_float = true},
              &random);
  }
}

// A random term, built both with the simplifying constructors and without them.
typedef struct {
  wr_term *simple, *plain;
} twins;

static twins random_term(subject *s, wr_random *random, uint32_t width, unsigned depth) {
  if (!depth || wr_random_percent(random, 15)) {
    wr_term *leaf = wr_random_percent(random, 35)
                        ? wr_term_constant(&s->terms, width, draw(random, s, width).bits)
                        : variable(s, width, 2 * wr_random_below(random, 2) + (width == 1 ? 4 : 0));
    return (twins){leaf, leaf};
  }
  wr_term_kind kind =
      WR_TERM_NOT + wr_random_below(random, width == 1 ? 4 : WR_TERM_SHIFT_RIGHT_SIGNED);
  if (width == 1 && wr_random_percent(random, 25))
    kind = WR_TERM_EQUAL + wr_random_below(random, 3);
  twins a = random_term(s, random, kind >= WR_TERM_EQUAL ? 8 : width, depth - 1);
  twins b = random_term(s, random, a.plain->width, depth - 1);
  if (kind < WR_TERM_EQUAL && wr_random_percent(random, 25)) {
    twins c = random_term(s, random, 1, depth - 1);
    return (twins){
        wr_term_choose(c.simple, a.simple, b.simple),
        wr_term_make(&s->terms, WR_TERM_CHOOSE, width, 0, WR_TERMS(c.plain, a.plain, b.plain))};
  }
  if (kind == WR_TERM_NOT)
    return (twins){wr_term_not(a.simple),
                   wr_term_make(&s->terms, kind, width, 0, WR_TERMS(a.plain))};
  return (twins){wr_term_binary(kind, a.simple, b.simple),
                 wr_term_make(&s->terms, kind, width, 0, WR_TERMS(a.plain, b.plain))};
}

WR_TEST(an_equation_with_inverses_is_solved_at_once) {
  subject s = {{arena, .step_limit = UINT64_MAX}};
  for (uint32_t count = 1; count < 64; count++) {
    wr_term *x = variable(&s, 64, 0);
    wr_term *hash =
        wr_term_multiply(wr_term_xor(x, wr_term_like(x, 77)), wr_term_like(x, 2654435761));
    hash = wr_term_xor(hash, wr_term_binary(WR_TERM_SHIFT_RIGHT, hash, wr_term_like(x, count)));
    wr_scalar value = {wr_hash_number(count)};
    assert_ptr_equal(wr_term_equal(hash, wr_term_like(x, evaluate(hash, &value))),
                     wr_term_equal(x, wr_term_like(x, value.bits)));
  }
}

WR_TEST(simplifying_keeps_the_value) {
  wr_random random = wr_random_from_seed(4);
  subject s = {{arena, .step_limit = UINT64_MAX}};
  for (int i = 0; i < 20000; i++) {
    twins term = random_term(&s, &random, i % 2 ? 1 : 8, 2 + i % 3);
    twins known = random_term(&s, &random, 1, 2);
    wr_terms_assume(known.simple);
    wr_term *resolved = wr_term_resolve(term.simple);
    for (uint64_t truths = 0; truths < 4; truths++) {
      wr_scalar values[] = {{0}, {0}, {truths % 2}, {truths / 2}};
      for (size_t k = 0; k < 2; k++) values[k] = draw(&random, &s, 8);
      uint64_t right = evaluate(term.plain, values);
      assert_int_equal(evaluate(term.simple, values), right);
      if (evaluate(known.plain, values)) assert_int_equal(evaluate(resolved, values), right);
    }
  }
}
