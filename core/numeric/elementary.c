// Exponentials, logarithms, roots and trigonometry, with the errors that Vulkan allows them
// ("Precision of GLSL.std.450 Instructions").
#include "core/base/arena.h"
#include "core/numeric/families.h"

// In units in the last place, and absolute.
typedef struct {
  double units, units_per_operand, absolute;
} allowance;

typedef struct {
  double (*function)(double);
  allowance single, half;
  double lowest; // Of the domain.
  bool excludes_lowest;
  bool is_periodic; // Otherwise it is monotonic.
} elementary_function;

static double inverse_square_root(double value) { return 1 / sqrt(value); }

static const elementary_function functions[WR_OP_COUNT] = {
    [WR_OP_Sin] = {sin, {0, 0, 0x1p-11}, {0, 0, 0x1p-7}, -INFINITY, false, true},
    [WR_OP_Cos] = {cos, {0, 0, 0x1p-11}, {0, 0, 0x1p-7}, -INFINITY, false, true},
    [WR_OP_Atan] = {atan, {4096}, {5}, -INFINITY},
    [WR_OP_Exp] = {exp, {3, 2}, {1, 2}, -INFINITY},
    [WR_OP_Exp2] = {exp2, {3, 2}, {1, 2}, -INFINITY},
    [WR_OP_Exp10] = {exp10, {3, 8}, {2, 8}, -INFINITY},
    [WR_OP_Expm1] = {expm1, {3, 2}, {2, 2}, -INFINITY},
    [WR_OP_Log] = {log, {3, 0, 0x1p-21}, {3, 0, 0x1p-7}, 0, true},
    [WR_OP_Log2] = {log2, {3, 0, 0x1p-21}, {3, 0, 0x1p-7}, 0, true},
    [WR_OP_Log10] = {log10, {5, 0, 0x1p-21}, {5, 0, 0x1p-7}, 0, true},
    [WR_OP_Log1p] = {log1p, {3}, {3}, -1, true},
    [WR_OP_Sqrt] = {sqrt, {4.5}, {4.5}, 0},
    [WR_OP_InverseSqrt] = {inverse_square_root, {2}, {2}, 0, true},
    [WR_OP_Cbrt] = {cbrt, {2}, {2}, -INFINITY},
};

// Doubles are promised no more than single precision.
static wr_real approximate(const wr_float_format *format, const elementary_function *row,
                           double operand, double value, double spread) {
  const allowance *allowed = format->precision < 24 ? &row->half : &row->single;
  double units = allowed->units + allowed->units_per_operand * fabs(operand);
  double error = units * fmax(format->unit, 0x1.8p-23) * (fabs(value) + spread) + allowed->absolute;
  wr_real result = wr_real_settle(format, value, spread + error);
  result.signless = true;
  return result;
}

static bool is_outside(const elementary_function *row, double operand) {
  return operand < row->lowest || (row->excludes_lowest && operand == row->lowest);
}

static wr_real apply(const wr_float_format *format, wr_operation operation, wr_real a) {
  const elementary_function *row = &functions[operation];
  double value = row->function(a.value), low = wr_real_low(a), high = wr_real_high(a);
  if (a.state)
    return wr_real_unknown(a.state == WR_REAL_SPECIAL ? WR_REAL_UNCERTAIN : a.state, value);
  if (is_outside(row, high)) return wr_real_unknown(WR_REAL_UNDEFINED, value);
  if (is_outside(row, low) || (row->is_periodic && (low < -M_PI || high > M_PI)))
    return wr_real_unknown(WR_REAL_UNCERTAIN, value);
  double spread = a.error;
  if (a.error && !row->is_periodic)
    spread = fmax(fabs(row->function(low) - value), fabs(row->function(high) - value));
  return approximate(format, row, fabs(a.value) + a.error, value, spread);
}

wr_real wr_real_elementary(const wr_float_format *format, wr_operation operation,
                           const wr_real *operands) {
  return apply(format, operation, operands[0]);
}

// The result for operands that are not all finite.
static wr_real unsettled(wr_real a, wr_real b, double value) {
  wr_real_state state = WR_MAX(a.state, b.state);
  return wr_real_unknown(state == WR_REAL_SPECIAL ? WR_REAL_UNCERTAIN : state, value);
}

static wr_real angle(const wr_float_format *format, wr_real y, wr_real x) {
  double value = atan2(y.value, x.value);
  if (y.state || x.state) return unsettled(y, x, value);
  double radius = hypot(x.value, y.value), reach = hypot(x.error, y.error);
  if (!radius && !reach) return wr_real_unknown(WR_REAL_UNDEFINED, value);
  // On the negative x axis the sign of a zero decides between pi and -pi.
  if (reach >= radius || (fabs(y.value) <= y.error && wr_real_low(x) < 0))
    return wr_real_unknown(WR_REAL_UNCERTAIN, value);
  return approximate(format, &functions[WR_OP_Atan], 0, value, asin(reach / radius));
}

wr_real wr_real_angle(const wr_float_format *format, wr_operation operation,
                      const wr_real *operands) {
  (void)operation;
  return angle(format, operands[0], operands[1]);
}

wr_real wr_real_power(const wr_float_format *format, wr_operation operation,
                      const wr_real *operands) {
  wr_float_format steps = wr_float_format_for_steps(format);
  wr_real x = operands[0], y = operands[1];
  double value = pow(x.value, y.value);
  if (x.state || y.state) return unsettled(x, y, value);
  if (!x.value && !x.error && wr_real_low(y) > 0) return wr_real_inherit(format, 0, x);
  if (!x.value && y.error) return wr_real_unknown(WR_REAL_UNCERTAIN, value);
  bool keeps_sign = operation == WR_OP_SignedPow && !y.error && y.value == trunc(y.value);
  if (keeps_sign) x.value = fabs(x.value);
  wr_real exponent = wr_real_multiply(&steps, y, apply(&steps, WR_OP_Log2, x));
  wr_real formula = apply(&steps, WR_OP_Exp2, exponent);
  return wr_real_inherit(format, value, value < 0 ? wr_real_negate(formula) : formula);
}

// sqrt(a * a * sign + b).
static wr_real root_of_square_plus(const wr_float_format *format, wr_real a, double sign,
                                   wr_real b) {
  wr_real square = wr_real_multiply(format, a, a);
  square.value *= sign;
  return apply(format, WR_OP_Sqrt, wr_real_add(format, square, b));
}

// (exp(a) + sign * exp(-a)) / 2.
static wr_real hyperbolic(const wr_float_format *format, wr_real a, double sign) {
  wr_real falling = apply(format, WR_OP_Exp, wr_real_negate(a));
  falling.value *= sign;
  wr_real sum = wr_real_add(format, apply(format, WR_OP_Exp, a), falling);
  return wr_real_multiply(format, sum, wr_real_exact(0.5));
}

// log(a + sqrt(a * a + offset)).
static wr_real area(const wr_float_format *format, wr_real a, double offset) {
  wr_real root = root_of_square_plus(format, a, 1, wr_real_exact(offset));
  return apply(format, WR_OP_Log, wr_real_add(format, a, root));
}

static wr_real area_tangent(const wr_float_format *format, wr_real a) {
  wr_real one = wr_real_exact(1);
  wr_real ratio =
      wr_real_divide(format, wr_real_add(format, one, a), wr_real_subtract(format, one, a));
  return wr_real_multiply(format, apply(format, WR_OP_Log, ratio), wr_real_exact(0.5));
}

static wr_real defining_formula(const wr_float_format *format, wr_operation operation, wr_real a) {
  switch (operation) {
  case WR_OP_Tan:
    return wr_real_divide(format, apply(format, WR_OP_Sin, a), apply(format, WR_OP_Cos, a));
  case WR_OP_Asin: return angle(format, a, root_of_square_plus(format, a, -1, wr_real_exact(1)));
  case WR_OP_Acos: return angle(format, root_of_square_plus(format, a, -1, wr_real_exact(1)), a);
  case WR_OP_Sinh: return hyperbolic(format, a, -1);
  case WR_OP_Cosh: return hyperbolic(format, a, 1);
  case WR_OP_Tanh:
    return wr_real_divide(format, hyperbolic(format, a, -1), hyperbolic(format, a, 1));
  case WR_OP_Asinh: return area(format, a, 1);
  case WR_OP_Acosh: return area(format, a, -1);
  default: return area_tangent(format, a);
  }
}

static double (*const true_functions[WR_OP_COUNT])(double) = {
    [WR_OP_Tan] = tan,     [WR_OP_Asin] = asin,   [WR_OP_Acos] = acos,
    [WR_OP_Sinh] = sinh,   [WR_OP_Cosh] = cosh,   [WR_OP_Tanh] = tanh,
    [WR_OP_Asinh] = asinh, [WR_OP_Acosh] = acosh, [WR_OP_Atanh] = atanh,
};

wr_real wr_real_inherited(const wr_float_format *format, wr_operation operation,
                          const wr_real *operands) {
  wr_float_format steps = wr_float_format_for_steps(format);
  wr_real a = operands[0];
  if (operation != WR_OP_Hypot)
    return wr_real_inherit(format, true_functions[operation](a.value),
                           defining_formula(&steps, operation, a));
  wr_real b = operands[1];
  return wr_real_inherit(format, hypot(a.value, b.value),
                         root_of_square_plus(&steps, a, 1, wr_real_multiply(&steps, b, b)));
}
