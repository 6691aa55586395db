#include "core/case/channel.h"

#include <errno.h>
#include <sys/socket.h>

static bool transfer(int socket, void *data, size_t size, bool sending) {
  for (char *next = data; size;) {
    ssize_t done = sending ? send(socket, next, size, MSG_NOSIGNAL) : recv(socket, next, size, 0);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return false;
    next += done;
    size -= (size_t)done;
  }
  return true;
}

// One write, so that the other side wakes once.
bool wr_channel_send(int socket, const ProtobufCMessage *message) {
  WR_SCOPED_ARENA(arena);
  size_t size = protobuf_c_message_get_packed_size(message);
  uint8_t *packet = WR_NEW_ARRAY(&arena, uint8_t, sizeof size + size);
  memcpy(packet, &size, sizeof size);
  protobuf_c_message_pack(message, packet + sizeof size);
  return transfer(socket, packet, sizeof size + size, true);
}

void *wr_channel_receive(wr_arena *arena, int socket, const ProtobufCMessageDescriptor *type) {
  WR_SCOPED_ARENA(scratch);
  size_t size = 0;
  if (!transfer(socket, &size, sizeof size, false)) return NULL;
  uint8_t *data = WR_NEW_ARRAY(&scratch, uint8_t, size);
  return transfer(socket, data, size, false)
             ? wr_message_unpack(arena, type, (wr_bytes){data, size})
             : NULL;
}
