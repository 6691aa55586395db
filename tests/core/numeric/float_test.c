#include <fenv.h>
#include <math.h>

#include "core/base/random.h"
#include "core/numeric/encodings.h"
#include "core/numeric/vectors.h"
#include "tests/support/test.h"

static wr_scalar number(double value) { return wr_scalar_of_float(value, 32); }
static double value_of(wr_scalar scalar) { return wr_float_decode(scalar.bits, 32); }

static wr_scalar in_mode(unsigned mode, wr_operation operation, wr_scalar a, wr_scalar b) {
  return wr_operate2(&(wr_arithmetic){32, 32, .mode = (uint16_t)mode}, operation, a, b);
}
static wr_scalar compute(wr_operation operation, wr_scalar a, wr_scalar b) {
  return in_mode(0, operation, a, b);
}
static wr_scalar of_numbers(wr_operation operation, double a, double b) {
  return compute(operation, number(a), number(b));
}

#define assert_exactly(scalar, expected) \
  assert_true(wr_scalar_error(scalar, 32) == 0 && value_of(scalar) == (expected))
#define assert_allows(scalar, value) \
  assert_int_equal(wr_scalar_compare(scalar, number(value), 32), WR_COMPARISON_AGREES)
#define assert_refuses(scalar, value) \
  assert_int_equal(wr_scalar_compare(scalar, number(value), 32), WR_COMPARISON_DIFFERS)

WR_TEST(every_half_survives_decoding_and_ties_go_to_even) {
  for (uint64_t bits = 0; bits <= 0xffff; bits++) {
    double value = wr_float_decode(bits, 16);
    if (!isnan(value)) assert_int_equal(wr_float_encode(value, 16), bits);
    if (bits < 0x7bff)
      assert_int_equal(wr_float_encode((value + wr_float_decode(bits + 1, 16)) / 2, 16),
                       (bits + 1) & ~1U);
  }
}

WR_TEST(small_dyadic_arithmetic_is_exact) {
  wr_scalar sum = compute(WR_OP_FAdd, of_numbers(WR_OP_FMul, 1.5, -2.25), number(100));
  assert_exactly(sum, 96.625);
  assert_exactly(compute(WR_OP_FDiv, sum, number(0.5)), 193.25);
  assert_exactly(of_numbers(WR_OP_FMul, 0.1F, 2), 0.2F);
  assert_exactly(of_numbers(WR_OP_FMod, -7, 4), 1);
  assert_exactly(of_numbers(WR_OP_FRem, -7, 4), -3);
  assert_refuses(sum, nextafterf(96.625F, 0));
}

WR_TEST(what_a_compiler_may_regroup_is_allowed) {
  wr_scalar cancelled = compute(WR_OP_FSub, of_numbers(WR_OP_FAdd, 0.25, 0x1p24), number(0x1p24));
  assert_allows(cancelled, 0);
  assert_allows(cancelled, 0.25);
  assert_allows(of_numbers(WR_OP_FSub, 0, 0), -0.0);
  assert_allows(compute(WR_OP_FAdd, of_numbers(WR_OP_FMod, 0x1p32, -2), number(-2)), 0);
  assert_exactly(compute(WR_OP_FAdd, of_numbers(WR_OP_FMod, 7, 2), number(2)), 3);
  assert_allows(of_numbers(WR_OP_FMul, 0x1p-140, 1), 0);
  wr_scalar one = of_numbers(WR_OP_FDiv, 41, 41);
  assert_true(wr_scalar_is_uncertain(compute(WR_OP_ConvertFToU, one, one)));
  assert_true(wr_scalar_is_uncertain(compute(WR_OP_FOrdLessThan, one, number(1))));
  assert_false(compute(WR_OP_FOrdLessThan, one, number(1.01)).unknown);
  assert_refuses(one, 1.0001);
  wr_scalar may_overflow =
      compute(WR_OP_FMul, of_numbers(WR_OP_FMul, 0x1p100, 0x1p-100), number(0x1p100));
  assert_int_equal(wr_scalar_compare(may_overflow, number(INFINITY), 32), WR_COMPARISON_VACUOUS);
}

WR_TEST(an_error_that_every_term_shares_cancels_with_the_terms) {
  wr_scalar sine = of_numbers(WR_OP_Sin, 0.5, 0);
  wr_scalar product = compute(WR_OP_FMul, sine, of_numbers(WR_OP_FSub, 101, 100));
  assert_true(wr_scalar_error(product, 32) < 2e-3);
  for (int side = -1; side <= 1; side += 2) {
    float furthest = (float)(sin(0.5) + side * 0x1p-11);
    assert_allows(product, furthest * 101 - furthest * 100);
  }
}

WR_TEST(modes_tighten_or_widen_the_bound) {
  wr_scalar sum = in_mode(WR_MODE_NO_CONTRACTION, WR_OP_FAdd, number(0.25), number(0x1p24));
  assert_refuses(in_mode(WR_MODE_NO_CONTRACTION, WR_OP_FSub, sum, number(0x1p24)), 0.25);
  assert_refuses(in_mode(WR_MODE_SPECIALS_PRESERVE, WR_OP_FSub, number(0), number(0)), -0.0);
  assert_refuses(in_mode(WR_MODE_DENORM_PRESERVE, WR_OP_FMul, number(0x1p-140), number(1)), 0);
  assert_allows(in_mode(WR_MODE_RELAXED, WR_OP_FAdd, number(2048), number(1)), 2048);
  assert_exactly(in_mode(WR_MODE_RELAXED, WR_OP_FAdd, number(20), number(1)), 21);
  assert_allows(wr_scalar_relax(number(2049)), 2048);
  wr_scalar nan = in_mode(WR_MODE_SPECIALS_PRESERVE, WR_OP_FMul, number(0), number(INFINITY));
  wr_scalar is_nan = in_mode(WR_MODE_SPECIALS_PRESERVE, WR_OP_IsNan, nan, nan);
  assert_true(!is_nan.unknown && is_nan.bits);
  assert_true(wr_scalar_is_uncertain(of_numbers(WR_OP_IsNan, NAN, 0)));
  wr_scalar no_value = in_mode(WR_MODE_SPECIALS_PRESERVE, WR_OP_FDiv, number(0), number(0));
  assert_int_equal(wr_scalar_compare(no_value, number(0), 32), WR_COMPARISON_VACUOUS);
  assert_refuses(in_mode(WR_MODE_SPECIALS_PRESERVE, WR_OP_FDiv, number(1), number(0)), 0);
}

WR_TEST(a_denormal_result_must_be_flushed_on_demand) {
  unsigned flush = WR_MODE_DENORM_FLUSH;
  assert_refuses(in_mode(flush, WR_OP_FMul, number(0x1p-140), number(1)), 0x1p-140);
  wr_scalar flushed = in_mode(flush, WR_OP_FMul, number(0x1p-70), number(0x1p-70));
  assert_exactly(flushed, 0);
  assert_allows(in_mode(flush, WR_OP_FMul, flushed, number(0x1p100)), 0x1p-40);
  // With the denormal operand flushed, the sum is normal.
  assert_allows(in_mode(flush, WR_OP_FAdd, number(0x1.8p-126), number(-0x1.cp-127)), 0x1.8p-126);
}

WR_TEST(a_precise_operation_rounds_as_the_processor_does) {
  wr_random random = wr_random_from_seed(1);
  for (int i = 0; i < 4000; i++) {
    volatile float x[3];
    for (int k = 0; k < 3; k++)
      x[k] = ldexpf((float)wr_random_below(&random, 1 << 24) - 0x1p23F,
                    (int)wr_random_below(&random, 60) - 45);
    fesetround(i % 2 ? FE_TOWARDZERO : FE_TONEAREST);
    volatile float sum = x[0] + x[1], product = x[0] * x[1], fused = fmaf(x[0], x[1], x[2]);
    fesetround(FE_TONEAREST);
    wr_arithmetic precise = {32, .mode = WR_MODE_NO_CONTRACTION | (i % 2 ? WR_MODE_ROUND_ZERO : 0)};
    wr_scalar operands[] = {number(x[0]), number(x[1]), number(x[2])};
    assert_exactly(wr_operate(&precise, WR_OP_FAdd, operands), sum);
    assert_exactly(wr_operate(&precise, WR_OP_FMul, operands), product);
    assert_exactly(wr_operate(&precise, WR_OP_FusedMultiplyAdd, operands), fused);
  }
}

WR_TEST(small_floats_survive_a_round_trip_and_may_round_either_way) {
  for (wr_encoding encoding = WR_ENCODING_BFLOAT16; encoding <= WR_ENCODING_E5M2; encoding++) {
    uint64_t first_normal = encoding == WR_ENCODING_BFLOAT16 ? 0x80 : 8;
    for (uint64_t bits = first_normal; isfinite(wr_encoded_value(bits + 1, encoding)); bits++) {
      wr_scalar back =
          wr_encoded_narrow(wr_encoded_widen((wr_scalar){bits}, encoding), encoding, 0);
      assert_true(back.bits == bits && !back.unknown);
      double low = wr_encoded_value(bits, encoding), high = wr_encoded_value(bits + 1, encoding);
      wr_scalar middle = number((low + high) / 2), open = wr_encoded_narrow(middle, encoding, 0);
      assert_true(!((open.bits ^ bits) & ~open.unknown) &&
                  !((open.bits ^ (bits + 1)) & ~open.unknown));
      assert_int_equal(wr_encoded_narrow(middle, encoding, WR_MODE_ROUND_EVEN).bits,
                       (bits + 1) & ~1U);
    }
  }
  assert_true(wr_encoded_value(0x7e, WR_ENCODING_E4M3) == 448 &&
              wr_encoded_value(0x7b, WR_ENCODING_E5M2) == 57344);
}

WR_TEST(functions_have_their_values_and_domains) {
  static const struct {
    wr_operation operation;
    double expected, a, b, c;
  } rows[] = {
      {WR_OP_Sin, 0.4794255, 0.5},
      {WR_OP_Tan, 0.5463025, 0.5},
      {WR_OP_Asin, 0.5235988, 0.5},
      {WR_OP_Acos, 1.0471976, 0.5},
      {WR_OP_Atan2, 2.3561945, 1, -1},
      {WR_OP_Sinh, 0.5210953, 0.5},
      {WR_OP_Tanh, 0.4621172, 0.5},
      {WR_OP_Acosh, 1.3169579, 2},
      {WR_OP_Atanh, 0.5493061, 0.5},
      {WR_OP_Asinh, -0.4812118, -0.5},
      {WR_OP_Pow, 243, 3, 5},
      {WR_OP_SignedPow, -27, -3, 3},
      {WR_OP_Log10, 3, 1000},
      {WR_OP_InverseSqrt, 0.25, 16},
      {WR_OP_Degrees, 57.29578, 1},
      {WR_OP_Fract, 0.75, -1.25},
      {WR_OP_ModfFraction, -0.25, -1.25},
      {WR_OP_RoundEven, 2, 2.5},
      {WR_OP_FMix, 3, 2, 6, 0.25},
      {WR_OP_SmoothStep, 0.15625, 0, 4, 1},
      {WR_OP_Step, 1, 2, 2},
      {WR_OP_FClamp, 3, 7, 1, 3},
      {WR_OP_FSign, -1, -0.5},
      {WR_OP_Fma, 7, 2, 3, 1},
      {WR_OP_CopySign, -2, 2, -1},
      {WR_OP_Hypot, 5, 3, 4},
      {WR_OP_FrexpSignificand, 0.75, 6},
      {WR_OP_QuantizeToF16, 0, 0x1p-20},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_scalar result = wr_operate3(&(wr_arithmetic){32}, rows[i].operation, number(rows[i].a),
                                   number(rows[i].b), number(rows[i].c));
    double scale = fmax(1, fabs(rows[i].expected));
    if (!(fabs(value_of(result) - rows[i].expected) < 1e-6 * scale &&
          wr_scalar_error(result, 32) < 2e-3 * scale))
      fail_msg("%s gives %g", wr_operation_name(rows[i].operation), value_of(result));
  }
  assert_true(wr_scalar_is_undefined(of_numbers(WR_OP_Sqrt, -1, 0)));
  assert_true(wr_scalar_is_undefined(of_numbers(WR_OP_Pow, 0, 0)));
  assert_true(wr_scalar_is_undefined(of_numbers(WR_OP_Asin, 2, 0)));
  assert_true(isinf(wr_scalar_error(of_numbers(WR_OP_Sin, 4, 0), 32)));
  assert_allows(of_numbers(WR_OP_Round, 2.5, 0), 3);
}

WR_TEST(conversions_round_as_told_and_stay_in_range) {
  wr_arithmetic open = {32, 32}, to_zero = {32, 16, .mode = WR_MODE_ROUND_ZERO};
  wr_scalar odd = wr_operate1(&open, WR_OP_ConvertUToF, wr_scalar_of_bits(0x1000001, 32));
  assert_allows(odd, 0x1000002);
  assert_int_equal(wr_operate1(&to_zero, WR_OP_FConvert, number(2051)).bits, 0x6801);
  assert_int_equal(wr_operate1(&open, WR_OP_ConvertFToU, number(-0.5)).bits, 0);
  assert_int_equal(wr_operate1(&open, WR_OP_ConvertFToS, number(-0x1p31)).bits, 0x80000000);
  assert_int_equal(open.fault, WR_FAULT_NONE);
  wr_operate1(&open, WR_OP_ConvertFToS, number(0x1p31));
  assert_int_equal(open.fault, WR_FAULT_UNDEFINED_BEHAVIOR);
}

WR_TEST(vectors_matrices_and_packing) {
  wr_arithmetic single = {32};
  wr_scalar m[] = {number(1), number(2), number(0), number(0), number(1),
                   number(3), number(2), number(0), number(4)};
  wr_scalar inverse[9], product[9], vector[4];
  assert_exactly(wr_matrix_determinant(&single, (wr_matrix){m, 3, 3}), 16);
  wr_matrix_inverse(&single, inverse, (wr_matrix){m, 3, 3});
  wr_matrix_multiply(&single, product, (wr_matrix){m, 3, 3}, (wr_matrix){inverse, 3, 3});
  for (size_t i = 0; i < 9; i++) assert_exactly(product[i], i % 4 == 0);
  wr_vector_cross(&single, vector, m, m + 3);
  assert_exactly(vector[1], -3);
  wr_vector_reflect(&single, vector, m, m + 3, 3);
  assert_exactly(vector[2], -12);
  wr_scalar channels[] = {number(1), number(0.25), number(-3), number(2)};
  assert_int_equal(wr_vector_pack(&single, WR_PACKING_UNORM_4X8, channels).bits, 0xff0040ff);
  assert_int_equal(wr_vector_pack(&single, WR_PACKING_HALF_2X16, channels).bits, 0x34003c00);
  wr_vector_unpack(&single, WR_PACKING_SNORM_2X16, vector, wr_scalar_of_bits(0x7fff8000, 32));
  assert_allows(vector[0], -1);
  assert_allows(vector[1], 1);
}

// Random expressions, and the same after random rewriting by the laws of real numbers.
typedef struct expression {
  wr_operation operation; // None for a leaf.
  double value;
  struct expression *left, *right;
} expression;

static expression *node(wr_arena *arena, wr_operation operation, expression *left,
                        expression *right) {
  return wr_arena_copy(arena, &(expression){operation, 0, left, right}, sizeof(expression));
}

static expression *random_expression(wr_arena *arena, wr_random *random, unsigned depth,
                                     unsigned width, bool is_dyadic) {
  static const wr_operation operations[] = {WR_OP_FAdd, WR_OP_FAdd, WR_OP_FAdd,
                                            WR_OP_FMul, WR_OP_FMul, WR_OP_FDiv};
  if (!depth || wr_random_percent(random, 20)) {
    double value = is_dyadic ? wr_random_between(random, -8, 8)
                             : (double)(int64_t)wr_random_bits(random) * 0x1p-63;
    int range = is_dyadic || width == 16 ? 4 : wr_random_percent(random, 90) ? 12 : 70;
    value = ldexp(value, wr_random_between(random, -range, range));
    return wr_arena_copy(
        arena, &(expression){.value = wr_float_decode(wr_float_encode(value, width), width)},
        sizeof(expression));
  }
  expression *left = random_expression(arena, random, depth - 1, width, is_dyadic);
  expression *right = random_expression(arena, random, depth - 1, width, is_dyadic);
  return node(arena, WR_RANDOM_PICK(random, operations), left, right);
}

static expression *rewrite(wr_arena *arena, wr_random *random, expression *tree) {
  static expression one = {.value = 1};
  wr_operation outer = tree->operation;
  if (!outer) return tree;
  expression *a = rewrite(arena, random, tree->left), *b = rewrite(arena, random, tree->right);
  if (wr_random_percent(random, 30)) return node(arena, outer, a, b);
  if (outer != WR_OP_FAdd && a->operation == WR_OP_FAdd)
    return node(arena, WR_OP_FAdd, node(arena, outer, a->left, b), node(arena, outer, a->right, b));
  if (outer != WR_OP_FDiv && a->operation == outer)
    return node(arena, outer, a->left, node(arena, outer, a->right, b));
  if (outer != WR_OP_FDiv) return node(arena, outer, b, a);
  if (b->operation == WR_OP_FDiv)
    return node(arena, outer, node(arena, WR_OP_FMul, a, b->right), b->left);
  if (b->operation == WR_OP_FMul)
    return node(arena, outer, node(arena, outer, a, b->left), b->right);
  return node(arena, WR_OP_FMul, a, node(arena, outer, &one, b));
}

static wr_scalar with_bound(const expression *tree, unsigned width) {
  if (!tree->operation) return wr_scalar_of_float(tree->value, width);
  return wr_operate2(&(wr_arithmetic){(uint8_t)width}, tree->operation,
                     with_bound(tree->left, width), with_bound(tree->right, width));
}

// On a machine that flushes denormals, or not.
static double on_hardware(const expression *tree, unsigned width, bool flushes) {
  double value = tree->value;
  if (tree->operation) {
    double a = on_hardware(tree->left, width, flushes),
           b = on_hardware(tree->right, width, flushes);
    value = tree->operation == WR_OP_FAdd ? a + b : tree->operation == WR_OP_FMul ? a * b : a / b;
  }
  double normal = width == 16 ? 0x1p-14 : width == 32 ? 0x1p-126 : 0x1p-1022;
  return flushes && fabs(value) < normal ? 0
                                         : wr_float_decode(wr_float_encode(value, width), width);
}

WR_TEST(bounds_hold_for_any_association_and_distribution) {
  wr_random random = wr_random_from_seed(7);
  size_t exact = 0, bounded = 0, rounds = 60000;
  for (size_t round = 0; round < rounds; round++) {
    WR_SCOPED_ARENA(scratch);
    unsigned width = 16 << round % 3;
    expression *tree = random_expression(&scratch, &random, 3, width, round % 2), *other = tree;
    for (unsigned i = 0; i < 3; i++) other = rewrite(&scratch, &random, other);
    wr_scalar claim = with_bound(tree, width);
    double result = on_hardware(other, width, wr_random_percent(&random, 50));
    if (wr_scalar_compare(claim, wr_scalar_of_float(result, width), width) == WR_COMPARISON_DIFFERS)
      fail_msg("round %zu: %a is outside %a +/- %a", round, result,
               wr_float_decode(claim.bits, width), wr_scalar_error(claim, width));
    exact += tree->operation && wr_scalar_error(claim, width) == 0;
    bounded += wr_scalar_is_bounded(claim);
  }
  assert_true(exact > rounds / 12 && bounded > rounds / 3);
}
