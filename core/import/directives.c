#include "core/import/directives.h"

#include <stdlib.h>

#include "core/base/text.h"
#include "core/import/includes.h"
#include "core/import/plain_text.h"

#define INCLUDE_EXTENSION "GL_GOOGLE_include_directive"

// Nothing but comments may come before GLSL's #version.
static void insert_lines(wr_arena *arena, wr_case *source, const char *lines) {
  enum { NUMBERS_NEXT_LINE = 330 }; // Before that version, and but for ES, #line numbers itself.
  const char *text = wr_string_from_bytes(arena, wr_case_shader(source));
  const char *code = wr_plain_text_without_comments(arena, text);
  const char *version = wr_plain_text_version(code);
  size_t head = 0, next_line = 1;
  if (version) {
    head = (size_t)(version - code) + strcspn(version, "\n");
    const char *comment = strstr(text + (version - code), "/*");
    if (comment && comment < text + head) head = (size_t)(comment - text);
    for (size_t i = 0; i < head; i++) next_line += text[i] == '\n';
    next_line += text[head] == '\n';
    next_line -= strtol(version, NULL, 10) < NUMBERS_NEXT_LINE &&
                 !strstr(wr_string_first_line(arena, version), "es");
  }
  const char *rest = text + head + (version && text[head] == '\n');
  wr_case_set_shader(
      source, wr_string_as_bytes(wr_arena_format(arena, "%.*s%s%s#line %zu\n%s", (int)head, text,
                                                 version ? "\n" : "", lines, next_line, rest)));
}

static size_t name_length(const char *macro) {
  size_t length = 0;
  while (wr_plain_text_is_word_character(macro[length])) length++;
  return length;
}

bool wr_macro_is_well_formed(const char *macro) {
  size_t length = name_length(macro);
  return length && (*macro < '0' || *macro > '9') && strchr("=(", macro[length]) &&
         !strpbrk(macro, "\r\n") && !wr_string_ends_with(macro, "\\");
}

static bool is_redefined(wr_strings macros, size_t index) {
  size_t length = name_length(macros.items[index]);
  for (size_t i = index + 1; i < macros.count; i++) {
    if (name_length(macros.items[i]) == length &&
        !strncmp(macros.items[i], macros.items[index], length))
      return true;
  }
  return false;
}

void wr_source_define_macros(wr_arena *arena, wr_case *source, wr_strings macros) {
  wr_text lines = {.arena = arena};
  for (size_t i = 0; i < macros.count; i++) {
    const char *macro = macros.items[i], *equals = strchr(macro, '=');
    if (!is_redefined(macros, i))
      wr_text_format(&lines, "#define %.*s %s\n", (int)strcspn(macro, "="), macro,
                     equals ? equals + 1 : "1");
  }
  if (lines.count) insert_lines(arena, source, wr_text_string(&lines));
}

void wr_source_allow_includes(wr_arena *arena, wr_case *source) {
  const char *code =
      wr_plain_text_without_comments(arena, wr_string_from_bytes(arena, wr_case_shader(source)));
  if (source->language == WR_LANGUAGE(GLSL) && wr_included_names(arena, code).count &&
      !strstr(code, INCLUDE_EXTENSION))
    insert_lines(arena, source, "#extension " INCLUDE_EXTENSION " : enable\n");
}
