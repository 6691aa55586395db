// Floats as the channels of a packed word.
#include "core/numeric/vectors.h"

static const struct {
  unsigned bits;
  bool is_signed, is_half;
} packings[] = {
    [WR_PACKING_SNORM_4X8] = {8, true},         [WR_PACKING_UNORM_4X8] = {8, false},
    [WR_PACKING_SNORM_2X16] = {16, true},       [WR_PACKING_UNORM_2X16] = {16, false},
    [WR_PACKING_HALF_2X16] = {16, false, true},
};

static wr_scalar channel_maximum(unsigned bits, bool is_signed) {
  return wr_scalar_of_float((double)(wr_width_mask(bits) >> is_signed), 32);
}

wr_scalar wr_normalized_encode(wr_scalar value, unsigned bits, bool is_signed) {
  wr_arithmetic single = {.width = 32, .result_width = 32};
  value = wr_operate3(&single, WR_OP_FClamp, value, wr_scalar_of_float(is_signed ? -1 : 0, 32),
                      wr_scalar_of_float(1, 32));
  value = wr_operate2(&single, WR_OP_FMul, value, channel_maximum(bits, is_signed));
  value = wr_operate1(&single, WR_OP_ConvertFToS, wr_operate1(&single, WR_OP_Round, value));
  return wr_scalar_extract(value, 0, bits);
}

wr_scalar wr_normalized_decode(wr_scalar channel, unsigned bits, bool is_signed) {
  wr_arithmetic widening = {.width = (uint8_t)bits, .result_width = 32}, single = {.width = 32};
  wr_scalar value =
      wr_operate1(&widening, is_signed ? WR_OP_ConvertSToF : WR_OP_ConvertUToF, channel);
  value = wr_operate2(&single, WR_OP_FDiv, value, channel_maximum(bits, is_signed));
  return wr_operate2(&single, WR_OP_FMax, value, wr_scalar_of_float(-1, 32));
}

// Neither float controls nor a rounding mode reach the halves.
static wr_scalar convert(const wr_arithmetic *arithmetic, wr_scalar value, uint8_t from,
                         uint8_t to) {
  wr_arithmetic conversion = {from, to, .mode = arithmetic->mode & WR_MODE_RELAXED};
  return wr_operate1(&conversion, WR_OP_FConvert, value);
}

wr_scalar wr_vector_pack(wr_arithmetic *arithmetic, wr_packing packing, const wr_scalar *vector) {
  unsigned bits = packings[packing].bits;
  wr_scalar word = {0};
  for (unsigned offset = 0; offset < 32; offset += bits) {
    wr_scalar value = arithmetic->mode & WR_MODE_RELAXED ? wr_scalar_relax(*vector++) : *vector++;
    wr_scalar channel = packings[packing].is_half
                            ? convert(arithmetic, value, 32, 16)
                            : wr_normalized_encode(value, bits, packings[packing].is_signed);
    word = wr_scalar_insert(word, channel, offset, bits);
  }
  return word;
}

void wr_vector_unpack(wr_arithmetic *arithmetic, wr_packing packing, wr_scalar *result,
                      wr_scalar word) {
  unsigned bits = packings[packing].bits;
  for (unsigned offset = 0; offset < 32; offset += bits) {
    wr_scalar channel = wr_scalar_extract(word, offset, bits);
    wr_scalar value = packings[packing].is_half
                          ? convert(arithmetic, channel, 16, 32)
                          : wr_normalized_decode(channel, bits, packings[packing].is_signed);
    *result++ = arithmetic->mode & WR_MODE_RELAXED ? wr_scalar_relax(value) : value;
  }
}
