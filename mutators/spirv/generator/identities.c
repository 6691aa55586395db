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
  // A bit for each row of FORMS that it has. A bug in one must not hide the others'.
  uint32_t forms;
  uint32_t last_constant;
} sheet;

static uint32_t constant_for(wr_gen *gen, char letter, uint32_t type) {
  gen->mode = (wr_gen_mode){.depth = LEAF_DEPTH, .constant = true, .neutral = true};
  return wr_gen_operand(gen, letter, type, 0);
}

static uint32_t choice_of_constants(wr_gen *gen, const sheet *self, uint32_t type) {
  uint32_t shape = wr_gen_shaped_like(gen, gen->bool_type, type), condition = self->condition;
  if (shape != gen->bool_type && (!wr_gen_version_from(gen, 4) || wr_gen_chance(gen, 50))) {
    wr_words lanes = {0};
    while (lanes.count < wr_type_component_count(gen->module, shape))
      WR_PUSH(gen->arena, &lanes, condition);
    condition = wr_gen_emit(gen, SpvOpCompositeConstruct, shape, lanes);
  }
  uint32_t first = constant_for(gen, 's', type);
  return WR_EMIT(gen, Select, type, condition, first, constant_for(gen, 's', type));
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

// Rows with operands of other types are left to other statements.
static const operation *any_row(wr_gen *gen, uint32_t type, family kind) {
  for (;; kind = NO_FAMILY) {
    gen->mode = (wr_gen_mode){.family = kind, .neutral = true};
    const operation *row = wr_gen_choose_operation(gen, type);
    if (row && !strpbrk(row->operands, "IX")) return row;
  }
}

static uint32_t expression(wr_gen *gen, sheet *self, family kind, int depth);

static void append_bounds(wr_gen *gen, sheet *self, char letter, wr_words *operands) {
  gen->mode = (wr_gen_mode){.depth = LEAF_DEPTH, .constant = wr_gen_chance(gen, 50)};
  wr_gen_append_bounds(gen, letter, self->type, operands);
  self->last_constant = operands->items[operands->count - 1 - wr_gen_below(gen, 2)];
}

// With `is_tree`, no operand is a constant and each is an expression of the full depth.
static uint32_t apply(wr_gen *gen, sheet *self, const operation *row, int depth, bool is_tree) {
  size_t count = strlen(row->operands), side = count > 1 && wr_gen_chance(gen, 40);
  bool has_no_constant = is_tree || wr_gen_chance(gen, 20);
  family kind = wr_gen_chance(gen, 85) ? row->family : NO_FAMILY;
  if (strpbrk(row->operands, "SUF")) side = 0;
  wr_words operands = {0};
  for (size_t i = 0; i < count; i++) {
    char letter = row->operands[i];
    if (strchr("SUF", letter)) {
      append_bounds(gen, self, letter, &operands);
      continue;
    }
    // An expression with such constants is often zero, and a quotient of that is undefined.
    bool goes_deeper = is_tree || wr_gen_chance(gen, letter == 'q' ? 15 : i == side ? 100 : 50);
    uint32_t operand = i != side && !has_no_constant ? constant_for(gen, letter, self->type)
                       : strchr("siq", letter)
                           ? expression(gen, self, kind, goes_deeper ? depth - 1 : 0)
                           : bounded(gen, self, letter);
    WR_PUSH(gen->arena, &operands, operand);
  }
  return wr_gen_emit_operation(gen, row, self->type, operands);
}

static uint32_t expression(wr_gen *gen, sheet *self, family kind, int depth) {
  return depth ? apply(gen, self, any_row(gen, self->type, kind), depth, false) : leaf(gen, self);
}

// The forms return 0 where the sheet's type does not suit them.
static uint32_t any_expression(wr_gen *gen, sheet *self) {
  return expression(gen, self, NO_FAMILY, (int)WR_PICK_WORD(gen, 1, 1, 2, 2, 2, 3));
}

static uint32_t tree(wr_gen *gen, sheet *self) {
  family kind =
      wr_type_is_integer(gen->module, self->type) && wr_gen_chance(gen, 35) ? BITS : ARITHMETIC;
  return apply(gen, self, any_row(gen, self->type, kind), 2, true);
}

static bool has_float_vectors(const wr_gen *gen, const sheet *self) {
  return wr_gen_is_vector(gen, self->type) && wr_type_is_float(gen->module, self->type);
}

static uint32_t scaled_vector(wr_gen *gen, sheet *self) {
  if (!has_float_vectors(gen, self)) return 0;
  uint32_t scalar = wr_type_scalar(gen->module, self->type);
  bool is_chosen = wr_gen_chance(gen, 40);
  uint32_t vector = is_chosen ? constant_for(gen, 's', self->type)
                              : expression(gen, self, ARITHMETIC, wr_gen_chance(gen, 50));
  uint32_t scale =
      is_chosen ? choice_of_constants(gen, self, scalar) : constant_for(gen, 's', scalar);
  return WR_EMIT(gen, VectorTimesScalar, self->type, vector, scale);
}

// One component of an expression, or its product with a constant, in the place of a variable's.
static uint32_t one_lane(wr_gen *gen, sheet *self) {
  if (!wr_gen_is_vector(gen, self->type)) return 0;
  uint32_t scalar = wr_type_scalar(gen->module, self->type);
  uint32_t lane = wr_gen_below(gen, wr_type_component_count(gen->module, self->type));
  uint32_t vector = expression(gen, self, NO_FAMILY, 1);
  uint32_t part = has_float_vectors(gen, self) && wr_gen_chance(gen, 25)
                      ? WR_EMIT(gen, Dot, scalar, vector, constant_for(gen, 'u', self->type))
                      : WR_EMIT(gen, CompositeExtract, scalar, vector, lane);
  wr_gen_set_span(gen, part, WR_SPAN_ROUGH);
  return WR_EMIT(gen, CompositeInsert, self->type, part, self->variables[0], lane);
}

// A bound that the left side has is where a rule for the comparison is most easily off by one.
static uint32_t comparison(wr_gen *gen, sheet *self, uint32_t type) {
  bool is_float = wr_type_is_float(gen->module, self->type);
  int32_t opcode = is_float ? wr_gen_between(gen, SpvOpFOrdEqual, SpvOpFUnordGreaterThanEqual)
                            : wr_gen_between(gen, SpvOpIEqual, SpvOpSLessThanEqual);
  self->last_constant = 0;
  uint32_t sides[] = {expression(gen, self, is_float || wr_gen_chance(gen, 50) ? LIMITS : NO_FAMILY,
                                 wr_gen_chance(gen, 60)),
                      self->last_constant};
  if (!sides[1] || wr_gen_chance(gen, 50))
    sides[1] = wr_gen_chance(gen, 15) ? leaf(gen, self) : constant_for(gen, 's', self->type);
  bool is_swapped = wr_gen_chance(gen, 40);
  return wr_gen_emit(gen, (uint32_t)opcode, type, WR_WORDS(sides[is_swapped], sides[!is_swapped]));
}

static uint32_t logic_on(wr_gen *gen, uint32_t truth) {
  uint32_t type = wr_gen_type_of(gen, truth), constant = constant_for(gen, 's', type);
  uint32_t opcode = (uint32_t)wr_gen_between(gen, SpvOpLogicalEqual, SpvOpSelect);
  if (opcode == SpvOpLogicalNot || wr_gen_chance(gen, 30))
    return WR_EMIT(gen, LogicalNot, type, truth);
  if (opcode == SpvOpSelect)
    return WR_EMIT(gen, Select, type, truth, constant, constant_for(gen, 's', type));
  return wr_gen_emit(gen, opcode, type,
                     wr_gen_chance(gen, 50) ? WR_WORDS(truth, constant)
                                            : WR_WORDS(constant, truth));
}

static uint32_t decision(wr_gen *gen, sheet *self) {
  if (wr_type_is_bool(gen->module, self->type)) return 0;
  uint32_t truth = comparison(gen, self, wr_gen_shaped_like(gen, gen->bool_type, self->type));
  for (uint32_t count = WR_PICK_WORD(gen, 0, 0, 1, 1, 2); count; count--)
    truth = logic_on(gen, truth);
  return WR_EMIT(gen, Select, self->type, truth, self->variables[0], self->variables[1]);
}

// By any producer, and for floats often a product with a matrix.
static uint32_t of_constants(wr_gen *gen, sheet *self) {
  gen->mode = (wr_gen_mode){.depth = LEAF_DEPTH, .constant = true, .neutral = true};
  uint32_t product =
      !WR_HAS(gen, KERNEL) && wr_gen_chance(gen, 40) ? wr_gen_matrix_operation(gen, self->type) : 0;
  return product ? product : wr_gen_fresh_value(gen, self->type);
}

static uint32_t of_edges(wr_gen *gen, sheet *self) {
  gen->mode = (wr_gen_mode){.depth = LEAF_DEPTH, .constant = true, .edges = true};
  return wr_gen_operation(gen, self->type);
}

// From any other type of the module.
static uint32_t of_other_type(wr_gen *gen, sheet *self) {
  gen->mode = (wr_gen_mode){.depth = LEAF_DEPTH, .constant = true, .edges = wr_gen_chance(gen, 50)};
  return (wr_gen_chance(gen, 55) ? wr_gen_bitcast : wr_gen_conversion)(gen, self->type);
}

static const struct {
  uint32_t (*make)(wr_gen *gen, sheet *self);
  uint32_t weight;
} FORMS[] = {
    {any_expression, 40}, {tree, 25},         {scaled_vector, 15}, {one_lane, 25},
    {decision, 30},       {of_constants, 15}, {of_edges, 25},      {of_other_type, 15},
};

static uint32_t any_identity(wr_gen *gen, sheet *self) {
  uint32_t weights[WR_COUNT_OF(FORMS)], value = 0;
  for (size_t i = 0; i < WR_COUNT_OF(FORMS); i++)
    weights[i] = !i || self->forms >> i & 1 ? FORMS[i].weight : 0;
  while (!value)
    value = FORMS[wr_random_weighted(gen->random, weights, WR_COUNT_OF(weights))].make(gen, self);
  return value;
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
  self.forms = wr_gen_below(gen, 1U << WR_COUNT_OF(FORMS));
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
