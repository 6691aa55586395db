#include "cli/command.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/output.h"
#include "core/base/text.h"

bool wr_flag_given(const wr_invocation *invocation, const char *name) {
  return wr_flag_text(invocation, name, NULL);
}

const char *wr_flag_text(const wr_invocation *invocation, const char *name, const char *otherwise) {
  wr_strings values = wr_flag_values(invocation, name);
  return values.count ? values.items[values.count - 1] : otherwise;
}

wr_strings wr_flag_values(const wr_invocation *invocation, const char *name) {
  wr_strings values = {0};
  WR_FOREACH(flag, &invocation->flags) {
    if (!strcmp(flag->name, name)) WR_PUSH(invocation->arena, &values, flag->value);
  }
  return values;
}

const char *wr_flag_required(const wr_invocation *invocation, const char *name) {
  const char *value = wr_flag_text(invocation, name, "");
  if (!*value)
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s needs %s; see 'wringer %s --help'",
                invocation->subcommand->name, name, invocation->subcommand->name);
  return value;
}

uint64_t wr_flag_number(const wr_invocation *invocation, const char *name, uint64_t otherwise,
                        uint64_t lowest, uint64_t highest) {
  const char *text = wr_flag_text(invocation, name, NULL);
  uint64_t number = otherwise;
  if (text && (!wr_string_to_number(text, &number) || number < lowest || number > highest))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT,
                "%s: '%s' is not a whole number from %" PRIu64 " to %" PRIu64, name, text, lowest,
                highest);
  return number;
}

double wr_flag_seconds(const wr_invocation *invocation, const char *name, double otherwise) {
  const double longest = 1e9;
  const char *text = wr_flag_text(invocation, name, NULL);
  if (!text) return otherwise;
  char *end = NULL;
  double seconds = strtod(text, &end);
  if (end == text || *end || !isfinite(seconds) || seconds <= 0 || seconds > longest)
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s: '%s' is not a positive number of seconds", name,
                text);
  return seconds;
}

size_t wr_flag_choice(const wr_invocation *invocation, const char *name, wr_strings choices,
                      size_t otherwise) {
  const char *text = wr_flag_text(invocation, name, NULL);
  if (!text) return otherwise;
  for (size_t i = 0; i < choices.count; i++) {
    if (!strcmp(text, choices.items[i])) return i;
  }
  wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s: '%s' is not one of %s", name, text,
              wr_strings_join(invocation->arena, choices, ", "));
}

void wr_cli_fail(const wr_invocation *invocation, wr_exit_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = wr_arena_format_list(invocation->arena, format, arguments);
  va_end(arguments);
  fprintf(stderr, "wringer: %s\n", wr_string_printable(invocation->arena, message));
  if (wr_flag_given(invocation, "--json")) {
    cJSON *object = cJSON_CreateObject();
    wr_json_add_text(object, "error", message);
    wr_json_print(object);
  }
  exit((int)status);
}
