// The entry point's parameters and result as the stage's inputs and outputs. Without vk::location,
// locations go in the order of declaration, the result first.
#include <spirv/unified1/spirv.h>
#include <stdlib.h>

#include "core/hlsl/machine.h"
#include "core/hlsl/system_values.h"

// One direction of the interface.
typedef struct {
  wr_hlsl_machine *machine;
  bool is_output;
  uint32_t next_location;
  bool has_named_location, has_counted_location;
} interface;

static void read_input(const interface *side, wr_resource_kind kind, uint32_t number,
                       const wr_hlsl_type *type, wr_scalar *slots) {
  const wr_input *input = side->machine->input;
  const wr_resource *resource = input ? wr_input_find(input, kind, 0, number, 0) : NULL;
  for (uint32_t i = 0; i < type->slot_count; i++) {
    uint32_t word = 0;
    if (resource && (i + 1) * sizeof word <= resource->data.len)
      memcpy(&word, resource->data.data + i * sizeof word, sizeof word);
    slots[i] = (wr_scalar){type->scalar == WR_HLSL_BOOL ? word != 0 : word};
  }
}

static void read_built_in(const interface *side, uint32_t built_in, const wr_hlsl_type *type,
                          wr_scalar *slots) {
  const wr_hlsl_invocation *invocation = side->machine->invocation;
  read_input(side, WR_RESOURCE(BUILT_IN), built_in, type, slots);
  for (uint32_t i = 0; i < type->slot_count; i++) {
    switch (built_in) {
    case SpvBuiltInGlobalInvocationId:
      slots[i].bits =
          invocation->group_id[i] * side->machine->group_size[i] + invocation->local_id[i];
      break;
    case SpvBuiltInWorkgroupId: slots[i].bits = invocation->group_id[i]; break;
    case SpvBuiltInLocalInvocationId: slots[i].bits = invocation->local_id[i]; break;
    case SpvBuiltInLocalInvocationIndex: slots[i].bits = invocation->local_index; break;
    // Direct3D has w where Vulkan has its reciprocal.
    case SpvBuiltInFragCoord: slots[i] = i == 3 ? wr_scalar_undefined(32) : slots[i]; break;
    default: break;
    }
  }
}

static void write_output(const interface *side, bool is_built_in, uint32_t number,
                         const wr_hlsl_type *type, const wr_scalar *slots) {
  wr_hlsl_machine *machine = side->machine;
  WR_FOREACH(other, &machine->run->outputs)
    if (other->is_built_in == is_built_in && other->location == number)
      WR_HLSL_UNSUPPORTED(side->machine, "two outputs in one place");
  for (uint32_t i = 0; i < type->slot_count; i++)
    WR_PUSH(machine->arena, &machine->run->outputs,
            (wr_hlsl_output){is_built_in, number, i, type->scalar, slots[i]});
}

static bool connect_system_value(const interface *side, const char *semantic,
                                 const wr_hlsl_type *type, wr_scalar *slots) {
  const wr_hlsl_system_value *value =
      wr_hlsl_system_value_find(semantic, side->machine->options.stage, side->is_output);
  if (!value) return false;
  if (!wr_hlsl_system_value_takes(value, type))
    WR_HLSL_UNSUPPORTED(side->machine, "%s of this type", semantic);
  if (side->is_output)
    write_output(side, true, value->built_in, type, slots);
  else
    read_built_in(side, value->built_in, type, slots);
  return true;
}

static uint32_t location_of(interface *side, const wr_hlsl_node *declared, const char *semantic) {
  const char *stage = side->machine->options.stage;
  const wr_hlsl_node *attribute = wr_hlsl_prefix_item(declared, "vk::location");
  bool is_target = side->is_output && !strcmp(stage, "frag");
  if (!wr_hlsl_has_location(semantic, stage, side->is_output))
    WR_HLSL_UNSUPPORTED(side->machine, "the semantic '%s' of %s", semantic, declared->text);
  uint32_t target = is_target ? (uint32_t)strtoul(semantic + 9, NULL, 10) : 0;
  uint32_t named = attribute ? wr_hlsl_attribute_number(side->machine, attribute, 0, 0) : target;
  *(attribute || is_target ? &side->has_named_location : &side->has_counted_location) = true;
  if ((side->has_named_location && side->has_counted_location) || (is_target && named != target))
    WR_HLSL_UNSUPPORTED(side->machine, "locations that are named in more than one way");
  return attribute || is_target ? named : side->next_location++;
}

static void connect(interface *side, const wr_hlsl_node *declared, wr_scalar *slots) {
  const wr_hlsl_type *type = declared->type;
  const char *semantic = wr_hlsl_semantic(declared);
  if (!type->slot_count) return;
  if (type->shape == WR_HLSL_SHAPE_STRUCT && !*semantic &&
      !wr_hlsl_prefix_item(declared, "vk::location")) {
    WR_FOREACH(member, &type->members) connect(side, *member, slots + (*member)->slot);
    return;
  }
  static const char *const beyond[] = {"uniform", "vk::builtin", "vk::index"};
  for (size_t i = 0; i < WR_COUNT_OF(beyond); i++)
    if (wr_hlsl_prefix_item(declared, beyond[i]))
      WR_HLSL_UNSUPPORTED(side->machine, "%s on %s", beyond[i], declared->text);
  if (connect_system_value(side, semantic, type, slots)) return;
  if (type->shape > WR_HLSL_SHAPE_VECTOR || wr_hlsl_scalar_width(type->scalar) != 32)
    WR_HLSL_UNSUPPORTED(side->machine, "a %s between stages",
                        wr_hlsl_type_name(side->machine->arena, type));
  uint32_t location = location_of(side, declared, semantic);
  if (side->is_output)
    write_output(side, false, location, type, slots);
  else
    read_input(side, WR_RESOURCE(LOCATION), location, type, slots);
}

static void connect_parameters(interface *side, const wr_hlsl_node *function, wr_scalar *frame) {
  for (size_t i = 0; i < wr_hlsl_parameter_count(function); i++) {
    const wr_hlsl_node *parameter = wr_hlsl_parameter(function, i);
    if (parameter->flags & (side->is_output ? WR_HLSL_IS_OUT : WR_HLSL_IS_IN))
      connect(side, parameter, frame + parameter->slot);
  }
}

void wr_hlsl_run_entry_point(wr_hlsl_machine *machine, const wr_hlsl_node *function) {
  wr_scalar *frame = wr_hlsl_push_frame(machine, function);
  connect_parameters(&(interface){machine, false}, function, frame);
  wr_scalar *result = wr_hlsl_enter(machine, function, frame);
  interface outputs = {machine, true};
  machine->node = function;
  connect(&outputs, function, result);
  connect_parameters(&outputs, function, frame);
}
