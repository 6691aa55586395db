// Picks the subcommand. Their table is in subcommands.c.
#include <errno.h>
#include <stdio.h>

#include "cli/arguments.h"
#include "cli/subcommands.h"
#include "core/tools/toolchain.h"

static void print_overview(FILE *stream) {
  fputs(
      "usage: wringer COMMAND [ARGUMENT...]\n\n"
      "Finds bugs in shader compilers, and hands back the smallest input that shows each one.\n\n",
      stream);
  for (size_t i = 0; i < wr_subcommand_count; i++)
    fprintf(stream, "  %-8s %s\n", wr_subcommands[i]->name, wr_subcommands[i]->summary);
  fputs("\n'wringer COMMAND --help' tells more, and 'wringer --version' names the linked tools.\n"
        "Exit status: 0 no bug, 1 a finding, 2 bad usage or input, 3 inconclusive or unsupported,\n"
        "4 wringer's own error.\n",
        stream);
}

static const wr_subcommand *find_subcommand(const wr_invocation *bare, const char *name) {
  for (size_t i = 0; i < wr_subcommand_count; i++) {
    if (!strcmp(wr_subcommands[i]->name, name)) return wr_subcommands[i];
  }
  wr_cli_fail(bare, WR_EXIT_BAD_INPUT, "unknown command '%s'; see 'wringer --help'", name);
}

static wr_exit_status dispatch(wr_arena *arena, const char *first, wr_strings rest) {
  wr_invocation invocation = {.arena = arena};
  if (!strcmp(first, "--version")) {
    printf("wringer %s (%s)\n", WRINGER_VERSION, wr_toolchain_version(arena, &(wr_toolchain){0}));
  } else if (wr_strings_contain(WR_STRINGS("help", "--help", "-h"), first)) {
    if (rest.count)
      wr_subcommand_print_help(find_subcommand(&invocation, rest.items[0]));
    else
      print_overview(stdout);
  } else {
    invocation = wr_arguments_parse(arena, find_subcommand(&invocation, first), rest);
    return invocation.subcommand->run(&invocation);
  }
  return WR_EXIT_OK;
}

int main(int argc, char **argv) {
  WR_SCOPED_ARENA(arena);
  if (argc < 2) {
    print_overview(stderr);
    return WR_EXIT_BAD_INPUT;
  }
  wr_exit_status status =
      dispatch(&arena, argv[1], (wr_strings){(const char **)argv + 2, (size_t)argc - 2, 0});
  if (!fflush(stdout) && !ferror(stdout)) return (int)status;
  fprintf(stderr, "wringer: cannot write the output: %s\n", strerror(errno));
  return WR_EXIT_INTERNAL;
}
