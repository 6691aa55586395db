#include "core/passes/flags.h"

#include <ctype.h>

#include "core/base/file.h"
#include "core/base/text.h"

#define CONFIGURATION_FLAG "-Oconfig="
#define UTF8_MARK "\xef\xbb\xbf"

static bool split_words(wr_arena *arena, const char *text, wr_strings *words, wr_error *error) {
  for (const char *c = text; *c;) {
    if (isspace((unsigned char)*c)) {
      c++;
    } else if (*c == '#') {
      c += strcspn(c, "\r\n");
    } else {
      wr_text word = {.arena = arena};
      for (; *c && !isspace((unsigned char)*c); c++) {
        bool quoted = *c == '"' || *c == '\'';
        const char *end = quoted ? strchr(c + 1, *c) : c + 1;
        if (!end) return WR_FAIL(error, "character %td: the quote is never closed", c - text + 1);
        wr_text_append_span(&word, c + quoted, (size_t)(end - c - quoted));
        c = end - !quoted;
      }
      WR_PUSH(arena, words, wr_text_string(&word));
    }
  }
  return true;
}

static bool parse(wr_arena *arena, const char *text, bool inside_file, wr_strings *flags,
                  wr_error *error);

static bool parse_file(wr_arena *arena, const char *path, wr_strings *flags, wr_error *error) {
  wr_bytes contents;
  if (!wr_file_read(arena, path, &contents, error)) return false;
  const char *text = (const char *)contents.data;
  if (strlen(text) < contents.size)
    return WR_FAIL(error, "%s: byte %zu is zero; save the file as UTF-8", path, strlen(text));
  if (wr_string_starts_with(text, UTF8_MARK)) text += strlen(UTF8_MARK);
  if (parse(arena, text, true, flags, error)) return true;
  wr_error_locate(error, "%s", path);
  return false;
}

static bool parse(wr_arena *arena, const char *text, bool inside_file, wr_strings *flags,
                  wr_error *error) {
  wr_strings words = {0};
  if (!split_words(arena, text, &words, error)) return false;
  for (size_t i = 0; i < words.count; i++) {
    const char *word = words.items[i];
    if (word[0] != '-')
      return WR_FAIL(error, "'%s' is not a flag: it does not start with '-'", word);
    if (wr_string_starts_with(word, CONFIGURATION_FLAG)) {
      if (inside_file) return WR_FAIL(error, "-Oconfig cannot be used inside a configuration file");
      if (!parse_file(arena, word + strlen(CONFIGURATION_FLAG), flags, error)) return false;
      continue;
    }
    bool has_argument =
        word[1] == '-' && !strchr(word, '=') && i + 1 < words.count && words.items[i + 1][0] != '-';
    WR_PUSH(arena, flags,
            has_argument ? wr_arena_format(arena, "%s=%s", word, words.items[++i]) : word);
  }
  return true;
}

bool wr_pass_flags_parse(wr_arena *arena, const char *text, wr_strings *flags, wr_error *error) {
  return parse(arena, text, false, flags, error);
}

const char *wr_pass_flags_print(wr_arena *arena, wr_strings flags) {
  wr_strings quoted = {0};
  WR_FOREACH(flag, &flags) WR_PUSH(arena, &quoted, wr_string_shell_quote(arena, *flag));
  return wr_strings_join(arena, quoted, " ");
}
