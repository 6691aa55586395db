// Command lines for the optimiser's flag parser.
#include "core/base/text.h"
#include "core/tools/passes/passes.h"
#include "mutators/tasks/tasks.h"

enum { MOST_FLAGS = 6 };

// Numbers and names between the separators that passes split their arguments at.
static const char *make_argument(const wr_task_context *context) {
  static const char *const SEPARATORS[] = {":", ":", ":", " ", " ", "\t", "=", ",", ""};
  wr_text text = {.arena = context->arena};
  for (uint32_t left = wr_random_below(context->random, 5); left; left--) {
    wr_text_append(&text, wr_random_percent(context->random, 80)
                              ? wr_tricky_number(context)
                              : wr_tricky_string(context->random));
    if (left > 1) wr_text_append(&text, WR_RANDOM_PICK(context->random, SEPARATORS));
  }
  return wr_text_string(&text);
}

static const char *make_flag(const wr_task_context *context) {
  wr_random *random = context->random;
  const wr_pass *pass = &wr_passes[wr_random_below(random, wr_pass_count)];
  // Arguments are where the parsing is.
  for (int attempt = 0; attempt < 6 && !pass->arguments; attempt++)
    pass = &wr_passes[wr_random_below(random, wr_pass_count)];
  if (wr_random_percent(random, pass->arguments ? 10 : 85)) return pass->flag;
  wr_strings samples = wr_string_split(context->arena, pass->arguments ? pass->arguments : "", "|");
  const char *argument = samples.count && wr_random_percent(random, 40)
                             ? samples.items[wr_random_below(random, samples.count)]
                             : make_argument(context);
  return wr_arena_format(context->arena, "%s=%s", pass->flag, argument);
}

// It keeps its dash, so that a stock program cannot take it for a file.
static const char *damage_flag(const wr_task_context *context, const char *flag) {
  wr_bytes rest = wr_damage_bytes(context, wr_string_as_bytes(flag + (*flag == '-')));
  char *text = wr_string_from_bytes(context->arena, rest);
  // A case's strings must be UTF-8.
  for (char *c = text; *c; c++) *c = (char)(*c & 0x80 ? '?' : *c);
  return wr_arena_format(context->arena, "-%s", text);
}

void wr_mutate_flags(const wr_task_context *context, wr_case *test_case) {
  wr_strings flags = {0}, old = wr_case_passes(test_case);
  WR_APPEND(context->arena, &flags, old.items, old.count);
  size_t index = wr_random_below(context->random, flags.count);
  if (!flags.count || (flags.count < MOST_FLAGS && wr_random_percent(context->random, 20)))
    WR_INSERT_AT(context->arena, &flags, index, make_flag(context));
  else if (wr_random_percent(context->random, 50))
    flags.items[index] = make_flag(context);
  else
    flags.items[index] = damage_flag(context, flags.items[index]);
  wr_case_set_passes(test_case, flags);
}

void wr_generate_flags(const wr_task_context *context, wr_case *test_case) {
  do wr_mutate_flags(context, test_case);
  while (wr_random_percent(context->random, 40));
}
