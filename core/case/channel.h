// Messages between a process and its child, over a stream socket.
#pragma once

#include "core/case/message.h"

// Both fail when the other side is gone, or when a time limit on the socket runs out.
bool wr_channel_send(int socket, const ProtobufCMessage *message);
void *wr_channel_receive(wr_arena *arena, int socket, const ProtobufCMessageDescriptor *type);
