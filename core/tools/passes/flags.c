#include "core/tools/passes/flags.h"

#include "core/base/encoding.h"
#include "core/base/text.h"

#define CONFIGURATION_FLAG "-Oconfig="

static bool parse(wr_arena *arena, const char *text, bool inside_file, wr_strings *flags,
                  wr_error *error);

static bool parse_file(wr_arena *arena, const char *path, wr_strings *flags, wr_error *error) {
  const char *text = wr_file_read_text(arena, path, error);
  if (!text) return false;
  if (parse(arena, text, true, flags, error)) return true;
  wr_error_locate(error, "%s", path);
  return false;
}

static bool parse(wr_arena *arena, const char *text, bool inside_file, wr_strings *flags,
                  wr_error *error) {
  wr_strings words = {0};
  if (!wr_string_split_quoted(arena, text, &words, error)) return false;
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
