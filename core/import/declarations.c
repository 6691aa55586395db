#include "core/import/declarations.h"

#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/import/plain_text.h"

static const char STORAGE[] = "uniform buffer in out";
static const char NO_HLSL_RESOURCES[] = "static struct class namespace typedef groupshared";
static const char QUALIFIERS[] =
    "flat smooth noperspective centroid sample patch invariant precise "
    "highp mediump lowp readonly writeonly coherent volatile restrict";

typedef struct {
  wr_arena *arena;
  bool is_hlsl;
  size_t file;
  const char *code;
  wr_declarations unplaced;
  wr_map placed; // By the hash of a name.
} scan;

static const char *take_word(wr_arena *arena, const char **place) {
  const char *start = *place = wr_plain_text_skip_space(*place);
  while (wr_plain_text_is_word_character(**place)) ++*place;
  return wr_arena_substring(arena, start, (size_t)(*place - start));
}

static bool may_give_number(wr_arena *arena, const char *layout) {
  wr_strings settings = wr_string_split(arena, layout, ",");
  WR_FOREACH(setting, &settings) {
    const char *place = *setting, *name = take_word(arena, &place);
    if (!strcmp(name, "binding") || !strcmp(name, "location") || (*name >= 'A' && *name <= 'Z'))
      return true;
  }
  return false;
}

// Returns where the type starts, or NULL if nothing of the interface is declared.
static const char *skip_qualifiers(wr_arena *arena, const char *place, bool *is_placed) {
  for (bool has_storage = false;;) {
    const char *start = place, *word = take_word(arena, &place);
    const char *next = wr_plain_text_skip_space(place);
    if (!*word) return NULL;
    if (*next == '(') {
      place = wr_plain_text_closing(next);
      *is_placed |=
          strcmp(word, "layout") ||
          may_give_number(arena, wr_arena_substring(arena, next + 1, (size_t)(place - next)));
      place += !!*place;
    } else if (wr_plain_text_find_word(STORAGE, word)) {
      has_storage = true;
    } else if (!wr_plain_text_find_word(QUALIFIERS, word)) {
      if (has_storage) return start;
      *is_placed = true;
    }
  }
}

static void add(scan *state, bool is_placed, wr_declaration declaration) {
  if (!*declaration.name || wr_string_starts_with(declaration.name, "gl_")) return;
  if (is_placed)
    wr_map_insert(state->arena, &state->placed, wr_hash_string(declaration.name));
  else
    WR_PUSH(state->arena, &state->unplaced, declaration);
}

// The head ends before a ';', or before a block's '{', at which `members` then starts.
static void read_declaration(scan *state, size_t offset, const char *head, const char *members) {
  wr_arena *arena = state->arena;
  const char *after = members ? wr_plain_text_closing(members) : "";
  if (members) members = wr_arena_substring(arena, members, (size_t)(after - members));
  bool is_placed =
      members && wr_plain_text_find_word(members, "location") && strstr(members, "layout");
  const char *place = skip_qualifiers(arena, head, &is_placed);
  if (!place) return;
  if (!members) take_word(arena, &place);
  while (*(place = wr_plain_text_skip_space(place)) == '[' && strchr(place, ']'))
    place = strchr(place, ']') + 1;
  const char *repeated = wr_arena_substring(arena, head, (size_t)(place - head));
  after += !!*after;
  const char *name = take_word(arena, &place), *instance = take_word(arena, &after);
  add(state, is_placed, (wr_declaration){*instance ? instance : name, state->file, offset});
  while ((place = strchr(place, ','))) {
    size_t comma = offset + (size_t)(place++ - head);
    add(state, is_placed, (wr_declaration){take_word(arena, &place), state->file, comma, repeated});
  }
}

// A register, an attribute and most macros bring a parenthesis, and other macros are capitals.
static void read_hlsl_declaration(scan *state, const char *head) {
  wr_arena *arena = state->arena;
  const char *angle = strrchr(head, '>');
  wr_strings leading =
      wr_string_split(arena, wr_arena_substring(arena, head, strcspn(head, "<,[:=")), " \t\n");
  if (!leading.count || wr_plain_text_find_word(NO_HLSL_RESOURCES, leading.items[0])) return;
  bool is_placed = strpbrk(head, "(:=");
  for (size_t i = 0; i + (angle ? 1 : 2) < leading.count; i++) is_placed |= *leading.items[i] < 'a';
  wr_strings declarators = wr_string_split(arena, angle ? angle + 1 : head, ",");
  WR_FOREACH(each, &declarators) {
    wr_strings words =
        wr_string_split(arena, wr_arena_substring(arena, *each, strcspn(*each, "[:=")), " \t\n");
    if (words.count) add(state, is_placed, (wr_declaration){words.items[words.count - 1]});
  }
}

static void read_file(scan *state) {
  for (const char *place = state->code; *(place = wr_plain_text_skip_space(place));) {
    const char *stop = place + strcspn(place, ";{");
    const char *end = *stop == '{' ? wr_plain_text_closing(stop) : stop;
    const char *head = wr_arena_substring(state->arena, place, (size_t)(stop - place));
    if (state->is_hlsl)
      read_hlsl_declaration(state, head);
    else
      read_declaration(state, (size_t)(place - state->code), head, *stop == '{' ? stop : NULL);
    place = end + !!*end;
  }
}

wr_declarations wr_unplaced_declarations(wr_arena *arena, const wr_case *source) {
  scan state = {arena, source->language == WR_LANGUAGE(HLSL)};
  wr_declarations unplaced = {0};
  if (!state.is_hlsl && source->language != WR_LANGUAGE(GLSL)) return unplaced;
  for (; state.file <= source->n_attachments; state.file++) {
    const char *text =
        wr_string_from_bytes(arena, wr_field_bytes(state.file < source->n_attachments
                                                       ? source->attachments[state.file]->data
                                                       : source->shader));
    state.code =
        wr_plain_text_without_directives(arena, wr_plain_text_without_comments(arena, text));
    read_file(&state);
  }
  WR_FOREACH(declaration, &state.unplaced) {
    if (!wr_map_find(&state.placed, wr_hash_string(declaration->name)))
      WR_PUSH(arena, &unplaced, *declaration);
  }
  return unplaced;
}
