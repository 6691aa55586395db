// The stack, the ways in which a run ends, and conversions.
#include "core/hlsl/machine.h"

void wr_hlsl_stop(wr_hlsl_machine *machine, wr_hlsl_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *reason = wr_arena_format_list(machine->arena, format, arguments);
  va_end(arguments);
  const wr_hlsl_node *node = machine->node;
  if (node && node->first < node->end)
    reason = wr_arena_format(machine->arena, "line %u: %s",
                             machine->program->tree->tokens.items[node->first].line, reason);
  machine->run->status = status;
  machine->run->reason = reason;
  longjmp(machine->exit, WR_HLSL_RUN_ENDS);
}

void wr_hlsl_start(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  machine->node = node->problem ? NULL : node;
  if (node->problem) WR_HLSL_UNSUPPORTED(machine, "%s", node->problem);
  if (node->depends_on_order && node->kind == WR_HLSL_BINARY)
    machine->run->contest = "compilers differ on an order of evaluation in it";
  else if (node->depends_on_order)
    wr_hlsl_stop(machine, WR_HLSL_RUN_UNDEFINED_BEHAVIOR,
                 "the result may depend on the order of evaluation");
  if (++machine->steps > machine->options.step_limit)
    wr_hlsl_stop(machine, WR_HLSL_RUN_STEP_LIMIT, "more than %llu steps",
                 (unsigned long long)machine->options.step_limit);
}

void wr_hlsl_pause(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  wr_hlsl_invocation *invocation = machine->invocation;
  if (invocation->pauses_passed++ < invocation->pauses_to_replay) return;
  invocation->waits_at = node;
  longjmp(machine->exit, WR_HLSL_INVOCATION_PAUSES);
}

wr_scalar *wr_hlsl_push(wr_hlsl_machine *machine, size_t count) {
  enum { SLOTS_PER_STEP = 16 };
  wr_scalar *slots = machine->top;
  if (count > (size_t)(machine->stack + WR_HLSL_STACK_SLOTS - slots))
    WR_HLSL_UNSUPPORTED(machine, "more than %d scalars in use at once", WR_HLSL_STACK_SLOTS);
  machine->top += count;
  machine->steps += count / SLOTS_PER_STEP;
  return slots;
}

void wr_hlsl_make_undefined(wr_scalar *slots, const wr_hlsl_type *type) {
  for (uint32_t i = 0; i < type->slot_count; i++)
    slots[i] = wr_scalar_undefined(wr_hlsl_scalar_width(wr_hlsl_type_scalar_at(type, i)));
}

wr_scalar *wr_hlsl_push_undefined(wr_hlsl_machine *machine, const wr_hlsl_type *type) {
  wr_scalar *slots = wr_hlsl_push(machine, type->slot_count);
  wr_hlsl_make_undefined(slots, type);
  return slots;
}

uint64_t wr_hlsl_decide(wr_hlsl_machine *machine, wr_scalar value, const char *use) {
  if (wr_scalar_is_uncertain(value))
    wr_hlsl_stop(machine, WR_HLSL_RUN_UNCERTAIN, "%s depends on how floats are rounded", use);
  if (value.unknown)
    wr_hlsl_stop(machine, WR_HLSL_RUN_UNDEFINED_BEHAVIOR, "%s depends on an undefined value", use);
  return value.bits;
}

void wr_hlsl_check_fault(wr_hlsl_machine *machine, const wr_arithmetic *arithmetic) {
  if (arithmetic->fault == WR_FAULT_NONE) return;
  bool is_certain = arithmetic->fault == WR_FAULT_UNDEFINED_BEHAVIOR;
  wr_hlsl_stop(machine, is_certain ? WR_HLSL_RUN_UNDEFINED_BEHAVIOR : WR_HLSL_RUN_UNCERTAIN, "%s",
               arithmetic->fault_reason);
}

static wr_operation conversion(wr_hlsl_scalar from, wr_hlsl_scalar to) {
  bool is_signed = wr_hlsl_scalar_is_signed(from);
  if (!wr_hlsl_scalar_is_float(from) && wr_hlsl_scalar_is_float(to))
    return is_signed ? WR_OP_ConvertSToF : WR_OP_ConvertUToF;
  if (!wr_hlsl_scalar_is_float(from)) return is_signed ? WR_OP_SConvert : WR_OP_UConvert;
  if (wr_hlsl_scalar_is_float(to)) return WR_OP_FConvert;
  return wr_hlsl_scalar_is_signed(to) ? WR_OP_ConvertFToS : WR_OP_ConvertFToU;
}

static bool may_not_fit(wr_hlsl_scalar from, wr_hlsl_scalar to) {
  return wr_hlsl_scalar_is_float(from) && !wr_hlsl_scalar_is_float(to) && to != WR_HLSL_BOOL;
}

wr_scalar wr_hlsl_convert_scalar(wr_hlsl_machine *machine, wr_scalar value, wr_hlsl_scalar from,
                                 wr_hlsl_scalar to) {
  wr_arithmetic arithmetic = {(uint8_t)wr_hlsl_scalar_width(from),
                              (uint8_t)wr_hlsl_scalar_width(to)};
  // Such a type may be wider than it says, so not even the upper bits of the result are known.
  bool has_open_width = (arithmetic.width == 16 || arithmetic.result_width == 16) &&
                        !machine->options.has_16_bit_types;
  machine->run->may_convert_out_of_range |=
      may_not_fit(from, to) && (has_open_width || wr_scalar_is_undefined(value));
  if (has_open_width) return wr_scalar_undefined(arithmetic.result_width);
  if (from == to) return value;
  if (to == WR_HLSL_BOOL)
    return wr_operate2(&arithmetic,
                       wr_hlsl_scalar_is_float(from) ? WR_OP_FUnordNotEqual : WR_OP_INotEqual,
                       value, (wr_scalar){0});
  if (from == WR_HLSL_BOOL) {
    arithmetic.width = arithmetic.result_width;
    wr_scalar one =
        wr_hlsl_scalar_is_float(to) ? wr_scalar_of_float(1, arithmetic.width) : (wr_scalar){1};
    return wr_operate3(&arithmetic, WR_OP_Select, value, one, (wr_scalar){0});
  }
  wr_scalar result = wr_operate1(&arithmetic, conversion(from, to), value);
  wr_hlsl_check_fault(machine, &arithmetic);
  return result;
}

wr_scalar *wr_hlsl_convert(wr_hlsl_machine *machine, wr_scalar *value, const wr_hlsl_type *from,
                           const wr_hlsl_type *to) {
  if (wr_hlsl_types_equal(from, to)) return value;
  wr_scalar *result = wr_hlsl_push(machine, to->slot_count);
  // The language converts all components first, and then drops some.
  machine->run->may_convert_out_of_range |=
      to->slot_count && to->slot_count < from->slot_count &&
      may_not_fit(wr_hlsl_type_scalar_at(from, 0), wr_hlsl_type_scalar_at(to, 0));
  bool keeps_corner = from->shape == WR_HLSL_SHAPE_MATRIX && to->shape == WR_HLSL_SHAPE_MATRIX;
  for (uint32_t slot = 0; slot < to->slot_count; slot++) {
    uint32_t source = keeps_corner ? slot / to->columns * from->columns + slot % to->columns : slot;
    if (from->slot_count == 1) source = 0;
    result[slot] =
        wr_hlsl_convert_scalar(machine, value[source], wr_hlsl_type_scalar_at(from, source),
                               wr_hlsl_type_scalar_at(to, slot));
  }
  return result;
}
