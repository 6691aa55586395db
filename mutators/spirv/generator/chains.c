// Small expressions of the kinds that algebraic rules match: operations of one family that feed
// each other, with constants and shared operands.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/operations.h"
#include "mutators/spirv/generator/values.h"

// Deep enough that an operand is a leaf.
enum { LEAF_DEPTH = 3 };

typedef struct {
  family kind;
  uint32_t shared;   // A value that links may use again in place of a constant.
  unsigned sharing;  // How often they do, in percent.
  uint32_t constant; // The last link's, which the next may undo or repeat; 0 for none.
} chain;

// Whether the value may stand for the letter, in an operation of the type.
static bool may_stand_for(wr_gen *gen, uint32_t value, char letter, uint32_t type) {
  return value && (letter == 'i' || (strchr("sq", letter) && wr_gen_type_of(gen, value) == type));
}

static const operation *relative(wr_gen *gen, const chain *self, uint32_t type) {
  // Bitwise rules also look through additions.
  bool strays = self->kind == BITS && wr_gen_chance(gen, 20);
  gen->mode = (wr_gen_mode){.family = strays ? ARITHMETIC : self->kind};
  return wr_gen_choose_operation(gen, type);
}

static uint32_t other_operand(wr_gen *gen, chain *self, char letter, uint32_t type) {
  if (may_stand_for(gen, self->shared, letter, type) && wr_gen_chance(gen, self->sharing))
    return self->shared;
  if (may_stand_for(gen, self->constant, letter, type) && wr_gen_chance(gen, 25))
    return self->constant;
  gen->mode = (wr_gen_mode){.depth = LEAF_DEPTH, .constant = true};
  uint32_t constant = wr_gen_operand(gen, letter, type, 0);
  if (strchr("siq", letter)) self->constant = constant;
  return constant;
}

// The operation on the value, or the value itself where the row cannot take it.
static uint32_t add_link(wr_gen *gen, chain *self, const operation *row, uint32_t type,
                         uint32_t value) {
  size_t count = strlen(row->operands);
  size_t place =
      count == 2 && may_stand_for(gen, value, row->operands[1], type) && wr_gen_chance(gen, 40);
  if (!may_stand_for(gen, value, row->operands[place], type)) return value;
  wr_words operands = {0};
  for (size_t i = 0; i < count; i++)
    WR_PUSH(gen->arena, &operands,
            i == place ? value : other_operand(gen, self, row->operands[i], type));
  return wr_gen_emit_operation(gen, row, type, operands);
}

static uint32_t extend(wr_gen *gen, chain *self, uint32_t value) {
  uint32_t type = wr_gen_type_of(gen, value);
  if (wr_type_is_integer(gen->module, type)) type = wr_gen_either_sign(gen, type);
  return add_link(gen, self, relative(gen, self, type), type, value);
}

static uint32_t first_value(wr_gen *gen, uint32_t type) {
  gen->mode = (wr_gen_mode){.depth = LEAF_DEPTH};
  if (wr_gen_chance(gen, 18)) return wr_gen_selection(gen, type, true);
  // That is mostly a comparison.
  if (wr_type_is_bool(gen->module, type) && wr_gen_chance(gen, 60))
    return wr_gen_operation(gen, type);
  return wr_gen_values(gen, WR_WORDS(type)).items[0];
}

static chain start_chain(wr_gen *gen, unsigned sharing) {
  uint32_t type = wr_gen_numeric_type(gen);
  family kind = wr_type_is_integer(gen->module, type) && wr_gen_chance(gen, 35) ? BITS : ARITHMETIC;
  if (wr_gen_chance(gen, 12)) {
    type = wr_gen_shaped_like(gen, gen->bool_type, type);
    kind = LOGIC;
  }
  return (chain){kind, first_value(gen, type), sharing};
}

// Sometimes a comparison with a constant, or a scaled vector.
static uint32_t conclude(wr_gen *gen, uint32_t value) {
  uint32_t type = wr_gen_type_of(gen, value);
  if (wr_type_is_bool(gen->module, type) || wr_gen_chance(gen, 85)) return value;
  gen->mode = (wr_gen_mode){.exact = true};
  bool is_float = wr_type_is_float(gen->module, type);
  if (is_float && wr_gen_facts_of(gen, value)->span == WR_SPAN_ROUGH) {
    if (!wr_gen_is_vector(gen, type)) return value;
    uint32_t scale = wr_gen_constant(gen, wr_type_scalar(gen->module, type));
    if (wr_gen_chance(gen, 40)) scale = WR_EMIT(gen, FNegate, wr_gen_type_of(gen, scale), scale);
    return WR_EMIT(gen, VectorTimesScalar, type, value, scale);
  }
  int32_t opcode = is_float ? wr_gen_between(gen, SpvOpFOrdEqual, SpvOpFUnordGreaterThanEqual)
                            : wr_gen_between(gen, SpvOpIEqual, SpvOpSLessThanEqual);
  uint32_t constant = wr_gen_constant(gen, type);
  wr_words operands =
      wr_gen_chance(gen, 60) ? WR_WORDS(value, constant) : WR_WORDS(constant, value);
  return wr_gen_emit(gen, (uint32_t)opcode, wr_gen_shaped_like(gen, gen->bool_type, type),
                     operands);
}

bool wr_gen_chain(wr_gen *gen) {
  wr_gen_mode outer = gen->mode;
  chain self = start_chain(gen, 15);
  uint32_t value = self.shared;
  for (int count = wr_gen_between(gen, wr_gen_chance(gen, 15) ? 0 : 2, 3); count; count--)
    value = extend(gen, &self, value);
  wr_gen_offer(gen, conclude(gen, value));
  gen->mode = outer;
  return true;
}

bool wr_gen_rounding_chain(wr_gen *gen) {
  if (gen->is_guest) return false;
  wr_gen_mode outer = gen->mode;
  uint32_t type = wr_gen_shaped_like(gen, wr_gen_any_float_type(gen), wr_gen_numeric_type(gen));
  gen->mode = (wr_gen_mode){.depth = LEAF_DEPTH};
  chain self = {ARITHMETIC, wr_gen_input(gen, type), 15};
  uint32_t value = self.shared;
  for (int count = wr_gen_between(gen, 2, 4); count; count--) value = extend(gen, &self, value);
  gen->mode = outer;
  wr_gen_output(gen, value);
  return true;
}

// Only the root decides what its right operand may be: a divisor, say. The left is then akin to it.
static wr_words branches_of(wr_gen *gen, chain *self, const operation *root, uint32_t type) {
  const operation *row = wr_gen_chance(gen, 50) ? root : relative(gen, self, type);
  uint32_t right = first_value(gen, type);
  if (may_stand_for(gen, right, root->operands[1], type)) {
    right = add_link(gen, self, row, type, right);
  } else {
    wr_gen_offer(gen, right);
    right = wr_gen_operand(gen, root->operands[1], type, 0);
  }
  bool is_akin = wr_gen_type_of(gen, right) == type && wr_gen_chance(gen, 20);
  uint32_t left = is_akin ? right : first_value(gen, type);
  if (wr_gen_chance(gen, 40)) row = relative(gen, self, type);
  if (!is_akin || wr_gen_chance(gen, 60)) left = add_link(gen, self, row, type, left);
  wr_words operands = {0};
  WR_PUSH(gen->arena, &operands, left);
  WR_PUSH(gen->arena, &operands, right);
  return operands;
}

bool wr_gen_tree(wr_gen *gen) {
  wr_gen_mode outer = gen->mode;
  chain self = start_chain(gen, wr_gen_chance(gen, 35) ? 90 : 0);
  uint32_t type = wr_gen_type_of(gen, self.shared);
  const operation *root = relative(gen, &self, type);
  bool is_binary = strlen(root->operands) == 2 && strchr("si", root->operands[0]);
  uint32_t value = is_binary
                       ? wr_gen_emit_operation(gen, root, type, branches_of(gen, &self, root, type))
                       : add_link(gen, &self, root, type, self.shared);
  wr_gen_offer(gen, wr_gen_chance(gen, 25) ? extend(gen, &self, value) : value);
  gen->mode = outer;
  return true;
}

bool wr_gen_constant_operations(wr_gen *gen) {
  if (gen->is_guest) return false;
  wr_gen_mode outer = gen->mode;
  uint32_t type = wr_gen_numeric_type(gen);
  if (wr_gen_chance(gen, 15)) type = wr_gen_shaped_like(gen, gen->bool_type, type);
  for (int count = wr_gen_between(gen, 1, 3); count; count--) {
    gen->mode = (wr_gen_mode){.depth = LEAF_DEPTH, .constant = true, .edges = true};
    uint32_t value = wr_gen_operation(gen, type);
    gen->mode = outer;
    wr_gen_output(gen, value);
  }
  return true;
}
