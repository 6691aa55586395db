#include "core/import/entry_points.h"

#include "core/base/text.h"
#include "core/import/plain_text.h"

// The word before the first parenthesis that is in no attribute; NULL if this is no function's
// head.
static const char *function_name(wr_arena *arena, const char *head) {
  int brackets = 0;
  const char *end = head;
  for (; *end && (brackets || !strchr("(=:", *end)); end++)
    brackets += (*end == '[') - (*end == ']');
  if (*end != '(') return NULL;
  while (end > head && strchr(" \t\n", end[-1])) end--;
  const char *start = end;
  while (start > head && wr_plain_text_is_word_character(start[-1])) start--;
  return start < end ? wr_arena_substring(arena, start, (size_t)(end - start)) : NULL;
}

static bool has_semantic(const char *head) {
  for (const char *colon = head; (colon = strchr(colon, ':')); colon += strspn(colon, ":")) {
    if (colon[1] != ':') return true;
  }
  return false;
}

// A function that gives a structure with a system value needs no semantic of its own.
static bool is_entry_point(const char *head, wr_strings stage_structures) {
  WR_FOREACH(structure, &stage_structures) {
    const char *place = wr_plain_text_find_word(head, *structure);
    if (place && place < strchr(head, '(')) return true;
  }
  return has_semantic(head) || wr_plain_text_find_word(head, "numthreads") ||
         wr_plain_text_find_word(head, "maxvertexcount");
}

static const char *end_of_body(const char *brace) {
  for (int depth = 0; *brace; brace++) {
    depth += (*brace == '{') - (*brace == '}');
    if (!depth) break;
  }
  return brace;
}

static char *without_directives(wr_arena *arena, const char *code) {
  char *copy = wr_arena_string(arena, code);
  for (char *line = copy; *(line += strspn(line, " \t\n")); line += strcspn(line, "\n")) {
    if (*line != '#') continue;
    for (char last = ' '; *line && (*line != '\n' || last == '\\'); *line++ = ' ') last = *line;
  }
  return copy;
}

wr_source_entries wr_hlsl_entry_points(wr_arena *arena, const char *code) {
  enum { MOST_NAMES = 256 };
  wr_source_entries entries = {0};
  wr_strings names = {0}, structures = {0};
  for (code = without_directives(arena, code); *code && names.count < MOST_NAMES; code += !!*code) {
    const char *head = wr_arena_substring(arena, code, strcspn(code, ";{"));
    const char *body = code += strlen(head);
    if (*body != '{') continue;
    code = end_of_body(body);
    wr_strings words = wr_string_split(arena, head, " \t\n");
    const char *name = function_name(arena, head);
    if (words.count == 2 && !strcmp(words.items[0], "struct") && structures.count < MOST_NAMES &&
        wr_plain_text_find_word(wr_arena_substring(arena, body, (size_t)(code - body)), "SV_*"))
      WR_PUSH(arena, &structures, words.items[1]);
    if (!name || wr_strings_contain(names, name) || !is_entry_point(head, structures)) continue;
    WR_PUSH(arena, &names, name);
    WR_PUSH(arena, &entries, {name, head});
  }
  return entries;
}
