// Reads and finds compiler descriptions.
#include <ctype.h>
#include <stdlib.h>

#include "core/base/encoding.h"
#include "core/base/text.h"
#include "core/hlsl/profile.h"
#include "core/tools/described/command.h"
#include "core/tools/installation.h"
#include "core/tools/passes/contract.h"
#include "core/tools/stock.h"
#include "core/tools/toolchain.h"

// The files of compilers/, put here by the build. The list ends with NULL.
extern const char *const wr_shipped_compilers[];

static bool read_choice(wr_strings values, wr_strings choices, size_t *index, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  for (*index = 0; values.count == 1 && *index < choices.count; ++*index) {
    if (!strcmp(values.items[0], choices.items[*index])) return true;
  }
  return WR_FAIL(error, "the value must be one of %s, and not '%s'",
                 wr_strings_join(&arena, choices, ", "), wr_strings_join(&arena, values, " "));
}

static bool read_name(wr_description *description, wr_strings values, wr_error *error) {
  bool is_plain = values.count == 1 && isalnum((unsigned char)values.items[0][0]);
  for (const char *c = values.items[0]; *c; c++)
    is_plain &= isalnum((unsigned char)*c) || strchr("-_.", *c);
  description->name = values.items[0];
  return is_plain || WR_FAIL(error, "a name is one word of letters, digits, '-', '_' and '.'");
}

static bool read_statuses(wr_description *description, int meaning, wr_strings values,
                          wr_error *error) {
  if (!description->commands.count)
    return WR_FAIL(error, "exit statuses must follow the 'run' that gives them");
  WR_FOREACH(value, &values) {
    uint64_t status = 0;
    if (!wr_string_to_number(*value, &status) || !status || status > UINT8_MAX)
      return WR_FAIL(error, "'%s' is not an exit status from 1 to 255", *value);
    description->commands.items[description->commands.count - 1].meanings[status] =
        (uint8_t)meaning;
  }
  return true;
}

static bool read_phrases(wr_arena *arena, wr_description *description, const char *key,
                         wr_strings values, wr_error *error) {
  if (!description->commands.count)
    return WR_FAIL(error, "'%s' must follow the 'run' that says those words", key);
  if (wr_strings_contain(values, "")) return WR_FAIL(error, "'%s' has an empty phrase", key);
  wr_described_command *command = &description->commands.items[description->commands.count - 1];
  wr_command_add(arena, !strcmp(key, "declines") ? &command->excuses : &command->admissions,
                 values);
  return true;
}

static bool read_contract(wr_description *description, wr_strings values, wr_error *error) {
  wr_strings names = WR_STRINGS("fixes-constants", "pads-uniforms", "zeroes-workgroup",
                                "direct3d-layout", "names-registers");
  // The last is undone before any checker sees the module.
  const unsigned clauses[] = {WR_CLAUSE_FIXES_SPEC_CONSTANTS, WR_CLAUSE_PADS_UNIFORMS,
                              WR_CLAUSE_ZEROES_WORKGROUP,
                              WR_CLAUSE_HAS_DIRECT3D_LAYOUT | WR_CLAUSE_FIXES_SPEC_CONSTANTS, 0};
  WR_FOREACH(value, &values) {
    size_t choice;
    if (!read_choice((wr_strings){value, 1}, names, &choice, error)) return false;
    description->clauses |= clauses[choice];
    description->names_registers |= !clauses[choice];
  }
  return true;
}

static bool read_via(wr_description *description, wr_strings values, wr_error *error) {
  description->via = values.items[0];
  return (values.count == 1 && !strchr(description->via, '/')) ||
         WR_FAIL(error, "'via' takes the name of one file, without a folder");
}

static bool read_hlsl(wr_arena *arena, wr_description *description, wr_strings values,
                      wr_error *error) {
  const char *earlier = description->hlsl_profile ? description->hlsl_profile : "";
  description->hlsl_profile =
      wr_arena_format(arena, "%s %s", earlier, wr_strings_join(arena, values, " "));
  return wr_hlsl_profile_parse(arena, description->hlsl_profile, &(wr_hlsl_profile){0}, error);
}

static bool read_batch(wr_description *description, wr_strings values, wr_error *error) {
  enum { LARGEST = 16 };
  uint64_t size = 0;
  if (values.count != 1 || !wr_string_to_number(values.items[0], &size) || !size || size > LARGEST)
    return WR_FAIL(error, "'batch' takes one number from 1 to %d", LARGEST);
  description->batch_size = (unsigned)size;
  return true;
}

static bool add_command(wr_arena *arena, wr_description *description, wr_command_role role,
                        wr_strings values, wr_error *error) {
  if (description->last[WR_COMMAND_SECOND_BACK])
    return WR_FAIL(error, "'second-back' must be the last command");
  WR_FOREACH(word, &values) description->takes_case |= strstr(*word, "{case}") != NULL;
  WR_PUSH(arena, &description->commands, {.role = role, .arguments = values});
  description->last[role] = description->commands.count;
  return true;
}

static bool add_peer(wr_arena *arena, wr_description *description, wr_strings values,
                     wr_error *error) {
  if (!add_command(arena, description, WR_COMMAND_REFERENCE, values, error)) return false;
  description->commands.items[description->commands.count - 1].is_peer = true;
  return true;
}

static bool read_device(wr_arena *arena, wr_description *description, wr_strings values,
                        wr_error *error) {
  description->device = wr_strings_join(arena, values, " ");
  description->takes = WR_TAKES_COMPUTE;
  wr_strings command = {0};
  wr_command_add(arena, &command,
                 WR_STRINGS("wringer", "run", "{case}",
                            wr_arena_format(arena, "--device=%s", description->device),
                            "--test-device"));
  if (!add_command(arena, description, WR_COMMAND_RUN, command, error)) return false;
  wr_described_command *added = &description->commands.items[description->commands.count - 1];
  added->tests_device = true;
  added->meanings[WR_DEVICE_REFUSAL_STATUS] = WR_REFUSES_VALID;
  return read_statuses(description, WR_FINDS_WRONG, WR_STRINGS("1"), error) &&
         read_statuses(description, WR_DECLINES, WR_STRINGS("2", "3"), error);
}

// A description names the script by its place in a checkout, and an installation has it elsewhere.
static const char *read_advice(wr_arena *arena, wr_strings values) {
  static const char script[] = "scripts/install-compiler";
  const char *advice = wr_strings_join(arena, values, " ");
  const char *path = strcmp(values.items[0], script) ? NULL : wr_installation_find(arena, script);
  if (!path) return advice;
  return wr_arena_format(arena, "%s%s", wr_string_shell_quote(arena, path),
                         advice + strlen(script));
}

static bool read_setting(wr_arena *arena, wr_description *description, const char *key,
                         wr_strings values, wr_error *error) {
  size_t choice = 0;
  if (!values.count) return WR_FAIL(error, "'%s' has no value", key);
  if (!strcmp(key, "name")) return read_name(description, values, error);
  if (!strcmp(key, "device")) return read_device(arena, description, values, error);
  if (!strcmp(key, "peer")) return add_peer(arena, description, values, error);
  if (!strcmp(key, "via")) return read_via(description, values, error);
  if (!strcmp(key, "hlsl")) return read_hlsl(arena, description, values, error);
  if (!strcmp(key, "batch")) return read_batch(description, values, error);
  if (!strcmp(key, "refuses")) return read_statuses(description, WR_DECLINES, values, error);
  if (!strcmp(key, "rejects")) return read_statuses(description, WR_REFUSES_VALID, values, error);
  if (!strcmp(key, "declines") || !strcmp(key, "crashes"))
    return read_phrases(arena, description, key, values, error);
  if (!strcmp(key, "contract")) return read_contract(description, values, error);
  if (wr_profile_has_key(key))
    return wr_profile_add(arena, &description->profile, key, values, error);
  if (read_choice(WR_STRINGS(key), WR_STRINGS("run", "reference", "back", "second-back"), &choice,
                  NULL))
    return add_command(arena, description, (wr_command_role)choice, values, error);
  if (!strcmp(key, "invalid")) return read_statuses(description, WR_FINDS_INVALID, values, error);
  if (!strcmp(key, "wrong")) return read_statuses(description, WR_FINDS_WRONG, values, error);
  if (!strcmp(key, "takes")) {
    if (!read_choice(values, WR_STRINGS("spirv", "compute", "kernel", "hlsl", "glsl", "opencl"),
                     &choice, error))
      return false;
    description->takes = (wr_compiler_input)choice;
  } else if (!strcmp(key, "emits")) {
    if (!read_choice(values, WR_STRINGS("nothing", "spirv"), &choice, error)) return false;
    description->emits_spirv = choice;
  } else if (!strcmp(key, "get")) {
    description->how_to_get = read_advice(arena, values);
  } else if (!strcmp(key, "version")) {
    description->version_command = values;
  } else {
    return WR_FAIL(error, "unknown key '%s'", key);
  }
  return true;
}

static bool read_line(wr_arena *arena, wr_description *description, const char *line,
                      wr_error *error) {
  wr_strings words = {0};
  if (!wr_string_split_quoted(arena, line, &words, error)) return false;
  if (!words.count) return true;
  if (!wr_string_ends_with(words.items[0], ":"))
    return WR_FAIL(error, "expected 'key: value', with a plain space after the colon");
  const char *key = wr_arena_substring(arena, words.items[0], strlen(words.items[0]) - 1);
  return read_setting(arena, description, key, (wr_strings){words.items + 1, words.count - 1, 0},
                      error);
}

wr_compiler *wr_compiler_parse(wr_arena *arena, const char *text, wr_error *error) {
  wr_description description = {0};
  char *rest = wr_arena_string(arena, text);
  for (size_t number = 1; rest; number++) {
    if (read_line(arena, &description, strsep(&rest, "\n"), error)) continue;
    wr_error_locate(error, "line %zu", number);
    return NULL;
  }
  const size_t *last = description.last;
  if (!description.name) return WR_FAIL_NULL(error, "there is no 'name:' line");
  if (!last[WR_COMMAND_RUN]) return WR_FAIL_NULL(error, "there is no 'run:' line");
  if ((last[WR_COMMAND_REFERENCE] || last[WR_COMMAND_BACK]) && !description.emits_spirv)
    return WR_FAIL_NULL(error, "'reference:', 'peer:' and 'back:' need 'emits: spirv'");
  if ((last[WR_COMMAND_BACK] || description.via || description.takes_case) &&
      description.takes > WR_TAKES_KERNEL)
    return WR_FAIL_NULL(error, "'back:', 'via:' and {case} are for compilers that take SPIR-V");
  if (description.batch_size && description.takes != WR_TAKES_HLSL &&
      description.takes != WR_TAKES_OPENCL)
    return WR_FAIL_NULL(error, "'batch:' is for compilers that take HLSL or OpenCL C");
  if (last[WR_COMMAND_SECOND_BACK] && !(last[WR_COMMAND_BACK] && description.via))
    return WR_FAIL_NULL(error, "'second-back:' needs 'via:' and 'back:'");
  return wr_description_compiler(arena, description);
}

wr_compiler *wr_compiler_read(wr_arena *arena, const char *path, wr_error *error) {
  const char *text = wr_file_read_text(arena, path, error);
  wr_compiler *compiler = text ? wr_compiler_parse(arena, text, error) : NULL;
  if (text && !compiler) wr_error_locate(error, "%s", path);
  return compiler;
}

static wr_compiler *of_linked_tool(wr_arena *arena, const wr_tool *tool) {
  wr_compiler *compiler = WR_NEW(arena, wr_compiler);
  *compiler = (wr_compiler){tool->name, .language = tool->takes};
  WR_PUSH(arena, &compiler->steps, {tool, true});
  return compiler;
}

static wr_compiler *of_device(wr_arena *arena, const char *name, wr_error *error) {
  wr_description description = {0};
  wr_strings device = WR_STRINGS(strchr(name, ':') + 1);
  if (!read_name(&description, device, error) || !read_device(arena, &description, device, error))
    return NULL;
  description.name = wr_arena_string(arena, name);
  return wr_description_compiler(arena, description);
}

// Stops after the one with the name, unless that is NULL.
static bool list_until(wr_arena *arena, const char *name, wr_compilers *compilers,
                       wr_error *error) {
  const char *listed = getenv(WR_ENV_COMPILERS);
  wr_strings paths = wr_string_split(arena, listed ? listed : "", ":");
  WR_FOREACH(path, &paths) {
    WR_PUSH(arena, compilers, wr_compiler_read(arena, *path, error));
    const wr_compiler *compiler = compilers->items[compilers->count - 1];
    if (!compiler || (name && !strcmp(compiler->name, name))) return compiler;
  }
  for (const char *const *text = wr_shipped_compilers; *text; text++) {
    // Each case looks its compiler up, and the others' programs take time to find.
    if (name && !strstr(*text, wr_arena_format(arena, "name: %s\n", name))) continue;
    WR_PUSH(arena, compilers, wr_compiler_parse(arena, *text, error));
    if (!compilers->items[compilers->count - 1]) return false;
  }
  for (const wr_tool *const *tool = wr_linked_tools; *tool; tool++)
    WR_PUSH(arena, compilers, of_linked_tool(arena, *tool));
  return true;
}

bool wr_compilers_list(wr_arena *arena, wr_compilers *compilers, wr_error *error) {
  return list_until(arena, NULL, compilers, error);
}

wr_compiler *wr_compiler_find(wr_arena *arena, const char *name, wr_error *error) {
  if (wr_string_starts_with(name, "device:")) return of_device(arena, name, error);
  wr_compilers candidates = {0}, all = {0};
  if (!list_until(arena, name, &candidates, error)) return NULL;
  WR_FOREACH(compiler, &candidates) {
    if (!strcmp((*compiler)->name, name)) return *compiler;
  }
  wr_strings names = {0};
  if (!wr_compilers_list(arena, &all, error)) return NULL;
  WR_FOREACH(compiler, &all) WR_PUSH(arena, &names, (*compiler)->name);
  return WR_FAIL_NULL(
      error, "unknown compiler '%s': give its file with --compiler, or one of %s, device:NAME",
      name, wr_strings_join(arena, names, ", "));
}
