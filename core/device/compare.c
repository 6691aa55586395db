#include "core/device/compare.h"

#include <inttypes.h>

wr_bytes wr_device_view(const wr_resource *resource) {
  size_t offset = resource->memory ? WR_MIN(resource->offset, resource->data.len) : 0;
  return resource->data.len ? (wr_bytes){resource->data.data + offset, resource->data.len - offset}
                            : (wr_bytes){0};
}

static uint64_t load(wr_bytes bytes, size_t offset, size_t size) {
  uint64_t bits = 0;
  memcpy(&bits, bytes.data + offset, WR_MIN(size, bytes.size - offset));
  return bits;
}

static void note_difference(wr_arena *arena, wr_device_comparison *comparison,
                            const wr_memory *memory, wr_bytes theirs, size_t offset, size_t size) {
  if (comparison->difference_count++) return;
  offset -= offset % sizeof(uint32_t);
  size = WR_MAX(size, sizeof(uint32_t));
  comparison->first_difference = wr_arena_format(
      arena, "%s %u:%u%s, word %zu: the interpreter has 0x%08" PRIx64 ", the device 0x%08" PRIx64,
      memory->kind == WR_RESOURCE(IMAGE) ? "image" : "buffer", memory->set, memory->binding,
      memory->array_element ? wr_arena_format(arena, "[%u]", memory->array_element) : "",
      offset / sizeof(uint32_t), load((wr_bytes){memory->data, memory->size}, offset, size),
      load(theirs, offset, size));
}

static void compare_memory(wr_arena *arena, wr_device_comparison *comparison,
                           const wr_memory *memory, wr_bytes theirs) {
  for (size_t offset = 0, size = 1; offset < memory->size && offset < theirs.size; offset += size) {
    const wr_typed_scalar *inexact =
        memory->flags[offset] & WR_BYTE_INEXACT ? wr_memory_inexact(memory, offset) : NULL;
    size = inexact ? inexact->width / 8 : 1;
    wr_scalar ours = {memory->data[offset], (uint8_t)~memory->defined[offset]};
    unsigned width = 8 * (unsigned)size;
    wr_comparison outcome =
        wr_scalar_compare(inexact ? inexact->scalar : ours,
                          wr_scalar_of_bits(load(theirs, offset, size), width), width);
    if (outcome == WR_COMPARISON_DIFFERS)
      note_difference(arena, comparison, memory, theirs, offset, size);
    if (memory->flags[offset] & WR_BYTE_WRITTEN &&
        (outcome == WR_COMPARISON_DIFFERS || outcome == WR_COMPARISON_AGREES))
      comparison->compared_bytes += size;
  }
}

wr_device_comparison wr_device_compare(wr_arena *arena, const wr_run *run, const wr_input *after) {
  wr_device_comparison comparison = {.first_difference = ""};
  WR_FOREACH(each, &run->memories) {
    const wr_memory *memory = *each;
    const wr_resource *resource =
        wr_input_find(after, memory->kind, memory->set, memory->binding, memory->array_element);
    if (resource) compare_memory(arena, &comparison, memory, wr_device_view(resource));
  }
  return comparison;
}
