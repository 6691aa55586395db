// The fields of a protobuf message as short texts. Bytes are hexadecimal words between commas.
#pragma once

#include "core/case/message.h"

// "NAME", the separator and "VALUE" for each value that is set. Inner messages are left out.
wr_strings wr_fields_print(wr_arena *arena, const ProtobufCMessage *message, const char *separator);
// Sets a field, or appends to a repeated one. False for an unknown name or a value that is unfit.
bool wr_fields_set(wr_arena *arena, ProtobufCMessage *message, const char *name, const char *value);
