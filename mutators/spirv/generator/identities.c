// A case costs far more than an expression does, so one case tries dozens of those that folding
// rules match. They share their variables, and no result depends on another.
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/operations.h"
#include "mutators/spirv/generator/values.h"

enum { LEAF_DEPTH = 3, LETTER_LIMIT = 128, INSTRUCTION_COUNT = 70 };

typedef struct {
  uint32_t type, variables[2], condition;
  uint32_t
      bounded[LETTER_LIMIT]; // By an operand's letter, a value that fits it; 0 until it is used.
} sheet;

static uint32_t constant_for(wr_gen *gen, char letter, uint32_t type, uint32_t previous) {
  gen->mode = (wr_gen_mode){.depth = LEAF_DEPTH, .constant = true, .neutral = true};
  return wr_gen_operand(gen, letter, type, previous);
}

static uint32_t choice_of_constants(wr_gen *gen, const sheet *self, uint32_t type) {
  uint32_t shape = wr_gen_shaped_like(gen, gen->bool_type, type), condition = self->condition;
  if (shape != gen->bool_type && (!wr_gen_version_from(gen, 4) || wr_gen_chance(gen, 50))) {
    wr_words lanes = {0};
    while (lanes.count < wr_type_component_count(gen->module, shape))
      WR_PUSH(gen->arena, &lanes, condition);
    condition = wr_gen_emit(gen, SpvOpCompositeConstruct, shape, lanes);
  }
  uint32_t first = constant_for(gen, 's', type, 0);
  return WR_EMIT(gen, Select, type, condition, first, constant_for(gen, 's', type, 0));
}

static uint32_t leaf(wr_gen *gen, const sheet *self) {
  if (wr_gen_chance(gen, 8)) return choice_of_constants(gen, self, self->type);
  return self->variables[wr_gen_chance(gen, 25)];
}

// A divisor or shift count that is not known until the run.
static uint32_t bounded(wr_gen *gen, sheet *self, char letter) {
  uint32_t *known = &self->bounded[(size_t)letter];
  gen->mode = (wr_gen_mode){.depth = LEAF_DEPTH};
  if (!*known || wr_opcode_is_constant(wr_module_opcode_of(gen->module, *known)))
    *known = wr_gen_operand(gen, letter, self->type, 0);
  return *known;
}

// Rows with bounds, or with operands of other types, are left to other statements.
static const operation *any_row(wr_gen *gen, uint32_t type, family kind) {
  for (;; kind = NO_FAMILY) {
    gen->mode = (wr_gen_mode){.family = kind, .neutral = true};
    const operation *row = wr_gen_choose_operation(gen, type);
    if (row && !strpbrk(row->operands, "SUFIX")) return row;
  }
}

static uint32_t expression(wr_gen *gen, sheet *self, family kind, int depth) {
  if (!depth) return leaf(gen, self);
  const operation *row = any_row(gen, self->type, kind);
  size_t count = strlen(row->operands), side = count > 1 && wr_gen_chance(gen, 40);
  bool has_no_constant = wr_gen_chance(gen, 20);
  kind = wr_gen_chance(gen, 85) ? row->family : NO_FAMILY;
  wr_words operands = {0};
  for (size_t i = 0; i < count; i++) {
    char letter = row->operands[i];
    // An expression with such constants is often zero, and a quotient of that is undefined.
    bool goes_deeper = wr_gen_chance(gen, letter == 'q' ? 15 : i == side ? 100 : 50);
    uint32_t operand = i != side && !has_no_constant ? constant_for(gen, letter, self->type, 0)
                       : strchr("siq", letter)
                           ? expression(gen, self, kind, goes_deeper ? depth - 1 : 0)
                           : bounded(gen, self, letter);
    WR_PUSH(gen->arena, &operands, operand);
  }
  return wr_gen_emit_operation(gen, row, self->type, operands);
}

// Its operands have other shapes than its result.
static uint32_t scaled_vector(wr_gen *gen, sheet *self) {
  uint32_t scalar = wr_type_scalar(gen->module, self->type);
  bool is_chosen = wr_gen_chance(gen, 40);
  uint32_t vector = is_chosen ? constant_for(gen, 's', self->type, 0)
                              : expression(gen, self, ARITHMETIC, wr_gen_chance(gen, 50));
  uint32_t scale =
      is_chosen ? choice_of_constants(gen, self, scalar) : constant_for(gen, 's', scalar, 0);
  return WR_EMIT(gen, VectorTimesScalar, self->type, vector, scale);
}

static uint32_t comparison(wr_gen *gen, sheet *self) {
  uint32_t type = wr_gen_shaped_like(gen, gen->bool_type, self->type);
  int32_t opcode = wr_type_is_float(gen->module, self->type)
                       ? wr_gen_between(gen, SpvOpFOrdEqual, SpvOpFUnordGreaterThanEqual)
                       : wr_gen_between(gen, SpvOpIEqual, SpvOpSLessThanEqual);
  uint32_t sides[] = {leaf(gen, self), constant_for(gen, 's', self->type, 0)};
  bool is_swapped = wr_gen_chance(gen, 40);
  uint32_t result =
      wr_gen_emit(gen, (uint32_t)opcode, type, WR_WORDS(sides[is_swapped], sides[!is_swapped]));
  if (wr_gen_chance(gen, 35)) result = WR_EMIT(gen, LogicalNot, type, result);
  return WR_EMIT(gen, Select, self->type, result, self->variables[0], self->variables[1]);
}

// By any producer, and for floats often a product with a matrix.
static uint32_t of_constants(wr_gen *gen, uint32_t type) {
  gen->mode = (wr_gen_mode){.depth = LEAF_DEPTH, .constant = true, .neutral = true};
  uint32_t product =
      !WR_HAS(gen, KERNEL) && wr_gen_chance(gen, 40) ? wr_gen_matrix_operation(gen, type) : 0;
  return product ? product : wr_gen_fresh_value(gen, type);
}

static uint32_t any_identity(wr_gen *gen, sheet *self) {
  if (wr_gen_chance(gen, 10)) return of_constants(gen, self->type);
  if (wr_gen_is_vector(gen, self->type) && wr_type_is_float(gen->module, self->type) &&
      wr_gen_chance(gen, 12))
    return scaled_vector(gen, self);
  if (!wr_type_is_bool(gen->module, self->type) && wr_gen_chance(gen, 8))
    return comparison(gen, self);
  return expression(gen, self, NO_FAMILY, (int)WR_PICK_WORD(gen, 1, 1, 2, 2, 2, 3));
}

// In one array, which costs a word for each.
static void output_all(wr_gen *gen, uint32_t type, wr_words values) {
  uint32_t array = wr_builder_add_global(&gen->builder, SpvOpTypeArray, 0,
                                         WR_WORDS(type, wr_gen_u32(gen, (uint32_t)values.count)));
  wr_gen_place *place = wr_gen_buffer_place(gen, WR_BUFFER_OUTPUT, array);
  if (place) {
    uint32_t all = wr_gen_emit(gen, SpvOpCompositeConstruct, place->type, values);
    wr_gen_write(gen, wr_gen_pointer(gen, place, place->type, true), all);
    return;
  }
  WR_FOREACH(value, &values) wr_gen_facts_of(gen, wr_gen_offer(gen, *value))->used = false;
}

void wr_gen_identities(wr_gen *gen) {
  sheet self = {wr_gen_numeric_type(gen)};
  if (wr_gen_chance(gen, 6)) self.type = wr_gen_shaped_like(gen, gen->bool_type, self.type);
  gen->mode = (wr_gen_mode){.depth = LEAF_DEPTH};
  for (size_t i = 0; i < WR_COUNT_OF(self.variables); i++) {
    uint32_t input = wr_gen_input(gen, self.type);
    self.variables[i] = wr_gen_offer(gen, input ? input : wr_gen_value(gen, self.type));
  }
  self.condition = wr_gen_input(gen, gen->bool_type);
  wr_words results = {0};
  for (size_t end = gen->module->instruction_count + INSTRUCTION_COUNT;
       gen->module->instruction_count < end;)
    WR_PUSH(gen->arena, &results, any_identity(gen, &self));
  gen->budget += INSTRUCTION_COUNT / 2;
  gen->mode = (wr_gen_mode){0};
  output_all(gen, self.type, results);
}
