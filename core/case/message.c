#include "core/case/message.h"

#include <ctype.h>

// Two bytes can stand for a message of a hundred, so a stranger's bytes get only so much memory.
enum { SPARE_BYTES = 64 << 20 };

typedef struct {
  wr_arena *arena;
  size_t bytes_left;
} budget;

static void *allocate(void *context, size_t size) {
  budget *memory = context;
  if (size > memory->bytes_left) return NULL;
  memory->bytes_left -= size;
  return wr_arena_allocate(memory->arena, size, 1);
}

static void keep(void *context, void *memory) { (void)context, (void)memory; }

void *wr_message_create(wr_arena *arena, const ProtobufCMessageDescriptor *type) {
  void *message = wr_arena_allocate(arena, 1, type->sizeof_message);
  protobuf_c_message_init(type, message);
  return message;
}

wr_bytes wr_message_pack(wr_arena *arena, const char *prefix, const ProtobufCMessage *message) {
  size_t prefix_size = strlen(prefix);
  size_t size = prefix_size + protobuf_c_message_get_packed_size(message);
  uint8_t *data = WR_NEW_ARRAY(arena, uint8_t, size + 1);
  memcpy(data, prefix, prefix_size + 1);
  protobuf_c_message_pack(message, data + prefix_size);
  return (wr_bytes){data, size};
}

static void *unpack(budget memory, const ProtobufCMessageDescriptor *type, wr_bytes bytes) {
  ProtobufCAllocator allocator = {allocate, keep, &memory};
  return protobuf_c_message_unpack(type, &allocator, bytes.size, bytes.data);
}

void *wr_message_unpack(wr_arena *arena, const ProtobufCMessageDescriptor *type, wr_bytes bytes) {
  return unpack((budget){arena, bytes.size + SPARE_BYTES}, type, bytes);
}

void *wr_message_clone(wr_arena *arena, const ProtobufCMessage *message) {
  WR_SCOPED_ARENA(scratch);
  return unpack((budget){arena, SIZE_MAX}, message->descriptor,
                wr_message_pack(&scratch, "", message));
}

const char *wr_message_enum_name(wr_arena *arena, const ProtobufCEnumDescriptor *type, int value) {
  const ProtobufCEnumValue *entry = protobuf_c_enum_descriptor_get_value(type, value);
  if (!entry) return "unknown";
  char *name = wr_arena_string(arena, entry->name);
  for (char *c = name; *c; c++) *c = (char)(*c == '_' ? '-' : tolower((unsigned char)*c));
  return name;
}
