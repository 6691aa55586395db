#include "core/import/source.h"

#include "core/base/text.h"
#include "core/import/includes.h"
#include "core/import/plain_text.h"
#include "core/import/stage.h"

// The function that follows the only [numthreads], or "" for the default.
static const char *hlsl_entry_point(wr_arena *arena, const char *code) {
  const char *place = wr_plain_text_find_word(code, "numthreads");
  if (!place || wr_plain_text_find_word(place + 1, "numthreads")) return "";
  place = wr_plain_text_find_word(place, "void");
  if (!place) return "";
  place = wr_plain_text_skip_space(place + strlen("void"));
  const char *name = wr_arena_substring(arena, place, strcspn(place, "( \t\n"));
  return strcmp(name, "main") ? name : "";
}

wr_case *wr_import_source(wr_arena *arena, const char *path, const char *text, wr_language language,
                          const wr_import_options *options, wr_error *error) {
  wr_case *test_case = wr_case_create(arena);
  test_case->language = language;
  wr_case_set_shader(test_case, wr_string_as_bytes(text));
  const char *code = wr_plain_text_without_comments(arena, text);
  const char *stage = options->stage ? options->stage : wr_stage_of_path(arena, path);
  test_case->stage = (char *)(stage ? stage : wr_stage_of_source(arena, code, language));
  if (options->entry_point)
    test_case->entry_point = (char *)options->entry_point;
  else if (language == WR_LANGUAGE(HLSL) && !strcmp(test_case->stage, "comp"))
    test_case->entry_point = (char *)hlsl_entry_point(arena, code);
  if (options->target_env)
    test_case->target_env = (char *)options->target_env;
  else if (wr_stage_needs_spirv_1_4(test_case->stage))
    test_case->target_env = "vulkan1.2";
  return wr_attach_includes(arena, test_case, path, error) ? test_case : NULL;
}
