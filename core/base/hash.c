#include "core/base/hash.h"

#include <string.h>

uint64_t wr_hash_bytes(wr_bytes bytes) {
  uint64_t hash = bytes.size;
  for (size_t offset = 0; offset < bytes.size; offset += sizeof(uint64_t)) {
    uint64_t piece = 0;
    memcpy(&piece, bytes.data + offset, WR_MIN(sizeof piece, bytes.size - offset));
    hash = wr_hash_combine(hash, piece);
  }
  return hash;
}

uint64_t wr_hash_string(const char *text) {
  return wr_hash_bytes((wr_bytes){(const uint8_t *)text, strlen(text)});
}
