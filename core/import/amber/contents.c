#include "core/import/amber/contents.h"

#include <float.h>
#include <math.h>

#include "core/case/message.h"
#include "core/import/import.h"

wr_amber_contents *wr_amber_contents_create(wr_arena *arena, const wr_amber_script *script) {
  wr_amber_contents *all = WR_NEW_ARRAY(arena, wr_amber_contents, script->buffers.count);
  for (size_t i = 0; i < script->buffers.count; i++) {
    const wr_amber_buffer *buffer = script->buffers.items[i];
    all[i].data = WR_NEW_ARRAY(arena, uint8_t, buffer->size);
    all[i].undefined = WR_NEW_ARRAY(arena, uint8_t, buffer->size);
    if (buffer->data) memcpy(all[i].data, buffer->data, buffer->size);
  }
  return all;
}

static void set_slack(wr_arena *arena, wr_amber_contents *contents, const wr_amber_buffer *buffer,
                      size_t offset, float slack) {
  if (slack > 0 && !contents->slack) contents->slack = WR_NEW_ARRAY(arena, float, buffer->size);
  if (contents->slack) contents->slack[offset] = slack;
}

void wr_amber_contents_change(wr_arena *arena, wr_amber_contents *all,
                              const wr_amber_command *command) {
  const wr_amber_buffer *buffer = command->buffer;
  wr_amber_contents *target = &all[buffer->index];
  if (command->action == WR_AMBER_COPY) {
    const wr_amber_contents *source = &all[command->other->index];
    memmove(target->data, source->data, buffer->size);
    memmove(target->undefined, source->undefined, buffer->size);
    for (size_t i = 0; (source->slack || target->slack) && i < buffer->size; i++)
      set_slack(arena, target, buffer, i, source->slack ? source->slack[i] : 0);
    return;
  }
  size_t size = command->type.width / 8;
  for (size_t i = 0; i < command->values.count; i++) {
    size_t offset = command->offset + wr_amber_type_offset(&command->type, i);
    memcpy(target->data + offset, &command->values.items[i].bits, size);
    memset(target->undefined + offset, 0, size);
    if (target->slack) memset(target->slack + offset, 0, size * sizeof(float));
  }
}

static size_t view_end(const wr_amber_binding *view) {
  return view->range ? view->offset + view->range : view->buffer->size;
}

static bool has_overlapping_views(const wr_amber_pipeline *pipeline,
                                  const wr_amber_buffer *buffer) {
  WR_FOREACH(first, &pipeline->bindings) {
    if (first->buffer != buffer || first->kind == WR_RESOURCE(PUSH_CONSTANTS)) continue;
    for (const wr_amber_binding *second = pipeline->bindings.items; second < first; second++) {
      if (second->buffer == buffer && second->kind != WR_RESOURCE(PUSH_CONSTANTS) &&
          first->offset < view_end(second) && second->offset < view_end(first))
        return true;
    }
  }
  return false;
}

static bool describe_image(wr_arena *arena, wr_resource *resource, const wr_amber_binding *view,
                           wr_error *error) {
  const wr_amber_buffer *buffer = view->buffer;
  resource->format = wr_amber_type_image_format(&buffer->type);
  if (resource->format == SpvImageFormatUnknown)
    return WR_FAIL(error, WR_IMPORT_UNSUPPORTED "the texel format of '%s'", buffer->name);
  resource->samples = buffer->samples;
  size_t texels = (view_end(view) - view->offset) / wr_amber_type_stride(&buffer->type);
  uint32_t row[3] = {(uint32_t)texels};
  const uint32_t *extent = buffer->extent[0] ? buffer->extent : row;
  for (size_t i = 0; i < WR_COUNT_OF(row); i++)
    WR_FIELD_APPEND(arena, resource, extent, WR_MAX(extent[i], 1));
  return true;
}

static bool is_first_view(const wr_input *input, const wr_resource *resource) {
  size_t first = 0;
  while (input->resources[first]->memory != resource->memory) first++;
  return input->resources[first] == resource;
}

static bool add_view(wr_arena *arena, wr_input *input, const wr_amber_contents *all,
                     const wr_amber_pipeline *pipeline, const wr_amber_binding *view,
                     wr_error *error) {
  const wr_amber_buffer *buffer = view->buffer;
  if (view->offset >= buffer->size || view_end(view) > buffer->size)
    return WR_FAIL(error, "binding %u:%u lies outside '%s', which has %zu bytes", view->set,
                   view->binding, buffer->name, buffer->size);
  wr_bytes whole = {all[buffer->index].data, buffer->size};
  wr_resource *resource =
      wr_input_add(arena, input, view->kind, view->set, view->binding, (wr_bytes){whole.data, 0});
  resource->array_element = view->array_element;
  if (view->kind != WR_RESOURCE(PUSH_CONSTANTS) && has_overlapping_views(pipeline, buffer)) {
    resource->memory = (uint32_t)buffer->index + 1;
    resource->offset = (uint32_t)view->offset;
    if (is_first_view(input, resource)) resource->data = wr_field_of_bytes(whole);
  } else {
    resource->data =
        wr_field_of_bytes((wr_bytes){whole.data + view->offset, view_end(view) - view->offset});
  }
  return view->kind != WR_RESOURCE(IMAGE) || describe_image(arena, resource, view, error);
}

wr_input *wr_amber_contents_input(wr_arena *arena, const wr_amber_contents *all,
                                  const wr_amber_command *command, wr_error *error) {
  wr_input *input = wr_input_create(arena);
  WR_FOREACH(view, &command->pipeline->bindings) {
    if (!add_view(arena, input, all, command->pipeline, view, error)) return NULL;
  }
  WR_FOREACH(constant, &command->pipeline->specializations)
    wr_input_add(arena, input, WR_RESOURCE(SPECIALIZATION), 0, constant->id,
                 (wr_bytes){(const uint8_t *)&constant->value.bits, constant->type.width / 8});
  for (size_t i = 0; i < WR_COUNT_OF(command->workgroups); i++)
    WR_FIELD_APPEND(arena, input, workgroups, command->workgroups[i]);
  return wr_input_clone(arena, input);
}

bool wr_amber_contents_input_is_inexact(const wr_amber_contents *all,
                                        const wr_amber_pipeline *pipeline, const wr_input *input) {
  for (size_t i = 0; i < pipeline->bindings.count; i++) {
    const wr_amber_binding *view = &pipeline->bindings.items[i];
    if (input->resources[i]->memory && view_end(view) < view->buffer->size) return true;
    for (size_t offset = view->offset; offset < view_end(view); offset++) {
      if (all[view->buffer->index].undefined[offset]) return true;
    }
  }
  return false;
}

static float slack_of(const wr_typed_scalar *value) {
  double error =
      value->kind == WR_FIELD_FLOAT ? wr_scalar_error(value->scalar, value->width) : INFINITY;
  return error > FLT_MAX ? INFINITY : nextafterf((float)error, INFINITY);
}

static void take_memory(wr_arena *arena, wr_amber_contents *contents, const wr_amber_binding *view,
                        const wr_memory *memory) {
  float slack = INFINITY;
  for (size_t i = 0; i < memory->size && view->offset + i < view->buffer->size; i++) {
    if (!(memory->flags[i] & WR_BYTE_WRITTEN)) continue;
    bool is_inexact = memory->flags[i] & WR_BYTE_INEXACT;
    const wr_typed_scalar *value = is_inexact ? wr_memory_inexact(memory, i) : NULL;
    if (value) slack = slack_of(value);
    contents->data[view->offset + i] = memory->data[i];
    contents->undefined[view->offset + i] = is_inexact ? 0 : (uint8_t)~memory->defined[i];
    set_slack(arena, contents, view->buffer, view->offset + i, is_inexact ? slack : 0);
  }
}

void wr_amber_contents_take_run(wr_arena *arena, wr_amber_contents *all,
                                const wr_amber_pipeline *pipeline, const wr_run *run) {
  WR_FOREACH(view, &pipeline->bindings) {
    const wr_memory *memory =
        wr_run_memory(run, view->kind, view->set, view->binding, view->array_element);
    if (memory) take_memory(arena, &all[view->buffer->index], view, memory);
  }
}

void wr_amber_contents_take_input(wr_amber_contents *all, const wr_amber_pipeline *pipeline,
                                  const wr_input *input, const wr_input *after) {
  for (size_t i = 0; i < pipeline->bindings.count; i++) {
    const wr_amber_binding *view = &pipeline->bindings.items[i];
    const wr_resource *given = input->resources[i], *left = after->resources[i];
    uint8_t *target = all[view->buffer->index].data + (given->memory ? 0 : view->offset);
    for (size_t k = 0; k < given->data.len && k < left->data.len; k++) {
      if (left->data.data[k] != given->data.data[k]) target[k] = left->data.data[k];
    }
  }
}
