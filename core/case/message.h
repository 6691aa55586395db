// protobuf-c messages in an arena.
#pragma once

#include <protobuf-c/protobuf-c.h>

#include "core/base/vector.h"

void *wr_message_create(wr_arena *arena, const ProtobufCMessageDescriptor *type);
// The prefix, which may be empty, and then the message.
wr_bytes wr_message_pack(wr_arena *arena, const char *prefix, const ProtobufCMessage *message);
// NULL when the bytes are no such message, or would unpack to 64 MiB more than their own size.
void *wr_message_unpack(wr_arena *arena, const ProtobufCMessageDescriptor *type, wr_bytes bytes);
void *wr_message_clone(wr_arena *arena, const ProtobufCMessage *message);
// An enumerator as users see it: "invalid-output" for INVALID_OUTPUT.
const char *wr_message_enum_name(wr_arena *arena, const ProtobufCEnumDescriptor *type, int value);

// Views between a `bytes` field and our own types.
static inline wr_bytes wr_field_bytes(ProtobufCBinaryData field) {
  return (wr_bytes){field.data, field.len};
}
static inline wr_words wr_field_words(ProtobufCBinaryData field) {
  return (wr_words){(uint32_t *)(void *)field.data, field.len / sizeof(uint32_t), 0};
}
static inline ProtobufCBinaryData wr_field_of_bytes(wr_bytes bytes) {
  return (ProtobufCBinaryData){bytes.size, (uint8_t *)bytes.data};
}
static inline ProtobufCBinaryData wr_field_of_words(wr_words words) {
  return wr_field_of_bytes(wr_words_as_bytes(words));
}

// A view of a repeated string field.
#define WR_FIELD_STRINGS(message, field) \
  ((wr_strings){(const char **)(message)->field, (message)->n_##field, 0})

// Appends to a repeated field: `WR_FIELD_APPEND(arena, input, resources, resource)`.
#define WR_FIELD_APPEND(arena, message, field, value) \
  do { \
    size_t capacity_ = 0, count_ = (message)->n_##field; \
    void *grown_ = wr_vector_grow((arena), (message)->field, count_, &capacity_, count_ + 1, \
                                  sizeof *(message)->field); \
    (message)->field = grown_; \
    (message)->field[(message)->n_##field++] = (value); \
  } while (0)
