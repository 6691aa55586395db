#include "core/import/module.h"

#include <stdlib.h>

#include "core/base/text.h"
#include "core/import/plain_text.h"
#include "core/import/stage.h"
#include "core/spirv/module.h"

enum { VERSION_WORD = 1, BOUND_WORD = 3, DEFAULT_MINOR_VERSION = 3, NEWEST_MINOR_VERSION = 6 };

// A validator that crashes is the judge's to report, so only a refusal counts.
static bool is_refused(wr_arena *arena, wr_words words, const char *target_env,
                       const wr_import_options *options) {
  wr_tool_request request = {&wr_validator, target_env, options->tool_options, words};
  return wr_toolchain_run(arena, &options->toolchain, &request).status == WR_ENDING(DECLINED);
}

static const char *lowest_vulkan(uint32_t version) {
  return wr_target_env_for_version(WR_MAX(version, WR_SPIRV_VERSION(1, DEFAULT_MINOR_VERSION)),
                                   true);
}

static bool is_for_vulkan(const wr_module *module) {
  return !wr_module_has_capability(module, SpvCapabilityKernel) &&
         !wr_module_has_capability(module, SpvCapabilityLinkage);
}

// The first environment in which the module is valid, or NULL.
static const char *find_environment(wr_arena *arena, const wr_module *module, wr_words words,
                                    bool vulkan_only, const wr_import_options *options) {
  const char *lowest = lowest_vulkan(module->version);
  const char *vulkans[] = {lowest, "vulkan1.2", "vulkan1.3"};
  for (size_t i = 0; is_for_vulkan(module) && i < WR_COUNT_OF(vulkans); i++) {
    if (i && strcmp(vulkans[i], lowest) <= 0) continue;
    if (!is_refused(arena, words, vulkans[i], options)) return vulkans[i];
  }
  if (vulkan_only && is_for_vulkan(module)) return NULL;
  const char *universal = wr_target_env_for_version(module->version, false);
  return is_refused(arena, words, universal, options) ? NULL : universal;
}

static const char *choose_environment(wr_arena *arena, const wr_module *module, wr_words words,
                                      const wr_import_options *options) {
  if (options->target_env) return options->target_env;
  if (!is_for_vulkan(module)) return wr_target_env_for_version(module->version, false);
  const char *valid = find_environment(arena, module, words, false, options);
  return valid ? valid : lowest_vulkan(module->version);
}

static bool choose_entry_point(wr_arena *arena, const wr_module *module, wr_case *test_case,
                               const wr_import_options *options, wr_error *error) {
  if (!options->entry_point && !options->stage) return true;
  wr_strings present = {0};
  WR_FOREACH_INSTRUCTION(instruction, module) {
    if (instruction->opcode != SpvOpEntryPoint) continue;
    const char *name = wr_instruction_string(instruction, 2);
    const char *stage = wr_stage_of_model(wr_instruction_operand(instruction, 0));
    WR_PUSH(arena, &present, *stage ? wr_arena_format(arena, "%s (%s)", name, stage) : name);
    if (options->entry_point && strcmp(options->entry_point, name)) continue;
    if (options->stage && strcmp(options->stage, stage)) continue;
    test_case->entry_point = (char *)name;
    test_case->stage = (char *)stage;
    return true;
  }
  return WR_FAIL(error, "no entry point fits --entry and --stage; the module has %s",
                 present.count ? wr_strings_join(arena, present, ", ") : "none");
}

static wr_case *malformed_case(wr_arena *arena, wr_words words, const wr_import_options *options) {
  wr_case *test_case = wr_case_create(arena);
  wr_case_set_words(test_case, words);
  uint32_t version = words.count > VERSION_WORD ? words.items[VERSION_WORD] : 0;
  test_case->target_env =
      (char *)(options->target_env ? options->target_env : lowest_vulkan(version));
  return test_case;
}

wr_case *wr_import_binary(wr_arena *arena, wr_bytes bytes, const wr_import_options *options,
                          wr_error *error) {
  wr_words words = wr_words_from_bytes(arena, bytes);
  wr_module *module = wr_module_parse(arena, words, error);
  if (!module) return options->keep_malformed ? malformed_case(arena, words, options) : NULL;
  if (bytes.size % sizeof(uint32_t) && !options->keep_malformed)
    return WR_FAIL_NULL(error, "word %zu: the file ends inside a word", words.count);
  words = wr_module_write(arena, module);
  wr_case *test_case = wr_case_create(arena);
  wr_case_set_words(test_case, words);
  test_case->target_env = (char *)choose_environment(arena, module, words, options);
  return choose_entry_point(arena, module, test_case, options, error) ? test_case : NULL;
}

// What follows "; NAME:" among the comments that the text starts with, or NULL.
static const char *header_field(const char *text, const char *name) {
  for (const char *line = wr_plain_text_skip_space(text); *line == ';';) {
    const char *field = line + strspn(line, "; \t");
    if (wr_string_starts_with(field, name)) return field + strlen(name);
    line = wr_plain_text_skip_space(line + strcspn(line, "\n"));
  }
  return NULL;
}

static const char *header_environment(const char *text) {
  const char *version = header_field(text, "Version:");
  if (!version) return NULL;
  version = wr_plain_text_skip_space(version);
  if (!wr_string_starts_with(version, "1.") || version[2] < '0' ||
      version[2] > '0' + NEWEST_MINOR_VERSION)
    return NULL;
  return wr_target_env_for_version(WR_SPIRV_VERSION(1, version[2] - '0'), false);
}

// To the assembler %0 is a name like any other, but no id may have that number.
static bool names_id_zero(const char *text) {
  for (const char *id = strstr(text, "%0"); id; id = strstr(id + 1, "%0")) {
    const char *rest = id + 1 + strspn(id + 1, "0");
    if (rest[strspn(rest, " \t")] == '=') return true;
  }
  return false;
}

static wr_tool_result assemble(wr_arena *arena, const char *text, const char *target_env,
                               const wr_import_options *options) {
  wr_tool_request request = {&wr_assembler, target_env, WR_STRINGS("--preserve-numeric-ids"),
                             .source = wr_string_as_bytes(text)};
  if (names_id_zero(text)) request.options.count = 0;
  return wr_toolchain_run(arena, &options->toolchain, &request);
}

// Text without a header has the first version, from the default on, in which it is valid.
static wr_tool_result assemble_in_fitting_version(wr_arena *arena, const char *text,
                                                  const wr_import_options *options) {
  wr_tool_result fallback = {.status = WR_ENDING(DECLINED)};
  for (uint32_t minor = DEFAULT_MINOR_VERSION; minor <= NEWEST_MINOR_VERSION; minor++) {
    const char *universal = wr_target_env_for_version(WR_SPIRV_VERSION(1, minor), false);
    wr_tool_result result = assemble(arena, text, universal, options);
    if (fallback.status == WR_ENDING(DECLINED)) fallback = result;
    if (result.status == WR_ENDING(DECLINED)) continue;
    wr_module *module = wr_module_parse(arena, result.module, NULL);
    if (!module) break;
    if (find_environment(arena, module, result.module, true, options)) return result;
  }
  return fallback;
}

// The optimiser numbers new ids from the bound on, which can decide whether a bug shows.
static void restore_bound(const char *text, wr_words words) {
  const char *field = header_field(text, "Bound:");
  uint64_t bound = field ? strtoull(field, NULL, 10) : 0;
  if (words.count > BOUND_WORD && bound > words.items[BOUND_WORD] && bound <= WR_ID_LIMIT)
    words.items[BOUND_WORD] = (uint32_t)bound;
}

static wr_case *assembler_case(wr_arena *arena, const char *text, const char *target_env) {
  wr_case *test_case = wr_case_create(arena);
  test_case->language = WR_LANGUAGE(SPIRV_ASSEMBLY);
  test_case->task = WR_TASK(ASSEMBLE);
  if (target_env) test_case->target_env = (char *)target_env;
  wr_case_set_shader(test_case, wr_string_as_bytes(text));
  wr_case_set_options(test_case, wr_string_split(arena, "--preserve-numeric-ids", " "));
  return test_case;
}

// An environment takes modules of earlier versions too, so the comment holds unless it is stale.
static const char *stated_environment(wr_arena *arena, const char *text,
                                      const wr_import_options *options) {
  const char *commented = header_environment(text), *given = options->target_env;
  if (!commented || !given) return commented ? commented : given;
  wr_tool_result result = assemble(arena, text, commented, options);
  if (result.status != WR_ENDING(DECLINED) && !is_refused(arena, result.module, given, options))
    return commented;
  result = assemble(arena, text, given, options);
  return options->keep_malformed && is_refused(arena, result.module, given, options) ? commented
                                                                                     : given;
}

wr_case *wr_import_assembly(wr_arena *arena, const char *text, const wr_import_options *options,
                            wr_error *error) {
  const char *target_env = stated_environment(arena, text, options);
  wr_tool_result result = target_env ? assemble(arena, text, target_env, options)
                                     : assemble_in_fitting_version(arena, text, options);
  if (result.status == WR_ENDING(CRASHED) || result.status == WR_ENDING(TIMED_OUT) ||
      (result.status == WR_ENDING(DECLINED) && options->keep_malformed))
    return assembler_case(arena, text, target_env);
  if (!wr_tool_succeeded(&options->toolchain, &(wr_tool_request){&wr_assembler}, &result, error))
    return NULL;
  restore_bound(text, result.module);
  return wr_import_binary(arena, wr_words_as_bytes(result.module), options, error);
}
