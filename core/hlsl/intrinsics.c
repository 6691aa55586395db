// Meanings are those of Microsoft's HLSL reference.
#include "core/hlsl/intrinsics.h"

#include "core/hlsl/checker.h"
#include "core/numeric/vectors.h"

#define EACH_COMPONENT(i) for (uint32_t i = 0; i < call->type->slot_count; i++)
#define ARGUMENT(index) call->arguments[index]
#define OPERATE(operation, ...) \
  wr_operate(call->arithmetic, WR_OP_##operation, (wr_scalar[]){__VA_ARGS__})

static wr_scalar real(const wr_hlsl_intrinsic_call *call, double value) {
  return wr_scalar_of_float(value, call->arithmetic->width);
}

static bool is_float(const wr_hlsl_intrinsic_call *call) {
  return wr_hlsl_scalar_is_float(call->type->scalar);
}

static void combine_truths(const wr_hlsl_intrinsic_call *call, wr_operation operation) {
  wr_arithmetic logic = {.width = 1};
  *call->result = ARGUMENT(0)[0];
  EACH_COMPONENT(i) {
    *call->result = wr_operate2(&logic, operation, *call->result, ARGUMENT(0)[i]);
  }
}

static void every(const wr_hlsl_intrinsic_call *call) { combine_truths(call, WR_OP_LogicalAnd); }
static void some(const wr_hlsl_intrinsic_call *call) { combine_truths(call, WR_OP_LogicalOr); }

static void sign(const wr_hlsl_intrinsic_call *call) {
  static const wr_operation above[] = {WR_OP_FOrdGreaterThan, WR_OP_SGreaterThan,
                                       WR_OP_UGreaterThan};
  wr_operation is_above = wr_hlsl_operation_for(above, call->type->scalar);
  wr_arithmetic words = {.width = 32};
  EACH_COMPONENT(i) {
    wr_scalar positive = wr_operate2(call->arithmetic, is_above, ARGUMENT(0)[i], (wr_scalar){0});
    wr_scalar negative = wr_operate2(call->arithmetic, is_above, (wr_scalar){0}, ARGUMENT(0)[i]);
    call->result[i] =
        wr_operate3(&words, WR_OP_Select, negative, wr_scalar_of_bits(UINT32_MAX, 32), positive);
  }
}

static void sine_and_cosine(const wr_hlsl_intrinsic_call *call) {
  EACH_COMPONENT(i) {
    ARGUMENT(1)[i] = OPERATE(Sin, ARGUMENT(0)[i]);
    ARGUMENT(2)[i] = OPERATE(Cos, ARGUMENT(0)[i]);
  }
}

static void split_fraction(const wr_hlsl_intrinsic_call *call) {
  EACH_COMPONENT(i) {
    call->result[i] = OPERATE(ModfFraction, ARGUMENT(0)[i]);
    ARGUMENT(1)[i] = OPERATE(Trunc, ARGUMENT(0)[i]);
  }
}

// Compilers differ on the sign of a negative number's significand.
static void split_exponent(const wr_hlsl_intrinsic_call *call) {
  unsigned width = call->arithmetic->width;
  wr_arithmetic from_integer = {.width = 32, .result_width = (uint8_t)width};
  call->arithmetic->result_width = 32;
  EACH_COMPONENT(i) {
    wr_scalar value = ARGUMENT(0)[i];
    call->result[i] =
        value.bits >> (width - 1) ? wr_scalar_undefined(width) : OPERATE(FrexpSignificand, value);
    ARGUMENT(1)[i] = wr_operate1(&from_integer, WR_OP_ConvertSToF, OPERATE(FrexpExponent, value));
  }
}

static void scale_by_power(const wr_hlsl_intrinsic_call *call) {
  EACH_COMPONENT(i) call->result[i] = OPERATE(FMul, ARGUMENT(0)[i], OPERATE(Exp2, ARGUMENT(1)[i]));
}

static void from_half(const wr_hlsl_intrinsic_call *call) {
  EACH_COMPONENT(i) {
    wr_scalar halves[2];
    wr_vector_unpack(call->arithmetic, WR_PACKING_HALF_2X16, halves, ARGUMENT(0)[i]);
    call->result[i] = halves[0];
  }
}

static void to_half(const wr_hlsl_intrinsic_call *call) {
  EACH_COMPONENT(i) {
    call->result[i] =
        wr_vector_pack(call->arithmetic, WR_PACKING_HALF_2X16, (wr_scalar[2]){ARGUMENT(0)[i]});
  }
}

static void join_double(const wr_hlsl_intrinsic_call *call) {
  EACH_COMPONENT(i) {
    wr_scalar low = wr_scalar_insert((wr_scalar){0}, ARGUMENT(0)[i], 0, 32);
    call->result[i] = wr_scalar_insert(low, ARGUMENT(1)[i], 32, 32);
  }
}

static void split_double(const wr_hlsl_intrinsic_call *call) {
  EACH_COMPONENT(i) {
    ARGUMENT(1)[i] = wr_scalar_extract(ARGUMENT(0)[i], 0, 32);
    ARGUMENT(2)[i] = wr_scalar_extract(ARGUMENT(0)[i], 32, 32);
  }
}

static wr_scalar dot_product(const wr_hlsl_intrinsic_call *call, const wr_scalar *left,
                             const wr_scalar *right, uint32_t count) {
  if (is_float(call)) return wr_vector_dot(call->arithmetic, left, right, count);
  wr_scalar sum = {0};
  for (uint32_t i = 0; i < count; i++) sum = OPERATE(IMad, left[i], right[i], sum);
  return sum;
}

static void dot(const wr_hlsl_intrinsic_call *call) {
  *call->result = dot_product(call, ARGUMENT(0), ARGUMENT(1), call->type->slot_count);
}

static void dot_of_bytes(const wr_hlsl_intrinsic_call *call, bool is_signed) {
  wr_scalar bytes[2][4];
  for (unsigned i = 0; i < 8; i++)
    bytes[i / 4][i % 4] = wr_scalar_extract(*ARGUMENT(i / 4), i % 4 * 8, 8);
  wr_scalar product = wr_vector_integer_dot(&(wr_arithmetic){8, 32}, bytes[0], is_signed, bytes[1],
                                            is_signed, 4, NULL);
  *call->result = OPERATE(IAdd, product, *ARGUMENT(2));
}

static void dot_of_signed_bytes(const wr_hlsl_intrinsic_call *call) { dot_of_bytes(call, true); }
static void dot_of_unsigned_bytes(const wr_hlsl_intrinsic_call *call) { dot_of_bytes(call, false); }

// A vector is a row on the left and a column on the right.
static void product(const wr_hlsl_intrinsic_call *call) {
  uint32_t left_count = call->types[0]->slot_count, right_count = call->types[1]->slot_count;
  if (call->types[0]->shape == WR_HLSL_SHAPE_SCALAR ||
      call->types[1]->shape == WR_HLSL_SHAPE_SCALAR) {
    for (uint32_t i = 0; i < left_count * right_count; i++)
      call->result[i] =
          dot_product(call, &ARGUMENT(0)[i % left_count], &ARGUMENT(1)[i % right_count], 1);
    return;
  }
  uint32_t inner = call->types[0]->columns, columns = right_count / inner;
  for (uint32_t column = 0; column < columns; column++) {
    wr_scalar right[4];
    for (uint32_t i = 0; i < inner; i++) right[i] = ARGUMENT(1)[i * columns + column];
    for (uint32_t row = 0; row < call->types[0]->rows; row++)
      call->result[row * columns + column] =
          dot_product(call, &ARGUMENT(0)[row * inner], right, inner);
  }
}

static void length(const wr_hlsl_intrinsic_call *call) {
  *call->result = wr_vector_length(call->arithmetic, ARGUMENT(0), call->type->columns);
}

static void distance(const wr_hlsl_intrinsic_call *call) {
  *call->result =
      wr_vector_distance(call->arithmetic, ARGUMENT(0), ARGUMENT(1), call->type->columns);
}

static void normalize(const wr_hlsl_intrinsic_call *call) {
  wr_vector_normalize(call->arithmetic, call->result, ARGUMENT(0), call->type->columns);
}

static void cross(const wr_hlsl_intrinsic_call *call) {
  wr_vector_cross(call->arithmetic, call->result, ARGUMENT(0), ARGUMENT(1));
}

static void reflect(const wr_hlsl_intrinsic_call *call) {
  wr_vector_reflect(call->arithmetic, call->result, ARGUMENT(0), ARGUMENT(1), call->type->columns);
}

static void refract(const wr_hlsl_intrinsic_call *call) {
  wr_vector_refract(call->arithmetic, call->result, ARGUMENT(0), ARGUMENT(1), *ARGUMENT(2),
                    call->type->columns);
}

static void face_forward(const wr_hlsl_intrinsic_call *call) {
  wr_vector_face_forward(call->arithmetic, call->result, ARGUMENT(0), ARGUMENT(1), ARGUMENT(2),
                         call->type->columns);
}

static void determinant(const wr_hlsl_intrinsic_call *call) {
  wr_matrix matrix = {ARGUMENT(0), call->type->rows, call->type->columns};
  *call->result =
      matrix.rows == 1 ? *matrix.items : wr_matrix_determinant(call->arithmetic, matrix);
}

static void transpose(const wr_hlsl_intrinsic_call *call) {
  uint32_t columns = call->type->columns;
  EACH_COMPONENT(i) call->result[i % columns * call->type->rows + i / columns] = ARGUMENT(0)[i];
}

static void distance_vector(const wr_hlsl_intrinsic_call *call) {
  call->result[0] = real(call, 1);
  call->result[1] = OPERATE(FMul, ARGUMENT(0)[1], ARGUMENT(1)[1]);
  call->result[2] = ARGUMENT(0)[2];
  call->result[3] = ARGUMENT(1)[3];
}

static void lighting(const wr_hlsl_intrinsic_call *call) {
  call->result[0] = call->result[3] = real(call, 1);
  call->result[1] = OPERATE(FMax, *ARGUMENT(0), real(call, 0));
  wr_scalar is_dark =
      OPERATE(FOrdLessThan, OPERATE(FMin, *ARGUMENT(0), *ARGUMENT(1)), real(call, 0));
  wr_scalar specular = OPERATE(Pow, *ARGUMENT(1), *ARGUMENT(2));
  call->result[2] = OPERATE(Select, is_dark, real(call, 0), specular);
}

static void color_to_bytes(const wr_hlsl_intrinsic_call *call) {
  static const uint8_t order[] = {2, 1, 0, 3};
  EACH_COMPONENT(i) {
    call->result[i] =
        OPERATE(ConvertFToS, OPERATE(FMul, ARGUMENT(0)[order[i]], real(call, 255.001953125)));
  }
}

enum {
  BOOL = 1 << WR_HLSL_BOOL,
  UINT = 1 << WR_HLSL_UINT,
  FLOAT = 1 << WR_HLSL_FLOAT,
  DOUBLE = 1 << WR_HLSL_DOUBLE,
  HALF = 1 << WR_HLSL_HALF,
  REALS = HALF | FLOAT,
  SHORTS = 1 << WR_HLSL_INT16 | 1 << WR_HLSL_UINT16,
  WORDS = 1 << WR_HLSL_INT | UINT,
  LONGS = 1 << WR_HLSL_INT64 | 1 << WR_HLSL_UINT64,
  INTEGERS = SHORTS | WORDS | LONGS,
  UNSIGNED = 1 << WR_HLSL_UINT16 | UINT | 1 << WR_HLSL_UINT64,
  NUMBERS = INTEGERS | REALS | DOUBLE,

  SCALAR = 1 << WR_HLSL_SHAPE_SCALAR,
  VECTOR = 1 << WR_HLSL_SHAPE_VECTOR,
  MATRIX = 1 << WR_HLSL_SHAPE_MATRIX,
  FLAT = SCALAR | VECTOR,
  ANY = FLAT | MATRIX,

  BYTES = 1 << WR_HLSL_BYTE_BUFFER,
  ELEMENTS = 1 << WR_HLSL_STRUCTURED_BUFFER | 1 << WR_HLSL_TYPED_BUFFER,
  TEXTURES = 1 << WR_HLSL_TEXTURE,
  SAMPLED = TEXTURES | 1 << WR_HLSL_OTHER_RESOURCE,
};

#define SAME(name) \
  { WR_OP_##name, WR_OP_##name, WR_OP_##name }
#define EACH(real, signed, unsigned) \
  { WR_OP_##real, WR_OP_##signed, WR_OP_##unsigned }
#define REAL(name, signature, operation) \
  { name, signature, REALS, ANY, SAME(operation) }
#define DERIVATIVE(name) \
  { name, "T:T", FLOAT, ANY, .role = WR_HLSL_DERIVATIVE }
#define BARRIER(name) \
  { name, "v:", .role = WR_HLSL_BARRIER }
#define METHOD(name, signature, kind, classes, count) \
  { name, signature, .columns = (count), .role = WR_HLSL_##kind, .resources = (classes) }
// clang-format off
#define ATOMIC(name, values, operations) \
  {name, "v:p" values, WORDS | LONGS, SCALAR, operations, .role = WR_HLSL_ATOMIC}, \
  {name, "v:U" values, UINT, SCALAR, operations, NULL, 1, WR_HLSL_ATOMIC, BYTES}, \
  {name "64", "v:U" values, LONGS, SCALAR, operations, NULL, 1, WR_HLSL_ATOMIC, BYTES}
#define WAVE(name, signature, ...) {name, signature, __VA_ARGS__, .role = WR_HLSL_WAVE}

const wr_hlsl_intrinsic wr_hlsl_intrinsics[] = {
    REAL("acos", "T:T", Acos), REAL("asin", "T:T", Asin), REAL("atan", "T:T", Atan),
    REAL("atan2", "T:TT", Atan2), REAL("ceil", "T:T", Ceil), REAL("cos", "T:T", Cos),
    REAL("cosh", "T:T", Cosh), REAL("degrees", "T:T", Degrees), REAL("exp", "T:T", Exp),
    REAL("exp2", "T:T", Exp2), REAL("floor", "T:T", Floor), REAL("fmod", "T:TT", FRem),
    REAL("frac", "T:T", Fract), REAL("isfinite", "b:T", IsFinite), REAL("isinf", "b:T", IsInf),
    REAL("isnan", "b:T", IsNan), REAL("lerp", "T:TTT", FMix), REAL("log", "T:T", Log),
    REAL("log10", "T:T", Log10), REAL("log2", "T:T", Log2), REAL("pow", "T:TT", Pow),
    REAL("radians", "T:T", Radians), REAL("round", "T:T", RoundEven),
    REAL("rsqrt", "T:T", InverseSqrt), REAL("sin", "T:T", Sin), REAL("sinh", "T:T", Sinh),
    REAL("smoothstep", "T:TTT", SmoothStep), REAL("sqrt", "T:T", Sqrt), REAL("step", "T:TT", Step),
    REAL("tan", "T:T", Tan), REAL("tanh", "T:T", Tanh), REAL("trunc", "T:T", Trunc),
    {"rcp", "T:T", REALS | DOUBLE, ANY, SAME(Reciprocal)},
    {"saturate", "T:T", REALS | DOUBLE, ANY, SAME(Saturate)},
    {"fma", "T:TTT", DOUBLE, ANY, SAME(Fma)},
    {"frexp", "T:T>T", REALS, ANY, .compute = split_exponent},
    {"ldexp", "T:TT", REALS, ANY, .compute = scale_by_power},
    {"modf", "T:T>T", REALS, ANY, .compute = split_fraction},
    {"sincos", "v:T>TT", REALS, ANY, .compute = sine_and_cosine},

    {"abs", "T:T", NUMBERS, ANY, EACH(FAbs, SAbs, Identity)},
    {"clamp", "T:TTT", NUMBERS, ANY, EACH(FClamp, SClamp, UClamp)},
    {"mad", "T:TTT", NUMBERS, ANY, EACH(Fma, IMad, IMad)},
    {"max", "T:TT", NUMBERS, ANY, EACH(FMax, SMax, UMax)},
    {"min", "T:TT", NUMBERS, ANY, EACH(FMin, SMin, UMin)},
    {"sign", "i:T", NUMBERS, ANY, .compute = sign},
    {"all", "B:b", NUMBERS | BOOL, ANY, .compute = every},
    {"any", "B:b", NUMBERS | BOOL, ANY, .compute = some},
    {"and", "T:TT", BOOL, ANY, SAME(LogicalAnd)},
    {"or", "T:TT", BOOL, ANY, SAME(LogicalOr)},
    {"select", "T:bTT", NUMBERS | BOOL, ANY, SAME(Select)},

    {"countbits", "u:T", INTEGERS, FLAT, SAME(BitCount)},
    {"firstbithigh", "w:T", INTEGERS, FLAT, EACH(NONE, FindSMsb, FindUMsb)},
    {"firstbitlow", "w:T", INTEGERS, FLAT, SAME(FindILsb)},
    {"reversebits", "T:T", INTEGERS, FLAT, SAME(BitReverse)},
    {"asfloat", "f:T", WORDS | FLOAT, ANY, SAME(Identity)},
    {"asint", "i:T", WORDS | FLOAT, ANY, SAME(Identity)},
    {"asuint", "u:T", WORDS | FLOAT, ANY, SAME(Identity)},
    {"asuint", "v:T>uu", DOUBLE, ANY, .compute = split_double},
    {"asfloat16", "h:T", SHORTS | HALF, ANY, SAME(Identity)},
    {"asint16", "j:T", SHORTS | HALF, ANY, SAME(Identity)},
    {"asuint16", "k:T", SHORTS | HALF, ANY, SAME(Identity)},
    {"asdouble", "d:TT", UINT, FLAT, .compute = join_double},
    {"f16tof32", "f:T", UINT, FLAT, .compute = from_half},
    {"f32tof16", "u:T", FLOAT, FLAT, .compute = to_half},
    {"NonUniformResourceIndex", "T:T", WORDS, SCALAR, SAME(Identity)},

    {"cross", "T:TT", REALS, VECTOR, .compute = cross, .columns = 3},
    {"D3DCOLORtoUBYTE4", "i:T", FLOAT, VECTOR, .compute = color_to_bytes, .columns = 4},
    {"determinant", "s:T", REALS, MATRIX, .compute = determinant},
    {"distance", "s:TT", REALS, FLAT, .compute = distance},
    {"dot", "s:TT", NUMBERS, FLAT, .compute = dot},
    {"dot4add_i8packed", "i:TTi", UINT, SCALAR, .compute = dot_of_signed_bytes},
    {"dot4add_u8packed", "T:TTT", UINT, SCALAR, .compute = dot_of_unsigned_bytes},
    {"dst", "T:TT", REALS, VECTOR, .compute = distance_vector, .columns = 4},
    {"faceforward", "T:TTT", REALS, FLAT, .compute = face_forward},
    {"length", "s:T", REALS, FLAT, .compute = length},
    {"lit", "4:TTT", REALS, SCALAR, .compute = lighting},
    {"mul", "T:TT", NUMBERS, ANY, .compute = product, .role = WR_HLSL_PRODUCT},
    {"normalize", "T:T", REALS, FLAT, .compute = normalize},
    {"reflect", "T:TT", REALS, FLAT, .compute = reflect},
    {"refract", "T:TTs", REALS, FLAT, .compute = refract},
    {"transpose", "t:T", NUMBERS | BOOL, MATRIX, .compute = transpose},

    DERIVATIVE("ddx"), DERIVATIVE("ddx_coarse"), DERIVATIVE("ddx_fine"), DERIVATIVE("fwidth"),
    DERIVATIVE("ddy"), DERIVATIVE("ddy_coarse"), DERIVATIVE("ddy_fine"),
    {"clip", "v:T", FLOAT, ANY, .role = WR_HLSL_CLIP},
    BARRIER("AllMemoryBarrier"), BARRIER("AllMemoryBarrierWithGroupSync"),
    BARRIER("DeviceMemoryBarrier"), BARRIER("DeviceMemoryBarrierWithGroupSync"),
    BARRIER("GroupMemoryBarrier"), BARRIER("GroupMemoryBarrierWithGroupSync"),

    WAVE("WaveActiveSum", "T:T", NUMBERS, ANY, EACH(FAdd, IAdd, IAdd)),
    WAVE("WavePrefixSum", "T:T", NUMBERS, ANY, EACH(FAdd, IAdd, IAdd)),
    WAVE("WaveActiveProduct", "T:T", NUMBERS, ANY, EACH(FMul, IMul, IMul)),
    WAVE("WavePrefixProduct", "T:T", NUMBERS, ANY, EACH(FMul, IMul, IMul)),
    WAVE("WaveActiveMin", "T:T", NUMBERS, ANY, EACH(FMin, SMin, UMin)),
    WAVE("WaveActiveMax", "T:T", NUMBERS, ANY, EACH(FMax, SMax, UMax)),
    WAVE("WaveActiveBitAnd", "T:T", UNSIGNED, ANY, SAME(BitwiseAnd)),
    WAVE("WaveActiveBitOr", "T:T", UNSIGNED, ANY, SAME(BitwiseOr)),
    WAVE("WaveActiveBitXor", "T:T", UNSIGNED, ANY, SAME(BitwiseXor)),
    WAVE("WaveActiveAllTrue", "T:T", BOOL, SCALAR, SAME(LogicalAnd)),
    WAVE("WaveActiveAnyTrue", "T:T", BOOL, SCALAR, SAME(LogicalOr)),
    WAVE("WaveActiveAllEqual", "b:T", NUMBERS | BOOL, ANY, EACH(FOrdEqual, IEqual, IEqual)),
    WAVE("WaveActiveBallot", "Q:T", BOOL, SCALAR),
    WAVE("WaveActiveCountBits", "U:T", BOOL, SCALAR),
    WAVE("WavePrefixCountBits", "U:T", BOOL, SCALAR),
    WAVE("WaveReadLaneFirst", "T:T", NUMBERS | BOOL, ANY),
    WAVE("WaveReadLaneAt", "T:TU", NUMBERS | BOOL, ANY),
    WAVE("QuadReadLaneAt", "T:TU", NUMBERS | BOOL, ANY),
    WAVE("QuadReadAcrossX", "T:T", NUMBERS | BOOL, ANY),
    WAVE("QuadReadAcrossY", "T:T", NUMBERS | BOOL, ANY),
    WAVE("QuadReadAcrossDiagonal", "T:T", NUMBERS | BOOL, ANY),
    WAVE("WaveIsFirstLane", "B:", UINT, SCALAR),
    WAVE("WaveGetLaneIndex", "U:", UINT, SCALAR),
    WAVE("WaveGetLaneCount", "U:", UINT, SCALAR),

    // Without an operation it exchanges; with two values, only if the first is what was there.
    ATOMIC("InterlockedAdd", "T?>T", SAME(IAdd)),
    ATOMIC("InterlockedAnd", "T?>T", SAME(BitwiseAnd)),
    ATOMIC("InterlockedOr", "T?>T", SAME(BitwiseOr)),
    ATOMIC("InterlockedXor", "T?>T", SAME(BitwiseXor)),
    ATOMIC("InterlockedMax", "T?>T", EACH(NONE, SMax, UMax)),
    ATOMIC("InterlockedMin", "T?>T", EACH(NONE, SMin, UMin)),
    ATOMIC("InterlockedExchange", "T>T", SAME(NONE)),
    ATOMIC("InterlockedCompareExchange", "TT>T", SAME(NONE)),
    ATOMIC("InterlockedCompareStore", "TT", SAME(NONE)),

    METHOD("Load", "T:U", LOAD, BYTES, 1), METHOD("Store", "v:UT", STORE, BYTES, 1),
    METHOD("Load2", "T:U", LOAD, BYTES, 2), METHOD("Store2", "v:UT", STORE, BYTES, 2),
    METHOD("Load3", "T:U", LOAD, BYTES, 3), METHOD("Store3", "v:UT", STORE, BYTES, 3),
    METHOD("Load4", "T:U", LOAD, BYTES, 4), METHOD("Store4", "v:UT", STORE, BYTES, 4),
    METHOD("Load", "T:c", LOAD, ELEMENTS | TEXTURES, 0),
    METHOD("GetDimensions", "v:>U?UU", DIMENSIONS, BYTES | ELEMENTS | TEXTURES, 0),
    METHOD("Sample", "T:**?*", SAMPLE, SAMPLED, 0),
    METHOD("SampleBias", "T:***?*", SAMPLE, SAMPLED, 0),
    METHOD("SampleLevel", "T:***?*", SAMPLE, SAMPLED, 0),
    METHOD("SampleGrad", "T:****?*", SAMPLE, SAMPLED, 0),
    METHOD("SampleCmp", "s:***?*", SAMPLE, SAMPLED, 0),
    METHOD("SampleCmpLevelZero", "s:***?*", SAMPLE, SAMPLED, 0),
    METHOD("Gather", "4:**?*", SAMPLE, SAMPLED, 0),
    METHOD("GatherRed", "4:**?*", SAMPLE, SAMPLED, 0),
    METHOD("GatherGreen", "4:**?*", SAMPLE, SAMPLED, 0),
    METHOD("GatherBlue", "4:**?*", SAMPLE, SAMPLED, 0),
    METHOD("GatherAlpha", "4:**?*", SAMPLE, SAMPLED, 0),
    METHOD("GatherCmp", "4:***?*", SAMPLE, SAMPLED, 0),
};
// clang-format on
const size_t wr_hlsl_intrinsic_count = WR_COUNT_OF(wr_hlsl_intrinsics);

// How many parameters come before the mark.
static size_t count_before(const wr_hlsl_intrinsic *intrinsic, char mark) {
  size_t count = 0;
  for (const char *letter = intrinsic->signature + 2; *letter && *letter != mark; letter++)
    count += *letter != '>' && *letter != '?';
  return count;
}

size_t wr_hlsl_intrinsic_parameter_count(const wr_hlsl_intrinsic *intrinsic) {
  return count_before(intrinsic, '\0');
}

const wr_hlsl_intrinsic *wr_hlsl_intrinsic_find(const char *name, size_t argument_count,
                                                const wr_hlsl_resource_kind *resource) {
  for (size_t i = 0; i < wr_hlsl_intrinsic_count; i++) {
    const wr_hlsl_intrinsic *row = &wr_hlsl_intrinsics[i];
    if (*row->name == *name && !strcmp(row->name, name) &&
        (resource ? row->resources >> resource->class & 1 : !row->resources) &&
        argument_count >= count_before(row, '?') && argument_count <= count_before(row, '\0'))
      return row;
  }
  return NULL;
}

char wr_hlsl_intrinsic_letter(const wr_hlsl_intrinsic *intrinsic, size_t index) {
  const char *letter = intrinsic->signature + 2;
  while (*letter == '>' || *letter == '?' || index--) letter++;
  return *letter;
}

uint32_t wr_hlsl_intrinsic_direction(const wr_hlsl_intrinsic *intrinsic, size_t index) {
  if (wr_hlsl_intrinsic_letter(intrinsic, index) == 'p') return WR_HLSL_IS_IN | WR_HLSL_IS_OUT;
  return index < count_before(intrinsic, '>') ? WR_HLSL_IS_IN : WR_HLSL_IS_OUT;
}

const wr_hlsl_type *wr_hlsl_letter_type(wr_arena *arena, char letter, const wr_hlsl_type *type) {
  static const char letters[] = "biufdhjk";
  static const wr_hlsl_scalar scalars[] = {WR_HLSL_BOOL,  WR_HLSL_INT,    WR_HLSL_UINT,
                                           WR_HLSL_FLOAT, WR_HLSL_DOUBLE, WR_HLSL_HALF,
                                           WR_HLSL_INT16, WR_HLSL_UINT16};
  if (letter == 'w') letter = wr_hlsl_scalar_is_signed(type->scalar) ? 'i' : 'u';
  const char *shaped = strchr(letters, letter);
  if (shaped) return wr_hlsl_type_with_scalar(arena, type, scalars[shaped - letters]);
  switch (letter) {
  case 's': return wr_hlsl_scalar_type(type->scalar);
  case 't': return wr_hlsl_matrix_type(arena, type->scalar, type->columns, type->rows);
  case 'B': return wr_hlsl_scalar_type(WR_HLSL_BOOL);
  case 'U': return wr_hlsl_scalar_type(WR_HLSL_UINT);
  case 'Q': return wr_hlsl_vector_type(arena, WR_HLSL_UINT, 4);
  case '4': return wr_hlsl_vector_type(arena, type->scalar, 4);
  case 'v': return wr_hlsl_void_type();
  default: return type;
  }
}
