// The types that a module computes with. They are few and small, so that values often meet.
#include "mutators/spirv/generator/values.h"

enum { LEAF_LIMIT = 8 };

uint32_t wr_gen_integer_type(wr_gen *gen, uint32_t width, bool is_signed, uint32_t count) {
  uint32_t scalar =
      wr_builder_type_integer(&gen->builder, width, is_signed && !WR_HAS(gen, KERNEL));
  return wr_builder_type_vector(&gen->builder, scalar, count);
}

uint32_t wr_gen_float_type(wr_gen *gen, uint32_t width, uint32_t count) {
  return wr_builder_type_vector(&gen->builder, wr_builder_type_float(&gen->builder, width), count);
}

uint32_t wr_gen_matrix_type(wr_gen *gen, uint32_t column, uint32_t count) {
  return wr_builder_declare(&gen->builder, SpvOpTypeMatrix, 0, WR_WORDS(column, count));
}

uint32_t wr_gen_type_from_letters(wr_gen *gen, const char *letters) {
  char scalar = *letters++;
  uint32_t width = scalar == 'l' || scalar == 'd' ? 64 : 32;
  uint32_t type = scalar == 'b' ? gen->bool_type
                  : scalar == 'f' || scalar == 'd'
                      ? wr_gen_float_type(gen, width, 1)
                      : wr_gen_integer_type(gen, width, scalar == 'i', 1);
  if (*letters >= '2' && *letters <= '4')
    type = wr_builder_type_vector(&gen->builder, type, (uint32_t)(*letters++ - '0'));
  if (!*letters) return type;
  uint32_t count = (uint32_t)(letters[1] - '0');
  return *letters == 'x' ? wr_gen_matrix_type(gen, type, count)
                         : wr_gen_array_type(gen, type, count);
}

static void add_integer(wr_gen *gen, uint32_t width) {
  WR_PUSH(gen->arena, &gen->integer_types,
          wr_gen_integer_type(gen, width, wr_gen_chance(gen, width == 32 ? 80 : 50), 1));
}

static void add_float(wr_gen *gen, uint32_t width) {
  WR_PUSH(gen->arena, &gen->float_types, wr_gen_float_type(gen, width, 1));
}

void wr_gen_choose_types(wr_gen *gen) {
  gen->uint_type = wr_gen_integer_type(gen, 32, false, 1);
  gen->bool_type = wr_builder_type_bool(&gen->builder);
  gen->vector_size = (uint32_t)wr_gen_between(gen, 2, 4);
  WR_PUSH(gen->arena, &gen->integer_types, gen->uint_type);
  add_integer(gen, 32);
  if (WR_HAS(gen, INT8)) add_integer(gen, 8);
  if (WR_HAS(gen, INT16)) add_integer(gen, 16);
  if (WR_HAS(gen, INT64)) add_integer(gen, 64);
  if (WR_HAS(gen, FLOATS)) add_float(gen, 32);
  if (WR_HAS(gen, HALF)) add_float(gen, 16);
  if (WR_HAS(gen, DOUBLE)) add_float(gen, 64);
}

uint32_t wr_gen_any_float_type(wr_gen *gen) {
  return gen->float_types.count ? WR_PICK_ITEM(gen, gen->float_types)
                                : wr_gen_float_type(gen, 32, 1);
}

uint32_t wr_gen_shaped_like(wr_gen *gen, uint32_t scalar, uint32_t shape) {
  return wr_builder_type_vector(&gen->builder, scalar, wr_type_component_count(gen->module, shape));
}

uint32_t wr_gen_either_sign(wr_gen *gen, uint32_t type) {
  if (!WR_HAS(gen, MIXED_SIGNS) || wr_gen_chance(gen, 65)) return type;
  return wr_gen_integer_type(gen, wr_type_width(gen->module, type),
                             !wr_type_is_signed(gen->module, type),
                             wr_type_component_count(gen->module, type));
}

static uint32_t vector_size(wr_gen *gen) {
  return wr_gen_chance(gen, 80) ? gen->vector_size : (uint32_t)wr_gen_between(gen, 2, 4);
}

static uint32_t perhaps_vector(wr_gen *gen, uint32_t scalar) {
  if (!WR_HAS(gen, VECTORS) || wr_gen_chance(gen, 55)) return scalar;
  return wr_builder_type_vector(&gen->builder, scalar, vector_size(gen));
}

uint32_t wr_gen_numeric_type(wr_gen *gen) {
  wr_words scalars =
      gen->float_types.count && wr_gen_chance(gen, 60) ? gen->float_types : gen->integer_types;
  return perhaps_vector(gen, WR_PICK_ITEM(gen, scalars));
}

static uint32_t any_matrix_type(wr_gen *gen) {
  uint32_t scalar = wr_gen_any_float_type(gen);
  uint32_t column = wr_builder_type_vector(&gen->builder, scalar, vector_size(gen));
  return wr_gen_matrix_type(gen, column, wr_gen_chance(gen, 50) ? 2 : vector_size(gen));
}

static uint32_t leaf_type(wr_gen *gen) {
  if (WR_HAS(gen, MATRICES) && wr_gen_chance(gen, 12)) return any_matrix_type(gen);
  return wr_gen_chance(gen, 7) ? perhaps_vector(gen, gen->bool_type) : wr_gen_numeric_type(gen);
}

uint32_t wr_gen_any_type(wr_gen *gen) {
  if (WR_HAS(gen, AGGREGATES) && wr_gen_chance(gen, 18)) return wr_gen_aggregate_type(gen);
  return leaf_type(gen);
}

// The builder's own look-up might find a type that has a layout, which only buffers may use.
static uint32_t declare_aggregate(wr_gen *gen, uint32_t opcode, wr_words operands, bool is_twin) {
  WR_FOREACH(known, &gen->aggregate_types) {
    const wr_instruction *definition = wr_module_definition(gen->module, *known);
    if (!is_twin && definition->opcode == opcode &&
        wr_words_equal(wr_instruction_operands(definition), operands))
      return *known;
  }
  uint32_t type = wr_builder_add_global(&gen->builder, opcode, 0, operands);
  WR_PUSH(gen->arena, &gen->aggregate_types, type);
  return type;
}

uint32_t wr_gen_array_type(wr_gen *gen, uint32_t element, uint32_t length) {
  // A module has one type for lengths, or equal arrays would be twins.
  uint32_t type =
      gen->salt & 6 ? gen->uint_type : gen->integer_types.items[gen->integer_types.count - 1];
  uint32_t count = wr_builder_constant(&gen->builder, type, length);
  return declare_aggregate(gen, SpvOpTypeArray, WR_WORDS(element, count), false);
}

uint32_t wr_gen_twin_type(wr_gen *gen, uint32_t type) {
  if (!wr_gen_is_aggregate(gen, type)) return type;
  WR_FOREACH(known, &gen->aggregate_types) {
    if (*known != type && wr_gen_same_shape(gen, *known, type)) return *known;
  }
  const wr_instruction *definition = wr_module_definition(gen->module, type);
  return declare_aggregate(gen, definition->opcode, wr_instruction_operands(definition), true);
}

static uint32_t aggregate_around(wr_gen *gen, uint32_t element) {
  uint32_t leaves = wr_gen_leaf_count(gen, element);
  uint32_t longest = WR_MAX(1, WR_MIN(4, LEAF_LIMIT / leaves));
  if (wr_gen_chance(gen, 50)) {
    uint32_t length =
        longest > 1 && wr_gen_chance(gen, 90) ? 2 + wr_gen_below(gen, longest - 1) : 1;
    return wr_gen_array_type(gen, element, length);
  }
  wr_words members = WR_WORDS(element);
  for (int more = wr_gen_between(gen, 0, 2); more >= 0 && leaves < LEAF_LIMIT; more--) {
    if (!more && members.count > 1) break;
    uint32_t member = leaf_type(gen);
    leaves += wr_gen_leaf_count(gen, member);
    WR_INSERT_AT(gen->arena, &members, wr_gen_below(gen, members.count + 1), member);
  }
  return declare_aggregate(gen, SpvOpTypeStruct, members, false);
}

uint32_t wr_gen_aggregate_type(wr_gen *gen) {
  size_t known = gen->aggregate_types.count;
  if (known && wr_gen_chance(gen, known < 3 ? 55 : 90)) {
    uint32_t type = WR_PICK_ITEM(gen, gen->aggregate_types);
    return WR_HAS(gen, TWINS) && wr_gen_chance(gen, 30) ? wr_gen_twin_type(gen, type) : type;
  }
  uint32_t element = leaf_type(gen);
  if (wr_gen_chance(gen, 30)) element = aggregate_around(gen, element);
  return aggregate_around(gen, element);
}

static bool has_element(const wr_gen *gen, uint32_t type, uint32_t element) {
  for (uint32_t i = 0; i < wr_type_element_count(gen->module, type); i++) {
    if (wr_type_element(gen->module, type, i) == element) return true;
  }
  return false;
}

uint32_t wr_gen_container_type(wr_gen *gen, uint32_t element) {
  bool aggregates = WR_HAS(gen, AGGREGATES);
  if (!aggregates || wr_gen_chance(gen, 45)) {
    if (WR_HAS(gen, VECTORS) && wr_type_is_scalar(gen->module, element))
      return wr_builder_type_vector(&gen->builder, element, vector_size(gen));
    if (WR_HAS(gen, MATRICES) && wr_gen_is_vector(gen, element) &&
        wr_type_is_float(gen->module, element))
      return wr_gen_matrix_type(gen, element, vector_size(gen));
  }
  if (!aggregates) return 0;
  WR_FOREACH(known, &gen->aggregate_types) {
    if (has_element(gen, *known, element) && wr_gen_chance(gen, 70)) return *known;
  }
  return wr_gen_leaf_count(gen, element) < LEAF_LIMIT ? aggregate_around(gen, element) : 0;
}

bool wr_gen_is_aggregate(const wr_gen *gen, uint32_t type) {
  uint32_t opcode = wr_module_opcode_of(gen->module, type);
  return opcode == SpvOpTypeArray || opcode == SpvOpTypeStruct;
}

bool wr_gen_is_vector(const wr_gen *gen, uint32_t type) {
  return wr_module_opcode_of(gen->module, type) == SpvOpTypeVector;
}

// The elements of an array, vector or matrix all have one type.
static uint32_t distinct_elements(const wr_gen *gen, uint32_t type) {
  uint32_t count = wr_type_element_count(gen->module, type);
  return wr_module_opcode_of(gen->module, type) == SpvOpTypeStruct ? count : WR_MIN(count, 1);
}

bool wr_gen_same_shape(const wr_gen *gen, uint32_t first, uint32_t second) {
  const wr_module *module = gen->module;
  if (first == second) return true;
  if (!wr_gen_is_aggregate(gen, first) ||
      wr_module_opcode_of(module, first) != wr_module_opcode_of(module, second) ||
      wr_type_element_count(module, first) != wr_type_element_count(module, second))
    return false;
  for (uint32_t i = 0; i < distinct_elements(gen, first); i++) {
    if (!wr_gen_same_shape(gen, wr_type_element(module, first, i),
                           wr_type_element(module, second, i)))
      return false;
  }
  return true;
}

bool wr_gen_contains(const wr_gen *gen, uint32_t type, uint32_t part) {
  if (wr_gen_same_shape(gen, type, part)) return true;
  for (uint32_t i = 0; i < distinct_elements(gen, type); i++) {
    if (wr_gen_contains(gen, wr_type_element(gen->module, type, i), part)) return true;
  }
  return false;
}

uint32_t wr_gen_leaf_count(const wr_gen *gen, uint32_t type) {
  if (wr_type_component_count(gen->module, type)) return 1;
  uint32_t count = 0;
  for (uint32_t i = 0; i < wr_type_element_count(gen->module, type); i++)
    count += wr_gen_leaf_count(gen, wr_type_element(gen->module, type, i));
  return count;
}
