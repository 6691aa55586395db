// Types of 8 and 16 bits in a module that may keep them in buffers but not compute with them. They
// can only be loaded, stored, copied and converted, and have no constants.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"

bool wr_gen_is_only_stored(const wr_gen *gen, uint32_t type) {
  uint32_t width = wr_type_width(gen->module, type);
  if (width != 16) return width == 8 && !WR_HAS(gen, INT8);
  return wr_type_is_float(gen->module, type) ? !WR_HAS(gen, HALF) : !WR_HAS(gen, INT16);
}

// Shaped like `wide`, and declared without the capability for arithmetic.
static uint32_t narrow_type(wr_gen *gen, uint32_t wide) {
  uint32_t scalar =
      wr_type_is_float(gen->module, wide)
          ? wr_builder_declare(&gen->builder, SpvOpTypeFloat, 0, WR_WORDS(16))
          : wr_builder_declare(&gen->builder, SpvOpTypeInt, 0,
                               WR_WORDS(WR_PICK_WORD(gen, 8, 16, 16), wr_gen_below(gen, 2)));
  return wr_gen_shaped_like(gen, scalar, wide);
}

static uint32_t convert(wr_gen *gen, uint32_t value, uint32_t type) {
  if (!wr_type_is_float(gen->module, type)) return wr_gen_convert_integer(gen, value, type);
  return wr_gen_set_span(gen, WR_EMIT(gen, FConvert, type, value), WR_SPAN_ROUGH);
}

static uint32_t narrow_value(wr_gen *gen, uint32_t narrow, uint32_t wide) {
  wr_gen_place *input =
      wr_gen_chance(gen, 35) ? wr_gen_buffer_place(gen, WR_BUFFER_INPUT, narrow) : NULL;
  if (input) return wr_gen_read(gen, wr_gen_pointer(gen, input, narrow, false));
  return convert(gen, wr_gen_chance(gen, 40) ? wr_gen_constant(gen, wide) : wr_gen_value(gen, wide),
                 narrow);
}

bool wr_gen_narrow_storage(wr_gen *gen) {
  uint32_t wide = wr_gen_numeric_type(gen);
  if (gen->is_guest || gen->uses_buffer_blocks || wr_type_width(gen->module, wide) < 32)
    return false;
  uint32_t narrow = narrow_type(gen, wide);
  wr_gen_require(gen, wr_type_width(gen->module, narrow) == 8
                          ? SpvCapabilityStorageBuffer8BitAccess
                          : SpvCapabilityStorageBuffer16BitAccess);
  uint32_t value = narrow_value(gen, narrow, wide);
  if (wr_gen_chance(gen, 15)) value = WR_EMIT(gen, CopyObject, narrow, value);
  wr_gen_place *output =
      wr_gen_chance(gen, 50) ? wr_gen_buffer_place(gen, WR_BUFFER_OUTPUT, narrow) : NULL;
  if (output)
    wr_gen_write(gen, wr_gen_pointer(gen, output, narrow, true), value);
  else
    wr_gen_offer(gen, convert(gen, value, wide));
  return true;
}
