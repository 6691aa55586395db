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

// The body of the structure with system values that the function gives, or "".
static const char *result_structure(wr_arena *arena, const char *head, const char *name,
                                    const wr_source_entries *structures) {
  wr_strings words = wr_string_split(arena, head, " \t\n(]");
  for (size_t i = 1; i < words.count; i++) {
    WR_FOREACH(structure, structures) {
      if (!strcmp(words.items[i], name) && !strcmp(words.items[i - 1], structure->name))
        return structure->head;
    }
  }
  return "";
}

static bool is_entry_point(const char *head) {
  return has_semantic(head) || wr_plain_text_find_word(head, "numthreads") ||
         wr_plain_text_find_word(head, "maxvertexcount");
}

wr_source_entries wr_hlsl_entry_points(wr_arena *arena, const char *code) {
  enum { MOST_NAMES = 256 };
  wr_source_entries entries = {0}, structures = {0};
  wr_strings names = {0};
  for (code = wr_plain_text_without_directives(arena, code); *code && names.count < MOST_NAMES;
       code += !!*code) {
    const char *head = wr_arena_substring(arena, code, strcspn(code, ";{"));
    const char *body = code += strlen(head);
    if (*body != '{') continue;
    code = wr_plain_text_closing(body);
    wr_strings words = wr_string_split(arena, head, " \t\n");
    const char *name = function_name(arena, head);
    body = wr_arena_substring(arena, body, (size_t)(code - body));
    if (words.count == 2 && !strcmp(words.items[0], "struct") && structures.count < MOST_NAMES &&
        wr_plain_text_find_word(body, "SV_*"))
      WR_PUSH(arena, &structures, {words.items[1], body});
    if (!name || wr_strings_contain(names, name)) continue;
    head = wr_arena_format(arena, "%s%s", head, result_structure(arena, head, name, &structures));
    if (!is_entry_point(head)) continue;
    WR_PUSH(arena, &names, name);
    WR_PUSH(arena, &entries, {name, head});
  }
  return entries;
}
