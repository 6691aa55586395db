#include "core/refinement/sampling/values.h"

#include <math.h>

#include "core/spirv/types.h"

static void add_threshold(wr_arena *arena, wr_value_source *source, wr_threshold threshold) {
  WR_FOREACH(known, &source->thresholds) {
    if (known->bits == threshold.bits) return;
  }
  if (source->thresholds.count < WR_THRESHOLD_LIMIT) WR_PUSH(arena, &source->thresholds, threshold);
}

static wr_threshold integer_threshold(uint64_t bits, unsigned width) {
  int64_t value = wr_sign_extend(bits, width);
  return (wr_threshold){(uint64_t)value, (double)value};
}

static bool read_constant(const wr_module *module, uint32_t id, wr_threshold *constant) {
  uint64_t bits;
  if (wr_module_opcode_of(module, id) != SpvOpConstant || !wr_constant_bits(module, id, &bits))
    return false;
  uint32_t type = wr_type_of(module, id), width = wr_type_width(module, type);
  *constant = wr_type_is_integer(module, type) ? integer_threshold(bits, width)
                                               : (wr_threshold){bits, wr_float_decode(bits, width)};
  return true;
}

// An operand for which the operation with `constant` gives `*value`, where there is one.
static bool undo(uint32_t opcode, uint64_t constant, bool constant_is_first, uint64_t *value) {
  bool is_shift_count = !constant_is_first && constant < 64;
  switch (opcode) {
  case SpvOpIAdd: *value -= constant; return true;
  case SpvOpISub: *value = constant_is_first ? constant - *value : *value + constant; return true;
  case SpvOpBitwiseXor: *value ^= constant; return true;
  case SpvOpIMul:
    if ((int64_t)constant > 0) *value = (uint64_t)((int64_t)*value / (int64_t)constant);
    return (int64_t)constant > 0;
  case SpvOpUDiv:
  case SpvOpSDiv: *value *= constant; return !constant_is_first;
  case SpvOpShiftLeftLogical: *value >>= constant % 64; return is_shift_count;
  case SpvOpShiftRightLogical:
  case SpvOpShiftRightArithmetic: *value <<= constant % 64; return is_shift_count;
  default: return false;
  }
}

// Follows `id` back through integer arithmetic with constants, to what makes it equal `threshold`.
static void add_origin(wr_arena *arena, wr_value_source *source, const wr_module *module,
                       uint32_t id, wr_threshold threshold) {
  enum { LONGEST_CHAIN = 8 };
  for (int i = 0; i < LONGEST_CHAIN; i++) {
    const wr_instruction *step = wr_module_definition(module, id);
    wr_threshold constant;
    if (!step || step->operand_count != 2) break;
    bool is_first = read_constant(module, step->operands[0], &constant);
    uint64_t value = threshold.bits;
    if (!is_first && !read_constant(module, step->operands[1], &constant)) break;
    if (!undo(step->opcode, constant.bits, is_first, &value)) break;
    threshold = integer_threshold(value, 64);
    id = step->operands[is_first];
  }
  add_threshold(arena, source, threshold);
}

static void collect_comparison(wr_arena *arena, wr_value_source *source, const wr_module *module,
                               const wr_instruction *comparison) {
  for (size_t i = 0; i < 2; i++) {
    wr_threshold constant;
    if (!read_constant(module, comparison->operands[i], &constant)) continue;
    add_threshold(arena, source, constant);
    add_origin(arena, source, module, comparison->operands[!i], constant);
  }
}

static void collect_cases(wr_arena *arena, wr_value_source *source, const wr_module *module,
                          const wr_instruction *branch) {
  unsigned width = wr_type_width(module, wr_type_of(module, wr_instruction_operand(branch, 0)));
  size_t literal_words = width > 32 ? 2 : 1;
  for (size_t i = 2; width && i + literal_words < branch->operand_count; i += literal_words + 1) {
    uint64_t high = literal_words == 2 ? branch->operands[i + 1] : 0;
    add_threshold(arena, source, integer_threshold(high << 32 | branch->operands[i], width));
  }
}

static bool may_specialize_a_size(const wr_module *module, const wr_instruction *instruction) {
  uint32_t second = wr_instruction_operand(instruction, 1);
  if (instruction->opcode == SpvOpTypeArray)
    return wr_module_opcode_of(module, second) != SpvOpConstant;
  return instruction->opcode == SpvOpExecutionModeId ||
         (instruction->opcode == SpvOpDecorate && second == SpvDecorationBuiltIn &&
          wr_instruction_operand(instruction, 2) == SpvBuiltInWorkgroupSize);
}

static void collect(wr_arena *arena, wr_value_source *source, const wr_module *module,
                    const wr_instruction *instruction) {
  wr_threshold constant;
  if (instruction->opcode == SpvOpSwitch) collect_cases(arena, source, module, instruction);
  if (wr_opcode_class_of(instruction->opcode) == WR_CLASS_RELATIONAL_AND_LOGICAL &&
      instruction->operand_count == 2)
    collect_comparison(arena, source, module, instruction);
  source->forbids_regrouping |=
      instruction->opcode == SpvOpDecorate &&
      wr_instruction_operand(instruction, 1) == SpvDecorationNoContraction;
  source->specializes_sizes |= may_specialize_a_size(module, instruction);
  if (!read_constant(module, instruction->result, &constant)) return;
  if (wr_type_is_integer(module, instruction->type))
    WR_PUSH(arena, &source->integers, constant.bits);
  else
    WR_PUSH(arena, &source->floats, constant.number);
}

void wr_value_source_learn(wr_arena *arena, wr_value_source *source, const wr_module *module) {
  WR_FOREACH_INSTRUCTION(instruction, module) collect(arena, source, module, instruction);
  WR_FOREACH(threshold, &source->thresholds) WR_PUSH(arena, &source->integers, threshold->bits);
}

wr_value_source wr_value_source_create(wr_arena *arena, const wr_module *module, uint64_t seed) {
  wr_value_source source = {wr_random_from_seed(seed)};
  WR_PUSH(arena, &source.integers, 0);
  WR_PUSH(arena, &source.floats, 0);
  wr_value_source_learn(arena, &source, module);
  return source;
}

// Mostly 0, or else a step to either side.
static int nudge(wr_random *random) {
  return wr_random_percent(random, 50) ? 0 : wr_random_between(random, -1, 1);
}

static double any_float(wr_random *random) {
  static const double specials[] = {INFINITY, -INFINITY, NAN, -0.0, 0x1p-140};
  if (wr_random_percent(random, 4)) return WR_RANDOM_PICK(random, specials);
  double significand = (double)(int64_t)wr_random_bits(random);
  return ldexp(significand, wr_random_between(random, -68, -56));
}

static double draw_float(wr_value_source *source, wr_value_style style) {
  wr_random *random = &source->random;
  switch (style) {
  case WR_STYLE_SMALL: return wr_random_between(random, 1, 16) / 8.0;
  case WR_STYLE_TINY: return wr_random_between(random, 1, 16) / 16.0;
  case WR_STYLE_MEDIUM: return wr_random_between(random, 1, 128) / 2.0;
  case WR_STYLE_ZERO: return 0;
  case WR_STYLE_ONE: return 1;
  case WR_STYLE_MINUS_ONE: return -1;
  case WR_STYLE_LOWEST: return -1024;
  case WR_STYLE_HIGHEST: return 1024;
  case WR_STYLE_CONSTANT: {
    double constant = source->floats.items[wr_random_below(random, source->floats.count)];
    return constant + nudge(random) / 4.0;
  }
  case WR_STYLE_POWER: return ldexp(1, wr_random_between(random, -4, 4));
  case WR_STYLE_ANY_BITS: return any_float(random);
  case WR_STYLE_FINE: return wr_random_between(random, 1, 255) / 256.0;
  case WR_STYLE_CENTRED: return wr_random_between(random, -127, 127) / 256.0;
  case WR_STYLE_UNIT:
    return (source->position % 16 % 5 == 0) + wr_random_between(random, -4, 4) / 64.0;
  case WR_STYLE_FAR: {
    double significand = wr_random_between(random, -16, 32) / 16.0;
    return ldexp(significand, wr_random_between(random, -10, 11));
  }
  case WR_STYLE_THRESHOLD: return source->threshold.number;
  default: return wr_random_between(random, -16, 16) / 4.0;
  }
}

static uint64_t draw_integer(wr_value_source *source, wr_value_style style, unsigned width) {
  wr_random *random = &source->random;
  uint64_t base;
  switch (style) {
  case WR_STYLE_SMALL: return wr_random_between(random, 1, 5);
  case WR_STYLE_TINY: return wr_random_below(random, 2);
  case WR_STYLE_MEDIUM: return wr_random_below(random, 41);
  case WR_STYLE_SIGNED: return (uint64_t)wr_random_between(random, -9, 9);
  case WR_STYLE_ZERO: return 0;
  case WR_STYLE_ONE: return 1;
  case WR_STYLE_MINUS_ONE: return UINT64_MAX;
  case WR_STYLE_LOWEST: return (uint64_t)1 << (width - 1);
  case WR_STYLE_HIGHEST: return wr_width_mask(width) >> 1;
  case WR_STYLE_CONSTANT:
    base = source->integers.items[wr_random_below(random, source->integers.count)];
    break;
  case WR_STYLE_POWER: base = (uint64_t)1 << wr_random_below(random, width); break;
  case WR_STYLE_FLOAT_WORDS:
    style = wr_random_percent(random, 70) ? WR_STYLE_SMALL : WR_STYLE_SIGNED;
    return wr_float_encode(draw_float(source, style), WR_MAX(width, 16));
  case WR_STYLE_FINE: return wr_random_below(random, 16);
  case WR_STYLE_CENTRED: return wr_random_below(random, 4);
  case WR_STYLE_UNIT: return source->position;
  case WR_STYLE_FAR: return wr_random_below(random, (size_t)1 << wr_random_below(random, 13));
  case WR_STYLE_THRESHOLD: return source->threshold.bits;
  default: return wr_random_bits(random);
  }
  return base + (uint64_t)nudge(random);
}

uint64_t wr_value_draw(wr_value_source *source, wr_value_style style, wr_field field) {
  if (style == WR_STYLE_MIXED) style = wr_random_below(&source->random, WR_STYLE_MIXED);
  if (style == WR_STYLE_ANY_THRESHOLD) {
    source->threshold =
        source->thresholds.items[wr_random_below(&source->random, source->thresholds.count)];
    style = WR_STYLE_THRESHOLD;
  }
  switch (field.kind) {
  case WR_FIELD_FLOAT: return wr_float_encode(draw_float(source, style), field.width);
  case WR_FIELD_BOOL: return draw_integer(source, style, 32) & 1;
  case WR_FIELD_ADDRESS:
    return wr_physical_address(((WR_MAX(field.pointee, 1) - 1) * WR_BUFFERS_FOR_A_POINTEE +
                                source->addresses++ % WR_BUFFERS_FOR_A_POINTEE) %
                               WR_PHYSICAL_BUFFER_COUNT);
  default: return draw_integer(source, style, field.width);
  }
}
