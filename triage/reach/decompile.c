#include "triage/reach/decompile.h"

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "core/import/stage.h"
#include "core/spirv/module.h"

enum { MOST_SECONDS = 5, MOST_MIB = 1024 };

static const char *run_spirv_cross(wr_arena *arena, wr_bytes module) {
  const char *folder = wr_folder_create_temporary(arena, NULL);
  if (!folder) return NULL;
  wr_command command = {
      WR_STRINGS("spirv-cross", "--vulkan-semantics", "--version", "460", "--no-es", "shader.spv"),
      .folder = folder, .limits = {MOST_SECONDS, MOST_MIB}};
  wr_process_result result;
  bool succeeded = wr_file_write(wr_path_join(arena, folder, "shader.spv"), module, NULL) &&
                   wr_process_run(arena, &command, &result, NULL) && !result.exit_status;
  wr_folder_remove(folder);
  return succeeded ? result.output : NULL;
}

wr_case *wr_decompile(wr_arena *arena, const wr_case *test_case) {
  const wr_module *module = wr_module_parse(arena, wr_case_words(test_case), NULL);
  const wr_instruction *entry = module ? wr_module_entry_point(module, "") : NULL;
  const char *stage = entry ? wr_stage_of_model(wr_instruction_operand(entry, 0)) : "";
  const char *text = *stage ? run_spirv_cross(arena, wr_case_shader(test_case)) : NULL;
  if (!text) return NULL;
  wr_case *source = wr_case_clone(arena, test_case);
  source->language = WR_LANGUAGE(GLSL);
  source->stage = (char *)stage;
  source->entry_point = "";
  source->valid_by_construction = false;
  if (!wr_string_starts_with(source->target_env, "vulkan")) source->target_env = "vulkan1.2";
  wr_case_set_shader(source, wr_string_as_bytes(text));
  return source;
}
