#include <inttypes.h>
#include <stdio.h>

#include "cli/inputs.h"
#include "cli/output.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/passes/flags.h"

// Comments in the shader's own language, so that the output is itself a shader.
static void print_note(const char *comment, const char *label, const char *text) {
  WR_SCOPED_ARENA(arena);
  if (*text)
    printf("%s %s: %s\n", comment, label,
           wr_string_first_line(&arena, wr_string_printable(&arena, text)));
}

static void print_settings(wr_arena *arena, const wr_case *test_case, const char *comment) {
  print_note(comment, "language",
             wr_message_enum_name(arena, &wringer__language__descriptor, test_case->language));
  if (test_case->task != WR_TASK(OPTIMIZE))
    print_note(comment, "task",
               wr_message_enum_name(arena, &wringer__task__descriptor, test_case->task));
  print_note(comment, "stage", test_case->stage);
  print_note(comment, "entry point", test_case->entry_point);
  print_note(comment, "target environment", test_case->target_env);
  print_note(comment, "compiler", test_case->compiler);
  print_note(comment, "passes", wr_pass_flags_print(arena, wr_case_passes(test_case)));
  print_note(comment, "options", wr_pass_flags_print(arena, wr_case_options(test_case)));
  for (size_t i = 0; i < test_case->n_attachments; i++) {
    const wr_attachment *attachment = test_case->attachments[i];
    print_note(comment, "attachment",
               wr_arena_format(arena, "%s (%zu bytes)", attachment->name, attachment->data.len));
  }
  for (size_t i = 0; i < test_case->n_inputs; i++)
    wr_cli_print_input(test_case->inputs[i],
                       wr_arena_format(arena, "%s input %zu: ", comment, i + 1));
}

static void print_finding(const wr_finding *finding, const char *comment) {
  print_note(comment, "finding", finding->signature);
  print_note(comment, "reason", finding->verdict->reason);
  print_note(comment, "toolchain", finding->toolchain);
  const wr_witness *witness = finding->verdict->witness;
  for (size_t i = 0; i < finding->verdict->n_frames; i++)
    print_note(comment, "frame", finding->verdict->frames[i]);
  if (!witness) return;
  print_note(comment, "place", witness->place);
  print_note(comment, "expected", witness->expected);
  print_note(comment, "actual", witness->actual);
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
  if (!test_case) wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);

  bool is_spirv = test_case->language == WR_LANGUAGE(SPIRV) ||
                  test_case->language == WR_LANGUAGE(SPIRV_ASSEMBLY);
  const char *comment = is_spirv ? ";" : "//";
  wr_bytes contents;
  if (wr_file_read(arena, path, &contents, NULL) && wr_finding_has_magic(contents)) {
    const wr_finding *finding = wr_finding_decode(arena, contents, NULL);
    if (finding) print_finding(finding, comment);
  }
  print_settings(arena, test_case, comment);
  const char *text = wr_export_shader_text(arena, &options.toolchain, test_case);
  printf("%s%s", text, wr_string_ends_with(text, "\n") ? "" : "\n");
  return WR_EXIT_OK;
}

static const wr_flag FLAGS[] = {
    {"--lang", "NAME", "read the input as one of " WR_IMPORT_LANGUAGES},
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
    .flags = FLAGS,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
