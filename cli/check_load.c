#include "cli/check_load.h"

#include "core/import/export.h"
#include "core/import/placement.h"
#include "core/import/stage.h"
#include "core/spirv/module.h"
#include "core/spirv/stages.h"

static wr_case *load_module(wr_arena *arena, const wr_checking *checking, const wr_user_file *file,
                            const wr_import_options *options, wr_declarations *unplaced,
                            wr_error *error) {
  wr_case *test_case = wr_case_flags_import(arena, &checking->flags, file, *options, error);
  wr_words words;
  if (!test_case) return NULL;
  *unplaced = wr_unplaced_declarations(arena, test_case);
  if (!wr_export_module(arena, &options->toolchain, test_case, &words, error)) {
    wr_error_locate(error, "%s", file->path);
    return NULL;
  }
  test_case->language = WR_LANGUAGE(SPIRV);
  test_case->n_attachments = 0;
  wr_case_set_words(test_case, words);
  // Here --passes only names the contract under which the second module was made.
  if (!checking->flags.has_passes) test_case->n_passes = 0;
  return test_case;
}

static uint32_t version_of(const wr_case *test_case) {
  wr_words words = wr_case_words(test_case);
  return words.count > 1 ? words.items[1] : 0;
}

static const char *stage_of(const wr_instruction *entry_point) {
  uint32_t model = wr_instruction_operand(entry_point, 0);
  const char *stage = wr_model_name(model);
  return *stage ? stage : "another";
}

// No tool changes a shader's stage, so such modules are not a before and an after. One that does
// not parse, or has lost an entry point, is left to the judge.
static bool check_stages(wr_arena *arena, const wr_case *before, const wr_case *after,
                         wr_error *error) {
  const wr_module *first = wr_module_parse(arena, wr_case_words(before), NULL);
  const wr_module *second = wr_module_parse(arena, wr_case_words(after), NULL);
  const wr_instruction *entry = first ? wr_module_entry_point(first, "") : NULL;
  const wr_instruction *other = second ? wr_module_entry_point(second, "") : NULL;
  if (!entry || !other) return true;
  WR_FOREACH_INSTRUCTION(each, first) {
    if (each->opcode == SpvOpEntryPoint &&
        wr_instruction_operand(each, 0) == wr_instruction_operand(other, 0))
      return true;
  }
  return WR_FAIL(error, "are of different stages: %s and %s", stage_of(entry), stage_of(other));
}

static wr_case *load_pair(wr_arena *arena, const wr_checking *checking, wr_check_item item,
                          wr_error *error) {
  wr_declarations unplaced[2];
  wr_case *before =
      load_module(arena, checking, &item.file, &checking->import, &unplaced[0], error);
  wr_case *after = before ? load_module(arena, checking, &item.after_file, &checking->after_import,
                                        &unplaced[1], error)
                          : NULL;
  wr_error cause;
  if (!after) return NULL;
  if (!check_stages(arena, before, after, &cause))
    return WR_FAIL_NULL(error, "%s and %s %s", item.path, item.after_path, cause.message);
  if (version_of(after) > version_of(before)) before->target_env = after->target_env;
  wr_placement_follow(arena, after, unplaced[1], before);
  wr_placement_follow(arena, before, unplaced[0], after);
  for (size_t i = 0; i < after->n_options; i++)
    wr_case_add_option(arena, before, after->options[i]);
  before->given_output = after->shader;
  return before;
}

bool wr_check_read(wr_arena *arena, const wr_checking *checking, wr_check_item *item,
                   wr_error *error) {
  const char *language = checking->import.language;
  return wr_format_read_file(arena, item->path, language, &item->file, error) &&
         (!item->after_path ||
          wr_format_read_file(arena, item->after_path, language, &item->after_file, error));
}

wr_case *wr_check_load(wr_arena *arena, const wr_checking *checking, wr_check_item item,
                       wr_error *error) {
  return item.after_path
             ? load_pair(arena, checking, item, error)
             : wr_case_flags_import(arena, &checking->flags, &item.file, checking->import, error);
}
