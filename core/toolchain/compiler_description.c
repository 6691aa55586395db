// Reads and finds compiler descriptions.
#include <ctype.h>
#include <stdlib.h>

#include "core/base/encoding.h"
#include "core/base/text.h"
#include "core/toolchain/compiler.h"

// The files of compilers/, put here by the build. The list ends with NULL.
extern const char *const wr_shipped_compilers[];

static bool read_choice(wr_strings values, wr_strings choices, size_t *index, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  for (*index = 0; values.count == 1 && *index < choices.count; ++*index) {
    if (!strcmp(values.items[0], choices.items[*index])) return true;
  }
  return WR_FAIL(error, "the value must be one of %s", wr_strings_join(&arena, choices, ", "));
}

static bool read_name(wr_compiler *compiler, wr_strings values, wr_error *error) {
  bool is_plain = values.count == 1 && isalnum((unsigned char)values.items[0][0]);
  for (const char *c = values.items[0]; *c; c++)
    is_plain &= isalnum((unsigned char)*c) || strchr("-_.", *c);
  compiler->name = values.items[0];
  return is_plain || WR_FAIL(error, "a name is one word of letters, digits, '-', '_' and '.'");
}

static bool read_statuses(wr_compiler *compiler, wr_exit_meaning meaning, wr_strings values,
                          wr_error *error) {
  if (!compiler->steps.count)
    return WR_FAIL(error, "exit statuses must follow the 'run' that gives them");
  WR_FOREACH(value, &values) {
    uint64_t status = 0;
    if (!wr_string_to_number(*value, &status) || !status || status > UINT8_MAX)
      return WR_FAIL(error, "'%s' is not an exit status from 1 to 255", *value);
    compiler->steps.items[compiler->steps.count - 1].meanings[status] = (uint8_t)meaning;
  }
  return true;
}

static bool read_via(wr_compiler *compiler, wr_strings values, wr_error *error) {
  compiler->via = values.items[0];
  return (values.count == 1 && !strchr(compiler->via, '/')) ||
         WR_FAIL(error, "'via' takes the name of one file, without a folder");
}

static void add_step(wr_arena *arena, wr_compiler *compiler, const char *key, wr_strings values) {
  wr_compiler_step step = {values, !strcmp(key, "reference"), !strcmp(key, "back")};
  compiler->has_reference |= step.is_reference;
  compiler->has_way_back |= step.is_way_back;
  WR_FOREACH(word, &values) compiler->takes_case |= strstr(*word, "{case}") != NULL;
  WR_PUSH(arena, &compiler->steps, step);
}

static bool tests_something(const wr_compiler *compiler) {
  WR_FOREACH(step, &compiler->steps) {
    if (!step->is_reference && !step->is_way_back) return true;
  }
  return false;
}

static bool read_setting(wr_arena *arena, wr_compiler *compiler, const char *key, wr_strings values,
                         wr_error *error) {
  size_t choice = 0;
  if (!values.count) return WR_FAIL(error, "'%s' has no value", key);
  if (!strcmp(key, "name")) return read_name(compiler, values, error);
  if (!strcmp(key, "via")) return read_via(compiler, values, error);
  if (!strcmp(key, "refuses")) return read_statuses(compiler, WR_EXIT_MEANS_REFUSED, values, error);
  if (!strcmp(key, "invalid")) return read_statuses(compiler, WR_EXIT_MEANS_INVALID, values, error);
  if (!strcmp(key, "wrong")) return read_statuses(compiler, WR_EXIT_MEANS_WRONG, values, error);
  if (!strcmp(key, "takes")) {
    if (!read_choice(values, WR_STRINGS("spirv", "compute", "kernel", "hlsl", "glsl", "opencl"),
                     &choice, error))
      return false;
    compiler->takes = (wr_compiler_input)choice;
  } else if (!strcmp(key, "emits")) {
    if (!read_choice(values, WR_STRINGS("nothing", "spirv"), &choice, error)) return false;
    compiler->emits_spirv = choice;
  } else if (wr_strings_contain(WR_STRINGS("run", "reference", "back"), key)) {
    add_step(arena, compiler, key, values);
  } else {
    return WR_FAIL(error, "unknown key '%s'", key);
  }
  return true;
}

static bool read_line(wr_arena *arena, wr_compiler *compiler, const char *line, wr_error *error) {
  wr_strings words = {0};
  if (!wr_string_split_quoted(arena, line, &words, error)) return false;
  if (!words.count) return true;
  if (!wr_string_ends_with(words.items[0], ":")) return WR_FAIL(error, "expected 'key: value'");
  const char *key = wr_arena_substring(arena, words.items[0], strlen(words.items[0]) - 1);
  return read_setting(arena, compiler, key, (wr_strings){words.items + 1, words.count - 1, 0},
                      error);
}

wr_compiler *wr_compiler_parse(wr_arena *arena, const char *text, wr_error *error) {
  wr_compiler *compiler = WR_NEW(arena, wr_compiler);
  char *rest = wr_arena_string(arena, text);
  for (size_t number = 1; rest; number++) {
    if (read_line(arena, compiler, strsep(&rest, "\n"), error)) continue;
    wr_error_locate(error, "line %zu", number);
    return NULL;
  }
  if (!compiler->name) return WR_FAIL_NULL(error, "there is no 'name:' line");
  if (!tests_something(compiler)) return WR_FAIL_NULL(error, "there is no 'run:' line");
  if ((compiler->has_reference || compiler->has_way_back) && !compiler->emits_spirv)
    return WR_FAIL_NULL(error, "'reference:' and 'back:' need 'emits: spirv'");
  bool takes_module = compiler->takes <= WR_TAKES_KERNEL;
  if ((compiler->has_way_back || compiler->via || compiler->takes_case) && !takes_module)
    return WR_FAIL_NULL(error, "'back:', 'via:' and {case} are for compilers that take SPIR-V");
  return compiler;
}

wr_compiler *wr_compiler_read(wr_arena *arena, const char *path, wr_error *error) {
  const char *text = wr_file_read_text(arena, path, error);
  wr_compiler *compiler = text ? wr_compiler_parse(arena, text, error) : NULL;
  if (text && !compiler) wr_error_locate(error, "%s", path);
  return compiler;
}

wr_compiler *wr_compiler_find(wr_arena *arena, const char *name, wr_error *error) {
  const char *listed = getenv(WR_ENV_COMPILERS);
  wr_strings paths = wr_string_split(arena, listed ? listed : "", ":"), names = {0};
  for (size_t i = 0; i < paths.count || wr_shipped_compilers[i - paths.count]; i++) {
    wr_compiler *compiler =
        i < paths.count ? wr_compiler_read(arena, paths.items[i], error)
                        : wr_compiler_parse(arena, wr_shipped_compilers[i - paths.count], error);
    if (!compiler || !strcmp(compiler->name, name)) return compiler;
    WR_PUSH(arena, &names, compiler->name);
  }
  return WR_FAIL_NULL(error, "unknown compiler '%s': give its file with --compiler, or one of %s",
                      name, wr_strings_join(arena, names, ", "));
}
