#include "triage/crash_files.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/import/stage.h"
#include "core/spirv/module.h"
#include "core/tools/spirv_tools/optimizer.h"
#include "fuzzers/harness/decode.h"
#include "triage/store.h"

static bool has_entry(wr_arena *arena, const char *folder, const char *name) {
  const char *path = wr_path_join(arena, folder, name);
  return wr_file_exists(path) || wr_folder_exists(path);
}

// AFL++'s manual names its output folder "findings" too, so that name alone says nothing.
static bool is_campaign(wr_arena *arena, const char *folder) {
  wr_strings ids = wr_store_ids(arena, folder);
  return (ids.count &&
          has_entry(arena, wr_store_path(arena, folder, ids.items[0]), "finding.pb")) ||
         wr_store_list(arena, folder).count ||
         (has_entry(arena, folder, "stats.json") && has_entry(arena, folder, "report.html"));
}

static bool is_afl_instance(wr_arena *arena, const char *folder) {
  return has_entry(arena, folder, "fuzzer_stats") ||
         (has_entry(arena, folder, "queue") && has_entry(arena, folder, "crashes"));
}

// A link that leads nowhere is wanted, to be named as a file that cannot be read.
static bool is_wanted(const char *path, bool in_afl_instance, const char *output) {
  const char *name = wr_path_name(path);
  struct stat status;
  if (!wr_folder_exists(path))
    return !in_afl_instance && strcmp(name, "README.txt") &&
           (stat(path, &status) || S_ISREG(status.st_mode));
  if (wr_file_is_same(path, output)) return false;
  return !in_afl_instance || wr_string_starts_with(name, "crashes") ||
         wr_string_starts_with(name, "hangs");
}

static bool enter(wr_arena *arena, const char *folder, wr_crash_files *found) {
  const char *real = realpath(folder, WR_NEW_ARRAY(arena, char, PATH_MAX));
  if (real && wr_strings_contain(found->folders, real)) return false;
  if (real) WR_PUSH(arena, &found->folders, real);
  return true;
}

static bool collect_folder(wr_arena *arena, const char *folder, const char *output,
                           wr_crash_files *found, wr_error *error) {
  wr_strings entries = {0};
  if (!wr_folder_list(arena, folder, &entries, error)) return false;
  bool in_afl_instance = !found->takes_all && is_afl_instance(arena, folder);
  WR_FOREACH(entry, &entries) {
    if (!is_wanted(*entry, in_afl_instance, output)) continue;
    if (!wr_folder_exists(*entry))
      WR_PUSH(arena, &found->files, *entry);
    else if (!wr_crash_files_collect(arena, *entry, output, found, error))
      return false;
  }
  return true;
}

bool wr_crash_files_collect(wr_arena *arena, const char *path, const char *output,
                            wr_crash_files *found, wr_error *error) {
  if (!wr_folder_exists(path)) return wr_folder_collect_files(arena, path, &found->files, error);
  if (!enter(arena, path, found)) return true;
  if (found->takes_all) return collect_folder(arena, path, output, found, error);
  if (is_campaign(arena, path))
    WR_PUSH(arena, &found->campaigns, path);
  else if (has_entry(arena, path, "finding.json") && has_entry(arena, path, "reduced.case"))
    WR_PUSH(arena, &found->files, wr_path_join(arena, path, "reduced.case"));
  else
    return collect_folder(arena, path, output, found, error);
  return true;
}

static wr_case *add_variant(wr_arena *arena, wr_cases *cases, const wr_case *base, wr_task task) {
  wr_case *variant = wr_case_clone(arena, base);
  variant->task = task;
  WR_PUSH(arena, cases, variant);
  return variant;
}

// Upstream has a fuzzer for each recipe. Source is legalised in any case.
static void add_recipes(wr_arena *arena, wr_cases *cases, const wr_case *shader) {
  const char *recipes =
      shader->language == WR_LANGUAGE(SPIRV) ? "-O -Os --legalize-hlsl" : "-O -Os";
  wr_strings flags = wr_string_split(arena, recipes, " ");
  WR_FOREACH(flag, &flags)
    wr_case_set_passes(add_variant(arena, cases, shader, WR_TASK(OPTIMIZE)), (wr_strings){flag, 1});
}

static void add_module_readers(wr_arena *arena, wr_cases *cases, const wr_case *module) {
  static const wr_task tasks[] = {WR_TASK(VALIDATE), WR_TASK(PARSE), WR_TASK(DISASSEMBLE)};
  for (size_t i = 0; i < WR_COUNT_OF(tasks); i++) add_variant(arena, cases, module, tasks[i]);
}

// An Amber script may run more shaders than the one that it loads as.
static bool add_later_shaders(wr_arena *arena, const wr_user_file *file, wr_import_options options,
                              wr_cases *cases, wr_error *error) {
  wr_strings names = wr_import_shader_choices(arena, file, &options);
  for (size_t i = 1; i < names.count; i++) {
    options.entry_point = names.items[i];
    const wr_case *shader = wr_import_user_file(arena, file, &options, NULL, error);
    if (!shader) return false;
    add_recipes(arena, cases, shader);
  }
  return true;
}

static wr_case *raw_case(wr_arena *arena, const wr_import_options *options, wr_language language,
                         wr_bytes bytes) {
  wr_case *raw = wr_case_create(arena);
  raw->language = language;
  raw->target_env = (char *)(options->target_env ? options->target_env : "spv1.6");
  wr_case_set_shader(raw, bytes);
  return raw;
}

// Engines give their files no extension, but for honggfuzz, and for a seed's name within AFL++'s.
// So logs, archives and broken shaders do not give findings that have nothing to do with them.
static bool may_be_choices(const char *path) {
  return wr_strings_contain(WR_STRINGS("", "fuzz", "bin"), wr_path_extension(path)) ||
         wr_string_starts_with(wr_path_name(path), "id:") ||
         wr_string_starts_with(wr_path_name(path), "crash-");
}

// An engine without our mutator leaves bytes that were only the generator's choices, and the file
// does not say for which target.
static void add_generated(wr_arena *arena, const wr_import_options *options, wr_cases *cases,
                          wr_bytes choices) {
  wr_mutation_settings settings = {.known_passes = wr_pass_flags_known(arena, &options->toolchain)};
  for (size_t i = 0; i < wr_fuzz_target_count; i++)
    WR_PUSH(arena, cases, wr_target_decode(arena, wr_fuzz_targets[i], &settings, choices));
}

bool wr_crash_file_read(wr_arena *arena, const char *path, const wr_import_options *options,
                        wr_crash_file *file, wr_error *error) {
  wr_cases *cases = &file->cases;
  wr_user_file contents;
  bool has_format = wr_format_read_file(arena, path, options->language, &contents, error);
  wr_bytes bytes = contents.bytes;
  if (!bytes.data) return false;
  if (!bytes.size) return WR_FAIL(error, "%s: the file is empty", path);
  wr_case *shader = has_format ? wr_import_user_file(arena, &contents, options, NULL, error) : NULL;
  if (wr_case_has_magic(bytes) || wr_finding_has_magic(bytes)) {
    if (shader) WR_PUSH(arena, cases, shader);
    file->read = cases->count;
    return shader;
  }
  wr_words words = wr_words_from_bytes(arena, bytes);
  bool is_binary = words.count && wr_word_is_magic_number(words.items[0]);
  // Upstream's fuzzers drop the bytes after the last whole word.
  wr_case *module = raw_case(arena, options, WR_LANGUAGE(SPIRV), wr_words_as_bytes(words));
  if (shader || is_binary) add_recipes(arena, cases, shader ? shader : module);
  if (shader && !add_later_shaders(arena, &contents, *options, cases, error)) return false;
  if (shader && shader->language == WR_LANGUAGE(SPIRV)) add_module_readers(arena, cases, shader);
  if (is_binary) {
    add_module_readers(arena, cases, module);
  } else if (!shader || shader->language == WR_LANGUAGE(SPIRV)) {
    add_variant(arena, cases, raw_case(arena, options, WR_LANGUAGE(SPIRV_ASSEMBLY), bytes),
                WR_TASK(ASSEMBLE));
  }
  file->read = cases->count;
  if (shader || is_binary) return true;
  file->is_broken_shader = wr_format_find(wr_path_extension(path)) || wr_stage_of_path(arena, path);
  file->is_broken_shader &= !may_be_choices(path);
  if (may_be_choices(path))
    add_generated(arena, options, cases, bytes);
  else
    file->why_no_shader = wr_arena_string(arena, error->message);
  return true;
}
