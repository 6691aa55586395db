#include "core/base/hash.h"

#include <string.h>

uint64_t wr_hash_bytes(wr_bytes bytes) {
  uint64_t hash = bytes.size;
  uint64_t piece;
  size_t offset = 0;
  // A copy of a fixed size is one load, and not a call.
  for (; bytes.size - offset >= sizeof piece; offset += sizeof piece) {
    memcpy(&piece, bytes.data + offset, sizeof piece);
    hash = wr_hash_combine(hash, piece);
  }
  if (offset == bytes.size) return hash;
  piece = 0;
  memcpy(&piece, bytes.data + offset, bytes.size - offset);
  return wr_hash_combine(hash, piece);
}

uint64_t wr_hash_string(const char *text) {
  return wr_hash_bytes((wr_bytes){(const uint8_t *)text, strlen(text)});
}
