#include "core/base/random.h"
#include "core/numeric/vectors.h"
#include "tests/support/test.h"

static wr_scalar known(uint64_t bits) { return (wr_scalar){.bits = bits}; }

WR_TEST(operations_follow_the_specification) {
  static const struct {
    wr_operation operation;
    uint8_t width;
    uint64_t expected, operands[4];
  } rows[] = {
      {WR_OP_IAdd, 8, 4, {250, 10}},
      {WR_OP_ISub, 16, 0xffff, {1, 2}},
      {WR_OP_IMul, 64, 2, {UINT64_MAX, UINT64_MAX - 1}},
      {WR_OP_SNegate, 32, 0x80000000, {0x80000000}},
      {WR_OP_UDiv, 8, 35, {249, 7}},
      {WR_OP_SDiv, 8, 0xfd, {0xf9, 2}},
      {WR_OP_SRem, 8, 0xff, {0xf9, 3}},
      {WR_OP_SMod, 8, 2, {0xf9, 3}},
      {WR_OP_SMod, 8, 0xfe, {7, 0xfd}},
      {WR_OP_ShiftRightArithmetic, 16, 0xf800, {0x8000, 4}},
      {WR_OP_ShiftLeftLogical, 8, 0x80, {0xff, 7}},
      {WR_OP_Rotate, 8, 0x03, {0x81, 9}},
      {WR_OP_BitFieldInsert, 32, 0xffff5aff, {0xffffffff, 0x15a, 8, 8}},
      {WR_OP_BitFieldSExtract, 32, 0xfffffffa, {0xa0, 4, 4}},
      {WR_OP_BitFieldUExtract, 64, UINT64_MAX, {UINT64_MAX, 0, 64}},
      {WR_OP_BitFieldSExtract, 32, 0, {0xffffffff, 32, 0}},
      {WR_OP_BitReverse, 16, 0x8002, {0x4001}},
      {WR_OP_BitCount, 32, 9, {0x1ff}},
      {WR_OP_SLessThan, 8, 1, {0x80, 1}},
      {WR_OP_ULessThan, 8, 0, {0x80, 1}},
      {WR_OP_SMin, 32, 0xfffffffb, {0xfffffffb, 3}},
      {WR_OP_UClamp, 32, 9, {0xfffffffb, 3, 9}},
      {WR_OP_SClamp, 32, 3, {0xfffffffb, 3, 9}},
      {WR_OP_FindSMsb, 32, 0xffffffff, {0xffffffff}},
      {WR_OP_FindSMsb, 32, 3, {0xfffffff0}},
      {WR_OP_FindILsb, 32, 4, {0xfffffff0}},
      {WR_OP_Carry, 64, 1, {UINT64_MAX, 1}},
      {WR_OP_UMulHigh, 64, UINT64_MAX - 1, {UINT64_MAX, UINT64_MAX}},
      {WR_OP_SMulHigh, 32, 0xffffffff, {0xffffffff, 2}},
      {WR_OP_SAddSat, 8, 0x80, {0x90, 0x90}},
      {WR_OP_SMadHigh, 8, 4, {0xff, 2, 5}},
      {WR_OP_UMadHigh, 8, 6, {0xff, 2, 5}},
      {WR_OP_SMadSat, 8, 0x80, {0x90, 2, 5}},
      {WR_OP_UMadSat, 8, 11, {3, 2, 5}},
      {WR_OP_UMadSat, 64, UINT64_MAX, {UINT64_MAX, UINT64_MAX, UINT64_MAX}},
      {WR_OP_USubSat, 8, 0, {1, 2}},
      {WR_OP_SAbsDiff, 8, 0xff, {0x80, 0x7f}},
      {WR_OP_LogicalEqual, 1, 1, {0, 0}},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_scalar operands[4];
    for (size_t j = 0; j < 4; j++) operands[j] = known(rows[i].operands[j]);
    wr_arithmetic arithmetic = {rows[i].width};
    wr_scalar result = wr_operate(&arithmetic, rows[i].operation, operands);
    if (result.unknown || result.bits != rows[i].expected || arithmetic.fault)
      fail_msg("row %zu, %s, gives 0x%jx", i, wr_operation_name(rows[i].operation), result.bits);
  }
}

static wr_fault fault_of(wr_operation operation, wr_scalar a, wr_scalar b) {
  wr_arithmetic arithmetic = {32};
  wr_operate2(&arithmetic, operation, a, b);
  return arithmetic.fault;
}

WR_TEST(division_has_undefined_behaviour_only_where_it_may_trap) {
  assert_int_equal(fault_of(WR_OP_UMod, known(1), known(0)), WR_FAULT_UNDEFINED_BEHAVIOR);
  assert_int_equal(fault_of(WR_OP_SRem, known(0x80000000), known(0xffffffff)),
                   WR_FAULT_UNDEFINED_BEHAVIOR);
  assert_int_equal(fault_of(WR_OP_UDiv, known(0x80000000), known(0xffffffff)), WR_FAULT_NONE);
  assert_int_equal(fault_of(WR_OP_UDiv, known(1), wr_scalar_undefined(32)),
                   WR_FAULT_UNDEFINED_BEHAVIOR);
  assert_int_equal(fault_of(WR_OP_UDiv, known(1), (wr_scalar){1, 0xfffffffe}), WR_FAULT_NONE);
  assert_int_equal(fault_of(WR_OP_UDiv, known(1), wr_scalar_uncertain(1, 32)), WR_FAULT_UNCERTAIN);
}

static int exact_result(wr_operation operation, int a, int b) {
  switch (operation) {
  case WR_OP_IAdd: return a + b;
  case WR_OP_ISub: return a - b;
  case WR_OP_IMul: return a * b;
  case WR_OP_ShiftLeftLogical: return a * (1 << b);
  case WR_OP_SNegate: return -a;
  default: return a < 0 ? -a : a;
  }
}

static void check_promise_on_bytes(wr_operation operation, bool is_signed) {
  int lowest = is_signed ? INT8_MIN : 0, highest = is_signed ? INT8_MAX : UINT8_MAX;
  bool is_shift = operation == WR_OP_ShiftLeftLogical;
  for (int a = lowest; a <= highest; a++) {
    for (int b = is_shift ? 0 : lowest; b <= (is_shift ? 7 : highest); b++) {
      wr_arithmetic promise = {8, .mode = is_signed ? WR_MODE_NO_SIGNED_WRAP
                                                    : WR_MODE_NO_UNSIGNED_WRAP};
      wr_operate2(&promise, operation, known((uint8_t)a), known((uint8_t)b));
      int exact = exact_result(operation, a, b);
      if ((promise.fault != WR_FAULT_NONE) != (exact < lowest || exact > highest))
        fail_msg("%s of %d and %d", wr_operation_name(operation), a, b);
    }
  }
}

WR_TEST(a_promise_not_to_wrap_fails_exactly_where_the_result_does_not_fit) {
  static const wr_operation operations[] = {WR_OP_IAdd, WR_OP_ISub, WR_OP_IMul,
                                            WR_OP_ShiftLeftLogical};
  for (size_t i = 0; i < 2 * WR_COUNT_OF(operations); i++)
    check_promise_on_bytes(operations[i / 2], i % 2);
  check_promise_on_bytes(WR_OP_SNegate, true);
  check_promise_on_bytes(WR_OP_SAbs, true);
  wr_arithmetic widest = {64, .mode = WR_MODE_NO_UNSIGNED_WRAP};
  wr_operate2(&widest, WR_OP_IMul, known(UINT64_MAX), known(UINT64_MAX));
  assert_int_equal(widest.fault, WR_FAULT_UNDEFINED_BEHAVIOR);
}

WR_TEST(a_product_of_24_bits_is_defined_only_for_factors_that_fit) {
  wr_arithmetic plain = {32};
  assert_int_equal(wr_operate3(&plain, WR_OP_UMad24, known(0xffffff), known(2), known(3)).bits,
                   0x2000001);
  assert_int_equal(wr_operate2(&plain, WR_OP_SMul24, known(0xff800000), known(2)).bits, 0xff000000);
  assert_true(wr_scalar_is_undefined(wr_operate2(&plain, WR_OP_UMul24, known(1), known(1 << 24))));
  assert_true(wr_scalar_is_undefined(wr_operate2(&plain, WR_OP_SMul24, known(1 << 23), known(1))));
}

WR_TEST(undefined_results_can_be_filled_and_devices_get_more_of_them) {
  wr_arithmetic plain = {32}, filled = {32, .mode = WR_MODE_FILL, .fill = 77};
  wr_arithmetic device = {32, .mode = WR_MODE_DEVICE};
  assert_true(
      wr_scalar_is_undefined(wr_operate2(&plain, WR_OP_ShiftLeftLogical, known(1), known(32))));
  assert_int_equal(wr_operate2(&filled, WR_OP_ShiftLeftLogical, known(1), known(32)).bits, 77);
  assert_true(
      wr_scalar_is_undefined(wr_operate3(&plain, WR_OP_UClamp, known(1), known(3), known(2))));
  assert_true(
      wr_scalar_is_undefined(wr_operate2(&device, WR_OP_SMod, known(0xfffffff9), known(3))));
}

WR_TEST(masks_are_exact_through_bit_operations) {
  wr_arithmetic arithmetic = {16, 32};
  wr_scalar undefined = wr_scalar_undefined(16);
  assert_int_equal(wr_operate2(&arithmetic, WR_OP_BitwiseAnd, undefined, known(0xf0)).unknown,
                   0xf0);
  assert_int_equal(wr_operate2(&arithmetic, WR_OP_BitwiseOr, undefined, known(0xf0)).unknown,
                   0xff0f);
  wr_scalar high = wr_operate2(&arithmetic, WR_OP_ShiftLeftLogical, undefined, known(12));
  assert_int_equal(high.unknown, 0xf000);
  assert_int_equal(wr_operate1(&arithmetic, WR_OP_SConvert, high).unknown, 0xfffff000);
  assert_int_equal(wr_operate1(&arithmetic, WR_OP_UConvert, high).unknown, 0xf000);
}

// For every operation and width: whatever the undefined bits are, the known ones stay as claimed.
WR_TEST(known_bits_hold_for_every_value_of_the_unknown_ones) {
  static const uint8_t widths[] = {16, 32, 64};
  wr_random random = wr_random_from_seed(1);
  size_t partly_known = 0;
  for (unsigned round = 0; round < 60000; round++) {
    wr_operation operation = 1 + round % (WR_OP_COUNT - 1);
    wr_arithmetic open = {WR_RANDOM_PICK(&random, widths)};
    if (operation == WR_OP_QuantizeToF16) open.width = 32;
    open.result_width = WR_RANDOM_PICK(&random, widths);
    wr_arithmetic closed = open;
    wr_scalar operands[4], instances[4];
    for (size_t i = 0; i < 4; i++) {
      uint64_t mask = operation == WR_OP_Select && !i ? 1 : wr_width_mask(open.width);
      uint64_t bits =
          wr_random_percent(&random, 50) ? wr_random_below(&random, 20) : wr_random_bits(&random);
      uint64_t unknown = wr_random_percent(&random, 30) ? wr_random_bits(&random) : 0;
      operands[i] = (wr_scalar){bits & mask, unknown & mask};
      instances[i] = known((bits ^ (wr_random_bits(&random) & unknown)) & mask);
    }
    wr_scalar claim = wr_operate(&open, operation, operands);
    wr_scalar instance = wr_operate(&closed, operation, instances);
    if (open.fault) continue;
    if (closed.fault ? !claim.unknown
                     : ((claim.bits ^ instance.bits) | instance.unknown) & ~claim.unknown)
      fail_msg("%s claims too much in round %u", wr_operation_name(operation), round);
    partly_known += claim.unknown & (claim.unknown + 1) ? 1 : 0;
  }
  assert_true(partly_known > 500);
}

WR_TEST(integer_dot_products_saturate_only_at_the_end) {
  wr_arithmetic arithmetic = {8, 16};
  wr_scalar a[] = {known(0xff), known(100)}, b[] = {known(200), known(3)}, start = known(0x7ff0);
  assert_int_equal(wr_vector_integer_dot(&arithmetic, a, true, b, false, 2, NULL).bits, 100);
  assert_int_equal(wr_vector_integer_dot(&arithmetic, a, false, b, false, 2, NULL).bits, 51300);
  assert_int_equal(wr_vector_integer_dot(&arithmetic, a, true, b, false, 2, &start).bits, 0x7fff);
}
