#include "triage/finding_files.h"

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/tools/stock.h"
#include "triage/description.h"
#include "triage/json.h"

#define NUMERIC_IDS_NOTE "; The bug depends on the ids: assemble with --preserve-numeric-ids.\n"

// A module that does not disassemble has no file.
static wr_bytes assembly_of(wr_arena *arena, const wr_toolchain *toolchain, wr_words module,
                            bool numeric_ids) {
  wr_strings raw_ids = WR_STRINGS("--raw-id");
  wr_tool_request request = {&wr_disassembler, "spv1.6", {raw_ids.items, numeric_ids}, module};
  wr_tool_result result = {.status = WR_ENDING(DECLINED)};
  if (module.count) result = wr_toolchain_run(arena, toolchain, &request);
  return result.status == WR_ENDING(SUCCEEDED) ? wr_string_as_bytes(result.text) : (wr_bytes){0};
}

static wr_tool_file shader_file(wr_arena *arena, const wr_toolchain *toolchain, const char *stem,
                                const wr_case *test_case, bool numeric_ids) {
  wr_case shown = *test_case;
  wr_strings raw_ids = WR_STRINGS("--raw-id");
  if (numeric_ids) wr_case_set_options(&shown, raw_ids);
  const char *text = wr_export_shader_text(arena, toolchain, &shown);
  if (numeric_ids && wr_string_starts_with(text, "; SPIR-V"))
    text = wr_arena_format(arena, "%s" NUMERIC_IDS_NOTE, text);
  return (wr_tool_file){wr_arena_format(arena, "%s.%s", stem, wr_export_text_extension(test_case)),
                        wr_string_as_bytes(text)};
}

static uint64_t hash_of_files(const char *path) {
  WR_SCOPED_ARENA(arena);
  wr_strings files = {0},
             stems = WR_STRINGS("original", "reduced", "before", "after", "recipe", "source");
  wr_folder_list(&arena, path, &files, NULL);
  uint64_t hash = 1;
  WR_FOREACH(file, &files) {
    const char *name = wr_path_name(*file), *extension = wr_path_extension(name);
    wr_bytes bytes;
    if (wr_strings_contain(stems, wr_arena_substring(&arena, name, strcspn(name, "."))) &&
        wr_strings_contain(WR_STRINGS("case", "spvasm", "hlsl", "glsl", "cl"), extension) &&
        wr_file_read(&arena, *file, &bytes, NULL))
      hash = wr_hash_combine(hash, wr_hash_bytes(bytes));
  }
  return hash;
}

bool wr_finding_files_are_whole(const char *path, const wr_assessment *assessment) {
  WR_SCOPED_ARENA(arena);
  cJSON *json = wr_json_read(wr_path_join(&arena, path, "finding.json"));
  bool is_described = *wr_json_text(json, "signature") && cJSON_GetObjectItem(json, "commands");
  cJSON_Delete(json);
  return is_described && hash_of_files(path) == assessment->files_hash;
}

// The commands of a case that shows the bug as users would meet it.
static void describe_other_case(wr_arena *arena, cJSON *json, const char *name,
                                const wr_case *test_case, const wr_worker_settings *tested) {
  const wr_verdict *verdict = wr_judge_safely(arena, tested, test_case);
  if (!wr_verdict_is_finding(verdict)) return;
  // The trace ends with the recipe's passes up to the guilty one, but users run all of it.
  wr_reproduction plan = wr_reproduction_plan(arena, tested, test_case, verdict);
  wr_reproduction_use_passes(arena, &plan, verdict, wr_case_passes(test_case));
  cJSON *member = cJSON_AddObjectToObject(json, name);
  wr_json_add_texts(member, "passes", wr_case_passes(test_case));
  wr_json_add_text(member, "reason", verdict->reason);
  wr_description_add_reproduction(member, plan);
}

static wr_tool_files files_of(wr_arena *arena, const wr_toolchain *toolchain,
                              const wr_finding *finding, const wr_assessment *assessment,
                              bool numeric_ids) {
  const wr_verdict *verdict = finding->verdict;
  const wr_tool_file always[] = {
      {"finding.pb", wr_finding_encode(arena, finding)},
      {"original.case", wr_case_encode(arena, finding->original)},
      {"reduced.case", wr_case_encode(arena, finding->reduced)},
      shader_file(arena, toolchain, "reduced", finding->reduced, numeric_ids),
      {"before.spvasm",
       assembly_of(arena, toolchain, wr_field_words(verdict->before), numeric_ids)},
      {"after.spvasm", assembly_of(arena, toolchain, wr_field_words(verdict->after), numeric_ids)},
  };
  wr_tool_files files = {0};
  WR_APPEND(arena, &files, always, WR_COUNT_OF(always));
  if (assessment->recipe_case)
    WR_PUSH(arena, &files, {"recipe.case", wr_case_encode(arena, assessment->recipe_case)});
  if (assessment->source_case) {
    WR_PUSH(arena, &files, {"source.case", wr_case_encode(arena, assessment->source_case)});
    WR_PUSH(arena, &files, shader_file(arena, toolchain, "source", assessment->source_case, false));
  }
  return files;
}

bool wr_finding_files_write(const char *path, const char *id, const wr_finding *finding,
                            wr_assessment *assessment, const wr_worker_settings *tested,
                            wr_error *error) {
  WR_SCOPED_ARENA(arena);
  wr_toolchain toolchain = wr_worker_toolchain(tested);
  wr_reproduction plan = wr_reproduction_plan(&arena, tested, finding->reduced, finding->verdict);
  wr_tool_files files = files_of(&arena, &toolchain, finding, assessment, plan.needs_numeric_ids);
  WR_FOREACH(file, &files) {
    if (file->data.data &&
        !wr_file_write(wr_path_join(&arena, path, file->name), file->data, error))
      return false;
  }
  assessment->files_hash = hash_of_files(path);
  cJSON *json = wr_description_create(id, finding, tested);
  wr_description_add_reproduction(json, plan);
  if (assessment->source_case)
    describe_other_case(&arena, json, "source_reproducer", assessment->source_case, tested);
  else if (assessment->recipe_case)
    describe_other_case(&arena, json, "recipe_reproducer", assessment->recipe_case, tested);
  return wr_json_write(wr_path_join(&arena, path, "finding.json"), json, error);
}
