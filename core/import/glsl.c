#include "core/import/glsl.h"

#include <stdlib.h>

#include "core/base/text.h"
#include "core/import/includes.h"
#include "core/import/placement.h"
#include "core/import/plain_text.h"

#define MAP_LOCATIONS "--auto-map-locations"

// What glslang says of GLSL that was written for OpenGL, and the option with which it takes that.
static const struct {
  const char *complaint, *option;
} REMEDIES[] = {
    {"non-opaque uniforms outside a block", "-R"},
    {"'gl_VertexID'", "-R"},
    {"'gl_InstanceID'", "-R"},
    {"requires location for user input/output", MAP_LOCATIONS},
};
// What the validator says of a module that only needs a later version.
static const char *const VERSION_COMPLAINTS[] = {"SPIR-V version", "SPIR-V 1.",
                                                 "not allowed by Vulkan", "current environment"};

// glslang builds its tables for each version once, which takes longer than most compilations. Done
// here, on a harmless shader, they are inherited by the process of each call.
static void warm_up(wr_arena *arena, const wr_case *source, const wr_toolchain *toolchain) {
  const char *version = wr_plain_text_version(
      wr_plain_text_without_comments(arena, wr_string_from_bytes(arena, wr_case_shader(source))));
  if (!version || toolchain->prefix || !toolchain->isolated ||
      wr_process_is_cramped((wr_process_limits){0}))
    return;
  const char *line = wr_string_first_line(arena, version);
  wr_case harmless = *source;
  wr_case_set_shader(&harmless, wr_string_as_bytes(wr_arena_format(
                                    arena, "#version %ld %s\n", strtol(line, NULL, 10),
                                    wr_plain_text_find_word(line, "es") ? "es" : "")));
  wr_tool_request request = wr_case_tool_request(&harmless, &wr_glslang);
  wr_toolchain_run(arena, &(wr_toolchain){0}, &request);
}

static wr_tool_result compile(wr_arena *arena, wr_case *source, const wr_toolchain *toolchain) {
  wr_tool_request request = wr_case_tool_request(source, &wr_glslang);
  wr_tool_result result = wr_toolchain_run(arena, toolchain, &request);
  for (size_t i = 0; result.status == WR_ENDING(DECLINED) && i < WR_COUNT_OF(REMEDIES); i++) {
    if (!strstr(result.log, REMEDIES[i].complaint) ||
        wr_strings_contain(request.options, REMEDIES[i].option))
      continue;
    wr_case_add_option(arena, source, REMEDIES[i].option);
    return compile(arena, source, toolchain);
  }
  return result;
}

static bool may_need_later_version(wr_arena *arena, const wr_case *source,
                                   const wr_toolchain *toolchain, const wr_tool_result *compiled) {
  if (compiled->status != WR_ENDING(SUCCEEDED)) return compiled->status == WR_ENDING(DECLINED);
  wr_tool_request request = {&wr_validator, source->target_env, wr_case_options(source),
                             compiled->module};
  wr_tool_result result = wr_toolchain_run(arena, toolchain, &request);
  for (size_t i = 0; result.status == WR_ENDING(DECLINED) && i < WR_COUNT_OF(VERSION_COMPLAINTS);
       i++) {
    if (strstr(result.log, VERSION_COMPLAINTS[i])) return true;
  }
  return false;
}

static wr_tool_result compile_in_fitting_environment(wr_arena *arena, wr_case *source,
                                                     const wr_import_options *options) {
  const wr_toolchain *toolchain = &options->toolchain;
  wr_tool_result first = compile(arena, source, toolchain);
  if (options->target_env || !may_need_later_version(arena, source, toolchain, &first))
    return first;
  wr_strings later = WR_STRINGS("vulkan1.2", "vulkan1.3");
  WR_FOREACH(target_env, &later) {
    if (strcmp(*target_env, source->target_env) <= 0) continue;
    wr_case attempt = *source;
    attempt.target_env = (char *)*target_env;
    wr_tool_result result = compile(arena, &attempt, toolchain);
    if (may_need_later_version(arena, &attempt, toolchain, &result)) continue;
    *source = attempt;
    return result;
  }
  return first;
}

// The option comes back if macros hide a declaration that still needs it.
static void write_locations(wr_arena *arena, wr_case *source, const wr_toolchain *toolchain,
                            wr_words module) {
  if (!wr_placement_separate(arena, source, module)) return;
  wr_strings options = wr_case_options(source), kept = {0};
  WR_FOREACH(option, &options) {
    if (strcmp(*option, MAP_LOCATIONS)) WR_PUSH(arena, &kept, *option);
  }
  wr_case_set_options(source, kept);
  compile(arena, source, toolchain);
}

void wr_glsl_fit(wr_arena *arena, wr_case *source, const wr_import_options *options) {
  WR_FOREACH(option, &options->tool_options) wr_case_add_option(arena, source, *option);
  // The extension stands for a feature of the device, which the validator has to be told of.
  if (strstr(wr_source_code(arena, source), "GL_EXT_scalar_block_layout")) {
    wr_case_add_option(arena, source, "--scalar-block-layout");
    wr_case_add_option(arena, source, "--workgroup-scalar-block-layout");
  }
  warm_up(arena, source, &options->toolchain);
  wr_tool_result result = compile_in_fitting_environment(arena, source, options);
  if (result.status == WR_ENDING(SUCCEEDED) &&
      wr_strings_contain(wr_case_options(source), MAP_LOCATIONS))
    write_locations(arena, source, &options->toolchain, result.module);
}
