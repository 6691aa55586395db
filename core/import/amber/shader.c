#include "core/import/amber/shader.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/import/hex.h"
#include "core/import/module.h"
#include "core/import/plain_text.h"
#include "core/import/source.h"

// Amber pays no heed to the disassembler's header, so scripts keep stale ones.
static const char *without_header(wr_arena *arena, const char *text) {
  char *copy = wr_arena_string(arena, text);
  for (char *line = copy; *(line += strspn(line, " \t\n")) == ';';)
    memset(line, ' ', strcspn(line, "\n"));
  return copy;
}

static wr_case *import_source(wr_arena *arena, const wr_amber_script *script,
                              const wr_amber_pipeline *pipeline, wr_import_options options,
                              wr_error *error) {
  bool is_hlsl = pipeline->shader->format == WR_FORMAT_HLSL;
  const char *text = (const char *)pipeline->shader->source.data;
  options.entry_point = pipeline->entry_point;
  // An ES shader must have its #version on the first line.
  wr_case *source =
      wr_import_source(arena, script->path, wr_plain_text_skip_space(text),
                       is_hlsl ? WR_LANGUAGE(HLSL) : WR_LANGUAGE(GLSL), &options, error);
  if (!source) return NULL;
  // The compiler takes the first file of a name, and the virtual ones go before those on disk.
  wr_case *merged = WR_NEW(arena, wr_case);
  *merged = *source;
  merged->n_attachments = 0;
  WR_FOREACH(file, &script->virtual_files)
    wr_case_attach(arena, merged, file->name, wr_string_as_bytes(file->text));
  for (size_t i = 0; i < source->n_attachments; i++)
    WR_FIELD_APPEND(arena, merged, attachments, source->attachments[i]);
  return merged;
}

static bool make_module(wr_arena *arena, const wr_amber_script *script,
                        const wr_amber_pipeline *pipeline, const wr_import_options *given,
                        wr_bytes *module, wr_error *error) {
  const wr_amber_shader *shader = pipeline->shader;
  const char *text = (const char *)shader->source.data;
  *module = shader->source;
  if (shader->format == WR_FORMAT_BINARY) return true;
  if (shader->format == WR_FORMAT_HEX) return wr_hex_read(arena, text, module, error);
  wr_import_options options = {.stage = "comp",
                               .target_env =
                                   shader->target_env ? shader->target_env : given->target_env,
                               .toolchain = given->toolchain,
                               .tool_options = given->tool_options,
                               .macros = given->macros,
                               .include_folders = given->include_folders};
  wr_case *imported = shader->format == WR_FORMAT_ASSEMBLY
                          ? wr_import_assembly(arena, without_header(arena, text), &options, error)
                          : import_source(arena, script, pipeline, options, error);
  wr_words words;
  if (!imported || !wr_export_module(arena, &options.toolchain, imported, &words, error))
    return false;
  *module = wr_words_as_bytes(words);
  return true;
}

wr_case *wr_amber_build_shader(wr_arena *arena, const wr_amber_script *script,
                               const wr_amber_pipeline *pipeline, const wr_import_options *options,
                               wr_error *error) {
  wr_import_options own = *options;
  own.stage = "comp";
  own.entry_point = pipeline->entry_point;
  wr_bytes module;
  wr_case *test_case = make_module(arena, script, pipeline, options, &module, error)
                           ? wr_import_binary(arena, module, &own, error)
                           : NULL;
  if (!test_case) {
    wr_error_locate(error, "%u: in shader '%s'", pipeline->shader->line, pipeline->shader->name);
    return NULL;
  }
  wr_case_set_passes(test_case, pipeline->passes);
  wr_case_set_options(test_case, options->tool_options);
  return test_case;
}
