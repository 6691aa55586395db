#include "core/import/source.h"

#include "core/base/text.h"
#include "core/import/declarations.h"
#include "core/import/directives.h"
#include "core/import/entry_points.h"
#include "core/import/glsl.h"
#include "core/import/includes.h"
#include "core/import/plain_text.h"
#include "core/import/stage.h"

static bool is_of_stage(wr_arena *arena, const wr_source_entry *entry, const char *stage) {
  const char *own = wr_stage_of_source(arena, entry->head, WR_LANGUAGE(HLSL));
  return own && !strcmp(own, stage);
}

// The only compute shader, or else, without `main`, the only entry point of a stage that is known.
static void choose_hlsl_entry_point(wr_arena *arena, const char *code, wr_source_entries entries,
                                    const char *stage, wr_case *source) {
  const char *likely = stage ? stage : wr_stage_of_source(arena, code, WR_LANGUAGE(HLSL));
  bool is_compute = likely && !strcmp(likely, "comp");
  bool may_choose_any = stage && !wr_plain_text_has_function(code, "main");
  if (!is_compute && !may_choose_any) return;
  wr_strings fitting = {0};
  WR_FOREACH(entry, &entries) {
    if (is_of_stage(arena, entry, likely) || (may_choose_any && entries.count == 1))
      WR_PUSH(arena, &fitting, entry->name);
  }
  if (fitting.count == 1 && strcmp(*fitting.items, "main"))
    source->entry_point = (char *)*fitting.items;
}

// A file may hold entry points of several stages, so the chosen one's own clues come first.
static void choose_stage_and_entry_point(wr_arena *arena, const char *stage, wr_case *source) {
  const char *code = wr_source_code(arena, source);
  wr_source_entries entries = {0};
  if (source->language == WR_LANGUAGE(HLSL)) {
    entries = wr_hlsl_entry_points(arena, code);
    if (!*source->entry_point) choose_hlsl_entry_point(arena, code, entries, stage, source);
  }
  WR_FOREACH(entry, &entries) {
    if (!stage && entries.count > 1 && !strcmp(entry->name, source->entry_point))
      stage = wr_stage_of_source(arena, entry->head, source->language);
  }
  if (!stage) {
    const char *own = wr_string_from_bytes(arena, wr_case_shader(source));
    stage = wr_stage_of_source(arena, wr_plain_text_without_comments(arena, own), source->language);
  }
  if (!stage) stage = wr_stage_of_source(arena, code, source->language);
  source->stage = (char *)(stage ? stage : "comp");
}

wr_case *wr_import_source(wr_arena *arena, const char *path, const char *text, wr_language language,
                          const wr_import_options *options, wr_error *error) {
  wr_case *source = wr_case_create(arena);
  source->language = language;
  wr_case_set_shader(source, wr_string_as_bytes(text));
  if (options->entry_point) source->entry_point = (char *)options->entry_point;
  if (!wr_attach_includes(arena, source, path, options->include_folders, error)) return NULL;
  choose_stage_and_entry_point(
      arena, options->stage ? options->stage : wr_stage_of_path(arena, path), source);
  wr_source_define_macros(arena, source, options->macros);
  wr_source_allow_includes(arena, source);
  if (options->target_env)
    source->target_env = (char *)options->target_env;
  else if (wr_stage_needs_spirv_1_4(source->stage))
    source->target_env = "vulkan1.2";
  if (language == WR_LANGUAGE(GLSL)) wr_glsl_fit(arena, source, options);
  // Or else all resources without a register share one binding.
  if (language == WR_LANGUAGE(HLSL) && wr_unplaced_declarations(arena, source).count)
    wr_case_add_option(arena, source, "--auto-map-bindings");
  return source;
}
