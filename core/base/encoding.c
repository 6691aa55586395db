#include "core/base/encoding.h"

#include <iconv.h>

#include "core/base/file.h"

// Our inputs start with ASCII, so zero bytes give wide characters away even without a mark.
static const char *wide_encoding(wr_bytes bytes) {
  const uint8_t *start = bytes.data;
  if (bytes.size < 4) return NULL;
  if (!memcmp(start, "\xff\xfe\0\0", 4)) return "UTF-32LE";
  if (!memcmp(start, "\0\0\xfe\xff", 4)) return "UTF-32BE";
  if (!memcmp(start, "\xff\xfe", 2) || (start[0] && !start[1] && start[2] && !start[3]))
    return "UTF-16LE";
  if (!memcmp(start, "\xfe\xff", 2) || (!start[0] && start[1] && !start[2] && start[3]))
    return "UTF-16BE";
  return NULL;
}

static bool narrow(wr_arena *arena, const char *encoding, wr_bytes *bytes, wr_error *error) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1) return WR_FAIL(error, "this system cannot read %s", encoding);
  size_t unread = bytes->size, room = 2 * bytes->size;
  char *start = WR_NEW_ARRAY(arena, char, room), *from = (char *)bytes->data, *to = start;
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread) return WR_FAIL(error, "byte %zu: not %s text", bytes->size - unread, encoding);
  *bytes = (wr_bytes){(const uint8_t *)start, (size_t)(to - start)};
  return true;
}

char *wr_plain_text_decode(wr_arena *arena, wr_bytes bytes, wr_error *error) {
  enum { END_OF_FILE_MARK = 0x1a };
  const char *encoding = wide_encoding(bytes);
  if (encoding && !narrow(arena, encoding, &bytes, error)) return NULL;
  while (bytes.size &&
         (!bytes.data[bytes.size - 1] || bytes.data[bytes.size - 1] == END_OF_FILE_MARK))
    bytes.size--;
  size_t start = 0, length = 0;
  while (bytes.size - start >= 3 && !memcmp(bytes.data + start, "\xef\xbb\xbf", 3)) start += 3;
  char *text = WR_NEW_ARRAY(arena, char, bytes.size + 1);
  for (size_t i = start; i < bytes.size; i++) {
    if (!bytes.data[i]) return WR_FAIL_NULL(error, "byte %zu: a zero byte, so it is not text", i);
    if (bytes.data[i] == '\n' && i && bytes.data[i - 1] == '\r') continue;
    text[length++] = (char)(bytes.data[i] == '\r' ? '\n' : bytes.data[i]);
  }
  return text;
}

char *wr_file_read_text(wr_arena *arena, const char *path, wr_error *error) {
  wr_bytes contents;
  if (!wr_file_read(arena, path, &contents, error)) return NULL;
  char *text = wr_plain_text_decode(arena, contents, error);
  if (!text) wr_error_locate(error, "%s", path);
  return text;
}
