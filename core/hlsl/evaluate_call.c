// Calls of functions, intrinsics and methods. Arguments are copied in, and results copied back out.
#include "core/base/text.h"
#include "core/hlsl/intrinsics.h"
#include "core/hlsl/machine.h"

typedef struct {
  const wr_hlsl_node *node;
  wr_hlsl_intrinsic_call call;
  wr_hlsl_place places[WR_HLSL_ARGUMENT_LIMIT]; // Of the arguments that are written.
  wr_scalar handle;                             // Of a method's object.
} intrinsic_call;

static void copy_out(wr_hlsl_machine *machine, wr_hlsl_place place, wr_scalar *value,
                     const wr_hlsl_type *type) {
  wr_hlsl_write(machine, place, wr_hlsl_convert(machine, value, type, place.type));
}

// Copies an argument in. Returns where it came from, if it is to be copied out.
static wr_hlsl_place pass(wr_hlsl_machine *machine, const wr_hlsl_node *call, size_t index,
                          wr_scalar *frame) {
  wr_hlsl_nodes arguments = wr_hlsl_arguments(call);
  const wr_hlsl_node *declared = wr_hlsl_parameter(call->declaration, index);
  const wr_hlsl_node *parameter = wr_hlsl_parameter(call->declaration->declaration, index);
  bool is_given = index < arguments.count, is_out = parameter->flags & WR_HLSL_IS_OUT;
  const wr_hlsl_node *argument =
      is_given ? arguments.items[index] : wr_hlsl_child(declared, WR_HLSL_INITIAL_VALUE);
  if ((parameter->flags ^ declared->flags) & WR_HLSL_IS_OUT ||
      (!is_given && (is_out || argument->reads.locals || wr_hlsl_has_effects(argument))))
    WR_HLSL_UNSUPPORTED(machine, "the parameters of %s", call->text);
  wr_hlsl_place own = {parameter->type, frame + parameter->slot};
  if (!is_out) {
    wr_hlsl_write(machine, own, wr_hlsl_value_as(machine, argument, own.type));
    return own;
  }
  wr_hlsl_place place = wr_hlsl_locate(machine, argument);
  if (parameter->flags & WR_HLSL_IS_IN)
    copy_out(machine, own, wr_hlsl_read(machine, place), place.type);
  return place;
}

static wr_scalar *call_function(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  const wr_hlsl_node *function = node->declaration->declaration;
  if (!function) WR_HLSL_UNSUPPORTED(machine, "%s has no body", node->text);
  size_t count = wr_hlsl_parameter_count(function);
  wr_scalar *frame = wr_hlsl_push_frame(machine, function);
  wr_hlsl_place object = {0}, *places = (wr_hlsl_place *)(void *)wr_hlsl_push(
                                  machine, count * sizeof(wr_hlsl_place) / sizeof(wr_scalar) + 1);
  if (wr_hlsl_has_object(node)) {
    object = wr_hlsl_locate(machine, wr_hlsl_child(node, 0));
    wr_hlsl_write(machine, (wr_hlsl_place){object.type, frame}, wr_hlsl_read(machine, object));
  }
  for (size_t i = 0; i < count; i++) places[i] = pass(machine, node, i, frame);
  wr_scalar *result = wr_hlsl_enter(machine, function, frame);
  for (size_t i = 0; i < count; i++) {
    const wr_hlsl_node *parameter = wr_hlsl_parameter(function, i);
    if (parameter->flags & WR_HLSL_IS_OUT)
      copy_out(machine, places[i], frame + parameter->slot, parameter->type);
  }
  if (function->flags & WR_HLSL_IS_OUT) wr_hlsl_write(machine, object, frame);
  return result;
}

static void compute(wr_hlsl_machine *machine, intrinsic_call *state) {
  const wr_hlsl_intrinsic *intrinsic = state->node->intrinsic;
  wr_hlsl_intrinsic_call *call = &state->call;
  uint8_t width = (uint8_t)wr_hlsl_scalar_width(call->type->scalar);
  uint8_t result_width = (uint8_t)wr_hlsl_scalar_width(state->node->type->scalar);
  wr_arithmetic arithmetic = {width, width};
  call->arithmetic = &arithmetic;
  if (intrinsic->compute) intrinsic->compute(call);
  wr_operation operation = wr_hlsl_operation_for(intrinsic->operations, call->type->scalar);
  for (uint32_t slot = 0; operation && slot < call->type->slot_count; slot++) {
    wr_scalar operands[3];
    for (unsigned i = 0; i < wr_operation_operand_count(operation); i++)
      operands[i] = call->arguments[i][slot];
    call->result[slot] = wr_operate(&arithmetic, operation, operands);
    // A bit count or position, which may be -1, is always 32 bits wide.
    if (result_width != width && result_width != 1)
      call->result[slot] =
          wr_operate1(&(wr_arithmetic){width, result_width}, WR_OP_SConvert, call->result[slot]);
  }
  wr_hlsl_check_fault(machine, &arithmetic);
  call->arithmetic = NULL;
}

static wr_hlsl_place addressed_place(wr_hlsl_machine *machine, const intrinsic_call *state) {
  const wr_hlsl_resource_kind *resource = wr_hlsl_child(state->node, 0)->type->resource;
  wr_hlsl_memory *memory = wr_hlsl_memory_of(machine, state->handle);
  const wr_scalar *address = state->call.arguments[0];
  if (resource->class != WR_HLSL_BYTE_BUFFER) {
    if (state->call.types[0]->slot_count > resource->axes &&
        wr_hlsl_decide(machine, address[resource->axes], "a level"))
      WR_HLSL_UNSUPPORTED(machine, "levels of detail other than the first");
    return wr_hlsl_element(machine, memory, address, resource->axes);
  }
  uint64_t offset = wr_hlsl_decide(machine, *address, "an address");
  const wr_hlsl_type *type = state->call.type;
  for (uint32_t slot = 0; slot < type->slot_count; slot++)
    if (offset % wr_hlsl_scalar_size(wr_hlsl_type_scalar_at(type, slot)))
      wr_hlsl_stop(machine, WR_HLSL_RUN_UNDEFINED_BEHAVIOR, "an unaligned address");
  return (wr_hlsl_place){type, NULL, memory, offset,
                         wr_hlsl_offsets_among_bytes(machine, memory, type)};
}

static void load(wr_hlsl_machine *machine, intrinsic_call *state) {
  state->call.result = wr_hlsl_read(machine, addressed_place(machine, state));
}

static void store(wr_hlsl_machine *machine, intrinsic_call *state) {
  wr_hlsl_write(machine, addressed_place(machine, state), state->call.arguments[1]);
}

static void measure(wr_hlsl_machine *machine, intrinsic_call *state) {
  const wr_hlsl_memory *memory = wr_hlsl_memory_of(machine, state->handle);
  wr_hlsl_resource_class class = wr_hlsl_child(state->node, 0)->type->resource->class;
  for (size_t i = 0; i < wr_hlsl_arguments(state->node).count; i++)
    *state->call.arguments[i] = (wr_scalar){memory->extent[i]};
  if (class == WR_HLSL_BYTE_BUFFER) state->call.arguments[0]->bits *= 4;
  if (class == WR_HLSL_STRUCTURED_BUFFER) state->call.arguments[1]->bits = memory->layout.stride;
}

static void atomic(wr_hlsl_machine *machine, intrinsic_call *state) {
  const wr_hlsl_intrinsic *intrinsic = state->node->intrinsic;
  wr_scalar *const *arguments = state->call.arguments;
  wr_hlsl_place place = intrinsic->resources ? addressed_place(machine, state) : state->places[0];
  size_t last = wr_hlsl_arguments(state->node).count - 1;
  bool gives_original = wr_hlsl_intrinsic_direction(intrinsic, last) == WR_HLSL_IS_OUT;
  wr_operation operation = wr_hlsl_operation_for(intrinsic->operations, place.type->scalar);
  wr_scalar original =
      wr_hlsl_begin_atomic(machine, place, gives_original ? WR_OP_NONE : operation);
  wr_arithmetic arithmetic = {(uint8_t)wr_hlsl_scalar_width(place.type->scalar)};
  wr_scalar value = *arguments[1];
  if (operation) value = wr_operate2(&arithmetic, operation, original, value);
  if (last - gives_original == 2)
    value = wr_operate3(&arithmetic, WR_OP_Select,
                        wr_operate2(&arithmetic, WR_OP_IEqual, original, value), *arguments[2],
                        original);
  wr_hlsl_finish_atomic(machine, place, value);
  if (gives_original) *arguments[last] = original;
}

static void barrier(wr_hlsl_machine *machine, intrinsic_call *state) {
  if (wr_string_ends_with(state->node->text, "WithGroupSync") &&
      machine->group_size[0] * machine->group_size[1] * machine->group_size[2] > 1)
    wr_hlsl_pause(machine, state->node);
}

static void wave(wr_hlsl_machine *machine, intrinsic_call *state) {
  wr_hlsl_call_wave(machine, state->node, &state->call);
}

static void clip(wr_hlsl_machine *machine, intrinsic_call *state) {
  for (uint32_t i = 0; i < state->call.type->slot_count; i++) {
    wr_scalar is_negative = wr_operate2(&(wr_arithmetic){32}, WR_OP_FOrdLessThan,
                                        state->call.arguments[0][i], (wr_scalar){0});
    if (wr_hlsl_decide(machine, is_negative, "clipping")) wr_hlsl_discard(machine);
  }
}

static void prepare(wr_hlsl_machine *machine, intrinsic_call *state) {
  const wr_hlsl_node *node = state->node;
  wr_hlsl_nodes arguments = wr_hlsl_arguments(node);
  if (node->kind == WR_HLSL_METHOD) state->handle = *wr_hlsl_value(machine, wr_hlsl_child(node, 0));
  for (size_t i = 0; i < arguments.count; i++) {
    const wr_hlsl_type *type = wr_hlsl_argument_type(machine->arena, node, i);
    bool is_written = wr_hlsl_intrinsic_direction(node->intrinsic, i) & WR_HLSL_IS_OUT;
    if (is_written) state->places[i] = wr_hlsl_locate(machine, arguments.items[i]);
    state->call.types[i] = type;
    state->call.arguments[i] = is_written ? wr_hlsl_push_undefined(machine, type)
                                          : wr_hlsl_value_as(machine, arguments.items[i], type);
  }
  state->call.result = wr_hlsl_push_undefined(machine, node->type);
}

wr_scalar *wr_hlsl_call(wr_hlsl_machine *machine, const wr_hlsl_node *node) {
  // Samples and derivatives keep their undefined results.
  static void (*const rules[])(wr_hlsl_machine * machine, intrinsic_call * state) = {
      [WR_HLSL_PURE] = compute,       [WR_HLSL_PRODUCT] = compute, [WR_HLSL_LOAD] = load,
      [WR_HLSL_DIMENSIONS] = measure, [WR_HLSL_STORE] = store,     [WR_HLSL_ATOMIC] = atomic,
      [WR_HLSL_BARRIER] = barrier,    [WR_HLSL_CLIP] = clip,       [WR_HLSL_WAVE] = wave,
  };
  if (!node->intrinsic) return call_function(machine, node);
  intrinsic_call state = {node, {.type = node->operand_type}};
  if (node->kind == WR_HLSL_CALL) wr_hlsl_note_open_types(machine, node, node->operand_type);
  prepare(machine, &state);
  machine->node = node;
  if (rules[node->intrinsic->role]) rules[node->intrinsic->role](machine, &state);
  for (size_t i = 0; i < wr_hlsl_arguments(node).count; i++)
    if (wr_hlsl_intrinsic_direction(node->intrinsic, i) == WR_HLSL_IS_OUT)
      copy_out(machine, state.places[i], state.call.arguments[i], state.call.types[i]);
  return state.call.result;
}
