// Text files as editors and shells save them. iconv writes the samples.
#include "core/base/encoding.h"

#include "core/base/text.h"
#include "tests/support/test.h"

#define MARK "\xef\xbb\xbf"
#define WORDS "caf\xc3\xa9 \xe2\x82\xac \xf0\x9f\x98\x80 \xef\xbf\xbd"
#define BYTES(text) ((wr_bytes){(const uint8_t *)(text), sizeof(text) - 1})

static const char *save_as(wr_arena *arena, const char *encoding, const char *text) {
  wr_test_write(arena, "source", wr_string_as_bytes(text));
  wr_strings command = WR_STRINGS("iconv", "-f", "UTF-8", "-t", encoding, "-o", "saved", "source");
  assert_exit(wr_test_run(arena, command), 0);
  return wr_test_scratch_path(arena, "saved");
}

static const char *refusal(wr_arena *arena, wr_bytes bytes) {
  wr_error error;
  assert_null(wr_file_read_text(arena, wr_test_write(arena, "saved", bytes), &error));
  return wr_arena_string(arena, error.message);
}

WR_TEST(every_marked_encoding_and_line_end_gives_the_same_text) {
  static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"};
  for (size_t i = 0; i < WR_COUNT_OF(encodings); i++) {
    const char *path = save_as(arena, encodings[i], MARK "a\r\n\r\n" WORDS "\r\rb\n\nc\r");
    assert_string_equal(wr_file_read_text(arena, path, NULL), "a\n\n" WORDS "\n\nb\n\nc\n");
  }
}

WR_TEST(text_without_a_mark_is_utf_8) {
  assert_string_equal(wr_plain_text_decode(arena, BYTES(WORDS), NULL), WORDS);
  assert_string_equal(wr_plain_text_decode(arena, BYTES("a"), NULL), "a");
  assert_string_equal(wr_plain_text_decode(arena, BYTES(""), NULL), "");
}

WR_TEST(repeated_marks_and_padding_are_dropped) {
  assert_string_equal(wr_plain_text_decode(arena, BYTES(MARK MARK "a\r\n\x1a\0\0"), NULL), "a\n");
  assert_string_equal(wr_plain_text_decode(arena, BYTES("\xff\xfe"), NULL), "");
}

WR_TEST(other_bytes_are_refused_with_the_file_the_line_and_the_cause) {
  assert_contains(refusal(arena, BYTES("a\r\nb\r// caf\xe9\nc\n")),
                  "saved: line 3: bytes that encode no character; text must be UTF-8");
  assert_contains(refusal(arena, BYTES("a\n\xe2\x82")), "line 2: bytes that");
  assert_contains(refusal(arena, BYTES("\xff\xfe\n\0\0\xd8x\0")), "line 2: bytes that");
  assert_contains(refusal(arena, BYTES("\xff\xfe\n\0x")), "line 2: bytes that");
  assert_contains(refusal(arena, BYTES("x\0y\0\n\0")), "line 1: a zero byte");
  assert_contains(refusal(arena, BYTES("\0x\0y\0\n")), "UTF-16 with a byte order mark");
}

WR_TEST(the_line_is_right_far_into_a_file) {
  wr_text text = {.arena = arena};
  for (int i = 0; i < 5000; i++) wr_text_append(&text, WORDS "\r\n");
  wr_text_append(&text, "\xa9 1999\n");
  assert_contains(refusal(arena, wr_string_as_bytes(wr_text_string(&text))), "line 5001: ");
}
