#include "cli/run_output.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "core/base/text.h"

enum { WORD_SIZE = sizeof(uint32_t), WORDS_IN_A_ROW = 8 };

// No comparison can tell the zeros apart, so one of unknown sign is shown as a zero.
static bool is_exact_float(wr_typed_scalar value) {
  return value.kind == WR_FIELD_FLOAT && wr_scalar_error(value.scalar, value.width) == 0;
}

static bool is_undefined(wr_typed_scalar value) {
  return wr_scalar_is_undefined(value.scalar) && !is_exact_float(value);
}

// Unless it was only moved, Vulkan promises neither an infinity nor a NaN.
static bool has_no_number(wr_typed_scalar value) {
  return is_undefined(value) || (value.kind == WR_FIELD_FLOAT && value.scalar.unknown &&
                                 !isfinite(wr_float_decode(value.scalar.bits, value.width)));
}

static const char *number_text(wr_arena *arena, wr_typed_scalar value) {
  uint64_t bits = value.scalar.bits;
  if (value.kind == WR_FIELD_SIGNED)
    return wr_arena_format(arena, "%" PRId64, wr_sign_extend(bits, value.width));
  if (value.kind != WR_FIELD_FLOAT) return wr_arena_format(arena, "%" PRIu64, bits);
  return wr_arena_format(arena, "%.*g", value.width == 64 ? 17 : 9,
                         wr_float_decode(bits, value.width));
}

static const char *scalar_text(wr_arena *arena, wr_typed_scalar value) {
  if (is_undefined(value)) return "?";
  bool is_inexact = value.scalar.unknown && !is_exact_float(value);
  return wr_arena_format(arena, "%s%s", is_inexact ? "~" : "", number_text(arena, value));
}

static wr_typed_scalar word_at(const wr_memory *memory, size_t offset, wr_field_kind kind) {
  wr_typed_scalar word = {kind, 32};
  bool is_inexact = false;
  for (size_t i = 0; i < WORD_SIZE && offset + i < memory->size; i++) {
    bool inexact = memory->flags && memory->flags[offset + i] & WR_BYTE_INEXACT;
    uint64_t undefined = inexact ? 0 : (uint8_t)~memory->defined[offset + i];
    word.scalar.bits |= (uint64_t)memory->data[offset + i] << 8 * i;
    word.scalar.unknown |= undefined << 8 * i;
    is_inexact |= inexact;
  }
  if (word.scalar.unknown || !is_inexact) return word;
  const wr_typed_scalar *stored = wr_memory_inexact(memory, offset);
  word.scalar = stored && stored->width == 32 && stored->kind == kind
                    ? stored->scalar
                    : wr_scalar_uncertain(word.scalar.bits, 32);
  return word;
}

// 32-bit words, with null for those that are undefined. As text, because cJSON would spend a
// hundred bytes on each.
static cJSON *memory_json(const wr_memory *memory) {
  WR_SCOPED_ARENA(arena);
  wr_text text = {.arena = &arena};
  for (size_t offset = 0; offset < memory->size; offset += WORD_SIZE) {
    wr_typed_scalar word = word_at(memory, offset, WR_FIELD_UNSIGNED);
    const wr_typed_scalar *stored = word.scalar.unknown ? wr_memory_inexact(memory, offset) : NULL;
    if (is_undefined(word) || (stored && has_no_number(*stored)))
      wr_text_append(&text, ",null");
    else
      wr_text_format(&text, ",%" PRIu64, word.scalar.bits);
  }
  return cJSON_CreateRaw(wr_arena_format(&arena, "[%s]", wr_text_string(&text) + !!text.count));
}

// "0:1", "0:1[2]" or "argument 1"; NULL for a resource that no shader can write.
static const char *memory_name(wr_arena *arena, const wr_memory *memory) {
  if (memory->kind == WR_RESOURCE(ARGUMENT))
    return wr_arena_format(arena, "argument %u", memory->binding);
  if (memory->kind != WR_RESOURCE(BUFFER) && memory->kind != WR_RESOURCE(IMAGE)) return NULL;
  return wr_arena_format(arena, memory->array_element ? "%u:%u[%u]" : "%u:%u", memory->set,
                         memory->binding, memory->array_element);
}

static const char *output_name(wr_arena *arena, const wr_output *output) {
  if (output->kind == WR_OUTPUT_LOCATION) return wr_arena_format(arena, "%u", output->location);
  return wr_enumerant_name(output->kind == WR_OUTPUT_BUILT_IN ? "BuiltIn" : "StorageClass",
                           output->location);
}

static cJSON *scalar_json(wr_arena *arena, wr_typed_scalar value) {
  if (has_no_number(value)) return cJSON_CreateNull();
  bool is_number =
      value.kind != WR_FIELD_FLOAT || isfinite(wr_float_decode(value.scalar.bits, value.width));
  return (is_number ? cJSON_CreateRaw : cJSON_CreateString)(number_text(arena, value));
}

static cJSON *member(cJSON *object, const char *name, cJSON *(*add)(cJSON *, const char *)) {
  cJSON *found = cJSON_GetObjectItemCaseSensitive(object, name);
  return found ? found : add(object, name);
}

static void add_outputs(wr_arena *arena, cJSON *object, const wr_outputs *outputs) {
  WR_FOREACH(output, outputs)
    cJSON_AddItemToArray(member(object, output_name(arena, output), cJSON_AddArrayToObject),
                         scalar_json(arena, output->value));
}

void wr_cli_add_run_json(cJSON *object, const wr_run *run) {
  WR_SCOPED_ARENA(arena);
  cJSON_AddObjectToObject(object, "buffers");
  WR_FOREACH(memory, &run->memories) {
    const char *name = memory_name(&arena, *memory);
    const char *group = (*memory)->kind == WR_RESOURCE(IMAGE) ? "images" : "buffers";
    if (name)
      cJSON_AddItemToObject(member(object, group, cJSON_AddObjectToObject), name,
                            memory_json(*memory));
  }
  add_outputs(&arena, cJSON_AddObjectToObject(object, "outputs"), &run->outputs);
  WR_FOREACH(effect, &run->effects) {
    if (effect->outputs.count)
      add_outputs(&arena, wr_json_append_object(member(object, "vertices", cJSON_AddArrayToObject)),
                  &effect->outputs);
  }
  if (run->discarded) cJSON_AddTrueToObject(object, "discarded");
}

// The type of each word in the port's fixed part and first element.
static wr_map word_kinds(wr_arena *arena, const wr_port *port) {
  wr_map kinds = {0};
  WR_FOREACH(field, &port->fields) {
    if (field->width == 32) wr_map_insert(arena, &kinds, field->offset)->number = field->kind;
  }
  WR_FOREACH(field, &port->element_fields) {
    if (field->width == 32)
      wr_map_insert(arena, &kinds, port->fixed_size + field->offset)->number = field->kind;
  }
  return kinds;
}

static const char *row_text(wr_arena *arena, const wr_memory *memory, size_t start,
                            const wr_port *port, const wr_map *kinds) {
  wr_text row = {.arena = arena};
  size_t end = WR_MIN(memory->size, start + (size_t)WORDS_IN_A_ROW * WORD_SIZE);
  for (size_t offset = start; offset < end; offset += WORD_SIZE) {
    size_t place = port->stride && offset > port->fixed_size
                       ? port->fixed_size + (offset - port->fixed_size) % port->stride
                       : offset;
    const wr_map_value *kind = wr_map_find(kinds, place);
    wr_typed_scalar word =
        word_at(memory, offset, kind ? (wr_field_kind)kind->number : WR_FIELD_UNSIGNED);
    wr_text_format(&row, " %s", scalar_text(arena, word));
  }
  return wr_text_string(&row);
}

static void print_memory(const wr_memory *memory, const wr_interface *interface) {
  WR_SCOPED_ARENA(arena);
  const wr_port *port = &(wr_port){0};
  for (size_t i = 0; interface && i < interface->ports.count; i++) {
    const wr_port *each = &interface->ports.items[i];
    if (each->kind == memory->kind && each->set == memory->set && each->binding == memory->binding)
      port = each;
  }
  wr_map kinds = word_kinds(&arena, port);
  const char *previous = "";
  bool is_skipping = false;
  for (size_t start = 0; start < memory->size; start += (size_t)WORDS_IN_A_ROW * WORD_SIZE) {
    const char *row = row_text(&arena, memory, start, port, &kinds);
    bool repeats = !strcmp(row, previous);
    if (!repeats) printf("  %5zu:%s\n", start / WORD_SIZE, row);
    if (repeats && !is_skipping) puts("      *");
    is_skipping = repeats;
    previous = row;
  }
}

static bool was_written(const wr_memory *memory) {
  for (size_t i = 0; i < memory->size; i++) {
    if (memory->flags[i] & WR_BYTE_WRITTEN) return true;
  }
  return false;
}

static void print_outputs(const wr_outputs *outputs, const char *heading) {
  WR_SCOPED_ARENA(arena);
  const char *previous = "";
  WR_FOREACH(output, outputs) {
    const char *name = output_name(&arena, output);
    if (strcmp(name, previous)) printf("%s%s %s:", *previous ? "\n" : "", heading, name);
    printf(" %s", scalar_text(&arena, output->value));
    previous = name;
  }
  if (outputs->count) putchar('\n');
}

void wr_cli_print_run(const wr_run *run, const wr_interface *interface) {
  WR_SCOPED_ARENA(arena);
  WR_FOREACH(each, &run->memories) {
    const wr_memory *memory = *each;
    const char *name = memory_name(&arena, memory);
    if (!name || !was_written(memory)) continue;
    printf("%s %s, %zu words\n", memory->kind == WR_RESOURCE(IMAGE) ? "image" : "buffer", name,
           (memory->size + WORD_SIZE - 1) / WORD_SIZE);
    print_memory(memory, interface);
  }
  print_outputs(&run->outputs, "output");
  size_t vertex = 0;
  WR_FOREACH(effect, &run->effects) {
    if (effect->outputs.count)
      print_outputs(&effect->outputs, wr_arena_format(&arena, "vertex %zu, output", vertex++));
  }
  if (run->discarded) puts("discarded");
}

void wr_cli_print_trace(void *file, uint32_t invocation, const wr_instruction *instruction,
                        wr_typed_scalars result) {
  WR_SCOPED_ARENA(arena);
  const wr_opcode_info *extended =
      instruction->opcode == SpvOpExtInst && instruction->module
          ? wr_instruction_extended_info(instruction->module, instruction, NULL)
          : NULL;
  fprintf(file, "[%u] ", invocation);
  if (instruction->result) fprintf(file, "%%%u = ", instruction->result);
  fputs(extended ? extended->name : wr_opcode_name(instruction->opcode), file);
  if (result.count) fputs(" ->", file);
  WR_FOREACH(value, &result) fprintf(file, " %s", scalar_text(&arena, *value));
  fputc('\n', file);
}
