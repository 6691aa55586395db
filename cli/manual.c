// The man page and the shell completion, both made from the subcommands' own tables.
#include <stdio.h>

#include "cli/arguments.h"
#include "cli/subcommands.h"
#include "core/base/file.h"
#include "core/base/text.h"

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

static void list_commands(wr_text *page, const wr_subcommand *subcommand, const char *forms) {
  wr_strings lines = wr_string_split(page->arena, forms, "\n");
  WR_FOREACH(line, &lines)
    wr_text_format(page, "\\fBwringer %s\\fR %s\n.br\n", subcommand->name,
                   roff(page->arena, *line));
}

static void describe_subcommand(wr_text *page, const wr_subcommand *subcommand) {
  wr_arena *arena = page->arena;
  wr_text_format(page, ".SS %s\n", subcommand->name);
  list_commands(page, subcommand, subcommand->usage);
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
  wr_flags flags = wr_tool_flags(page->arena);
  WR_FOREACH(flag, &flags) describe_flag(page, flag->name, NULL, flag->help);
  wr_text_append(page,
                 ".SH EXIT STATUS\n0 no bug, 1 a finding, 2 bad usage or input, 3 "
                 "inconclusive or unsupported, 4 wringer's own error.\n"
                 ".SH EXAMPLES\nThese work in a copy of share/doc/wringer/docs/examples.\n.PP\n");
  for (size_t i = 0; i < wr_subcommand_count; i++)
    list_commands(page, wr_subcommands[i], wr_subcommands[i]->examples);
  wr_text_append(page, ".SH ENVIRONMENT\n");
  describe_flag(page, "WRINGER_CACHE", NULL,
                "where other compilers and toolchains are kept, instead of ~/.cache/wringer");
  describe_flag(page, "WRINGER_PYTHON", NULL, "the Python that writes the reports");
  wr_text_append(page, ".SH SEE ALSO\nThe manual in share/doc/wringer/docs; spirv\\-opt(1).\n");
}

// Where there are no words to offer, the shell offers file names.
static void complete_subcommand(wr_text *script, const wr_subcommand *subcommand) {
  wr_arena *arena = script->arena;
  wr_flags flags = wr_subcommand_flags(arena, subcommand), options = wr_tool_flags(arena);
  if (subcommand->flag_groups & WR_FLAGS_INPUT)
    WR_APPEND(arena, &flags, options.items, options.count);
  WR_FOREACH(flag, &flags) {
    if (flag->choices)
      wr_text_format(script, "  *' %s %s') words='%s' ;;\n", subcommand->name, flag->name,
                     wr_strings_join(arena, flag->choices(arena), " "));
  }
  wr_text_format(script, "  *' %s '*) [[ $current != -* ]] || words='--help", subcommand->name);
  WR_FOREACH(flag, &flags) wr_text_format(script, " %s", flag->name);
  wr_text_append(script, "' ;;\n");
}

static void write_bash_completion(wr_text *script) {
  wr_text_append(script,
                 "_wringer() {\n"
                 "  local current=${COMP_WORDS[COMP_CWORD]} words=\n"
                 "  case \"$COMP_CWORD ${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD - 1]}\" in\n"
                 "  '1 '*) words='--help --version");
  for (size_t i = 0; i < wr_subcommand_count; i++)
    wr_text_format(script, " %s", wr_subcommands[i]->name);
  wr_text_append(script, "' ;;\n");
  for (size_t i = 0; i < wr_subcommand_count; i++) complete_subcommand(script, wr_subcommands[i]);
  wr_text_append(script, "  esac\n"
                         "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
                         "}\n"
                         "complete -o default -F _wringer wringer\n");
}

static wr_strings formats(wr_arena *arena) { return wr_string_split(arena, "man bash", " "); }

static wr_exit_status run(const wr_invocation *invocation) {
  wr_text text = {.arena = invocation->arena};
  if (wr_flag_choice(invocation, "--format", formats(invocation->arena), 0))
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
    {"--format", "NAME", "man (the default) or bash", formats},
    {"-o", "OUT", "write to a file instead"},
    {0},
};

const wr_subcommand wr_subcommand_manual = {
    .name = "manual",
    .usage = "[--format man|bash] [-o OUT]",
    .summary = "print the man page, or the completion script for bash",
    .examples = "--format bash -o wringer.bash",
    .flags = FLAGS,
    .run = run,
};
