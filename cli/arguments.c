#include "cli/arguments.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "core/import/import.h"
#include "core/tools/options.h"
#include "core/tools/passes/passes.h"

static wr_strings pass_flags(wr_arena *arena) {
  wr_strings flags = {0};
  for (size_t i = 0; i < wr_pass_count; i++) WR_PUSH(arena, &flags, wr_passes[i].flag);
  return flags;
}

static const struct {
  unsigned groups;
  wr_flag flag;
} SHARED_FLAGS[] = {
    {WR_FLAGS_PASSES,
     {"--passes", "\"FLAGS\"", "spirv-opt's flags, -O, -Os and -Oconfig=FILE included",
      pass_flags}},
    {WR_FLAGS_INPUT, {"--lang", "NAME", "the input's format: " WR_IMPORT_LANGUAGES}},
    {WR_FLAGS_INPUT, {"--stage", "NAME", "the shader's stage: comp, vert, frag, ..."}},
    {WR_FLAGS_INPUT, {"--entry", "NAME", "the entry point"}},
    {WR_FLAGS_INPUT | WR_FLAGS_SOURCE,
     {"-D", "NAME[=VALUE]", "define a macro in source; the value is 1 by default"}},
    {WR_FLAGS_INPUT | WR_FLAGS_SOURCE, {"-I", "DIR", "also look for included files in DIR"}},
    {WR_FLAGS_INPUT, {"--target-env", "NAME", "vulkan1.1, spv1.5, ...; by default one that fits"}},
    {WR_FLAGS_INPUT,
     {"--buffer", "SET:BINDING=DATA", "u32:1,2,3, i32:..., f32:..., zero:WORDS or @FILE"}},
    {WR_FLAGS_JUDGE,
     {"--toolchain", "PREFIX", "use the programs in PREFIX/bin, not the linked tools"}},
    {WR_FLAGS_JUDGE,
     {"--compiler", "NAME_OR_FILE", "test another compiler: 'wringer tools' lists them"}},
    {WR_FLAGS_JUDGE, {"--timeout", "SECONDS", "a tool that runs longer hangs (10)"}},
    {WR_FLAGS_JUDGE, {"--memory-limit", "MIB", "a tool that takes more is out of memory (2048)"}},
    {WR_FLAGS_JUDGE,
     {"--prove-effort", "N", "bound the solver by its own resource count; 0 switches it off"}},
    {WR_FLAGS_KNOWN,
     {"--baseline", "PREFIX", "leave out what the programs in PREFIX/bin also get wrong"}},
    {WR_FLAGS_KNOWN, {"--suppressions", "FILE", "leave out the findings that FILE lists"}},
    {WR_FLAGS_JSON, {"--json", NULL, "print the result as JSON"}},
};

static const wr_flag *find_flag(const wr_flags *flags, const char *name) {
  WR_FOREACH(flag, flags) {
    if (!strcmp(flag->name, name)) return flag;
  }
  return NULL;
}

wr_flags wr_subcommand_flags(wr_arena *arena, const wr_subcommand *subcommand) {
  wr_flags flags = {0};
  for (const wr_flag *flag = subcommand->flags; flag && flag->name; flag++)
    WR_PUSH(arena, &flags, *flag);
  for (size_t i = 0; i < WR_COUNT_OF(SHARED_FLAGS); i++) {
    if (subcommand->flag_groups & SHARED_FLAGS[i].groups &&
        !find_flag(&flags, SHARED_FLAGS[i].flag.name))
      WR_PUSH(arena, &flags, SHARED_FLAGS[i].flag);
  }
  return flags;
}

wr_flags wr_tool_flags(wr_arena *arena) {
  wr_flags flags = {0};
  for (size_t i = 0; i < wr_tool_option_count; i++) {
    const wr_tool_option *option = &wr_tool_options[i];
    if (option->groups & (WR_OPTIONS_VALIDATOR | WR_OPTIONS_OPTIMIZER))
      WR_PUSH(arena, &flags, {option->flag, NULL, option->help});
  }
  return flags;
}

static bool has_optional_value(const wr_flag *flag) { return flag->value && flag->value[0] == '['; }

static const char *spelling(wr_arena *arena, const wr_flag *flag) {
  if (wr_string_ends_with(flag->name, "=")) return wr_arena_format(arena, "%sN", flag->name);
  if (!flag->value) return flag->name;
  if (has_optional_value(flag))
    return wr_arena_format(arena, "%s[=%s", flag->name, flag->value + 1);
  return wr_arena_format(arena, "%s %s", flag->name, flag->value);
}

void wr_subcommand_print_help(const wr_subcommand *subcommand) {
  WR_SCOPED_ARENA(arena);
  wr_strings forms = wr_string_split(&arena, subcommand->usage, "\n");
  for (size_t i = 0; i < forms.count; i++)
    printf("%s wringer %s %s\n", i ? "      " : "usage:", subcommand->name, forms.items[i]);
  const char *description = subcommand->description ? subcommand->description : subcommand->summary;
  printf("\n%s%s\n", description, wr_string_ends_with(description, "\n") ? "" : "\n");
  wr_strings examples = wr_string_split(&arena, subcommand->examples, "\n");
  puts(examples.count > 1 ? "Examples:" : "Example:");
  WR_FOREACH(example, &examples) printf("  wringer %s %s\n", subcommand->name, *example);
  wr_flags flags = wr_subcommand_flags(&arena, subcommand);
  puts("\nFlags:");
  WR_FOREACH(flag, &flags) printf("  %-26s %s\n", spelling(&arena, flag), flag->help);
  if (!(subcommand->flag_groups & WR_FLAGS_INPUT)) return;
  puts("\nThe validator's and the optimiser's options:");
  flags = wr_tool_flags(&arena);
  WR_FOREACH(flag, &flags) printf("  %-33s %s\n", spelling(&arena, flag), flag->help);
}

static _Noreturn void fail_usage(const wr_invocation *invocation, const char *complaint) {
  wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s; see 'wringer %s --help'", complaint,
              invocation->subcommand->name);
}

static void take_numeric_option(wr_invocation *invocation, const char *name, const char *value) {
  WR_PUSH(invocation->arena, &invocation->flags, {name, value});
  unsigned number = (unsigned)wr_flag_number(invocation, name, 0, 1, UINT32_MAX);
  WR_PUSH(invocation->arena, &invocation->tool_options,
          wr_arena_format(invocation->arena, "%s=%u", name, number));
}

// Returns how many arguments it took.
static size_t take_flag(wr_invocation *invocation, const wr_flags *flags, const char *argument,
                        const char *next) {
  wr_arena *arena = invocation->arena;
  if (!strcmp(argument, "--help") || !strcmp(argument, "-h")) {
    wr_subcommand_print_help(invocation->subcommand);
    exit(WR_EXIT_OK);
  }
  const wr_flag *joined = find_flag(flags, wr_arena_substring(arena, argument, strlen("-D")));
  if (joined && strchr("DI", argument[1]) && argument[2]) {
    WR_PUSH(arena, &invocation->flags, {joined->name, argument + 2});
    return 1;
  }
  const char *equals = strchr(argument, '=');
  const char *name = wr_arena_substring(arena, argument, strcspn(argument, "="));
  const wr_flag *flag = find_flag(flags, name);
  if (!flag && invocation->subcommand->flag_groups & WR_FLAGS_INPUT) {
    if (wr_tool_option_find(wr_arena_format(arena, "%s=", name))) {
      take_numeric_option(invocation, name, equals ? equals + 1 : next ? next : "");
      return 1U + !equals;
    }
    if (wr_tool_option_find(argument)) {
      WR_PUSH(arena, &invocation->tool_options, argument);
      return 1;
    }
  }
  if (!flag && wr_pass_find(name) && find_flag(flags, "--passes"))
    fail_usage(invocation,
               wr_arena_format(arena, "spirv-opt's flags go in --passes \"%s\"", argument));
  if (!flag) fail_usage(invocation, wr_arena_format(arena, "unknown flag '%s'", name));
  if (equals && !flag->value)
    fail_usage(invocation, wr_arena_format(arena, "%s takes no value", name));
  bool takes_next = !equals && flag->value && !has_optional_value(flag);
  if (takes_next && !next)
    fail_usage(invocation, wr_arena_format(arena, "%s needs %s", name, flag->value));
  WR_PUSH(arena, &invocation->flags, {flag->name, equals ? equals + 1 : takes_next ? next : ""});
  return 1U + takes_next;
}

wr_invocation wr_arguments_parse(wr_arena *arena, const wr_subcommand *subcommand,
                                 wr_strings arguments) {
  wr_invocation invocation = {.arena = arena, .subcommand = subcommand};
  wr_flags flags = wr_subcommand_flags(arena, subcommand);
  size_t next = 0;
  while (next < arguments.count && strcmp(arguments.items[next], "--")) {
    const char *argument = arguments.items[next];
    if (argument[0] == '-' && argument[1]) {
      next += take_flag(&invocation, &flags, argument,
                        next + 1 < arguments.count ? arguments.items[next + 1] : NULL);
    } else {
      WR_PUSH(arena, &invocation.operands, strcmp(argument, "-") ? argument : "/dev/stdin");
      next++;
    }
  }
  if (next + 1 == arguments.count && subcommand->takes_command)
    fail_usage(&invocation, "no command follows '--'");
  wr_strings *rest = subcommand->takes_command ? &invocation.command : &invocation.operands;
  if (next < arguments.count)
    WR_APPEND(arena, rest, arguments.items + next + 1, arguments.count - next - 1);
  if (invocation.operands.count < subcommand->fewest_operands)
    fail_usage(&invocation, wr_arena_format(arena, "%s needs an input", subcommand->name));
  if (invocation.operands.count > subcommand->most_operands)
    fail_usage(&invocation, wr_arena_format(arena, "unexpected argument '%s'",
                                            invocation.operands.items[subcommand->most_operands]));
  return invocation;
}
