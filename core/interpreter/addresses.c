// Finds the integers in buffers that a program turns into pointers, by following each such
// conversion's operand back to the loads that it comes from.
#include "core/interpreter/program.h"

typedef struct {
  wr_program *program;
  wr_arena *arena;
  bool *is_seen;
  wr_words pending;
  uint32_t pointee; // Of the conversion that is being followed.
} search;

static void follow(search *state, uint32_t id) {
  if (id >= state->program->id_count || state->is_seen[id]) return;
  state->is_seen[id] = true;
  WR_PUSH(state->arena, &state->pending, id);
}

// Two 32-bit halves become one field.
static void mark_field(wr_fields *fields, uint64_t offset, uint32_t pointee) {
  for (size_t i = 0; i < fields->count; i++) {
    wr_field *field = &fields->items[i];
    if (field->offset != offset || field->kind == WR_FIELD_FLOAT) continue;
    bool is_half = field->width == 32 && i + 1 < fields->count && field[1].width == 32 &&
                   field[1].offset == offset + 4;
    if (!is_half && field->width != 64) continue;
    *field = (wr_field){field->offset, WR_FIELD_ADDRESS, 64, .pointee = pointee};
    if (is_half) WR_REMOVE_AT(fields, i + 1);
  }
}

// Marks what the indices from `next` on lead to, in every element where an index is not constant.
static void mark_within(const search *state, wr_port *port, const wr_instruction *chain,
                        uint32_t next, const wr_type *type, uint64_t offset) {
  enum { ELEMENT_LIMIT = 64 };
  const wr_program *program = state->program;
  if (next == chain->operand_count) {
    bool is_in_element = port->stride && offset >= port->fixed_size;
    mark_field(is_in_element ? &port->element_fields : &port->fields,
               is_in_element ? offset - port->fixed_size : offset, state->pointee);
    return;
  }
  uint64_t index = wr_program_constant(program, chain->operands[next]);
  if (type->members) {
    if (index < type->length)
      mark_within(state, port, chain, next + 1, type->members[index].type,
                  offset + type->members[index].offset[WR_LAYOUT_EXPLICIT]);
    return;
  }
  bool is_fixed = wr_module_opcode_of(program->module, chain->operands[next]) == SpvOpConstant;
  if (!type->length || type->descriptor_count) index = 0, is_fixed = true;
  uint64_t end = is_fixed ? index + 1
                 : type->element->scalar_count > ELEMENT_LIMIT
                     ? 1
                     : WR_MIN(type->length, ELEMENT_LIMIT);
  for (uint64_t i = is_fixed ? index : 0; i < end; i++)
    mark_within(state, port, chain, next + 1, type->element,
                offset + i * type->stride[WR_LAYOUT_EXPLICIT]);
}

static void follow_chain(search *state, const wr_instruction *chain) {
  wr_program *program = state->program;
  uint32_t base = wr_instruction_operand(chain, 0);
  const wr_type *pointer = wr_program_type(program, base);
  if (pointer->layout == WR_LAYOUT_CELLS) follow(state, base);
  WR_FOREACH(port, &program->interface.ports) {
    if (port->id == base && pointer->layout == WR_LAYOUT_EXPLICIT)
      mark_within(state, port, chain, 1, pointer->element, 0);
  }
}

// To what is stored in a variable, or passed for a parameter.
static void follow_assignments(search *state, const wr_instruction *holder) {
  uint32_t position = 0;
  const wr_instruction *function = holder;
  for (; function->opcode == SpvOpFunctionParameter; function = function->previous) position++;
  WR_FOREACH(op, &state->program->ops) {
    uint32_t target = wr_op_word(op, 0);
    if (op->opcode == SpvOpStore && target == holder->result) follow(state, wr_op_word(op, 1));
    if (op->opcode == SpvOpFunctionCall && position && target == function->result)
      follow(state, wr_op_word(op, position));
  }
}

static void follow_definition(search *state, const wr_instruction *definition) {
  switch (definition->opcode) {
  case SpvOpAccessChain:
  case SpvOpInBoundsAccessChain: follow_chain(state, definition); break;
  case SpvOpVariable:
  case SpvOpFunctionParameter: follow_assignments(state, definition); break;
  case SpvOpPhi:
    for (uint32_t i = 0; i < definition->operand_count; i += 2)
      follow(state, definition->operands[i]);
    break;
  case SpvOpSelect:
    follow(state, wr_instruction_operand(definition, 1));
    follow(state, wr_instruction_operand(definition, 2));
    break;
  // An offset is usually the second operand of a sum.
  case SpvOpIAdd:
  case SpvOpISub:
  case SpvOpLoad:
  case SpvOpBitcast:
  case SpvOpCopyObject: follow(state, wr_instruction_operand(definition, 0)); break;
  default: break;
  }
}

static void follow_conversion(search *state, const wr_op *conversion) {
  state->pointee = wr_pointee_number(state->program, conversion->type);
  follow(state, wr_op_word(conversion, 0));
  while (state->pending.count) {
    const wr_instruction *definition =
        wr_module_definition(state->program->module, state->pending.items[--state->pending.count]);
    if (definition) follow_definition(state, definition);
  }
}

void wr_mark_addresses(wr_program *program) {
  WR_SCOPED_ARENA(arena);
  search state = {program, &arena, WR_NEW_ARRAY(&arena, bool, program->id_count)};
  WR_FOREACH(op, &program->ops) {
    if ((op->opcode == SpvOpConvertUToPtr || op->opcode == SpvOpBitcast) &&
        op->type->storage_class == SpvStorageClassPhysicalStorageBuffer)
      follow_conversion(&state, op);
  }
}
