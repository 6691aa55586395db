// Runs the examples of the manual and of --help, in a copy of docs/examples.
//
// On a page, an indented line that starts with "$ " is a command, and the rest of its block is what
// it prints. There "..." stands for any text, such as a time or what differs between releases.
#include "core/base/file.h"
#include "tests/support/test.h"

#define INDENT "    "
#define PROMPT INDENT "$ "
// Before a block, with the reason: "<!-- Not run: it builds SPIRV-Tools. -->".
#define NOT_RUN "<!-- Not run: "

typedef struct {
  const char *command;
  wr_text output;
} example;
typedef WR_VECTOR(example) examples;

static examples examples_in(wr_arena *arena, const char *page) {
  examples found = {0};
  bool is_excused = false, is_output = false;
  for (char *rest = wr_arena_string(arena, page); rest;) {
    const char *line = strsep(&rest, "\n");
    if (wr_string_starts_with(line, PROMPT) && !is_excused) {
      WR_PUSH(arena, &found, {line + strlen(PROMPT), {.arena = arena}});
      is_output = true;
    } else if (!wr_string_starts_with(line, INDENT)) {
      is_output = false;
      if (*line) is_excused = wr_string_starts_with(line, NOT_RUN);
    } else if (is_output) {
      wr_text_format(&found.items[found.count - 1].output, "%s\n", line + strlen(INDENT));
    }
  }
  return found;
}

static bool matches(const char *pattern, const char *text) {
  const char *gap = strstr(pattern, "...");
  if (!gap) return !strcmp(pattern, text);
  size_t length = (size_t)(gap - pattern);
  if (strncmp(pattern, text, length)) return false;
  for (text += length; !matches(gap + strlen("..."), text); text++) {
    if (!*text) return false;
  }
  return true;
}

static void copy_examples(wr_arena *arena) {
  const char *files = wr_test_source_path(arena, "docs/examples/.");
  assert_exit(wr_test_run(arena, WR_STRINGS("cp", "-R", files, ".")), 0);
}

static wr_process_result run_line(wr_arena *arena, const char *line, int last_status) {
  const char *script = wr_arena_format(arena, "PATH=$0:$PATH; (exit %d); %s", last_status, line);
  return wr_test_run(arena, WR_STRINGS("bash", "-c", script, wr_test_build_path(arena, ".")));
}

static bool did_its_job(wr_process_result result) {
  return result.exit_status == WR_EXIT_OK || result.exit_status == WR_EXIT_FINDING;
}

static void run_page(wr_arena *arena, const char *name) {
  examples all = examples_in(arena, wr_test_read_text(arena, wr_test_source_path(arena, name)));
  assert_true(all.count > 0);
  copy_examples(arena);
  wr_process_result result = {0};
  WR_FOREACH(each, &all) {
    const char *expected = wr_text_string(&each->output);
    result = run_line(arena, each->command, result.exit_status);
    if (!matches(expected, result.output) || (!*expected && !did_its_job(result)))
      fail_msg("%s: '%s' exits with %d and prints\n%s%s\nand not\n%s", name, each->command,
               result.exit_status, result.output, result.errors, expected);
  }
}

#define PAGE(name, file) \
  WR_TEST(the_commands_of_##name##_print_what_the_page_says) { \
    run_page(arena, "docs/" file ".md"); \
  }
PAGE(ci, "ci")
PAGE(compilers, "compilers")
PAGE(debug, "debug")
PAGE(reduce, "reduce")
PAGE(triage, "triage")
PAGE(oracle, "oracle")
PAGE(rules, "rules")
PAGE(proof, "proof")
PAGE(oss_fuzz, "oss-fuzz")

WR_TEST(a_page_is_read_and_compared_as_the_note_above_says) {
  examples all = examples_in(arena, "    plain\n\n" NOT_RUN "slow -->\n\n    $ slow\n    x\n\n"
                                    "Text.\n\n    $ one\n    a\n      b\n    $ two\n\n    plain\n");
  assert_int_equal(all.count, 2);
  assert_string_equal(wr_text_string(&all.items[0].output), "a\n  b\n");
  assert_string_equal(all.items[1].command, "two");
  assert_string_equal(wr_text_string(&all.items[1].output), "");
  assert_true(matches("a ... s\n...\nend\n", "a 1.5 s\nb\nc\nend\n"));
  assert_false(matches("a ... s\n", "a 1.5 s\nmore\n"));
  assert_false(matches("a\n...\nend\n", "b\nc\nend\n"));
}

// Of two flags with one name the later counts, so these cut the long jobs short.
static const char *cut_short(wr_arena *arena, const char *line) {
  if (strstr(line, "wringer fuzz "))
    return wr_arena_format(arena, "%s --runs 2 --jobs 1 --seed 1", line);
  if (strstr(line, "wringer reduce ")) return wr_test_replace(arena, line, " -o", " --time 1 -o");
  if (strstr(line, "wringer triage ")) return wr_arena_format(arena, "%s --reduce-time 1", line);
  return line;
}

WR_TEST(every_command_has_examples_in_its_help_and_they_work) {
  copy_examples(arena);
  wr_strings overview = wr_string_split(arena, WR_RUN_WRINGER("--help").output, "\n");
  size_t commands = 0;
  WR_FOREACH(row, &overview) {
    if (!wr_string_starts_with(*row, "  ")) continue;
    const char *name = wr_string_split(arena, *row, " ").items[0];
    wr_strings help = wr_string_split(arena, WR_RUN_WRINGER(name, "--help").output, "\n");
    size_t count = 0;
    WR_FOREACH(line, &help) {
      if (!wr_string_starts_with(*line, wr_arena_format(arena, "  wringer %s ", name))) continue;
      wr_process_result result = run_line(arena, cut_short(arena, *line), 0);
      if (!did_its_job(result)) fail_msg("%s: %s%s", *line, result.output, result.errors);
      count++;
    }
    if (!count) fail_msg("%s has no example", name);
    commands++;
  }
  assert_true(commands > 10);
}
