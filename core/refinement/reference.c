#include "core/refinement/reference.h"

static wr_field_kind field_kind(wr_hlsl_scalar scalar) {
  if (wr_hlsl_scalar_is_float(scalar)) return WR_FIELD_FLOAT;
  return wr_hlsl_scalar_is_signed(scalar) ? WR_FIELD_SIGNED : WR_FIELD_UNSIGNED;
}

wr_memory *wr_run_add_memory(wr_arena *arena, wr_run *run, const wr_resource *resource,
                             size_t size) {
  wr_memory *memory = WR_NEW(arena, wr_memory);
  *memory = wr_memory_create(arena, size);
  memory->kind = resource->kind;
  memory->set = resource->set;
  memory->binding = resource->binding;
  memory->array_element = resource->array_element;
  if (resource->data.len)
    memcpy(memory->data, resource->data.data, WR_MIN(resource->data.len, size));
  WR_PUSH(arena, &run->memories, memory);
  return memory;
}

static void copy_stores(wr_arena *arena, wr_run *run, const wr_hlsl_memory *source) {
  wr_resource absent = {.kind = source->kind,
                        .set = source->set,
                        .binding = source->binding,
                        .array_element = source->array_element};
  wr_memory *memory = (wr_memory *)wr_run_memory(run, source->kind, source->set, source->binding,
                                                 source->array_element);
  if (!memory) memory = wr_run_add_memory(arena, run, &absent, source->size);
  size_t end = source->is_written ? WR_MIN(source->size, memory->size) : 0;
  for (size_t offset = 0, size; offset + 2 <= end; offset += size) {
    wr_hlsl_scalar scalar;
    bool is_stored = wr_hlsl_memory_stored(source, offset, &scalar);
    size = is_stored ? wr_hlsl_scalar_size(scalar) : 2;
    if (is_stored && offset + size <= end)
      wr_memory_store(arena, memory, offset, field_kind(scalar), size * 8,
                      wr_hlsl_memory_read(source, offset, size * 8));
  }
}

wr_run *wr_reference_run(wr_arena *arena, const wr_hlsl_run *evaluated, const wr_input *input) {
  static const wr_run_status statuses[] = {
      [WR_HLSL_RUN_OK] = WR_RUN_OK,
      [WR_HLSL_RUN_UNDEFINED_BEHAVIOR] = WR_RUN_UNDEFINED_BEHAVIOR,
      [WR_HLSL_RUN_STEP_LIMIT] = WR_RUN_STEP_LIMIT,
      [WR_HLSL_RUN_UNSUPPORTED] = WR_RUN_UNSUPPORTED,
      [WR_HLSL_RUN_UNCERTAIN] = WR_RUN_UNCERTAIN,
  };
  wr_run *run = WR_NEW(arena, wr_run);
  *run = (wr_run){statuses[evaluated->status], evaluated->reason, .discarded = evaluated->discarded,
                  .steps = evaluated->steps};
  if (run->status != WR_RUN_OK) return run;
  for (size_t i = 0; input && i < input->n_resources; i++) {
    const wr_resource *resource = input->resources[i];
    if (resource->kind <= WR_RESOURCE(IMAGE))
      wr_run_add_memory(arena, run, resource, resource->data.len);
  }
  WR_FOREACH(memory, &evaluated->memories) copy_stores(arena, run, *memory);
  WR_FOREACH(output, &evaluated->outputs) {
    wr_output_kind kind = output->is_built_in ? WR_OUTPUT_BUILT_IN : WR_OUTPUT_LOCATION;
    WR_PUSH(arena, &run->outputs,
            (wr_output){kind, output->location, output->component,
                        .value = {field_kind(output->scalar), 32, output->value}});
  }
  return run;
}

wr_interface wr_reference_interface(wr_arena *arena, const wr_hlsl_run *evaluated) {
  wr_interface interface = {0};
  WR_FOREACH(each, &evaluated->memories) {
    const wr_hlsl_memory *memory = *each;
    wr_port port = {memory->kind, memory->set, memory->binding};
    bool is_fixed = !memory->has_elements;
    *(is_fixed ? &port.fixed_size : &port.stride) = memory->layout.stride;
    for (uint32_t slot = 0; slot < memory->type->slot_count; slot++) {
      wr_hlsl_scalar scalar = wr_hlsl_type_scalar_at(memory->type, slot);
      WR_PUSH(arena, is_fixed ? &port.fields : &port.element_fields,
              (wr_field){memory->layout.offsets[slot], field_kind(scalar),
                         8 * wr_hlsl_scalar_size(scalar)});
    }
    WR_PUSH(arena, &interface.ports, port);
  }
  return interface;
}
