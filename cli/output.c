#include "cli/output.h"

#include <stdio.h>

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/case/verdict.h"
#include "core/tools/passes/flags.h"

enum { MOST_FRAMES_SHOWN = 12, MOST_PLACES_SHOWN = 8 };

const char *wr_json_line(wr_arena *arena, cJSON *value) {
  char *text = cJSON_PrintUnformatted(value);
  const char *line = wr_arena_string(arena, text ? text : "null");
  cJSON_free(text);
  cJSON_Delete(value);
  return line;
}

void wr_json_print(cJSON *value) {
  WR_SCOPED_ARENA(arena);
  puts(wr_json_line(&arena, value));
}

void wr_cli_print_input(const wr_input *input, const char *indentation) {
  WR_SCOPED_ARENA(arena);
  for (size_t i = 0; i < input->n_resources; i++)
    printf("%s%s\n", indentation, wr_cli_resource_text(&arena, input->resources[i], SIZE_MAX));
  if (!input->n_workgroups) return;
  printf("%sworkgroups", indentation);
  for (size_t i = 0; i < input->n_workgroups; i++) printf(" %u", input->workgroups[i]);
  putchar('\n');
}

static void add_evidence(wr_text *text, const wr_verdict *verdict) {
  wr_arena *arena = text->arena;
  wr_cli_add_field(text, "passes", wr_pass_flags_print(arena, WR_FIELD_STRINGS(verdict, passes)));
  for (size_t i = 0; i < WR_MIN(verdict->n_stack, MOST_FRAMES_SHOWN); i++)
    wr_cli_add_field(text, i ? "" : "stack", verdict->stack[i]);
  wr_strings lines = wr_string_split(arena, verdict->log, "\n");
  WR_FOREACH(line, &lines) {
    if (strcmp(*line, verdict->reason)) wr_cli_add_field(text, "", *line);
  }
}

static wr_strings unchecked_places(wr_arena *arena, const wr_verdict *verdict) {
  wr_strings places = {0};
  for (size_t i = 0; i < verdict->n_unchecked; i++)
    WR_PUSH(arena, &places, verdict->unchecked[i]->description);
  return places;
}

static void add_extent(wr_text *text, const wr_verdict *verdict) {
  static const char *const assurances[] = {
      [WR_ASSURANCE(TESTED)] = "tested: it holds for the inputs that were tried",
      [WR_ASSURANCE(BOUNDED)] = "bounded: it holds for all inputs on which the loops are short",
      [WR_ASSURANCE(PROVED)] = "proved: it holds for all inputs"};
  if (verdict->outcome == WR_OUTCOME(OK))
    wr_cli_add_field(text, "assurance", assurances[verdict->assurance]);
  wr_strings places = unchecked_places(text->arena, verdict);
  for (size_t i = 0; i < WR_MIN(places.count, MOST_PLACES_SHOWN); i++)
    wr_cli_add_field(text, i ? "" : "unchecked", places.items[i]);
  if (places.count > MOST_PLACES_SHOWN)
    wr_cli_add_field(text, "",
                     wr_arena_format(text->arena, "and %zu more, which --json lists",
                                     places.count - MOST_PLACES_SHOWN));
  if (verdict->compared_share > 0)
    wr_text_format(text,
                   "  compared %.0f%% of the results; the inputs reached %.0f%% of the blocks\n",
                   verdict->compared_share * 100, verdict->reached_share * 100);
}

const char *wr_cli_verdict_headline(wr_arena *arena, const wr_verdict *verdict) {
  if (!wr_verdict_is_finding(verdict)) return verdict->reason;
  return wr_arena_format(arena, "%s in %s: %s", wr_kind_name(arena, wr_verdict_kind(verdict)),
                         wr_verdict_culprit(verdict), verdict->reason);
}

const char *wr_cli_verdict_text(wr_arena *arena, const wr_verdict *verdict,
                                const wr_shown_witness *shown) {
  wr_text text = {.arena = arena};
  const char *headline = wr_string_printable(arena, wr_cli_verdict_headline(arena, verdict));
  wr_text_format(&text, "%s%s%s\n", wr_outcome_name(arena, verdict->outcome), *headline ? ": " : "",
                 headline);
  (wr_verdict_is_finding(verdict) ? add_evidence : add_extent)(&text, verdict);
  if (shown) wr_shown_witness_add_text(&text, shown);
  return wr_text_string(&text);
}

void wr_cli_print_verdict(const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  const wr_shown_witness *shown = NULL;
  if (verdict->witness && verdict->witness->input)
    shown = wr_show_witness(&arena, verdict, (ProtobufCBinaryData){0}, "the shader");
  fputs(wr_cli_verdict_text(&arena, verdict, shown), stdout);
}

cJSON *wr_cli_input_json(const wr_input *input) {
  WR_SCOPED_ARENA(arena);
  cJSON *resources = cJSON_CreateArray();
  for (size_t i = 0; input && i < input->n_resources; i++)
    cJSON_AddItemToArray(
        resources, cJSON_CreateString(wr_cli_resource_text(&arena, input->resources[i], SIZE_MAX)));
  return resources;
}

void wr_cli_add_verdict(cJSON *object, const wr_verdict *verdict, const wr_shown_witness *shown,
                        const char *signature) {
  WR_SCOPED_ARENA(arena);
  wr_json_add_text(object, "verdict", wr_outcome_name(&arena, verdict->outcome));
  if (wr_verdict_is_finding(verdict)) {
    wr_json_add_text(object, "kind", wr_kind_name(&arena, wr_verdict_kind(verdict)));
    wr_json_add_text(object, "signature", signature);
    wr_json_add_text(object, "culprit", wr_verdict_culprit(verdict));
    wr_json_add_texts(object, "passes", WR_FIELD_STRINGS(verdict, passes));
    wr_json_add_texts(object, "frames", WR_FIELD_STRINGS(verdict, stack));
  } else {
    cJSON_AddNullToObject(object, "kind");
    cJSON_AddNullToObject(object, "signature");
  }
  wr_json_add_text(object, "reason", verdict->reason);
  if (verdict->outcome == WR_OUTCOME(OK))
    wr_json_add_text(
        object, "assurance",
        wr_message_enum_name(&arena, &wringer__assurance__descriptor, verdict->assurance));
  wr_json_add_texts(object, "unchecked", unchecked_places(&arena, verdict));
  cJSON_AddNumberToObject(object, "compared_share", verdict->compared_share);
  cJSON_AddNumberToObject(object, "reached_share", verdict->reached_share);
  if (verdict->witness)
    cJSON_AddItemToObject(
        object, "witness",
        wr_shown_witness_json(shown ? shown : &(wr_shown_witness){verdict->witness}));
}

cJSON *wr_cli_verdict_json(const wr_verdict *verdict, const char *signature) {
  cJSON *object = cJSON_CreateObject();
  wr_cli_add_verdict(object, verdict, NULL, signature);
  return object;
}
