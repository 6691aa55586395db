#include "triage/records/fields.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/base/text.h"

static size_t size_of(const ProtobufCFieldDescriptor *field) {
  if (field->type == PROTOBUF_C_TYPE_STRING) return sizeof(char *);
  return field->type == PROTOBUF_C_TYPE_UINT64 ? sizeof(uint64_t) : sizeof(uint32_t);
}

// A last word that is not whole has fewer digits.
static const char *print_bytes(wr_arena *arena, wr_bytes bytes) {
  wr_text text = {.arena = arena};
  for (size_t i = 0; i < bytes.size; i += sizeof(uint32_t)) {
    uint32_t word = 0;
    size_t size = WR_MIN(sizeof word, bytes.size - i);
    memcpy(&word, bytes.data + i, size);
    wr_text_format(&text, "%s%0*x", i ? "," : "", (int)size * 2, word);
  }
  return wr_text_string(&text);
}

static wr_bytes parse_bytes(wr_arena *arena, const char *value) {
  WR_VECTOR(uint8_t) bytes = {0};
  wr_strings words = wr_string_split(arena, value, ",");
  WR_FOREACH(digits, &words) {
    uint32_t word = (uint32_t)strtoul(*digits, NULL, 16);
    WR_APPEND(arena, &bytes, &word, WR_MIN(sizeof word, strlen(*digits) / 2));
  }
  return (wr_bytes){bytes.items, bytes.count};
}

// "" for a value that need not be written.
static const char *print_value(wr_arena *arena, const ProtobufCFieldDescriptor *field,
                               const void *value) {
  if (field->type == PROTOBUF_C_TYPE_STRING) return *(const char *const *)value;
  if (field->type == PROTOBUF_C_TYPE_BYTES)
    return print_bytes(arena, wr_field_bytes(*(const ProtobufCBinaryData *)value));
  uint64_t number = 0;
  memcpy(&number, value, size_of(field));
  if (!number && field->label != PROTOBUF_C_LABEL_REPEATED) return "";
  return field->type == PROTOBUF_C_TYPE_ENUM
             ? wr_message_enum_name(arena, field->descriptor, (int)number)
             : wr_arena_format(arena, "%" PRIu64, number);
}

wr_strings wr_fields_print(wr_arena *arena, const ProtobufCMessage *message,
                           const char *separator) {
  wr_strings printed = {0};
  for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
    const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) continue;
    const char *values = (const char *)message + field->offset;
    size_t count = 1;
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
      memcpy(&count, (const char *)message + field->quantifier_offset, sizeof count);
      values = *(const char *const *)(const void *)values;
    }
    for (size_t j = 0; j < count; j++) {
      const char *value = print_value(arena, field, values + j * size_of(field));
      if (*value)
        WR_PUSH(arena, &printed, wr_arena_format(arena, "%s%s%s", field->name, separator, value));
    }
  }
  return printed;
}

static void *place_for_value(wr_arena *arena, ProtobufCMessage *message,
                             const ProtobufCFieldDescriptor *field) {
  void *place = (char *)message + field->offset;
  if (field->label != PROTOBUF_C_LABEL_REPEATED) return place;
  size_t *count = (size_t *)(void *)((char *)message + field->quantifier_offset), capacity = 0;
  char **items = place;
  *items = wr_vector_grow(arena, *items, *count, &capacity, *count + 1, size_of(field));
  return *items + (*count)++ * size_of(field);
}

static bool parse_enumerator(wr_arena *arena, const ProtobufCEnumDescriptor *type, const char *name,
                             uint64_t *number) {
  for (unsigned i = 0; i < type->n_values; i++) {
    *number = (uint64_t)type->values[i].value;
    if (!strcmp(name, wr_message_enum_name(arena, type, type->values[i].value))) return true;
  }
  return false;
}

bool wr_fields_set(wr_arena *arena, ProtobufCMessage *message, const char *name,
                   const char *value) {
  const ProtobufCFieldDescriptor *field =
      protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);
  if (!field || field->type == PROTOBUF_C_TYPE_MESSAGE) return false;
  void *place = place_for_value(arena, message, field);
  uint64_t number = 0;
  if (field->type == PROTOBUF_C_TYPE_STRING)
    *(const char **)place = value;
  else if (field->type == PROTOBUF_C_TYPE_BYTES)
    *(ProtobufCBinaryData *)place = wr_field_of_bytes(parse_bytes(arena, value));
  else if (field->type == PROTOBUF_C_TYPE_ENUM
               ? parse_enumerator(arena, field->descriptor, value, &number)
               : wr_string_to_number(value, &number))
    memcpy(place, &number, size_of(field));
  else
    return false;
  return true;
}
