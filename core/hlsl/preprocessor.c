#include "core/hlsl/preprocessor.h"

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/hlsl/conditions.h"
#include "core/hlsl/parser.h"

enum { INCLUDE_DEPTH_LIMIT = 64, TOTAL_SIZE_LIMIT = 4 * WR_HLSL_SOURCE_LIMIT };

// Where the compiler decides the branch, only what changes no meaning may stand.
typedef enum { TAKING, SEEKING, FINISHED, UNSURE } branch_state;

typedef struct {
  wr_arena *arena;
  wr_hlsl_files files;
  wr_hlsl_macros macros;
  WR_VECTOR(branch_state) branches;
  wr_map included_once;
  size_t include_depth, bytes_read;
  wr_hlsl_tokens *output;
  wr_error *error, doubt; // The latter says why a branch is UNSURE.
} preprocessor;

static bool process_file(preprocessor *state, wr_hlsl_file file);

static branch_state current_branch(const preprocessor *state) {
  return state->branches.count ? state->branches.items[state->branches.count - 1] : TAKING;
}

static bool branch(preprocessor *state, const char *name, wr_hlsl_tokens rest) {
  branch_state outer = current_branch(state);
  if (*name == 'i')
    WR_PUSH(state->arena, &state->branches,
            outer == TAKING   ? SEEKING
            : outer == UNSURE ? UNSURE
                              : FINISHED);
  if (!state->branches.count) return WR_FAIL(state->error, "#%s without #if", name);
  branch_state *innermost = &state->branches.items[state->branches.count - 1];
  bool holds;
  if (!strcmp(name, "endif"))
    state->branches.count--;
  else if (*innermost != SEEKING)
    *innermost = *innermost == UNSURE ? UNSURE : FINISHED;
  else if (wr_hlsl_test_condition(&state->macros, name, rest, false, &holds, &state->doubt))
    *innermost = holds ? TAKING : SEEKING;
  else if (wr_hlsl_test_condition(&state->macros, name, rest, true, &holds, state->error))
    *innermost = UNSURE;
  else
    return false;
  return true;
}

static bool pass_over(preprocessor *state, bool has_meaning) {
  return current_branch(state) != UNSURE || !has_meaning ||
         WR_FAIL(state->error, "%s", state->doubt.message);
}

static bool include(preprocessor *state, const char *directive) {
  const char *opening = directive + strcspn(directive, "\"<");
  if (!*opening) return WR_FAIL(state->error, "#include needs a file name");
  const char *name = wr_arena_substring(state->arena, opening + 1, strcspn(opening + 1, "\">"));
  if (wr_map_find(&state->included_once, wr_hash_string(name))) return true;
  if (state->include_depth == INCLUDE_DEPTH_LIMIT)
    return WR_FAIL(state->error, "includes nest more than %d deep", INCLUDE_DEPTH_LIMIT);
  WR_FOREACH(file, &state->files) {
    if (strcmp(file->name, name)) continue;
    state->include_depth++;
    bool processed = process_file(state, *file);
    state->include_depth--;
    return processed;
  }
  return WR_FAIL(state->error, "the included file %s is missing", name);
}

static bool obey(preprocessor *state, const char *file_name, const wr_hlsl_token *directive) {
  wr_hlsl_tokens words = wr_hlsl_lex_fragment(state->arena, directive->text + 1);
  if (!words.count) return true;
  const char *name = words.items[0].text, *operand = words.count > 1 ? words.items[1].text : "";
  wr_hlsl_tokens rest = {words.items + 1, words.count - 1, 0};
  if (wr_hlsl_word_in(name, "if ifdef ifndef elif else endif")) return branch(state, name, rest);
  if (current_branch(state) != TAKING)
    return pass_over(state, strcmp(name, "pragma") || wr_hlsl_word_in(operand, "once pack_matrix"));
  if (!strcmp(name, "define")) return wr_hlsl_macros_define(&state->macros, rest, state->error);
  if (!strcmp(name, "include")) return include(state, directive->text);
  if (!strcmp(name, "undef"))
    wr_hlsl_macros_undefine(&state->macros, operand);
  else if (!wr_hlsl_word_in(name, "pragma line"))
    return WR_FAIL(state->error, "%s", directive->text);
  else if (!strcmp(operand, "once"))
    wr_map_insert(state->arena, &state->included_once, wr_hash_string(file_name));
  else if (!strcmp(operand, "pack_matrix"))
    WR_PUSH(state->arena, state->output, *directive);
  return true;
}

// Messages give the lines of the user's file, before which -D has put some.
static void renumber_lines(wr_arena *arena, wr_hlsl_tokens tokens) {
  uint32_t shift = 0;
  WR_FOREACH(token, &tokens) {
    uint32_t line = token->line;
    uint64_t next = 0;
    token->line += shift;
    if (token->kind != WR_HLSL_TOKEN_DIRECTIVE) continue;
    wr_strings words = wr_string_split(arena, token->text, "# \t");
    if (words.count > 1 && !strcmp(words.items[0], "line") &&
        wr_string_to_number(words.items[1], &next))
      shift = (uint32_t)next - line - 1;
  }
}

static bool process_file(preprocessor *state, wr_hlsl_file file) {
  if (file.text.size > WR_HLSL_SOURCE_LIMIT ||
      (state->bytes_read += file.text.size) > TOTAL_SIZE_LIMIT)
    return WR_FAIL(state->error, "more than %d MiB of source", WR_HLSL_SOURCE_LIMIT >> 20);
  wr_hlsl_tokens tokens = wr_hlsl_lex(state->arena, file.text);
  renumber_lines(state->arena, tokens);
  for (size_t first = 0, end; first < tokens.count; first = end) {
    bool is_directive = tokens.items[first].kind == WR_HLSL_TOKEN_DIRECTIVE;
    end = first + 1;
    while (!is_directive && end < tokens.count && tokens.items[end].kind != WR_HLSL_TOKEN_DIRECTIVE)
      end++;
    wr_hlsl_tokens text = {tokens.items + first, end - first, 0};
    if (is_directive ? obey(state, file.name, text.items)
        : current_branch(state) != TAKING
            ? pass_over(state, true)
            : wr_hlsl_macros_expand(&state->macros, text, state->output, state->error))
      continue;
    if (state->include_depth < 2)
      wr_error_locate(state->error, "%s%sline %u", file.name, *file.name ? ", " : "",
                      text.items->line);
    return false;
  }
  return true;
}

bool wr_hlsl_preprocess(wr_arena *arena, const char *predefined, wr_bytes source,
                        wr_hlsl_files files, wr_hlsl_tokens *tokens, wr_error *error) {
  preprocessor state = {arena, files, {.arena = arena}, .output = tokens, .error = error};
  *tokens = (wr_hlsl_tokens){0};
  if (!process_file(&state, (wr_hlsl_file){"", wr_string_as_bytes(predefined)}) ||
      !process_file(&state, (wr_hlsl_file){"", source}))
    return false;
  return !state.branches.count || WR_FAIL(error, "an #if has no #endif");
}
