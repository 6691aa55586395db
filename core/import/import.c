#include "core/import/import.h"

#include "core/base/file.h"
#include "core/import/amber/run.h"
#include "core/import/directives.h"
#include "core/import/hex.h"
#include "core/import/module.h"
#include "core/import/source.h"
#include "core/import/stage.h"

static wr_case *import_stored(wr_arena *arena, wr_bytes bytes, const wr_import_options *options,
                              wr_error *error) {
  wr_case *test_case = NULL;
  if (wr_finding_has_magic(bytes)) {
    wr_finding *finding = wr_finding_decode(arena, bytes, error);
    test_case = finding ? finding->reduced : NULL;
  } else {
    test_case = wr_case_decode(arena, bytes, error);
  }
  if (!test_case) return NULL;
  if (test_case->language != WR_LANGUAGE(SPIRV) && test_case->task == WR_TASK(OPTIMIZE))
    wr_source_define_macros(arena, test_case, options->macros);
  if (options->stage) test_case->stage = (char *)options->stage;
  if (options->entry_point) test_case->entry_point = (char *)options->entry_point;
  if (options->target_env) test_case->target_env = (char *)options->target_env;
  if (wr_target_env_is_known(test_case->target_env)) return test_case;
  return WR_FAIL_NULL(error, "these tools have no target environment '%s'; give --target-env",
                      test_case->target_env);
}

static wr_case *import_contents(wr_arena *arena, const char *path, wr_user_file file,
                                const wr_import_options *options, wr_error *error) {
  switch (file.format) {
  case WR_FORMAT_STORED: return import_stored(arena, file.bytes, options, error);
  case WR_FORMAT_ASSEMBLY: return wr_import_assembly(arena, file.text, options, error);
  case WR_FORMAT_HLSL:
    return wr_import_source(arena, path, file.text, WR_LANGUAGE(HLSL), options, error);
  case WR_FORMAT_GLSL:
    return wr_import_source(arena, path, file.text, WR_LANGUAGE(GLSL), options, error);
  case WR_FORMAT_OPENCL:
    return wr_import_source(arena, path, file.text, WR_LANGUAGE(OPENCL_C), options, error);
  case WR_FORMAT_AMBER: return wr_amber_import(arena, path, file.text, options, error);
  case WR_FORMAT_HEX:
    if (!wr_hex_read(arena, file.text, &file.bytes, error)) return NULL;
    return wr_import_binary(arena, file.bytes, options, error);
  default: return wr_import_binary(arena, file.bytes, options, error);
  }
}

bool wr_import_check_options(wr_arena *arena, wr_import_options *options, wr_error *error) {
  if (options->language && !wr_format_find(options->language))
    return WR_FAIL(error, "--lang: '%s' is not one of " WR_IMPORT_LANGUAGES, options->language);
  if (options->target_env && !wr_target_env_is_known(options->target_env))
    return WR_FAIL(error, "--target-env: '%s' is unknown; try vulkan1.1, vulkan1.3 or spv1.6",
                   options->target_env);
  if (options->language && wr_format_find(options->language) == WR_FORMAT_RAW)
    options->keep_malformed = true;
  WR_FOREACH(macro, &options->macros) {
    if (!wr_macro_is_well_formed(*macro))
      return WR_FAIL(error, "-D: '%s' is not NAME or NAME=VALUE, on one line", *macro);
  }
  WR_FOREACH(folder, &options->include_folders) {
    if (wr_file_exists(*folder)) return WR_FAIL(error, "-I: %s is no folder", *folder);
  }
  const char *given = options->stage;
  if (!given) return true;
  options->stage = wr_stage_find(given);
  return options->stage ||
         WR_FAIL(error, "--stage: '%s' is not one of %s", given, wr_stage_list(arena));
}

wr_case *wr_import_user_file(wr_arena *arena, const wr_user_file *file,
                             const wr_import_options *options, bool *was_stored_case,
                             wr_error *error) {
  wr_import_options checked = *options;
  if (!wr_import_check_options(arena, &checked, error)) return NULL;
  wr_case *test_case = import_contents(arena, file->path, *file, &checked, error);
  if (!test_case) wr_format_locate(error, file->path);
  if (was_stored_case)
    *was_stored_case = file->format == WR_FORMAT_STORED || (test_case && test_case->n_passes);
  return test_case;
}

wr_case *wr_import_file(wr_arena *arena, const char *path, const wr_import_options *options,
                        bool *was_stored_case, wr_error *error) {
  wr_user_file file;
  if (!wr_format_read_file(arena, path, options->language, &file, error)) return NULL;
  return wr_import_user_file(arena, &file, options, was_stored_case, error);
}

wr_strings wr_import_shader_choices(wr_arena *arena, const wr_user_file *file,
                                    const wr_import_options *options) {
  if (file->format == WR_FORMAT_AMBER && !options->entry_point) {
    wr_strings names = wr_amber_shader_names(arena, file->path, file->text);
    if (names.count > 1) return names;
  }
  wr_strings only = {0};
  WR_PUSH(arena, &only, options->entry_point);
  return only;
}

wr_outcome wr_import_outcome(const wr_error *error) {
  if (strstr(error->message, WR_NO_ROOM)) return WR_OUTCOME(INTERNAL_ERROR);
  return strstr(error->message, ": " WR_IMPORT_UNSUPPORTED) ? WR_OUTCOME(INCONCLUSIVE)
                                                            : WR_OUTCOME(BAD_INPUT);
}

wr_exit_status wr_import_exit_status(const wr_error *error) {
  return wr_verdict_exit_status(&(wr_verdict){.outcome = wr_import_outcome(error)});
}
