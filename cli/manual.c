// The man page and the shell completion, both made from the subcommands' own tables.
#include <stdio.h>

#include "cli/arguments.h"
#include "cli/subcommands.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/passes/passes.h"
#include "core/toolchain/options.h"

static bool is_input_option(const wr_tool_option *option) {
  return option->tools & (1U << WR_TOOL_VALIDATOR | 1U << WR_TOOL_OPTIMIZER);
}

static const char *roff(wr_arena *arena, const char *plain) {
  wr_text text = {.arena = arena};
  for (const char *c = plain; *c; c++) {
    if ((c == plain || c[-1] == '\n') && (*c == '.' || *c == '\'')) wr_text_append(&text, "\\&");
    if (*c == '-' || *c == '\\') wr_text_append(&text, "\\");
    wr_text_append_span(&text, *c == '\\' ? "e" : c, 1);
  }
  return wr_text_string(&text);
}

static void describe_flag(wr_text *page, const char *name, const char *value, const char *help) {
  wr_arena *arena = page->arena;
  wr_text_format(page, ".TP\n\\fB%s\\fR", roff(arena, name));
  if (value && *value == '[')
    wr_text_format(page, "[=\\fI%s\\fR", roff(arena, value + 1));
  else if (value)
    wr_text_format(page, " \\fI%s\\fR", roff(arena, value));
  wr_text_format(page, "\n%s\n", roff(arena, help));
}

static void describe_subcommand(wr_text *page, const wr_subcommand *subcommand) {
  wr_arena *arena = page->arena;
  wr_text_format(page, ".SS %s\n", subcommand->name);
  wr_strings forms = wr_string_split(arena, subcommand->usage, "\n");
  WR_FOREACH(form, &forms)
    wr_text_format(page, "\\fBwringer %s\\fR %s\n.br\n", subcommand->name, roff(arena, *form));
  wr_strings lines = wr_string_split(
      arena, subcommand->description ? subcommand->description : subcommand->summary, "\n");
  wr_text_format(page, ".IP\n%s\n", roff(arena, wr_strings_join(arena, lines, "\n")));
  wr_flags flags = wr_subcommand_flags(arena, subcommand);
  WR_FOREACH(flag, &flags) describe_flag(page, flag->name, flag->value, flag->help);
}

static void write_man_page(wr_text *page) {
  wr_text_append(page, ".TH WRINGER 1 \"\" \"wringer " WRINGER_VERSION "\"\n"
                       ".SH NAME\nwringer \\- find, shrink and report shader compiler bugs\n"
                       ".SH SYNOPSIS\n\\fBwringer\\fR \\fICOMMAND\\fR [\\fIARGUMENT\\fR...]\n"
                       ".SH COMMANDS\n");
  for (size_t i = 0; i < wr_subcommand_count; i++) describe_subcommand(page, wr_subcommands[i]);
  wr_text_append(page, ".SH TOOL OPTIONS\nThe commands that read a shader also take these.\n");
  for (const wr_tool_option *option = wr_tool_options;
       option < wr_tool_options + wr_tool_option_count; option++) {
    if (is_input_option(option)) describe_flag(page, option->flag, NULL, option->help);
  }
  wr_text_append(page, ".SH EXIT STATUS\n0 no bug, 1 a finding, 2 bad usage or input, 3 "
                       "inconclusive or unsupported, 4 wringer's own error.\n"
                       ".SH ENVIRONMENT\n");
  describe_flag(page, "WRINGER_PYTHON", NULL, "the Python that writes the reports");
  wr_text_append(page, ".SH SEE ALSO\nThe manual in share/doc/wringer/docs; spirv\\-opt(1).\n");
}

static void complete_subcommand(wr_text *script, const wr_subcommand *subcommand) {
  wr_text_format(script, "  %s) words='--help", subcommand->name);
  wr_flags flags = wr_subcommand_flags(script->arena, subcommand);
  WR_FOREACH(flag, &flags) wr_text_format(script, " %s", flag->name);
  for (size_t i = 0; subcommand->flag_groups & WR_FLAGS_INPUT && i < wr_tool_option_count; i++) {
    if (is_input_option(&wr_tool_options[i]))
      wr_text_format(script, " %s", wr_tool_options[i].flag);
  }
  wr_text_append(script, "' ;;\n");
}

static void write_bash_completion(wr_text *script) {
  wr_text_append(script, "_wringer() {\n"
                         "  local current=${COMP_WORDS[COMP_CWORD]} words=\n"
                         "  case ${COMP_WORDS[1]} in\n");
  for (size_t i = 0; i < wr_subcommand_count; i++) complete_subcommand(script, wr_subcommands[i]);
  wr_text_append(script, "  esac\n"
                         "  if [[ $COMP_CWORD == 1 ]]; then\n"
                         "    words='--help --version");
  for (size_t i = 0; i < wr_subcommand_count; i++)
    wr_text_format(script, " %s", wr_subcommands[i]->name);
  wr_text_append(script, "'\n  elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --passes ]]; then\n"
                         "    words='");
  for (size_t i = 0; i < wr_pass_count; i++) wr_text_format(script, " %s", wr_passes[i].flag);
  wr_text_append(script, "'\n  elif [[ $current != -* ]]; then\n"
                         "    words= # The shell then offers file names.\n"
                         "  fi\n"
                         "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
                         "}\n"
                         "complete -o default -F _wringer wringer\n");
}

static wr_exit_status run(const wr_invocation *invocation) {
  wr_text text = {.arena = invocation->arena};
  if (wr_flag_choice(invocation, "--format", WR_STRINGS("man", "bash"), 0))
    write_bash_completion(&text);
  else
    write_man_page(&text);
  const char *path = wr_flag_text(invocation, "-o", NULL);
  wr_error error;
  if (!path)
    fputs(wr_text_string(&text), stdout);
  else if (!wr_file_write(path, wr_string_as_bytes(wr_text_string(&text)), &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  return WR_EXIT_OK;
}

static const wr_flag FLAGS[] = {
    {"--format", "NAME", "man (the default) or bash"},
    {"-o", "OUT", "write to a file instead"},
    {0},
};

const wr_subcommand wr_subcommand_manual = {
    .name = "manual",
    .usage = "[--format man|bash] [-o OUT]",
    .summary = "print the man page, or the completion script for bash",
    .flags = FLAGS,
    .run = run,
};
