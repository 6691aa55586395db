// Places, literals and operators.
#include <math.h>

#include "core/hlsl/constants.h"
#include "core/hlsl/intrinsics.h"
#include "core/hlsl/machine.h"

enum { DEPTH_LIMIT = 1500 };

// Places -----------------------------------------------------------------------------------------

static wr_hlsl_place part_of(wr_hlsl_place whole, const wr_hlsl_type *type, uint32_t slot) {
  whole.type = type;
  if (whole.offsets)
    whole.offsets += slot;
  else
    whole.slots += slot;
  return whole;
}

static wr_hlsl_place all_of(wr_hlsl_machine *machine, wr_scalar handle) {
  return wr_hlsl_element(machine, wr_hlsl_memory_of(machine, handle), NULL, 0);
}

static wr_hlsl_place locate_variable(wr_hlsl_machine *machine, const wr_hlsl_node *variable) {
  if (variable->flags & WR_HLSL_IS_IN_BUFFER)
    return part_of(all_of(machine, machine->statics[variable->declaration->slot]), variable->type,
                   variable->slot);
  wr_scalar *storage = variable->flags & WR_HLSL_IS_STATIC ? machine->statics : machine->frame;
  if (variable->flags & WR_HLSL_IS_SHARED) return all_of(machine, storage[variable->slot]);
  return (wr_hlsl_place){variable->type, storage + variable->slot,
                         .bit_width = variable->bit_width};
}

static wr_hlsl_place locate_member(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  wr_hlsl_place whole = wr_hlsl_locate(machine, wr_hlsl_child(node, 0));
  if (whole.type->resource) whole = all_of(machine, *whole.slots);
  if (node->declaration) {
    whole.bit_width = node->declaration->bit_width;
    return part_of(whole, node->type, node->declaration->slot);
  }
  uint32_t *picked = (uint32_t *)(void *)wr_hlsl_push(machine, 1);
  uint32_t count = wr_hlsl_swizzle(whole.type, node->text, picked);
  for (uint32_t i = 0; whole.offsets && i < count; i++) picked[i] = whole.offsets[picked[i]];
  whole.type = node->type;
  whole.offsets = picked;
  return whole;
}

static wr_hlsl_place locate_element(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  wr_hlsl_place whole = wr_hlsl_locate(machine, wr_hlsl_child(node, 0));
  const wr_scalar *index = wr_hlsl_value_as(machine, wr_hlsl_child(node, 1), node->operand_type);
  if (whole.type->resource)
    return wr_hlsl_element(machine, wr_hlsl_memory_of(machine, *whole.slots), index,
                           node->operand_type->slot_count);
  uint64_t slot = wr_hlsl_decide(machine, *index, "an index") * node->type->slot_count;
  if (slot >= whole.type->slot_count)
    wr_hlsl_stop(machine, WR_HLSL_RUN_UNDEFINED_BEHAVIOR, "an index is out of bounds");
  return part_of(whole, node->type, (uint32_t)slot);
}

wr_hlsl_place wr_hlsl_locate(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  wr_hlsl_start(machine, node);
  switch (node->kind) {
  case WR_HLSL_NAME: return locate_variable(machine, node->declaration);
  case WR_HLSL_GROUP: return wr_hlsl_locate(machine, wr_hlsl_child(node, 0));
  case WR_HLSL_MEMBER: return locate_member(machine, node);
  case WR_HLSL_INDEX: return locate_element(machine, node);
  default: return (wr_hlsl_place){node->type, wr_hlsl_value(machine, node)};
  }
}

static wr_scalar *access(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  return wr_hlsl_read(machine, wr_hlsl_locate(machine, node));
}

// Literals ---------------------------------------------------------------------------------------

// Compilers fold a literal that its type cannot hold exactly either rounded or as it is written.
static wr_scalar real_literal(double value, unsigned own_width, unsigned width) {
  double error = fabs(wr_float_decode(wr_float_encode(value, own_width), own_width) - value);
  if (!isfinite(error)) return wr_scalar_undefined(width);
  if (!error) return wr_scalar_of_float(value, width);
  return wr_scalar_approximate(value, 2 * error, width);
}

// An integer above INT_MAX has a different type in each compiler, but the same low 32 bits.
static bool has_certain_type(const wr_hlsl_node *node, const wr_hlsl_literal *literal,
                             wr_hlsl_scalar scalar) {
  if (literal->scalar != WR_HLSL_INT || literal->integer <= INT32_MAX) return true;
  const wr_hlsl_node *user = node->parent;
  while (user->kind == WR_HLSL_GROUP) user = user->parent;
  bool is_operand = user->kind == WR_HLSL_BINARY || user->kind == WR_HLSL_CONDITIONAL ||
                    user->kind == WR_HLSL_CALL || user->kind == WR_HLSL_UNARY ||
                    user->kind == WR_HLSL_MEMBER ||
                    (user->kind == WR_HLSL_ASSIGNMENT && user->text[1]);
  return literal->integer <= UINT32_MAX &&
         (scalar == WR_HLSL_UINT || (scalar == WR_HLSL_INT && !is_operand));
}

static wr_scalar literal_as(wr_hlsl_machine *machine, const wr_hlsl_node *node,
                            wr_hlsl_scalar scalar) {
  wr_hlsl_literal literal;
  wr_hlsl_literal_read(node->text, &literal);
  unsigned own_width = wr_hlsl_scalar_width(literal.scalar), width = wr_hlsl_scalar_width(scalar);
  if (!has_certain_type(node, &literal, scalar)) return wr_scalar_undefined(width);
  wr_scalar value = wr_scalar_of_bits(literal.integer, own_width);
  if (wr_hlsl_scalar_is_float(literal.scalar)) {
    if (own_width == 16 && !machine->options.has_16_bit_types) return wr_scalar_undefined(width);
    if (scalar == WR_HLSL_DOUBLE) return real_literal(literal.real, own_width, width);
    value = real_literal(literal.real, own_width, own_width);
  }
  return wr_hlsl_convert_scalar(machine, value, literal.scalar, scalar);
}

static wr_scalar *literal(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  wr_scalar *value = wr_hlsl_push(machine, 1);
  *value = literal_as(machine, node, node->type->scalar);
  return value;
}

// Operators --------------------------------------------------------------------------------------

static wr_scalar *unary(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  wr_hlsl_note_open_types(machine, node, node->type);
  wr_scalar *value = wr_hlsl_value_as(machine, wr_hlsl_child(node, 0), node->type);
  wr_arithmetic arithmetic = {(uint8_t)wr_hlsl_scalar_width(node->type->scalar)};
  wr_operation negate = wr_hlsl_scalar_is_float(node->type->scalar) ? WR_OP_FNegate : WR_OP_SNegate;
  wr_operation operation = *node->text == '-'   ? negate
                           : *node->text == '~' ? WR_OP_Not
                                                : WR_OP_LogicalNot;
  for (uint32_t i = 0; *node->text != '+' && i < node->type->slot_count; i++)
    value[i] = wr_operate1(&arithmetic, operation, value[i]);
  return value;
}

static wr_operation operation_of(const char *text, size_t length, wr_hlsl_scalar scalar) {
#define ROW(text, real, signed, unsigned) \
  { \
    text, { WR_OP_##real, WR_OP_##signed, WR_OP_##unsigned } \
  }
  static const struct {
    const char *text;
    wr_operation operations[3];
  } rows[] = {
      ROW("+", FAdd, IAdd, IAdd),
      ROW("-", FSub, ISub, ISub),
      ROW("*", FMul, IMul, IMul),
      ROW("/", FDiv, SDiv, UDiv),
      ROW("%", FRem, SRem, UMod),
      ROW("&", NONE, BitwiseAnd, BitwiseAnd),
      ROW("|", NONE, BitwiseOr, BitwiseOr),
      ROW("^", NONE, BitwiseXor, BitwiseXor),
      ROW("<<", NONE, ShiftLeftLogical, ShiftLeftLogical),
      ROW(">>", NONE, ShiftRightArithmetic, ShiftRightLogical),
      ROW("==", FOrdEqual, IEqual, IEqual),
      ROW("!=", FUnordNotEqual, INotEqual, INotEqual),
      ROW("<", FOrdLessThan, SLessThan, ULessThan),
      ROW(">", FOrdGreaterThan, SGreaterThan, UGreaterThan),
      ROW("<=", FOrdLessThanEqual, SLessThanEqual, ULessThanEqual),
      ROW(">=", FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual),
      ROW("&&", NONE, NONE, LogicalAnd),
      ROW("||", NONE, NONE, LogicalOr),
  };
  size_t row = 0;
  while (strncmp(rows[row].text, text, length) || rows[row].text[length]) row++;
  return wr_hlsl_operation_for(rows[row].operations, scalar);
}

// Overwrites the left operand. The operator is the first `length` characters of the text.
static wr_scalar *operate(wr_hlsl_machine *machine, const char *text, size_t length,
                          const wr_hlsl_type *type, wr_scalar *left, const wr_scalar *right) {
  wr_arithmetic arithmetic = {(uint8_t)wr_hlsl_scalar_width(type->scalar)};
  wr_operation operation = operation_of(text, length, type->scalar);
  for (uint32_t i = 0; i < type->slot_count; i++) {
    bool has_negative = (left[i].bits | right[i].bits) >> (arithmetic.width - 1);
    left[i] = wr_operate2(&arithmetic, operation, left[i], right[i]);
    if (has_negative && (operation == WR_OP_SRem || operation == WR_OP_FRem))
      left[i] = wr_scalar_undefined(arithmetic.width);
    // Not even a comparison may rely on the width of a type that only has a minimum.
    if (arithmetic.width == 16 && !machine->options.has_16_bit_types) left[i].unknown |= 1;
  }
  wr_hlsl_check_fault(machine, &arithmetic);
  return left;
}

// Before HLSL 2021, some compilers evaluate an operand that others skip.
static wr_scalar *skippable_value(wr_hlsl_machine *machine, const wr_hlsl_node *operand,
                                  const wr_hlsl_type *type, wr_scalar test, bool is_skipped_if) {
  bool may_be_skipped = test.unknown || test.bits == is_skipped_if;
  if (wr_hlsl_has_effects(operand) && may_be_skipped)
    wr_hlsl_stop(machine, WR_HLSL_RUN_UNDEFINED_BEHAVIOR,
                 "compilers differ on whether this side effect happens");
  machine->skippable_depth += may_be_skipped;
  wr_scalar *value = wr_hlsl_value_as(machine, operand, type);
  machine->skippable_depth -= may_be_skipped;
  return value;
}

// The value of the arm that a known test picks. Without that arm it is the test itself.
static wr_scalar *short_circuit(wr_hlsl_machine *machine, const wr_hlsl_node *node,
                                wr_scalar *test) {
  bool is_logic = node->kind == WR_HLSL_BINARY;
  wr_hlsl_enter_region(machine, test->bits);
  if (!is_logic || test->bits == (*node->text == '&'))
    test =
        wr_hlsl_value_as(machine, wr_hlsl_child(node, is_logic || test->bits ? 1 : 2), node->type);
  wr_hlsl_leave_region(machine);
  return test;
}

static wr_scalar *binary(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  if (*node->text == ',') {
    wr_hlsl_value(machine, wr_hlsl_child(node, 0));
    return wr_hlsl_value(machine, wr_hlsl_child(node, 1));
  }
  const wr_hlsl_type *type = node->operand_type;
  wr_scalar *left = wr_hlsl_value_as(machine, wr_hlsl_child(node, 0), type);
  wr_hlsl_note_open_types(machine, node, type);
  bool is_logic = type->scalar == WR_HLSL_BOOL;
  if (is_logic && !left->unknown && wr_hlsl_short_circuits(machine->program, node))
    return short_circuit(machine, node, left);
  const wr_scalar *right =
      is_logic ? skippable_value(machine, wr_hlsl_child(node, 1), type, *left, *node->text == '|')
               : wr_hlsl_value_as(machine, wr_hlsl_child(node, 1), type);
  return operate(machine, node->text, strlen(node->text), type, left, right);
}

static wr_scalar *conditional(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  wr_scalar *test = wr_hlsl_value_as(machine, wr_hlsl_child(node, 0), node->operand_type);
  wr_hlsl_note_open_types(machine, node, node->type);
  if (!test->unknown && wr_hlsl_short_circuits(machine->program, node))
    return short_circuit(machine, node, test);
  wr_scalar *first = skippable_value(machine, wr_hlsl_child(node, 1), node->type, *test, false);
  const wr_scalar *second =
      skippable_value(machine, wr_hlsl_child(node, 2), node->type, *test, true);
  for (uint32_t i = 0; i < node->type->slot_count; i++) {
    wr_arithmetic arithmetic = {
        (uint8_t)wr_hlsl_scalar_width(wr_hlsl_type_scalar_at(node->type, i))};
    first[i] = wr_operate3(&arithmetic, WR_OP_Select, test[i % node->operand_type->slot_count],
                           first[i], second[i]);
  }
  return first;
}

static wr_scalar *step(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  wr_hlsl_place place = wr_hlsl_locate(machine, wr_hlsl_child(node, 0));
  wr_scalar *before = wr_hlsl_read(machine, place), *after = wr_hlsl_read(machine, place),
            one = {1};
  operate(machine, node->text, 1, node->type, after,
          wr_hlsl_convert(machine, &one, wr_hlsl_scalar_type(WR_HLSL_INT), node->type));
  wr_hlsl_write(machine, place, after);
  bool is_postfix = wr_hlsl_child(node, 0)->first == node->first;
  return is_postfix ? before : place.bit_width ? wr_hlsl_read(machine, place) : after;
}

// Compilers differ on whether `int *= float` computes in int or in float.
static bool computes_alike(const wr_hlsl_node *node) {
  wr_hlsl_scalar own = node->type->scalar, wider = node->operand_type->scalar;
  return own == wider ||
         (own == WR_HLSL_INT && wider == WR_HLSL_UINT && !strchr("/%", *node->text));
}

static wr_scalar *assignment(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  bool is_compound = node->text[1];
  const wr_hlsl_type *type = is_compound ? node->operand_type : node->type;
  wr_scalar *value = wr_hlsl_value_as(machine, wr_hlsl_child(node, 1), type);
  wr_hlsl_place place = wr_hlsl_locate(machine, wr_hlsl_child(node, 0));
  if (is_compound && !computes_alike(node)) {
    machine->run->contest = "compilers differ on a compound assignment in it";
    value = wr_hlsl_push_undefined(machine, node->type);
  } else if (is_compound) {
    wr_scalar *old = wr_hlsl_convert(machine, wr_hlsl_read(machine, place), node->type, type);
    operate(machine, node->text, strlen(node->text) - 1, type, old, value);
    value = wr_hlsl_convert(machine, old, type, node->type);
  }
  wr_hlsl_write(machine, place, value);
  return place.bit_width ? wr_hlsl_read(machine, place) : value;
}

// Composites -------------------------------------------------------------------------------------

// Pours values into the slots from `slot` on, and returns the next.
static uint32_t pour(wr_hlsl_machine *machine, wr_hlsl_nodes values, const wr_hlsl_type *type,
                     wr_scalar *result, uint32_t slot) {
  WR_FOREACH(each, &values) {
    const wr_hlsl_node *node = *each;
    if (node->kind == WR_HLSL_INITIALIZER) {
      wr_hlsl_start(machine, node);
      slot = pour(machine, node->children, type, result, slot);
    } else if (node->type->shape == WR_HLSL_SHAPE_SCALAR) {
      const wr_hlsl_type *scalar = wr_hlsl_scalar_type(wr_hlsl_type_scalar_at(type, slot));
      result[slot++] = *wr_hlsl_value_as(machine, node, scalar);
    } else {
      const wr_scalar *value = wr_hlsl_value(machine, node);
      for (uint32_t i = 0; i < node->type->slot_count; i++, slot++)
        result[slot] =
            wr_hlsl_convert_scalar(machine, value[i], wr_hlsl_type_scalar_at(node->type, i),
                                   wr_hlsl_type_scalar_at(type, slot));
    }
  }
  return slot;
}

static wr_scalar *constructor(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  wr_scalar *result = wr_hlsl_push(machine, node->type->slot_count);
  uint32_t filled = pour(machine, wr_hlsl_arguments(node), node->type, result, 0);
  while (filled < node->type->slot_count) result[filled++] = result[0];
  return result;
}

static wr_scalar *cast(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  return wr_hlsl_value_as(machine, wr_hlsl_child(node, 2), node->type);
}

wr_scalar *wr_hlsl_value(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  static wr_scalar *(*const rules[])(wr_hlsl_machine * machine, const wr_hlsl_node *node) = {
      [WR_HLSL_LITERAL] = literal,
      [WR_HLSL_NAME] = access,
      [WR_HLSL_GROUP] = access,
      [WR_HLSL_UNARY] = unary,
      [WR_HLSL_STEP] = step,
      [WR_HLSL_BINARY] = binary,
      [WR_HLSL_ASSIGNMENT] = assignment,
      [WR_HLSL_CONDITIONAL] = conditional,
      [WR_HLSL_CAST] = cast,
      [WR_HLSL_CONSTRUCTOR] = constructor,
      [WR_HLSL_MEMBER] = access,
      [WR_HLSL_INDEX] = access,
  };
  wr_hlsl_start(machine, node);
  if (++machine->depth > DEPTH_LIMIT)
    WR_HLSL_UNSUPPORTED(machine, "calls and operators nested %d deep", DEPTH_LIMIT);
  wr_scalar *value = (wr_hlsl_is_call(node) ? wr_hlsl_call : rules[node->kind])(machine, node);
  machine->depth--;
  return value;
}

wr_scalar *wr_hlsl_value_as(wr_hlsl_machine *machine, const wr_hlsl_node *node,
                            const wr_hlsl_type *type) {
  wr_hlsl_start(machine, node);
  node = wr_hlsl_without_parentheses(node);
  if (node->kind == WR_HLSL_INITIALIZER) {
    wr_scalar *result = wr_hlsl_push(machine, type->slot_count);
    pour(machine, node->children, type, result, 0);
    for (uint32_t i = 0; i < type->slot_count; i++)
      result[i] = wr_hlsl_fit_bits(result[i], wr_hlsl_type_scalar_at(type, i),
                                   wr_hlsl_type_bit_width_at(type, i));
    return result;
  }
  if (node->kind != WR_HLSL_LITERAL)
    return wr_hlsl_convert(machine, wr_hlsl_value(machine, node), node->type, type);
  wr_scalar *result = wr_hlsl_push(machine, type->slot_count);
  for (uint32_t i = 0; i < type->slot_count; i++)
    result[i] = literal_as(machine, node, wr_hlsl_type_scalar_at(type, i));
  return result;
}
