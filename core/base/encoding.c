// ICU turns bytes into characters. Only line ends, padding and the messages are handled here.
#include "core/base/encoding.h"

#include <unicode/ucnv.h>
#include <unicode/ustring.h>

#include "core/base/file.h"

_Static_assert(U_CHARSET_IS_UTF8, "without a mark, ICU must read UTF-8 in every locale");

enum { BYTE_ORDER_MARK = 0xfeff, END_OF_FILE_MARK = 0x1a, MOST_BYTES_PER_UNIT = 3 };

// Returns the number of units. After a failure, they are those before the first bad byte.
static int32_t decode(const char *bytes, int32_t size, UChar *units, UErrorCode *status) {
  UConverter *converter = ucnv_open(ucnv_detectUnicodeSignature(bytes, size, NULL, status), status);
  ucnv_setToUCallBack(converter, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, status);
  int32_t count = ucnv_toUChars(converter, units, size, bytes, size, status);
  ucnv_close(converter);
  return WR_MIN(count, size);
}

char *wr_plain_text_decode(wr_arena *arena, wr_bytes bytes, wr_error *error) {
  UErrorCode status = U_ZERO_ERROR;
  UChar *units = WR_NEW_ARRAY(arena, UChar, bytes.size + 1);
  int32_t end = decode((const char *)bytes.data, (int32_t)bytes.size, units, &status);
  while (end && (!units[end - 1] || units[end - 1] == END_OF_FILE_MARK)) end--;
  int32_t next = 0, count = 0, line = 1;
  while (units[next] == BYTE_ORDER_MARK) next++;
  for (; next < end && units[next]; next++) {
    if (units[next] == '\r' && units[next + 1] == '\n') next++;
    units[count] = units[next] == '\r' ? '\n' : units[next];
    line += units[count++] == '\n';
  }
  char *text = WR_NEW_ARRAY(arena, char, MOST_BYTES_PER_UNIT *(size_t)count + 1);
  u_strToUTF8(text, MOST_BYTES_PER_UNIT * count, NULL, units, count, &status);
  if (next >= end && U_SUCCESS(status)) return text;
  return WR_FAIL_NULL(error, "line %d: %s; text must be UTF-8, or UTF-16 with a byte order mark",
                      line, next < end ? "a zero byte" : "bytes that encode no character");
}

char *wr_file_read_text(wr_arena *arena, const char *path, wr_error *error) {
  wr_bytes contents;
  if (!wr_file_read(arena, path, &contents, error)) return NULL;
  char *text = wr_plain_text_decode(arena, contents, error);
  if (!text) wr_error_locate(error, "%s", path);
  return text;
}
