// Mutations and ingredients that know nothing of structure.
#include "core/base/text.h"
#include "mutators/tasks/tasks.h"

enum { LONGEST_RUN = 64 };

static wr_bytes replace_run(wr_arena *arena, wr_bytes bytes, size_t start, size_t length,
                            wr_bytes inserted) {
  WR_VECTOR(uint8_t) result = {0};
  WR_RESERVE(arena, &result, bytes.size + inserted.size + 1);
  WR_APPEND(arena, &result, bytes.data, start);
  WR_APPEND(arena, &result, inserted.data, inserted.size);
  WR_APPEND(arena, &result, bytes.data + start + length, bytes.size - start - length);
  return (wr_bytes){result.items, result.count};
}

static size_t pick_run(wr_random *random, size_t count, size_t *start) {
  *start = wr_random_below(random, count + 1);
  return wr_random_below(random, WR_MIN(count - *start, LONGEST_RUN) + 1);
}

wr_bytes wr_splice_bytes(const wr_task_context *context, wr_bytes receiver, wr_bytes donor,
                         size_t unit) {
  if (!donor.size) return receiver;
  size_t from, to;
  size_t taken = pick_run(context->random, donor.size / unit, &from);
  size_t removed = pick_run(context->random, receiver.size / unit, &to);
  return replace_run(context->arena, receiver, to * unit, removed * unit,
                     (wr_bytes){donor.data + from * unit, taken * unit});
}

wr_bytes wr_damage_bytes(const wr_task_context *context, wr_bytes bytes) {
  static const uint8_t PUNCTUATION[] = " \t\r\n\"\\%!;=|-+.:,0x";
  wr_random *random = context->random;
  uint8_t byte = wr_random_percent(random, 75) ? WR_RANDOM_PICK(random, PUNCTUATION)
                                               : (uint8_t)wr_random_bits(random);
  size_t start = wr_random_below(random, bytes.size + 1);
  size_t removed = wr_random_percent(random, 8)
                       ? bytes.size - start
                       : wr_random_below(random, WR_MIN(bytes.size - start, 2) + 1);
  return replace_run(context->arena, bytes, start, removed,
                     (wr_bytes){&byte, !removed || wr_random_percent(random, 60)});
}

static void append_digits(wr_text *text, wr_random *random, bool is_hexadecimal) {
  static const char *const EDGES[][2] = {
      {"0", "0"},
      {"1", "1"},
      {"128", "80"},
      {"255", "ff"},
      {"32768", "8000"},
      {"65504", "ffff"},
      {"2147483648", "80000000"},
      {"4294967295", "ffffffff"},
      {"4294967296", "100000000"},
      {"9223372036854775808", "8000000000000000"},
      {"18446744073709551615", "ffffffffffffffff"},
      {"18446744073709551616", "10000000000000000"},
  };
  if (wr_random_percent(random, 50)) {
    wr_text_append(text, WR_RANDOM_PICK(random, EDGES)[is_hexadecimal]);
    return;
  }
  bool zeros = wr_random_percent(random, 20);
  for (uint32_t left = wr_random_below(random, wr_random_percent(random, 80) ? 5 : 80); left;
       left--)
    wr_text_format(text, "%x", zeros ? 0 : wr_random_below(random, is_hexadecimal ? 16 : 10));
}

const char *wr_tricky_number(const wr_task_context *context) {
  static const char *const SIGNS[] = {"", "", "", "", "-", "-", "+", "--"};
  static const char *const EXPONENTS[] = {
      "0",     "+1",    "-1",    "+15",        "+16",         "-14",         "-24",  "-25", "38",
      "39",    "-45",   "+127",  "+128",       "-126",        "-149",        "-150", "308", "-324",
      "+1023", "+1024", "-1074", "2147483647", "-2147483648", "99999999999", "",     "+",
  };
  wr_random *random = context->random;
  wr_text text = {.arena = context->arena};
  bool is_hexadecimal = wr_random_percent(random, 45);
  wr_text_format(&text, "%s%s", WR_RANDOM_PICK(random, SIGNS), is_hexadecimal ? "0x" : "");
  append_digits(&text, random, is_hexadecimal);
  if (wr_random_percent(random, 50)) return wr_text_string(&text);
  if (wr_random_percent(random, 70)) {
    wr_text_append(&text, ".");
    append_digits(&text, random, is_hexadecimal);
  }
  if (wr_random_percent(random, 80))
    wr_text_format(&text, "%c%s", is_hexadecimal ? 'p' : 'e', WR_RANDOM_PICK(random, EXPONENTS));
  return wr_text_string(&text);
}

const char *wr_tricky_string(wr_random *random) {
  static const char *const STRINGS[] = {
      "",
      "a",
      "abc",
      "main",
      "a_0",
      "1",
      "12",
      "uint",
      "void",
      "a b",
      "\"",
      "\\",
      "\\\"",
      "line\nbreak",
      "a ; b",
      "%1 = !",
      "\t\r",
      "gr\xc3\xbc\xc3\x9f",
      "gl_Position",
      "GLSL.std.450",
      "NonSemantic.",
      "SPV_KHR_variable_pointers",
  };
  return WR_RANDOM_PICK(random, STRINGS);
}
