// `wringer show`: prints a case or a shader as text.
#include <stdio.h>

#include "cli/inputs.h"
#include "cli/output.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/tools/passes/flags.h"
#include "triage/causes/signature.h"
#include "triage/migration.h"

typedef struct {
  const char *label, *text;
} note;
typedef WR_VECTOR(note) notes;

static void add_settings(wr_arena *arena, notes *list, const wr_case *test_case) {
  const note settings[] = {
      {"language",
       wr_message_enum_name(arena, &wringer__language__descriptor, test_case->language)},
      {"task", test_case->task == WR_TASK(OPTIMIZE)
                   ? ""
                   : wr_message_enum_name(arena, &wringer__task__descriptor, test_case->task)},
      {"stage", test_case->stage},
      {"entry point", test_case->entry_point},
      {"target environment", test_case->target_env},
      {"compiler", test_case->compiler},
      {"passes", wr_pass_flags_print(arena, wr_case_passes(test_case))},
      {"options", wr_pass_flags_print(arena, wr_case_options(test_case))}};
  WR_APPEND(arena, list, settings, WR_COUNT_OF(settings));
  for (size_t i = 0; i < test_case->n_attachments; i++) {
    const wr_attachment *attachment = test_case->attachments[i];
    WR_PUSH(arena, list,
            {"attachment",
             wr_arena_format(arena, "%s (%zu bytes)", attachment->name, attachment->data.len)});
  }
}

static void add_finding(wr_arena *arena, notes *list, const wr_finding *finding) {
  WR_PUSH(arena, list, {"finding", wr_signature_text(arena, finding->signature)});
  WR_PUSH(arena, list, {"reason", finding->verdict->reason});
  WR_PUSH(arena, list, {"toolchain", finding->toolchain});
  const wr_witness *witness = finding->verdict->witness;
  for (size_t i = 0; i < finding->verdict->n_stack; i++)
    WR_PUSH(arena, list, {"frame", finding->verdict->stack[i]});
  if (!witness) return;
  WR_PUSH(arena, list, {"place", witness->place});
  WR_PUSH(arena, list, {"expected", witness->expected});
  WR_PUSH(arena, list, {"actual", witness->actual});
}

// Comments in the shader's own language, so that the output is itself a shader.
static void print_text(wr_arena *arena, const wr_case *test_case, const wr_finding *finding,
                       const char *shader) {
  bool is_spirv = test_case->language == WR_LANGUAGE(SPIRV) ||
                  test_case->language == WR_LANGUAGE(SPIRV_ASSEMBLY);
  const char *comment = is_spirv ? ";" : "//";
  notes list = {0};
  if (finding) add_finding(arena, &list, finding);
  add_settings(arena, &list, test_case);
  WR_FOREACH(each, &list) {
    if (*each->text)
      printf("%s %s: %s\n", comment, each->label,
             wr_string_first_line(arena, wr_string_printable(arena, each->text)));
  }
  for (size_t i = 0; i < test_case->n_inputs; i++)
    wr_cli_print_input(test_case->inputs[i],
                       wr_arena_format(arena, "%s input %zu: ", comment, i + 1));
  printf("%s%s", shader, wr_string_ends_with(shader, "\n") ? "" : "\n");
}

static void print_json(wr_arena *arena, const wr_case *test_case, const wr_finding *finding,
                       const char *shader) {
  cJSON *json = cJSON_CreateObject();
  if (finding)
    cJSON_AddItemToObject(
        json, "finding",
        wr_cli_verdict_json(finding->verdict, wr_signature_text(arena, finding->signature)));
  wr_json_add_text(
      json, "language",
      wr_message_enum_name(arena, &wringer__language__descriptor, test_case->language));
  wr_json_add_text(json, "stage", test_case->stage);
  wr_json_add_text(json, "entry_point", test_case->entry_point);
  wr_json_add_text(json, "target_env", test_case->target_env);
  wr_json_add_texts(json, "passes", wr_case_passes(test_case));
  wr_json_add_texts(json, "options", wr_case_options(test_case));
  cJSON *inputs = cJSON_AddArrayToObject(json, "inputs");
  for (size_t i = 0; i < test_case->n_inputs; i++)
    cJSON_AddItemToArray(inputs, wr_cli_input_json(test_case->inputs[i]));
  wr_json_add_text(json, "shader", shader);
  wr_json_print(json);
}

// A finding may be named by its folder or by its finding.json.
static const char *stored_path(wr_arena *arena, const char *path) {
  const char *folder =
      strcmp(wr_path_name(path), "finding.json") ? path : wr_path_folder(arena, path);
  const char *stored = wr_path_join(arena, folder, "finding.pb");
  return wr_file_exists(stored) ? stored : path;
}

static wr_exit_status run(const wr_invocation *invocation) {
  wr_arena *arena = invocation->arena;
  const char *path = stored_path(arena, invocation->operands.items[0]);
  wr_import_options options = wr_cli_import_options(invocation);
  wr_error error;
  const wr_case *test_case = wr_import_file(arena, path, &options, NULL, &error);
  if (!test_case)
    wr_cli_fail(invocation,
                wr_import_outcome(&error) == WR_OUTCOME(INTERNAL_ERROR) ? WR_EXIT_INTERNAL
                                                                        : WR_EXIT_BAD_INPUT,
                "%s", error.message);

  wr_bytes contents;
  bool is_finding = wr_file_read(arena, path, &contents, NULL) && wr_finding_has_magic(contents);
  const wr_finding *finding = is_finding ? wr_finding_read(arena, contents) : NULL;
  (wr_flag_given(invocation, "--json") ? print_json : print_text)(
      arena, test_case, finding, wr_export_shader_text(arena, &options.toolchain, test_case));
  return WR_EXIT_OK;
}

static const wr_flag FLAGS[] = {
    {"--lang", "NAME", "read the input as one of " WR_IMPORT_LANGUAGES},
    {"--stage", "NAME", "the shader's stage"},
    {"--entry", "NAME", "the entry point"},
    {"--target-env", "NAME", "the environment for which to assemble it"},
    {0},
};

const wr_subcommand wr_subcommand_show = {
    .name = "show",
    .usage = "INPUT",
    .summary = "print a case or a finding as text",
    .description =
        "Prints a case, a finding's folder or any shader file as text: its settings, passes and\n"
        "inputs as comments, and then the shader.",
    .examples = "shaders/sky.frag",
    .flags = FLAGS,
    .flag_groups = WR_FLAGS_SOURCE | WR_FLAGS_JSON,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
